"""The parts of tf.keras that Keras 2 has since dropped."""
