"""Save a reference run as one file, and open one without trusting it. docs/verify.md has the format."""

from __future__ import annotations

import json
import math
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from tfcompat_legacy.commands import CommandError
from tfcompat_legacy.migrate.verify.runs import Trace
from tfcompat_legacy.migrate.verify.tracer import store
from tfcompat_legacy.migrate.verify.variation import Habit, Spread, Variation

NAME, FORMAT = "tfcompat-legacy recording", 1
MANIFEST, VARIATION = "manifest.json", "variation.jsonl"
MEGABYTE = 1_000_000
_LONGEST_LINE = 16 * MEGABYTE
_HIGHEST_RANK = 32


@dataclass
class Recording:
    trace: Trace
    variation: Variation
    command: list[str]


class Damaged(ValueError):
    pass


def save(recording: Recording, path: Path) -> None:
    trace, variation = recording.trace, recording.variation
    manifest = {"name": NAME, "format": FORMAT, "command": recording.command, "ending": trace.ending}
    manifest |= {"calls": len(trace.calls), "parts_at": variation.parts_at, "about": trace.about}
    rows: list[Any] = [[series, *habit] for series, habit in variation.habits.items()]
    rows += [[series, index, spread] for (index, series), spread in variation.peaks.items()]
    path = path.resolve()
    partial = path.with_name(f".tfcompat-{os.urandom(6).hex()}.part")
    try:
        with partial.open("xb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, json.dumps(manifest))
                archive.writestr(VARIATION, "".join(json.dumps(row) + "\n" for row in rows))
                for name in store.CALLS, store.ARRAYS:
                    archive.write(Path(trace.calls.folder, name), name)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_recording(path: Path) -> bool:
    """Whether the file is one, in any format, damaged or not. The manifest comes first, so its name is at the start."""
    with path.open("rb") as file:
        start = file.read(zipfile.sizeFileHeader + len(MANIFEST))  # type: ignore[attr-defined]
    return start.startswith(b"PK") and start.endswith(MANIFEST.encode())


def load(path: Path, folder: Path, max_bytes: int) -> Recording:
    """Check the recording at `path`, and unpack it into `folder`."""
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a file")
    _check_size(path, path.stat().st_size // 2, max_bytes)  # before its list of members is read
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _unpack(archive, path, folder, max_bytes)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError) as error:
            what = "is damaged" if is_recording(path) else "is not a recording"
            raise CommandError(f"{path} {what}: {error.args[0] if error.args else 'it ends early'}") from None


def _check_size(path: Path, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise CommandError(f"{path} holds {math.ceil(size / MEGABYTE)} MB or more; raise --max-size to open it")


def _unpack(archive: zipfile.ZipFile, path: Path, folder: Path, max_bytes: int) -> Recording:
    for member in archive.infolist():
        _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "the compression")
        _require(member.header_offset >= 0, "the list of members")
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(_LONGEST_LINE))
    _require(_fits(manifest, {"name": lambda name: name == NAME, "format": _is_count}), MANIFEST)
    if manifest["format"] != FORMAT:
        raise CommandError(f"{path} has format {manifest['format']}; this release reads {FORMAT}, so upgrade it")
    _require(_fits(manifest, _MANIFEST), MANIFEST)
    sizes = {name: archive.getinfo(name).file_size for name in (store.CALLS, store.ARRAYS, VARIATION)}
    _check_size(path, max(sizes[store.CALLS] + sizes[store.ARRAYS], sizes[VARIATION]), max_bytes)
    folder.mkdir()
    for name in store.CALLS, store.ARRAYS:
        with archive.open(name) as source, (folder / name).open("wb") as target:
            shutil.copyfileobj(source, target)
    with (folder / store.CALLS).open("rb") as calls, (folder / store.ARRAYS).open("rb") as arrays:
        for number, call in enumerate(_rows(calls), 1):
            is_whole = _fits(call, _CALL) and all(_has_data(e, arrays) for role in store.ROLES for e in call[role])
            _require(is_whole, f"call {number}")
    trace = Trace("the recording", store.Reader(str(folder)), manifest["about"], manifest["ending"])
    _require(len(trace.calls) == manifest["calls"], "the number of calls")
    with archive.open(VARIATION) as file:
        return Recording(trace, _read_variation(file, manifest.get("parts_at")), manifest["command"])


