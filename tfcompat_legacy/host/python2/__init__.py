"""Run Python 2 source, translated in memory.

`loading` asks `dialect` what each of the program's files is written in, which weighs the `clues`. `syntax` makes a
file parse, `rewriting` points it at `operations`, and it runs with the builtins of `environment`.
"""
