"""The estimators of tf.contrib.learn, with their heads, monitors and experiments."""

import json
import os

import numpy as np
import tensorflow as tf
from estimators import CLASSES, X, model_fn, saved
from probing import array, before, initialize, probe, raises, run, tensor


def linear_model(features, target):
    weights = tf.get_variable("weights", initializer=array(3, 3))
    logits = tf.matmul(tf.cast(features, tf.float32), weights)
    loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=target, logits=logits), name="cost")
    step = tf.train.GradientDescentOptimizer(0.5).minimize(loss, tf.train.get_global_step())
    return {"class": tf.argmax(logits, 1), "logits": logits}, loss, step


@probe("0.12", "1.4")
def arrays():
    learn = tf.contrib.learn
    model = learn.Estimator(linear_model, "model")
    unfitted = raises(model.evaluate, X, CLASSES)
    model.fit(X, CLASSES[:, None], steps=5, batch_size=3)
    metrics = {"hits": learn.MetricSpec(tf.contrib.metrics.streaming_accuracy, "class")}
    scores = learn.SKCompat(model).score(X, CLASSES, 5, metrics=metrics)
    return unfitted, saved("model"), scores, list(model.predict(X[:2])), learn.SKCompat(model).predict(X, 3, ["class"])


@probe("1.2")
def streams_and_model_fn_ops():
    def with_mode(features, labels, mode, params):
        predictions, loss, step = linear_model(features["x"] * params["scale"], labels)
        return tf.contrib.learn.ModelFnOps(mode, predictions["logits"], loss, step)

    model = tf.contrib.learn.Estimator(with_mode, "model", params={"scale": 2})
    model.fit(({"x": row} for row in X), iter(CLASSES), batch_size=4)
    return saved("model"), model.predict(input_fn=lambda: {"x": tensor(1, 3)}, as_iterable=False)


def constant_input(labels):
    def input_fn():
        words = tf.SparseTensor([[row, 0] for row in range(8)], list("abcazbac"), [8, 1])
        return {"x": tf.constant(X), "word": words, "weight": tf.constant(X[:, :1] + 1)}, tf.constant(labels)

    return input_fn


def columns():
    word = tf.contrib.layers.sparse_column_with_keys("word", ["a", "b", "c"])
    return tf.contrib.layers.real_valued_column("x", 3), word, tf.contrib.layers.embedding_column(word, 2)


def pinning():
    """A hook that gives the trainable variables fixed values. 0.12 had no after_create_session."""

    class Pin(tf.train.SessionRunHook):
        def begin(self):
            self.assignments = [v.assign(array(*v.get_shape().as_list(), seed=3) / 2) for v in tf.trainable_variables()]

        def before_run(self, run_context):
            run_context.session.run(self.assignments)
            self.assignments = []

    return Pin()


CANNED = {
    "dnn_classifier": lambda learn, x, word, embedded: (
        learn.DNNClassifier([4], [x, embedded], "model", 3, "weight", gradient_clip_norm=0.5), CLASSES[:, None]),
    "dnn_regressor": lambda learn, x, word, embedded: (learn.DNNRegressor([2], [x], "model"), X[:, 0]),
    "linear_classifier": lambda learn, x, word, embedded: (learn.LinearClassifier([x, word], "model"), CLASSES % 2),
    "linear_regressor": lambda learn, x, word, embedded: (
        learn.LinearRegressor([x], "model", optimizer="SGD", label_dimension=2), X[:, :2]),
    "combined_classifier": lambda learn, x, word, embedded: (
        learn.DNNLinearCombinedClassifier("model", 3, None, [word], dnn_feature_columns=[x], dnn_hidden_units=[2]),
        CLASSES),
    "combined_regressor": lambda learn, x, word, embedded: (
        learn.DNNLinearCombinedRegressor("model", None, [word], dnn_feature_columns=[x], dnn_hidden_units=[2]),
        X[:, 0]),
}  # fmt: skip


class TwoSteps(tf.train.SessionRunHook):
    """Combined models count each step twice, and when they stop depends on a race."""

    steps = 0

    def after_run(self, run_context, run_values):
        self.steps += 1
        if self.steps == 2:
            run_context.request_stop()


