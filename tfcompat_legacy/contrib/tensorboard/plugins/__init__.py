"""Settings for TensorBoard's plugins."""
