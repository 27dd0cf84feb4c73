"""Load and run each test module as if it had the process to itself, as old suites expect."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

import pytest
from absl.flags import FLAGS

from tfcompat_legacy.host.python2 import dialect
from tfcompat_legacy.host.python2.loading import ProgramLoader
from tfcompat_legacy.inference.program import sources
from tfcompat_legacy.integrations import flags
from tfcompat_legacy.runtime import activation, callers


class _Python2Finder:
    """Takes the files that need translating away from pytest's own loader, which would compile them as they are."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = None if name.partition(".")[0] in callers.MODERN_PACKAGES else PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None or type(spec.loader) is not SourceFileLoader:
            return None
        if not callers.is_legacy({"__name__": name, "__file__": spec.origin}) or not _needs_translating(spec.origin):
            return None
        spec.loader = ProgramLoader(name, spec.origin)
        return spec


def _needs_translating(file: str) -> bool:
    if dialect.of_file(file) is not None:
        return True
    try:
        SourceFileLoader("", file).source_to_code(Path(file).read_bytes(), file)
    except SyntaxError:
        return True
    return False


class OldModules:
    def __init__(self, config: pytest.Config) -> None:
        finder = _Python2Finder()
        sys.meta_path.insert(0, finder)
        config.add_cleanup(lambda: sys.meta_path.remove(finder))
        flags.hide_command_line()
        flags.allow_redefinition()
        FLAGS.mark_as_parsed()  # as tf.test.main() would have done
        self._running: Path | None = None

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            dialect.set_program(str(collector.path), quiet=True)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        activation.renew_warning_filters()
        if item.path == self._running:
            return
        self._running = item.path
        dialect.set_program(str(item.path), quiet=True)
        if flags.are_contested():
            flags.prefer({str(source.path) for source in sources([str(item.path)])})
