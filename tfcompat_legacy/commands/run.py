"""`run`: run an old program, unedited."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.commands import CommandError, examples

_USAGE = """%(prog)s [-h] [--tf-version VERSION] [--report [FILE]] [--report-format FORMAT]
                           [--strict [RULES]] (SCRIPT | -m MODULE) [ARG ...]"""


def add_parser(commands: Any) -> None:
    run = commands.add_parser(
        "run",
        help="run an old program, unedited",
        description="Run an old program as python would.\nEverything after the script or module goes to the program.",
        usage=_USAGE,
        epilog=examples(
            "run train.py --epochs 3",
            "run --tf-version 0.12 -m package.train",
            "run --report train.py",
            "run --report fired.json train.py",
            "run --strict train.py",
            "run --strict 'concat,numpy.*' train.py",
        ),
        prepare=_with_values_attached,
    )
    run.add_argument("--tf-version", metavar="VERSION", help="the TensorFlow to act as (default: inferred)")
    run.add_argument(
        "--report", nargs="?", metavar="FILE", help="list the rules that fired, on stderr or in FILE (- for stdout)"
    )
    run.add_argument(
        "--report-format",
        choices=("table", "json"),
        metavar="FORMAT",
        help="table or json (default: json for a FILE that ends in .json)",
    )
    run.add_argument("--strict", nargs="?", metavar="RULES", help="make it an error if any rule fires, or one of RULES")
    run.add_argument("-m", dest="as_module", action="store_true", help="run a module, as python -m does")
    run.add_argument("program", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    run.set_defaults(command=_run, runs_program=True)


def _with_values_attached(arguments: list[str]) -> list[str]:
    """Write each `--report` and `--strict` with an equals sign, so that neither takes the script for its value."""
    words: list[str] = []
    rest = list(arguments)
    while rest and rest[0].startswith("-") and rest[0] != "--":
        option = rest.pop(0)
        if option in ("--report", "--strict"):
            names_module = "-m" in words
            is_value = len(rest) > 1 and not names_module and not _is_option_or_program(option, rest[0])
            words.append(f"{option}={rest.pop(0) if is_value else ''}")
        else:
            words.append(option)
            if option in ("--tf-version", "--report-format") and rest:
                words.append(rest.pop(0))
    return words + rest


def _is_option_or_program(option: str, word: str) -> bool:
    from tfcompat_legacy.migrate.report import formats

    if option == "--report" and (word == "-" or word.startswith("/dev/")):
        return False
    if word.startswith("-") or formats.is_source(word) or os.path.isfile(os.path.join(word, "__main__.py")):
        return True
    return os.path.isfile(word) and not (option == "--report" and formats.is_report(word))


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

    def start() -> None:
        try:
            (runner.run_module if options.as_module else runner.run_script)(program[0], program[1:])
        except runner.CannotRun as error:
            raise CommandError(error) from None

    if options.report is None and options.report_format is None and options.strict is None:
        start()
        return 0
    if options.report and os.path.realpath(options.report) == os.path.realpath(program[0]):
        raise CommandError(f"cannot write the report to {options.report!r}: that is the program")
    return _run_recorded(start, options)


def _run_recorded(start: Callable[[], None], options: argparse.Namespace) -> int:
    from tfcompat_legacy.migrate.report.ending import RecordedRun

    report = "" if options.report is None and options.report_format else options.report
    try:
        recorded = RecordedRun(report, options.report_format, options.strict)
    except ValueError as error:
        raise CommandError(error) from None
    try:
        start()
    except CommandError:
        recorded.cancel()
        raise
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
    return recorded.status_after_success()
