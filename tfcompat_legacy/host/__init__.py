"""What changed around TensorFlow: Python 2, the libraries beside it, and standalone Keras."""