def _rows(file: IO[bytes]) -> Iterator[Any]:
    while line := file.readline(_LONGEST_LINE):
        _require(line.endswith(b"\n"), "the length of a line")
        yield json.loads(line)


def _read_variation(file: IO[bytes], parts_at: int | None) -> Variation:
    variation = Variation(parts_at=parts_at)
    for row in _rows(file):
        if _fits(row, (str, _SPREAD, _SPREAD, _is_size, bool)):
            variation.habits[row[0]] = Habit(Spread(*row[1]), Spread(*row[2]), *row[3:])
        else:
            _require(_fits(row, (str, _is_count, _SPREAD)), VARIATION)
            variation.peaks[row[1], row[0]] = Spread(*row[2])
    return variation


def _has_data(entry: dict[str, Any], arrays: IO[bytes]) -> bool:
    """Whether the entry's bytes lie in the file, and are as many as its shape needs."""
    if entry["dtype"] == store.OPAQUE:
        return True
    count, size = math.prod(entry["shape"]), entry.get("size", -1)
    if "at" not in entry or not 0 <= size <= arrays.seek(0, os.SEEK_END) - entry["at"]:
        return False
    if math.prod(max(length, 1) for length in entry["shape"]) >= 2**56:  # NumPy refuses it, even if it is empty
        return False
    if entry["dtype"] != store.STRING:
        return bool(count * np.dtype(entry["dtype"]).itemsize == size)
    header = count * store.LENGTH.itemsize
    arrays.seek(entry["at"])
    return header <= size and sum(np.frombuffer(arrays.read(header), store.LENGTH).tolist()) == size - header


def _require(condition: bool, subject: str) -> None:
    if not condition:
        raise Damaged(f"{subject} is not as the format says")


def _fits(value: Any, form: Any) -> bool:
    """A form is a type, a test, a tuple or a one-item list of forms, or a dict of them; a key with ? may be absent."""
    if isinstance(form, type):
        return type(value) is form
    if isinstance(form, list):
        return isinstance(value, list) and all(_fits(item, form[0]) for item in value)
    if isinstance(form, tuple):
        return isinstance(value, list) and len(value) == len(form) and all(map(_fits, value, form))
    if isinstance(form, dict):
        return isinstance(value, dict) and all(
            _fits(value[key.rstrip("?")], inner) if key.rstrip("?") in value else key.endswith("?")
            for key, inner in form.items()
        )
    return bool(form(value))


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_size(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


def _one_of(*choices: str) -> Callable[[Any], bool]:
    return lambda value: value in choices


_SPREAD = (_is_size, _is_size)
_ENTRY = {
    "name": str,
    "dtype": _one_of(store.OPAQUE, store.STRING, *store.NUMBER_TYPES),
    "shape": lambda shape: _fits(shape, [_is_count]) and len(shape) <= _HIGHEST_RANK,
    "at?": _is_count,
    "size?": _is_count,
    "key?": str,
    "kind?": str,
    "race?": str,
    "streams?": [str],
}
_CALL = {"thread": _is_count, "file": str, "line": _is_count, "direct": bool, "streams": [str], "error?": str}
_CALL |= {role: [_ENTRY] for role in store.ROLES} | {"draws": [_ENTRY | {"kind": str}]}
_MANIFEST = {
    "command": [str],
    "ending": _one_of("finished", "calls", "size"),
    "calls": _is_count,
    "parts_at": lambda index: index is None or _is_count(index),
    "about": {"python": str, "tensorflow": str, "target?": str, "untraced": _is_count},
}
