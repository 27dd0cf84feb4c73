"""Run a program twice, on real old TensorFlow and here, and compare what its sessions compute.

`tracer/` runs inside the program. The other modules start the runs, keep them off the user's files, and judge.
"""
