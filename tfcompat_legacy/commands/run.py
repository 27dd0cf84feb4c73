"""`run`: run an old program, unedited."""

from __future__ import annotations

import argparse
from typing import Any

from tfcompat_legacy.commands import CommandError, examples


def add_parser(commands: Any) -> None:
    run = commands.add_parser(
        "run",
        help="run an old program, unedited",
        description="Run an old program as python would.\nEverything after the script or module goes to the program.",
        usage="%(prog)s [-h] [--tf-version VERSION] (SCRIPT | -m MODULE) [ARG ...]",
        epilog=examples("run train.py --epochs 3", "run --tf-version 0.12 -m package.train"),
    )
    run.add_argument("--tf-version", metavar="VERSION", help="the TensorFlow to act as (default: inferred)")
    run.add_argument("-m", dest="as_module", action="store_true", help="run a module, as python -m does")
    run.add_argument("program", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    run.set_defaults(command=_run, runs_program=True)


def _run(options: argparse.Namespace) -> int:
    from tfcompat_legacy import runner
    from tfcompat_legacy.runtime import target

    program = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not program:
        raise CommandError("run needs a script, or -m and a module")
    try:
        if options.tf_version is not None:
            target.set_version(options.tf_version)
        else:
            target.from_environment()
    except ValueError as error:
        raise CommandError(error) from None
    try:
        (runner.run_module if options.as_module else runner.run_script)(program[0], program[1:])
    except runner.CannotRun as error:
        raise CommandError(error) from None
    return 0
