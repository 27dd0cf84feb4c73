"""`fix`: rewrite old spellings to those of plain tf.compat.v1."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from tfcompat_legacy.commands import ERROR_STATUS, CommandError, examples
from tfcompat_legacy.commands.check import add_shared_options

_DESCRIPTION = """Rewrite old spellings, in place, to ones that plain tf.compat.v1 accepts with the same result.
What has no sure rewrite is left, and listed.

The exit status is 0, or 1 if --diff shows changes, or 2 if a file could not be read or written."""


def add_parser(commands: Any) -> None:
    fix = commands.add_parser(
        "fix",
        help="rewrite old spellings to those of tf.compat.v1",
        description=_DESCRIPTION,
        epilog=examples("fix --diff src/", "fix --only concat,split train.py", "fix --tf-version 0.12 ."),
    )
    fix.add_argument("--diff", action="store_true", help="show the changes, and write nothing")
    add_shared_options(fix)
    fix.set_defaults(command=_fix)


def _fix(options: argparse.Namespace) -> int:
    from tfcompat_legacy.migrate.static import diffs, output, rewriting
    from tfcompat_legacy.migrate.static.survey import Survey, seldom_collecting

    if options.diff and options.format == "json":
        raise CommandError("--diff and --json cannot be used together")
    with seldom_collecting():
        survey = Survey(options)
        changes = rewriting.changes_in(survey)
        if options.diff:
            diffs.print_diffs(changes)
        else:
            changes = rewriting.save(survey, changes)
        for change in changes:
            change.forget_fixed(have_moved=not options.diff)
        if options.format == "json":
            output.print_json(survey, changed=[change.document.shown for change in changes])
        else:
            output.print_lines(output.fix_lines(survey, changes, options.diff), sys.stderr if options.diff else None)
            output.print_failures(survey)
            print(output.fix_summary(survey, changes, options.diff), file=sys.stderr)
    return ERROR_STATUS if survey.failures else int(options.diff and bool(changes))
