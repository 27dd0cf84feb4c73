"""Private names of Keras 2."""

from tfcompat_legacy.private import lazy_names

INNER = "tf_keras.src"
NAMES = {
    "affine_transform": f"{INNER}.preprocessing:image.apply_affine_transform",
    "data_pools": f"{INNER}.utils.data_utils:_DATA_POOLS",
    "deserialize_object": f"{INNER}.saving.legacy.serialization:deserialize_keras_object",
    "deserialize_optimizer": f"{INNER}:optimizers.deserialize",
    "first_optimizers": f"{INNER}.optimizers.optimizer_v1:",
    "GraphModel": f"{INNER}.engine.training_v1:Model",
    "Layer": f"{INNER}.engine.base_layer_v1:Layer",
    "load_weights": f"{INNER}.saving.legacy.save:load_weights",
    "LossScaleOptimizer": f"{INNER}.mixed_precision.loss_scale_optimizer:LossScaleOptimizer",
    "policies": f"{INNER}.mixed_precision.policy:",
    "save_weights": f"{INNER}.saving.legacy.save:save_weights",
    "saving_api": f"{INNER}:saving.saving_api",
    "schedules": f"{INNER}.optimizers.schedules.learning_rate_schedule:",
    "serialize_object": f"{INNER}.saving.legacy.serialization:serialize_keras_object",
    "trace_model_call": f"{INNER}.saving.legacy.saving_utils:trace_model_call",
}
__getattr__ = lazy_names(globals(), NAMES)
