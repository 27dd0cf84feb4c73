"""tf.contrib.learn: where its names lay, and which are not provided."""

from __future__ import annotations

import importlib
from typing import Any

from tfcompat_legacy.runtime import history
from tfcompat_legacy.runtime.table import absent, fallback, keywords, rename

_LEARN = "tf.contrib.learn"
_DEEP = f"{_LEARN}.python.learn"

for _module in ("datasets", "monitors", "learn_runner"):
    rename(f"{_DEEP}.{_module}", f"{_LEARN}.{_module}")
for _name in ("Head", "binary_svm_head", "multi_class_head", "multi_head", "multi_label_head", "regression_head"):
    rename(f"{_DEEP}.estimators.head._{_name}", f"{_LEARN}.{_name}")
for _name in ("build_default_serving_input_fn", "build_parsing_serving_input_fn", "InputFnOps"):
    rename(f"{_LEARN}.utils.input_fn_utils.{_name}", f"{_LEARN}.{_name}")
rename(f"{_LEARN}.utils.saved_model_export_utils.make_export_strategy", f"{_LEARN}.make_export_strategy")
keywords(f"{_LEARN}.ModelFnOps", training_scaffold="scaffold")


@fallback("learn-modules", f"{_LEARN}.*", modern="")
def in_inner_module(module: str, name: str) -> Any:
    """The inner modules of `tf.contrib.learn` have the names that they had."""
    if history.span(f"{module}.{name}") is None:
        raise AttributeError(name)
    learn = importlib.import_module("tfcompat_legacy.contrib.learn")
    if name not in learn.__all__:
        raise AttributeError(name)
    return getattr(learn, name)


def _absent(names: str, advice: str) -> None:
    absent(" ".join(f"{_LEARN}.{name}" for name in names.split()), advice)


_absent("Classifier", "tf.contrib.learn.Estimator")
_absent(
    "DynamicRnnEstimator models.bidirectional_rnn models.get_rnn_model", "a model function that calls tf.nn.dynamic_rnn"
)
_absent("KMeansClustering", "tf.contrib.factorization.KMeansClustering")
_absent("SVM", "tf.contrib.learn.LinearEstimator with binary_svm_head")
_absent("TensorForestEstimator TensorForestLossHook", "TensorFlow Decision Forests")
_absent("dataframe DataFrame PredefinedSeries Series TensorFlowDataFrame TensorFlowTransform Transform "
        "TransformedSeries parameter", "tf.contrib.learn.io.pandas_input_fn")  # fmt: skip
_absent("extract_dask_data extract_dask_labels", "the frame's compute method, which gives a pandas table")
_absent("train evaluate", "tf.train.MonitoredTrainingSession")
_absent("monitors.ExportMonitor utils.export_estimator", "export_savedmodel, as session bundles are gone")
_absent("monitors.GraphDump", "CaptureVariable")
_absent("data_feeder tensor_signature", "SKCompat, or the x and y arguments of an estimator's methods")
_absent("learn_runner.tune", "learn_runner.run for each trial")
_absent("io.read_keyed_batch_examples_shared_queue io.read_keyed_batch_features_shared_queue",
        "the functions of the same name without _shared_queue")  # fmt: skip
