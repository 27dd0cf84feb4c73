"""`pytest -p tfcompat_legacy`: the options, and the version that a suite runs as."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from tfcompat_legacy.host.python2 import dialect
from tfcompat_legacy.inference.verdict import infer
from tfcompat_legacy.integrations.pytest_modules import OldModules
from tfcompat_legacy.integrations.pytest_record import RecordedSuite
from tfcompat_legacy.migrate.report.formats import ReportFile
from tfcompat_legacy.migrate.report.record import ALL, forbidden_rules
from tfcompat_legacy.runtime import target

_HEADER = pytest.StashKey[str]()
_UNQUOTED_VERSION = re.compile(r"^[ \t]*tfcompat_version[ \t]*=[ \t]*\d", re.MULTILINE)


def pytest_addoption(parser: pytest.Parser) -> None:
    version = "the TensorFlow to act as (default: inferred from the tests and what they import)"
    strict, rules = "fail the tests in which any rule fires", "the same for these rules alone, such as concat,numpy.*"
    add = parser.getgroup("tfcompat_legacy", "old TensorFlow suites").addoption
    add("--tfcompat-version", metavar="VERSION", help=version)
    add("--tfcompat-strict", action="store_const", const=ALL, help=strict)
    add("--tfcompat-strict-rules", metavar="RULES", help=rules)
    add("--tfcompat-report", metavar="FILE", help="write each line on which a rule fired, as JSON for a FILE.json")
    add("--tfcompat-no-summary", action="store_true", help="do not list the rules that fired")
    parser.addini("tfcompat_version", version)
    parser.addini("tfcompat_strict", strict, type="bool")
    parser.addini("tfcompat_strict_rules", rules)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may import TensorFlow, so this is done before the first one loads."""
    _switch_on(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    if _HEADER not in config.stash:  # a conftest.py has named the plugin
        _switch_on(config, config.option)


def pytest_report_header(config: pytest.Config) -> str:
    return config.stash[_HEADER]


def _switch_on(config: pytest.Config, options: Any) -> None:
    def option(name: str) -> Any:
        return getattr(options, f"tfcompat_{name}", None)

    try:
        strict = option("strict_rules") or option("strict") or _strict_setting(config)
        dialect.pinned()
        forbidden = forbidden_rules(strict) if strict else ()
        report = ReportFile(option("report")) if option("report") else None
        config.stash[_HEADER] = f"tfcompat_legacy: {_choose_version(config, option('version'), options.file_or_dir)}"
    except ValueError as error:
        raise pytest.UsageError(f"tfcompat_legacy: {error}") from None
    config.pluginmanager.register(OldModules(config))
    summarizes = not option("no_summary")
    if forbidden or report or summarizes:
        config.pluginmanager.register(RecordedSuite(config, forbidden, report, summarizes))


def _strict_setting(config: pytest.Config) -> str:
    return str(config.getini("tfcompat_strict_rules")) or (ALL if config.getini("tfcompat_strict") else "")


def _version_setting(config: pytest.Config) -> str:
    file = config.inipath
    if file is not None and file.suffix == ".toml" and _UNQUOTED_VERSION.search(file.read_text("utf-8")):
        raise ValueError(f"write tfcompat_version in quotes in {file.name}, or 1.10 would be read as 1.1")
    return str(config.getini("tfcompat_version"))


def _choose_version(config: pytest.Config, given: str | None, paths: list[str]) -> str:
    """Returns the line that says which, and why."""
    pinned = given or target.from_environment() or _version_setting(config)
    if pinned:
        target.set_version(pinned)
    if pinned or target.is_pinned():
        return f"running as TensorFlow {target.get_version()}"
    verdict = infer(map(str, _test_files(config, paths)))
    target.choose(verdict.version, verdict.plausible, verdict.release)
    return f"{verdict}; set --tfcompat-version to choose another"


def _test_files(config: pytest.Config, paths: list[str]) -> Iterator[Path]:
    """The files that pytest is about to collect, in an order on which all of xdist's workers agree."""
    here, root = config.invocation_params.dir, config.rootpath
    chosen = [Path(os.path.abspath(here / path.partition("::")[0])) for path in paths]
    if not chosen and here == root:
        chosen = sorted(path for pattern in config.getini("testpaths") for path in root.glob(os.path.relpath(pattern)))
    wanted = ["conftest.py", *config.getini("python_files")]
    for top in chosen or [here]:
        if top.suffix == ".py":
            yield top
        yield from (folder / "conftest.py" for folder in top.parents if folder.is_relative_to(root))
        for folder, folders, files in os.walk(top):
            folders[:] = sorted(name for name in folders if _is_searched(Path(folder, name), config))
            yield from (Path(folder, name) for name in sorted(files) if any(fnmatch(name, form) for form in wanted))


def _is_searched(folder: Path, config: pytest.Config) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return not is_environment and not any(map(folder.match, config.getini("norecursedirs")))
