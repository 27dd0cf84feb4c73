"""Private names of tensorflow-estimator, and those of TensorFlow that estimators need."""

from tfcompat_legacy.private import lazy_names

LIBRARY = "tfcompat_legacy.restored.estimator.repairs:library"
NAMES = {
    "tf_export": "tensorflow.python.util.tf_export:",
    "fn_args": "tensorflow.python.util.function_utils:fn_args",
    "GLOBAL_ITERATORS": "tensorflow.python.data.ops.iterator_ops:GLOBAL_ITERATORS",
    "IteratorSaveable": "tensorflow.python.data.ops.iterator_ops:_IteratorSaveable",
    "Head": f"{LIBRARY}.canned.head._Head",
    "LossSpec": f"{LIBRARY}.canned.head.LossSpec",
    "binary_head": f"{LIBRARY}.canned.head._binary_logistic_head_with_sigmoid_cross_entropy_loss",
    "multi_class_head": f"{LIBRARY}.canned.head._multi_class_head_with_softmax_cross_entropy_loss",
    "regression_head": f"{LIBRARY}.canned.head._regression_head",
    "assert_range": f"{LIBRARY}.canned.head._assert_range",
    "Evaluator": f"{LIBRARY}.training._TrainingExecutor._Evaluator",
    "StopAtSecsHook": f"{LIBRARY}.training._StopAtSecsHook",
    "read_eval_metrics": f"{LIBRARY}.early_stopping.read_eval_metrics",
    "SavedModelEstimator": f"{LIBRARY}.canned.saved_model_estimator.SavedModelEstimator",
    "supervised_receiver": f"{LIBRARY}.export.export.build_supervised_input_receiver_fn_from_input_fn",
}
__getattr__ = lazy_names(globals(), NAMES)
