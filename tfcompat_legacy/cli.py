"""The tfcompat-legacy command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

from tfcompat_legacy import __version__, runner
from tfcompat_legacy.runtime import target

EXAMPLES = """examples:
  tfcompat-legacy run train.py --epochs 3
  tfcompat-legacy run --tf-version 0.12 -m package.train
  tfcompat-legacy doctor
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tfcompat-legacy",
        description="Run TensorFlow 0.x and 1.x programs on modern TensorFlow.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run",
        help="run an old program, unedited",
        description="Run an old program as python would. Everything after the script or module goes to the program.",
        usage="%(prog)s [-h] [--tf-version VERSION] (SCRIPT | -m MODULE) [ARG ...]",
        allow_abbrev=False,
    )
    run.add_argument("--tf-version", metavar="VERSION", help="the TensorFlow to act as (default: inferred)")
    run.add_argument("-m", dest="as_module", action="store_true", help="run a module, as python -m does")
    run.add_argument("program", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    run.set_defaults(command=_run)

    doctor = commands.add_parser("doctor", help="show versions and devices, and compare CPU with GPU")
    doctor.set_defaults(command=_doctor)
    return parser


def _fail(message: str) -> int:
    print(f"tfcompat-legacy: error: {message}", file=sys.stderr)
    return 2


def _run(options: argparse.Namespace) -> int:
    program = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not program:
        return _fail("run needs a script, or -m and a module")
    try:
        if options.tf_version is not None:
            target.set_version(options.tf_version)
        else:
            target.from_environment()
    except ValueError as error:
        return _fail(str(error))
    try:
        (runner.run_module if options.as_module else runner.run_script)(program[0], program[1:])
    except runner.CannotRun as error:
        return _fail(str(error))
    return 0


def _doctor(options: argparse.Namespace) -> int:
    from tfcompat_legacy.doctor import examine

    return examine()


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    status: int = options.command(options)
    return status
