"""Private names of TensorFlow's core."""

from tfcompat_legacy.private import lazy_names

NAMES = {
    "autograph_config": "tensorflow.python.autograph.core.config:",
    "autograph_context": "tensorflow.python.autograph.core.ag_ctx:",
    "BaseSession": "tensorflow.python.client.session:BaseSession",
    "context": "tensorflow.python.eager.context:context",
    "deprecation": "tensorflow.python.util.deprecation:",
    "eager_context": "tensorflow.python.eager.context:context_safe",
    "gen_nn_ops": "tensorflow.python.ops.gen_nn_ops:",
    "MergeDevice": "tensorflow.python.framework.device:MergeDevice",
    "resources": "tensorflow.python.ops.resources:",
    "variable_scope_store": "tensorflow.python.ops.variable_scope:get_variable_scope_store",
}
__getattr__ = lazy_names(globals(), NAMES)
