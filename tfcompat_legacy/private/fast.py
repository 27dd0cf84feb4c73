"""Private names that the fast paths use."""

import ctypes
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tfcompat_legacy.private import lazy_names
from tfcompat_legacy.runtime.modern import tf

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


@cache
def thread_limiter() -> Callable[[int], None] | None:
    """tensorflow::SetPerThreadMaxParallelism, which caps the threads of the ops that the calling thread runs.

    Python has no binding for it. None where TensorFlow's library does not export it, as on Windows.
    """
    for library in sorted(Path(tf.sysconfig.get_lib()).glob("libtensorflow_framework*2*"))[:1]:
        limit = getattr(ctypes.PyDLL(str(library)), "_ZN10tensorflow26SetPerThreadMaxParallelismEi", None)
        if limit is not None:
            limit.argtypes, limit.restype = [ctypes.c_int], None
        return limit
    return None
