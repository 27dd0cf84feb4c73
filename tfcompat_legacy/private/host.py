"""The private names behind NumPy's view of tensors, and behind standalone Keras."""

from tfcompat_legacy.private import lazy_names

NAMES = {
    "keras_backend": "tf_keras.src.backend:",
    "keras_conv_utils": "tf_keras.src.utils.conv_utils:",
    "keras_data_utils": "tf_keras.src.utils.data_utils:",
    "keras_generic_utils": "tf_keras.src.utils.generic_utils:",
    "keras_hdf5": "tf_keras.src.saving.legacy.hdf5_format:",
    "keras_layer_utils": "tf_keras.src.utils.layer_utils:",
    "keras_optimizer_v1": "tf_keras.src.optimizers.optimizer_v1:",
    "keras_tf_utils": "tf_keras.src.utils.tf_utils:",
    "KerasGraphModel": "tf_keras.src.engine.training_v1:Model",
    "tensor_to_array": "tensorflow.python.framework.tensor:Tensor.__array__",
}
__getattr__ = lazy_names(globals(), NAMES)
