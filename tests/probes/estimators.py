"""tf.estimator, tf.contrib.estimator, tf.contrib.predictor and the TPU estimator."""

import glob
import os

import numpy as np
import tensorflow as tf
from probing import array, initialize, probe, raises, run, tensor

X = array(8, 3)
CLASSES = X.argmax(1)
WORDS = np.array(["a", "b", "c", "a", "z", "b", "a", "c"])


def inputs(labels=CLASSES, epochs=1):
    return tf.estimator.inputs.numpy_input_fn({"x": X, "word": WORDS}, labels, 4, epochs, False)


def pinned():
    """A hook that gives the trainable variables fixed values."""

    class Pin(tf.train.SessionRunHook):
        def after_create_session(self, session, coord):
            for variable in tf.trainable_variables():
                variable.load(array(*variable.get_shape().as_list(), seed=3) / 2, session)

    return Pin()


def saved(folder):
    reader = tf.train.NewCheckpointReader(tf.train.latest_checkpoint(folder))
    return {name: np.abs(reader.get_tensor(name)).sum() for name in reader.get_variable_to_shape_map()}


def model_fn(features, labels, mode, params):
    weights = tf.get_variable("weights", initializer=array(3, 3))
    logits = tf.matmul(features["x"], weights)
    outputs = {"logits": logits}
    if mode == "infer":
        exports = {"serving_default": tf.estimator.export.PredictOutput(outputs)}
        return tf.estimator.EstimatorSpec(mode, outputs, export_outputs=exports)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    step = tf.train.GradientDescentOptimizer(params["rate"]).minimize(loss, tf.train.get_global_step())
    metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1))}
    return tf.estimator.EstimatorSpec(mode, outputs, loss, step, metrics)


def own(**config):
    config = {"config": tf.estimator.RunConfig(**config)} if config else {}
    return tf.estimator.Estimator(model_fn, "model", params={"rate": 0.5}, **config)


def receiver():
    placeholders = {"x": tf.placeholder(tf.float32, [None, 3])}
    return tf.estimator.export.ServingInputReceiver(placeholders, placeholders)


@probe("1.1", "1.15")
def own_model():
    model = own().train(inputs(epochs=None), steps=3)
    return saved("model"), model.evaluate(inputs()), next(model.predict(inputs()))


def columns():
    word = tf.feature_column.categorical_column_with_vocabulary_list("word", ["a", "b", "c"])
    return tf.feature_column.numeric_column("x", [3]), word, tf.feature_column.embedding_column(word, 2)


CANNED = {
    "dnn": lambda x, word, embedded: tf.estimator.DNNClassifier([4], [x, embedded], "model", 3),
    "linear": lambda x, word, embedded: tf.estimator.LinearRegressor([x, word], "model"),
    "combined": lambda x, word, embedded: tf.estimator.DNNLinearCombinedClassifier(
        "model", [word], dnn_feature_columns=[x], dnn_hidden_units=[2], n_classes=3
    ),
}


@probe("1.4", "1.15", cases=CANNED)
def canned(make):
    model = make(*columns()).train(inputs(epochs=None), steps=3, hooks=[pinned()])
    return saved("model"), model.evaluate(inputs())["average_loss"]


@probe("1.9", "1.15")
def train_and_evaluate_on_finite_input():
    exporter = tf.estimator.FinalExporter("final", receiver)
    tf.estimator.train_and_evaluate(
        own(), tf.estimator.TrainSpec(inputs(), 3), tf.estimator.EvalSpec(inputs(), exporters=exporter)
    )
    return saved("model"), len(glob.glob("model/export/final/*"))


@probe("1.12")
def export_and_predictors():
    model = own().train(inputs())
    predictor = tf.contrib.predictor.from_saved_model(model.export_savedmodel("export", receiver))
    forwarding = tf.contrib.estimator.forward_features(model, "x")
    direct = tf.contrib.predictor.from_estimator(forwarding, receiver)
    return predictor({"x": X[:1]}), direct({"x": X[:1]}), raises(predictor, {"y": X})


def dataset(params=None):
    return tf.data.Dataset.from_tensor_slices(({"x": X}, CLASSES)).batch((params or {}).get("batch_size", 2))


@probe("1.11", "1.15")
def tpu_estimator_without_tpu():
    from tensorflow.contrib.tpu.python.tpu import tpu_config

    def tpu_model_fn(features, labels, mode, params):
        spec = model_fn(features, labels, mode, params)
        metrics = lambda logits: {"mean": tf.metrics.mean(logits)}, [spec.predictions["logits"]]  # noqa: E731
        return tf.contrib.tpu.TPUEstimatorSpec(mode, spec.predictions, spec.loss, spec.train_op, metrics)

    per_host = tf.contrib.tpu.InputPipelineConfig.PER_HOST_V2
    settings = tpu_config.TPUConfig(10, num_shards=8, per_host_input_for_training=per_host)
    config = tf.contrib.tpu.RunConfig(cluster=None, master=None, model_dir="model", tpu_config=settings)
    model = tf.contrib.tpu.TPUEstimator(
        tpu_model_fn, config=config, params={"rate": 0.1}, use_tpu=False, train_batch_size=4, eval_batch_size=8
    )
    model.train(dataset, max_steps=2)
    return model.evaluate(dataset), tf.contrib.cluster_resolver.TPUClusterResolver.__name__


@probe("1.15")
def input_goes_on_from_its_checkpoint():
    model = own()
    for _ in range(2):
        model.train(dataset, [tf.data.experimental.CheckpointInputPipelineHook(model)], steps=1)
    return saved("model"), os.path.exists("model/checkpoint_input")


