"""The record of which rules fired, for `--report` and `--strict`.

The runtime tells the `watcher` what the program does. It asks `names` and `calls` whether that needed a rule, and
counts it in a `record`. `processes` gathers the records of all of a program's processes, and `formats` shows them.
"""
