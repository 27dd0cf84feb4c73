"""tf.estimator: the last release of tensorflow-estimator, and what TensorFlow has dropped around it."""
