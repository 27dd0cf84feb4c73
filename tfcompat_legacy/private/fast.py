"""Private names that the fast paths use."""

from tfcompat_legacy.private import lazy_names

_CELLS = "tf_keras.src.layers.rnn.legacy_cells:"
NAMES = {
    "c_api": "tensorflow.python.client.pywrap_tf_session:",
    "c_api_util": "tensorflow.python.framework.c_api_util:",
    "CallableOptions": "tensorflow.core.protobuf.config_pb2:CallableOptions",
    "flatten_dict_items": "tensorflow.python.util.nest:flatten_dict_items",
    "gradients_util": "tensorflow.python.ops.gradients_util:",
    "kernels_for_op": "tensorflow.python.framework.kernels:get_registered_kernels_for_op",
    "LayerCell": _CELLS + "RNNCell",
    "rnn": "tensorflow.python.ops.rnn:",
    "TensorHandle": "tensorflow.python.ops.session_ops:TensorHandle",
}
__getattr__ = lazy_names(globals(), NAMES)
