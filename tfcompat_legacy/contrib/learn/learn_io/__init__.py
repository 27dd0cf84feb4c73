"""Input for the estimators of tf.contrib.learn."""
