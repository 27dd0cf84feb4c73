"""Private names that tf.contrib.framework made public, as it spelled them."""

from tfcompat_legacy.private import lazy_names

_PYTHON = "tensorflow.python."
NAMES = {
    "BoundedTensorSpec": _PYTHON + "framework.tensor_spec:BoundedTensorSpec",
    "convolutional_delta_orthogonal": _PYTHON + "ops.init_ops:convolutional_delta_orthogonal",
    "convolutional_orthogonal_1d": _PYTHON + "ops.init_ops:convolutional_orthogonal_1d",
    "convolutional_orthogonal_2d": _PYTHON + "ops.init_ops:convolutional_orthogonal_2d",
    "convolutional_orthogonal_3d": _PYTHON + "ops.init_ops:convolutional_orthogonal_3d",
    "deprecated": _PYTHON + "util.deprecation:deprecated",
    "deprecated_arg_values": _PYTHON + "util.deprecation:deprecated_arg_values",
    "deprecated_args": _PYTHON + "util.deprecation:deprecated_args",
    "load_and_remap_matrix_initializer": _PYTHON + "training.checkpoint_ops:_load_and_remap_matrix_initializer",
    "load_embedding_initializer": _PYTHON + "training.checkpoint_ops:_load_embedding_initializer",
    "nest": _PYTHON + "util.nest:",
    "prepend_name_scope": _PYTHON + "framework.ops:prepend_name_scope",
    "RecordInput": _PYTHON + "ops.data_flow_ops:RecordInput",
    "smart_case": _PYTHON + "framework.smart_cond:smart_case",
    "smart_cond": _PYTHON + "framework.smart_cond:smart_cond",
    "smart_constant_value": _PYTHON + "framework.smart_cond:smart_constant_value",
    "strip_name_scope": _PYTHON + "framework.ops:strip_name_scope",
}
__getattr__ = lazy_names(globals(), NAMES)
