"""`%load_ext tfcompat_legacy`, and the `%tfcompat_legacy` magic."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring

from tfcompat_legacy.commands import escape
from tfcompat_legacy.integrations import flags
from tfcompat_legacy.integrations.notebook_version import NotebookVersion
from tfcompat_legacy.migrate.report import formats
from tfcompat_legacy.migrate.report.record import ALL, Record, forbidden_rules
from tfcompat_legacy.migrate.report.watcher import watch
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.firing import StrictError


@cache  # once, also after %reload_ext
def load(shell: Any) -> None:
    try:
        if not target.is_pinned() and (pinned := target.from_environment()):
            target.set_version(pinned)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if hasattr(shell, "kernel") and any(word.endswith(".json") for word in sys.argv[1:]):  # its connection file
        flags.hide_command_line()
    flags.allow_redefinition()
    extension = _Extension(shell)
    shell.events.register("pre_run_cell", extension.before_cell)
    shell.events.register("post_run_cell", extension.after_cell)
    shell.register_magic_function(extension.tfcompat_legacy)


class _Extension:
    def __init__(self, shell: Any) -> None:
        self._shell, self._version = shell, NotebookVersion(shell)
        self._record, self._reports = Record(), False

    def before_cell(self, cell: Any) -> None:
        self._version.add_cell(cell.raw_cell, getattr(cell, "cell_id", None))

    def after_cell(self, result: Any) -> None:
        record = self._record
        if self._reports and record.counts:
            print(formats.table(record.counts, target.chosen()), file=sys.stderr)
        record.counts.clear()
        refused = record.take_refused()
        if result is not None and not isinstance(result.error_in_exec, StrictError):  # the cell has caught it
            for firing in refused:
                print(f"StrictError: {escape(firing)}", file=sys.stderr)
            if refused and result.success:
                result.error_in_exec = StrictError(str(refused[0]))

    @magic_arguments()
    @argument("--tf-version", metavar="VERSION", help="the TensorFlow to act as (default: inferred from the cells)")
    @argument("--report", action="store_const", const=True, help="after each cell, list the rules that fired in it")
    @argument("--no-report", action="store_const", const=False, dest="report", help="stop that")
    @argument("--strict", nargs="?", const=ALL, metavar="RULES", help="make it an error if any rule, or these, fire")
    @argument("--no-strict", action="store_const", const="", dest="strict", help="stop that")
    def tfcompat_legacy(self, line: str) -> None:
        """Set what the options of `tfcompat-legacy run` set. With no option, show the version."""
        options = parse_argstring(self.tfcompat_legacy, line)
        try:
            if options.strict is not None:
                self._record.forbidden = forbidden_rules(options.strict.strip("'\"")) if options.strict else frozenset()
            if options.tf_version is not None:
                target.set_version(options.tf_version.strip("'\""))
        except ValueError as error:
            raise UsageError(str(error)) from None
        self._reports = self._reports if options.report is None else options.report
        watch(self._record if self._reports or self._record.forbidden else None, self._label)
        if not line.strip():
            print(self._version.describe())

    def _label(self, file: str) -> str:
        cell = self._shell.compile.format_code_name(file)
        return cell[1] if cell else file
