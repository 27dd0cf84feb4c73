"""The less used parts of tf.estimator."""

import glob

import tensorflow as tf
from estimators import columns, dataset, inputs, own, pinned, receiver, saved
from probing import probe

OTHERS = {
    "baseline": lambda x, word: tf.estimator.BaselineClassifier("model", 3),
    "baseline_head": lambda x, word: tf.estimator.BaselineEstimator(tf.contrib.estimator.regression_head(), "model"),
    "dnn_head": lambda x, word: tf.estimator.DNNEstimator(tf.contrib.estimator.multi_class_head(3), [2], [x], "model"),
    "linear": lambda x, word: tf.estimator.LinearClassifier([x, word], "model", 3),
}


@probe("1.15", cases=OTHERS)
def canned(make):
    make(*columns()[:2]).train(inputs(), hooks=[pinned()])
    return saved("model")


@probe("1.15")
def latest_export_and_early_stop():
    tf.summary.FileWriterCache.clear()  # it goes by path, and other probes use the same relative ones
    model = tf.estimator.add_metrics(own(save_checkpoints_steps=2), lambda labels: {"mean": tf.metrics.mean(labels)})
    stop = tf.estimator.experimental.stop_if_lower_hook(model, "loss", 9.0, run_every_secs=1e-6)
    exporter = tf.estimator.LatestExporter("latest", receiver)
    scores, _ = tf.estimator.train_and_evaluate(
        model,
        tf.estimator.TrainSpec(inputs(epochs=None), 50, [stop]),
        tf.estimator.EvalSpec(inputs(), exporters=exporter, throttle_secs=0),
    )
    return scores, bool(glob.glob("model/export/latest/*"))


@probe("1.12")
def warm_start_and_supervised_export():
    first = own().train(dataset)
    second = tf.estimator.Estimator(first.model_fn, "second", warm_start_from=tf.estimator.WarmStartSettings("model"))
    second.train(dataset, steps=1)
    supervised = tf.contrib.estimator.build_supervised_input_receiver_fn_from_input_fn(dataset)
    folder = tf.contrib.estimator.export_saved_model_for_mode(second, "export", supervised, mode="eval")
    return saved("second"), tf.contrib.estimator.SavedModelEstimator(folder).evaluate(dataset)["loss"]


@probe("1.15")
def mirrored_on_one_machine():
    own(train_distribute=tf.distribute.MirroredStrategy(["/cpu:0"])).train(dataset, steps=2)
    return saved("model")


@probe("1.15")
def parse_specs():
    specs = (
        tf.estimator.classifier_parse_example_spec(columns(), "y"),
        tf.estimator.regressor_parse_example_spec([], "y"),
    )
    return [{name: feature.dtype.name for name, feature in spec.items()} for spec in specs]
