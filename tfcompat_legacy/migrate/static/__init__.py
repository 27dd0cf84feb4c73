"""`check` and `fix`: read and rewrite a program without running it. Nothing here imports TensorFlow."""
