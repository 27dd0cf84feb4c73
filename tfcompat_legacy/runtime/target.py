"""The TensorFlow version whose behaviour the program gets."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from tfcompat_legacy.runtime.notices import VersionGuessWarning, warn_once
from tfcompat_legacy.runtime.versions import Span, Version, parse_version, runs, span_of

ENVIRONMENT_VARIABLE = "TFCOMPAT_VERSION"

_version: Version | None = None
_release = ""
_plausible: frozenset[Version] = frozenset()
_program_files: list[str] = []
_program_is_known = False
_is_pinned = False
on_change: list[Callable[[], None]] = []


def set_version(version: str) -> None:
    """Choose the TensorFlow version to act as, such as "0.12". Call it before importing TensorFlow."""
    global _is_pinned
    choose(parse_version(version), release=version)
    _is_pinned = True


def is_pinned() -> bool:
    """Whether the user chose the version, so that it is not to be inferred."""
    return _is_pinned


def get_version() -> str:
    """The TensorFlow version that the program runs as, such as "1.4"."""
    return str(current())


def chosen() -> str | None:
    """The same, or None if nothing has needed a version yet."""
    return None if _version is None else str(_version)


def release() -> str:
    """The target as tf.__version__ gives it, such as "1.4.1"."""
    current()
    return _release


def choose(version: Version, plausible: frozenset[Version] = frozenset(), release: str = "") -> None:
    """Act as `version`. `plausible` holds the others that the program may have been written for."""
    global _version, _plausible, _release
    _release = release if release.startswith(f"{version}.") and release[-1].isdigit() else version.full
    _version, _plausible = version, plausible | {version}
    for callback in on_change:
        callback()


def add_program_file(file: object) -> None:
    """Name a file from which inference starts to read the program."""
    if _version is None and isinstance(file, str) and not _program_is_known:
        _program_files.append(os.path.abspath(file))


def set_program(file: str | None) -> None:
    """Name the file that is being run. Inference then reads only it and what it imports."""
    global _program_is_known
    _program_files[:] = [file] if file else []
    _program_is_known = True


def from_environment() -> str:
    """The version that the environment asks for, checked, or ""."""
    text = os.environ.get(ENVIRONMENT_VARIABLE, "")
    try:
        if text:
            parse_version(text)
    except ValueError as error:
        raise ValueError(f"{ENVIRONMENT_VARIABLE}: {error}") from None
    return text


def current() -> Version:
    if _version is None:
        if pinned := from_environment():
            set_version(pinned)
        else:
            from tfcompat_legacy.inference.verdict import infer

            verdict = infer(dict.fromkeys(_program_files))
            choose(verdict.version, verdict.plausible, verdict.release)
            print(f"tfcompat_legacy: {verdict}; set {ENVIRONMENT_VARIABLE} to choose another", file=sys.stderr)
    assert _version is not None
    return _version


def within(versions: str) -> bool:
    """Whether the target is one of `versions`, written as for Span."""
    return current() in span_of(versions)


def may_be_within(span: Span) -> bool:
    current()
    return not span.isdisjoint(_plausible)


def decide(span: Span, subject: str) -> bool:
    """Whether the target is in `span`, where the answer changes numbers. Warns if it is a guess."""
    version = current()
    others = _plausible - span if version in span else _plausible & span
    if others:
        warn_once(
            VersionGuessWarning,
            f"{subject} depends on the TensorFlow version, and this program's source fits more than one. "
            f"It runs as on {version}. To settle it, set {ENVIRONMENT_VARIABLE}={version} or, for the other "
            f"behaviour, {ENVIRONMENT_VARIABLE}={runs(others)[-1][1]}.",
        )
    return version in span