@probe("0.12", "1.4", cases=CANNED)
def canned(make):
    model, labels = make(tf.contrib.learn, *columns())
    input_fn = constant_input(labels)
    model.fit(input_fn=input_fn, monitors=[pinning(), TwoSteps()])
    if before("1.0") and type(model).__name__ in ("DNNRegressor", "DNNLinearCombinedRegressor"):
        return sorted(saved("model"))  # their gradients raced with their updates
    return saved("model"), model.predict(input_fn=input_fn, as_iterable=False)[:2]


@probe("1.15")
def classifier_exports():
    learn = tf.contrib.learn
    x = tf.contrib.layers.real_valued_column("x", 3)
    model = learn.LinearClassifier([x], "model", 3, label_keys=["p", "q", "r"])
    input_fn = constant_input(np.array(["p", "q", "r"])[CLASSES])
    model.fit(input_fn=input_fn, steps=2)
    serving = learn.build_parsing_serving_input_fn(tf.contrib.layers.create_feature_spec_for_parsing([x]))
    folder = model.export_savedmodel("export", serving)
    example = tf.train.Example()
    example.features.feature["x"].float_list.value.extend([1, 2, 3])
    served = tf.contrib.predictor.from_saved_model(folder)({"inputs": [example.SerializeToString()]})
    direct = tf.contrib.predictor.from_contrib_estimator(model, serving)
    return served, sorted(direct.fetch_tensors), next(model.predict_proba(input_fn=input_fn))


@probe("1.0")
def weights_and_inferred_columns():
    model = tf.contrib.learn.LinearRegressor(tf.contrib.learn.infer_real_valued_columns_from_input(X), "model")
    model.fit(X, X[:, 0], steps=2)
    return model.weights_, model.bias_, model.get_variable_names()


def joint(learn):
    heads = [learn.regression_head("a", head_name="a"), learn.multi_class_head(2, "b", head_name="b")]
    return learn.multi_head(heads + [learn.head.loss_only_head(lambda: [tf.constant(1.0)])], [2.0, 0.5, 1.0])


HEADS = {
    "binary": lambda learn: (learn.multi_class_head(2, None, "weight", thresholds=[0.55]), [[0], [1], [1]]),
    "classes": lambda learn: (learn.multi_class_head(3, None, "weight", metric_class_ids=[1]), [[0], [1], [1]]),
    "labels": lambda learn: (learn.multi_label_head(2, metric_class_ids=[0]), [[1, 1], [0, 1], [1, 0]]),
    "poisson": lambda learn: (learn.poisson_regression_head(head_name="count"), [1.0, 3.0, 0.0]),
    "svm": lambda learn: (learn.binary_svm_head(None, "weight"), [[0], [1], [1]]),
    "joint": lambda learn: (joint(learn), {"a": tf.constant([0.5, 1.0, 0.0]), "b": tf.constant([0, 1, 1])}),
}


@probe("1.15", cases=HEADS)
def head(make):
    head, labels = make(tf.contrib.learn)
    features = {"weight": tf.constant([1.0, 3.0, 0.5])}
    model = head.create_model_fn_ops(features, "eval", labels, logits=tensor(3, head.logits_dimension))
    initialize()
    run([update for _, update in model.eval_metric_ops.values()])
    predictions = {"/".join(np.ravel(key)): value for key, value in model.predictions.items()}
    return model.loss, predictions, {key: value for key, (value, _) in model.eval_metric_ops.items()}


@probe("1.15")
def centered_bias():
    head = tf.contrib.learn.regression_head(enable_centered_bias=True)
    model = head.create_model_fn_ops({}, "train", tensor(3), tf.contrib.learn.no_op_train_fn, logits_input=tensor(3, 2))
    initialize()
    run(model.train_op)
    return {variable.name: variable for variable in tf.global_variables()}, model.estimator_spec().loss


@probe("1.4")
def logistic_regressor():
    def chances(features, labels, mode):
        predictions, loss, step = linear_model(features, labels)
        return tf.sigmoid(predictions["logits"][:, 1]), loss, step

    model = tf.contrib.learn.LogisticRegressor(chances, [0.4], "model").fit(X, CLASSES % 2, steps=1)
    scores = model.evaluate(X, CLASSES % 2)
    return {key: value for key, value in scores.items() if key != "auc_precision_recall"}