@probe("1.15")
def pandas_text_columns():
    import pandas

    frame = pandas.DataFrame({"word": WORDS.tolist(), "x": X[:, 0]})
    batch = tf.estimator.inputs.pandas_input_fn(frame, frame["word"], 3, shuffle=False)()
    with tf.train.MonitoredSession() as session:
        return session.run(batch)


@probe("1.15")
def keras_model():
    start = tf.keras.initializers.Constant(0.1)
    layer = tf.keras.layers.Dense(3, "softmax", kernel_initializer=start, name="dense")
    given = tf.keras.Input([3], name="x")
    model = tf.keras.Model(given, layer(given))
    model.compile(tf.keras.optimizers.SGD(0.5), "sparse_categorical_crossentropy")
    return tf.keras.estimator.model_to_estimator(model, model_dir="model").train(dataset).evaluate(dataset)


def joint_head():
    heads = tf.contrib.estimator
    return heads.multi_head([heads.regression_head(name="a"), heads.binary_classification_head(name="b")], [2.0, 0.5])


HEADS = {
    "classes": lambda: (tf.contrib.estimator.multi_class_head(3, "weight"), tf.constant([0, 2])),
    "binary": lambda: (tf.contrib.estimator.binary_classification_head("weight"), tf.constant([0, 1])),
    "poisson": lambda: (tf.contrib.estimator.poisson_regression_head(), tf.constant([1.0, 3.0])),
    "labels": lambda: (tf.contrib.estimator.multi_label_head(2, "weight"), tf.constant([[1, 1], [0, 1]])),
    "joint": lambda: (joint_head(), {"a": tf.constant([0.5, 1.0]), "b": tf.constant([0, 1])}),
}


def head_outcome(head, labels):
    features = {"weight": tf.constant([1.0, 3.0])}
    logits = tensor(2, head.logits_dimension)
    spec = head.create_estimator_spec(features=features, mode="eval", logits=logits, labels=labels)
    initialize()
    run([update for _, update in spec.eval_metric_ops.values()])
    metrics = {key: value for key, (value, _) in spec.eval_metric_ops.items() if "loss" in key}
    return spec.loss, head.create_loss(features, "eval", logits, labels)[0], metrics


@probe("1.7", "1.15", cases=HEADS)
def head(make):
    return head_outcome(*make())


@probe("1.15")
def multi_label_metrics():
    head = tf.contrib.estimator.multi_label_head(3, thresholds=[0.55], classes_for_class_based_metrics=[1])
    metrics = head.create_estimator_spec({}, "eval", tf.constant(X), tf.to_int32(X[::-1] > 0)).eval_metric_ops
    initialize()
    run([update for _, update in metrics.values()])
    return {key: value for key, (value, _) in metrics.items()}


@probe("1.15")
def head_for_keras_optimizers():
    heads = [getattr(tf.estimator, kind + "Head")() for kind in ("BinaryClass", "Regression", "PoissonRegression")]
    return [head.loss(tf.constant([[1.0], [0.0]]), tensor(2, 1), {}) for head in heads]


@probe("1.15")
def logistic_head():
    return head_outcome(tf.contrib.estimator.logistic_regression_head(), tf.constant([0.2, 1.0]))


@probe("1.12")
def wrapped_optimizers():
    def tower(features, labels, mode):
        weights = tf.get_variable("weights", [3])
        optimizer = tf.contrib.estimator.clip_gradients_by_norm(tf.train.MomentumOptimizer(1.0, 0.5), 0.1)
        loss = tf.reduce_sum(features * weights)
        return tf.estimator.EstimatorSpec(
            mode, None, loss, tf.contrib.estimator.TowerOptimizer(optimizer).minimize(loss)
        )

    spec = tf.contrib.estimator.replicate_model_fn(tower)(tensor(3), None, "train")
    initialize()
    run(spec.train_op)
    return {variable.name: variable for variable in tf.global_variables()}


@probe("1.4", "1.15")
def deep_imports():
    from tensorflow.python.estimator import estimator, model_fn, util
    from tensorflow.python.estimator.canned import head, metric_keys
    from tensorflow.python.estimator.export.export_output import PredictOutput
    from tensorflow.python.estimator.inputs import numpy_io

    public = tf.estimator
    return [
        estimator.Estimator is public.Estimator,
        model_fn.ModeKeys.PREDICT,
        util.fn_args(lambda features, mode: None),
        head._multi_class_head_with_softmax_cross_entropy_loss(3).logits_dimension,
        metric_keys.MetricKeys.LOSS_MEAN,
        PredictOutput is public.export.PredictOutput,
        numpy_io.numpy_input_fn is public.inputs.numpy_input_fn,
    ]


@probe("1.4", "1.15")
def k_means_graph():
    graph = tf.contrib.factorization.KMeans(tf.constant(X), 2, X[:2], "cosine").training_graph()
    initialize(pin=False)
    run(graph[-2])
    run(graph[-1])
    return graph[1:-2]


@probe("1.15")
def k_means_estimator():
    model = tf.contrib.factorization.KMeansClustering(2, "model", X[:2], use_mini_batch=False)
    return model.train(lambda: tf.constant(X), steps=2).cluster_centers()


@probe("1.15")
def sequence_columns():
    sequences = tf.contrib.feature_column
    words = sequences.sequence_categorical_column_with_hash_bucket("word", 3)
    chosen = [tf.feature_column.embedding_column(words, 2), sequences.sequence_numeric_column("x")]
    places = [[0, 0], [0, 1], [1, 0]]
    features = {"word": tf.SparseTensor(places, list("abc"), [2, 2]), "x": tf.SparseTensor(places, X[0], [2, 2])}
    outputs = sequences.sequence_input_layer(features, chosen)
    initialize()
    return [variable.name for variable in tf.global_variables()], outputs
