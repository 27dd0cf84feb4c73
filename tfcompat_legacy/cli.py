"""The tfcompat-legacy command."""

from __future__ import annotations

import importlib
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence

from tfcompat_legacy import __version__, commands
from tfcompat_legacy.commands import CommandError, Parser, describe, examples, fail

EXAMPLES = examples(
    "run train.py --epochs 3",
    "run --report train.py",
    "check src/",
    "fix --diff src/",
    "verify --against old/bin/python train.py",
    "COMMAND --help",
)


def _parser() -> Parser:
    parser = Parser(
        prog=commands.PROGRAM, description="Run TensorFlow 0.x and 1.x programs on modern TensorFlow.", epilog=EXAMPLES
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.set_defaults(runs_program=False)
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in sorted(names, key=lambda name: (name != "run", name == "doctor")):
        importlib.import_module(f"{commands.__name__}.{name}").add_parser(subparsers)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        status: int = options.command(options)
        if not options.runs_program:
            sys.stdout.flush()  # so that a closed pipe shows here
        return status
    except CommandError as error:
        return fail(error)
    except (OSError, KeyboardInterrupt) as error:
        if options.runs_program:  # it is the program's own, and Python reports it
            raise
        return _end_quietly(error)


def _end_quietly(error: OSError | KeyboardInterrupt) -> int:
    if isinstance(error, KeyboardInterrupt):
        return 128 + signal.SIGINT
    if isinstance(error, BrokenPipeError):  # as after `| head`; Python would flush stdout once more at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return fail(describe(error))
