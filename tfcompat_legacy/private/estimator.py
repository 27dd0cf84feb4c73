"""Private names of tensorflow-estimator, and those of TensorFlow that estimators need."""

from tfcompat_legacy.private import lazy_names

LIBRARY = "tfcompat_legacy.restored.estimator.repairs:library"
NAMES = {
    "tf_export": "tensorflow.python.util.tf_export:",
    "fn_args": "tensorflow.python.util.function_utils:fn_args",
    "GLOBAL_ITERATORS": "tensorflow.python.data.ops.iterator_ops:GLOBAL_ITERATORS",
    "IteratorSaveable": "tensorflow.python.data.ops.iterator_ops:_IteratorSaveable",
    "CategoricalColumn": "tensorflow.python.feature_column.feature_column:_CategoricalColumn",
    "DenseColumn": "tensorflow.python.feature_column.feature_column:_DenseColumn",
    "LazyBuilder": "tensorflow.python.feature_column.feature_column:_LazyBuilder",
    "TransformationCache": "tensorflow.python.feature_column.feature_column_v2:FeatureTransformationCache",
    "clustering": "tensorflow.python.ops.clustering_ops:",
    "to_sparse": "tensorflow.python.feature_column.feature_column:_to_sparse_input_and_drop_ignore_values",
    "table_from_file": "tensorflow.python.ops.lookup_ops:index_table_from_file",
    "table_from_keys": "tensorflow.python.ops.lookup_ops:index_table_from_tensor",
    "enqueue_data": f"{LIBRARY}.inputs.queues.feeding_functions._enqueue_data",
    "replica_device_setter": f"{LIBRARY}.estimator._get_replica_device_setter",
    "write_metrics": f"{LIBRARY}.estimator._write_dict_to_summary",
    "timestamped_folder": f"{LIBRARY}.export.export_lib.get_timestamped_export_dir",
    "temporary_folder": f"{LIBRARY}.export.export_lib.get_temp_export_dir",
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
