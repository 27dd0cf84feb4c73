"""Give the report, and strict mode's verdict, however a program ends."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, suppress
from typing import Any, TextIO

from tfcompat_legacy.commands import describe, fail
from tfcompat_legacy.migrate.report import formats
from tfcompat_legacy.migrate.report.processes import Recording
from tfcompat_legacy.migrate.report.record import forbidden_rules

STRICT_STATUS = 1


class RecordedRun:
    """`report` is a file, "" for stderr or None for no report. `strict` lists rules, or is None."""

    def __init__(self, report: str | None, format: str | None, strict: str | None) -> None:
        forbidden = () if strict is None else forbidden_rules(strict)
        self._file = formats.ReportFile(report, format) if report else None
        self._prints, self._format = report == "", format
        self._root, self._process = os.getcwd(), os.getpid()
        self._ended_well = False
        self._recording = Recording(forbidden)
        self._dismiss = _stand_by(self._finish)
        atexit.register(self._at_exit)  # before the program's own, so it runs after them

    def cancel(self) -> None:
        """There is no program to report on."""
        atexit.unregister(self._at_exit)
        self._dismiss()
        self._recording.close()

    def status_after_success(self) -> int:
        """The exit status of a program that ended without an error, which it may have swallowed."""
        self._ended_well = os.getpid() != self._process or not self._recording.refused()
        return 0 if self._ended_well else STRICT_STATUS

    def _at_exit(self) -> None:
        if os.getpid() != self._process:
            return
        self._dismiss()
        _flush([sys.stdout, sys.stderr, sys.__stdout__])
        if not self._finish() and self._ended_well:  # after a late thread, an exit handler or a failed write
            _flush(file for file in gc.get_objects() if issubclass(type(file), io.IOBase))
            os._exit(STRICT_STATUS)  # the only way to change the status from here

    def _finish(self) -> bool:
        """Give the report and the verdict. Returns whether all is well."""
        errors = [f"--strict: {firing}" for firing in self._recording.refused()]
        try:
            self._report(self._recording.counts(), self._recording.version())
        except OSError as error:
            errors.append(f"cannot write the report: {describe(error)}")
        finally:
            self._recording.close()
        with suppress(OSError), _real_stderr() as stderr, redirect_stderr(stderr):
            for message in errors:
                fail(message)
        return not errors

    def _report(self, counts: formats.Counts, version: str | None) -> None:
        if self._file is not None:
            self._file.write(counts, version)
        elif self._prints:
            with _real_stderr() as stderr:
                if self._format == "json":
                    print(formats.as_json(counts, version, self._root), file=stderr)
                else:
                    print(formats.table(counts, version, stderr, self._root), file=stderr)


def _real_stderr() -> TextIO:
    """The program may have replaced or closed sys.stderr."""
    return open(2, "w", errors="backslashreplace", closefd=False)


def _flush(files: Iterable[Any]) -> None:
    for file in files:
        with suppress(AttributeError, OSError, ValueError):  # it is closed, or no real file
            file.flush()


def _stand_by(finish: Callable[[], object]) -> Callable[[], None]:
    """Call `finish` in another process if this one dies without its exit handlers. Returns how to call that off.

    Handlers for signals would not do: they wait for Session.run to return, and see no abort or SIGKILL.
    """
    if not hasattr(os, "fork"):
        return lambda: None
    listen, tell = os.pipe()
    if child := os.fork():
        os.waitpid(child, 0)
        os.close(listen)
        pipe = os.fdopen(tell, "wb", buffering=0)
        os.register_at_fork(after_in_child=pipe.close)

        def dismiss() -> None:
            with suppress(OSError), pipe:
                pipe.write(b".")

        return dismiss
    try:
        os.setsid()  # out of reach of the signals for the program's group
        if not os.fork():  # a grandchild, which the program's own os.wait() does not see
            os.close(tell)
            if not os.read(listen, 1):
                finish()
    finally:
        os._exit(0)
