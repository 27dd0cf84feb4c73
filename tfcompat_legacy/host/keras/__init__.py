"""Standalone Keras, as tf_keras with the names, spellings and defaults of Keras 2.2."""
