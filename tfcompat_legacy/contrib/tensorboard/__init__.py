"""What tf.contrib offered for TensorBoard."""
