"""Loading what old TensorFlow saved. Repairs are made in memory, never in the files."""
