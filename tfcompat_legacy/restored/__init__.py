"""Removed classes and modules outside tf.contrib. Rules load them when first touched."""
