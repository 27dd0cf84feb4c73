"""The estimators of tf.contrib.learn."""