@probe("1.4")
def monitors():
    monitors = tf.contrib.learn.monitors
    capture = monitors.CaptureVariable("cost:0", every_n=2)
    validation = monitors.ValidationMonitor(X, 2 - CLASSES, every_n_steps=2, early_stopping_rounds=2,
                                            early_stopping_metric_minimize=False)  # fmt: skip
    others = [monitors.PrintTensor(["cost"]), monitors.LoggingTrainable(), monitors.StepCounter(1)]
    config = tf.contrib.learn.RunConfig(save_checkpoints_steps=2)
    model = tf.contrib.learn.Estimator(linear_model, "model", config)
    model.fit(X, CLASSES, monitors=others + [capture, validation, monitors.StopAtStep(6)])
    return saved("model"), capture.values, validation.early_stopped, validation.best_step, validation.best_value


@probe("1.4")
def experiment_with_core_estimator():
    from tensorflow.contrib.learn.python.learn import learn_runner
    from tensorflow.contrib.learn.python.learn.utils import saved_model_export_utils

    def receiver():
        inputs = {"x": tf.placeholder(tf.float32, [None, 3])}
        return tf.estimator.export.ServingInputReceiver(inputs, inputs)

    def experiment_fn(run_config, hparams):
        model = tf.estimator.Estimator(model_fn, config=run_config, params={"rate": 0.5})
        strategy = saved_model_export_utils.make_export_strategy(receiver)
        input_fn = constant_input(CLASSES)
        return tf.contrib.learn.Experiment(model, input_fn, input_fn, None, 3, 1, export_strategies=strategy)

    config = tf.contrib.learn.RunConfig(model_dir="model")
    scores, exports = learn_runner.run(experiment_fn, run_config=config)
    return scores, [os.path.dirname(path) for path in exports]


@probe("1.4")
def experiment_in_turns():
    def input_fn():
        return tf.constant(X), tf.constant(CLASSES)

    model = tf.contrib.learn.Estimator(linear_model, "model")
    experiment = tf.contrib.learn.Experiment(model, input_fn, input_fn, None, 3, 1, train_steps_per_iteration=2)
    results = experiment.continuous_train_and_eval()
    seen = []
    experiment.continuous_eval(0, 0, continuous_eval_predicate_fn=lambda scores: seen.append(scores) or True)
    return results, seen


@probe("0.12", "1.15", cases={"worker": ("worker", "local"), "cloud": ("master", "cloud"), "ps": ("ps", "cloud")})
def cluster_settings(task):
    cluster = {"ps": ["localhost:1"], "worker": ["localhost:2"], "master": ["localhost:3"]}
    os.environ["TF_CONFIG"] = json.dumps(
        {"cluster": cluster, "task": {"type": task[0], "index": 0}, "environment": task[1]}
    )
    try:
        config = tf.contrib.learn.RunConfig(num_cores=3)
    finally:
        del os.environ["TF_CONFIG"]
    names = "master is_chief num_ps_replicas task_type task_id save_checkpoints_secs keep_checkpoint_max"
    return [getattr(config, name) for name in names.split()], config.tf_config.intra_op_parallelism_threads


@probe("1.4")
def writing_monitors():
    monitors, weight = tf.contrib.learn.monitors, tf.Variable(1.0)
    step = tf.assign_add(tf.train.create_global_step(), 1)
    summary, loss = tf.summary.scalar("weight", weight), tf.sqrt(3.5 - tf.to_float(step))
    chosen = monitors.get_default_monitors(loss, summary, 2, "logs")
    chosen += [monitors.CheckpointSaver("./", save_steps=2, saver=tf.train.Saver()), monitors.NanLoss(loss, 1, False)]
    with tf.train.MonitoredSession(hooks=[monitors.RunHookAdapterForMonitors(chosen)]) as session:
        while not session.should_stop():
            session.run(step)
    return sorted(name for name in os.listdir(".") if name.endswith(".index")), len(os.listdir("logs"))
