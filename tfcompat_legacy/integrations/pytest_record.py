"""The rules that fire in a pytest run: the summary, the report and strict mode."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable
from typing import Any

import pytest

from tfcompat_legacy.commands import describe, escape
from tfcompat_legacy.migrate.report import formats
from tfcompat_legacy.migrate.report.processes import Recording
from tfcompat_legacy.migrate.report.record import Firing
from tfcompat_legacy.runtime import target

_WORKER_OUTPUT = "tfcompat_legacy"


class RecordedSuite:
    def __init__(
        self, config: pytest.Config, forbidden: Iterable[str], report: formats.ReportFile | None, summarizes: bool
    ) -> None:
        self._config, self._report, self._summarizes = config, report, summarizes
        self._recording = Recording(forbidden)
        config.add_cleanup(self._recording.close)
        self._counts: Counter[Firing] = Counter()
        self._errors: list[str] = []

    def _fail_if_refused(self, report: Any) -> Any:
        """The test or module may have caught the error."""
        refused = self._recording.own.take_refused()
        if refused and not report.failed:
            vars(report).pop("wasxfail", None)
            report.outcome, report.longrepr = "failed", "\n".join(f"StrictError: {escape(item)}" for item in refused)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, Any]:
        return self._fail_if_refused((yield))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        return self._fail_if_refused(report) if isinstance(collector, pytest.Module) else report

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Add the counts of one of xdist's workers."""
        for firing, count in getattr(node, "workeroutput", {}).get(_WORKER_OUTPUT, ()):
            self._counts[Firing(*firing)] += count

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._counts += self._recording.counts()
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[_WORKER_OUTPUT] = [(tuple(item), count) for item, count in self._counts.items()]
            return
        self._errors = [f"strict: {item}" for item in sorted(self._counts) if item.rule in self._recording.forbidden]
        try:
            if self._report is not None:
                self._report.write(self._counts, target.chosen())
        except OSError as error:
            self._errors.append(f"cannot write the report: {describe(error)}")
        if self._errors and session.exitstatus == pytest.ExitCode.OK:  # as after an error in a child process
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summarizes or self._errors:
            terminalreporter.section("tfcompat_legacy")
        if self._summarizes:
            show = formats.table if self._config.get_verbosity() > 0 else formats.summary
            terminalreporter.line(show(self._counts, target.chosen()))
        for message in self._errors:
            terminalreporter.line(escape(message), red=True)
