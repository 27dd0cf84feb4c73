"""Private names of TensorFlow's core."""

from tfcompat_legacy.private import lazy_names

LOCATOR = f"{__name__}:"
NAMES = {
    "autograph_config": "tensorflow.python.autograph.core.config:",
    "autograph_context": "tensorflow.python.autograph.core.ag_ctx:",
    "BaseSession": "tensorflow.python.client.session:BaseSession",
    "context": "tensorflow.python.eager.context:context",
    "deprecation": "tensorflow.python.util.deprecation:",
    "eager_context": "tensorflow.python.eager.context:context_safe",
    "gen_math_ops": "tensorflow.python.ops.gen_math_ops:",
    "gen_nn_ops": "tensorflow.python.ops.gen_nn_ops:",
    "MergeDevice": "tensorflow.python.framework.device:MergeDevice",
    "moving_averages": "tensorflow.python.training.moving_averages:",
    "ops": "tensorflow.python.framework.ops:",
    "resources": "tensorflow.python.ops.resources:",
    "StagingArea": "tensorflow.python.ops.data_flow_ops:StagingArea",
    "slot_creator": "tensorflow.python.training.slot_creator:",
    "ResourceVariable": "tensorflow.python.ops.resource_variable_ops:BaseResourceVariable",
    "LayerV1": "tf_keras.src.engine.base_layer_v1:Layer",
    "VariableStore": "tensorflow.python.ops.variable_scope:_VariableStore",
    "variable_scope_store": "tensorflow.python.ops.variable_scope:get_variable_scope_store",
}
__getattr__ = lazy_names(globals(), NAMES)
