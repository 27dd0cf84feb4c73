"""`check`: list what old code needs, without running it."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from tfcompat_legacy.commands import ERROR_STATUS, examples

_DESCRIPTION = """Read scripts and notebooks without running them. Gives each program's version, and its findings:
[fixable] by the fix command, handled by the [shim] alone, or [unsupported].

The exit status is 0 for no findings, 1 for findings, and 2 if a file could not be read."""


def add_parser(commands: Any) -> None:
    check = commands.add_parser(
        "check",
        help="list what old code needs, without running it",
        description=_DESCRIPTION,
        epilog=examples("check src/ demo.ipynb", "check --json train.py", "check --only 'concat,numpy.*' ."),
    )
    add_shared_options(check)
    check.set_defaults(command=_check)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a script, a notebook, or a folder of them")
    for option, meaning in (("--only", "only these rules"), ("--skip", "all rules but these")):
        parser.add_argument(option, action="append", default=[], metavar="RULES", help=f"{meaning}, by id or pattern")
    parser.add_argument("--tf-version", metavar="VERSION", help="the TensorFlow it was written for (default: inferred)")
    parser.add_argument("--format", choices=("lines", "json"), default="lines", help="of the findings (default: lines)")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")


def _check(options: argparse.Namespace) -> int:
    from tfcompat_legacy.migrate.static import output
    from tfcompat_legacy.migrate.static.survey import Survey, seldom_collecting

    with seldom_collecting():
        survey = Survey(options)
        if options.format == "json":
            output.print_json(survey, programs=list(output.version_records(survey)))
        else:
            output.print_lines(output.check_lines(survey))
            output.print_failures(survey)
            print(output.check_summary(survey), file=sys.stderr)
    return ERROR_STATUS if survey.failures else int(any(analysis.findings for analysis in survey.analyses))
