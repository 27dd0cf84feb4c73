"""The example code that shipped inside TensorFlow."""

from tfcompat_legacy.runtime.table import rename, supply

supply(
    "tf.examples.tutorials.mnist.input_data",
    "tfcompat_legacy.restored.mnist:",
    summary="The MNIST reader. Before 1.1 it does not shuffle the first epoch.",
    modern="tf.keras.datasets.mnist",
)
supply(
    "tf.examples.tutorials.mnist.mnist",
    "tfcompat_legacy.restored.mnist_model:",
    summary="The tutorials' two-layer network.",
    modern="a tf.keras model",
)
rename(
    "tf.contrib.learn.datasets.mnist tf.contrib.learn.python.learn.datasets.mnist",
    "tf.examples.tutorials.mnist.input_data",
)
