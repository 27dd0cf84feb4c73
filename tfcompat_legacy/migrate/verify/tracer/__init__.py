"""The part of `verify` that runs inside the program, on any Python from 2.7 and any TensorFlow from 0.12.

It is copied out of the package for each run, so it imports only itself, NumPy and the standard library.
"""

TYPE_CHECKING = False  # Python 2 has no typing module
