"""Work out which TensorFlow a program was written for, from its source. Never imports TensorFlow."""
