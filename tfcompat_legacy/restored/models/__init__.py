"""The helpers in tensorflow.models that programs imported."""
