"""Let each run start from the same files, and leave the user's as they were.

The program works in a copy of its folder. What it changes anywhere else is in the tracer's journal, and is undone.
"""

from __future__ import annotations

import json
import os
import shutil
import stat
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tfcompat_legacy.migrate.verify.tracer import journal

MOST_BYTES_COPIED = 500_000_000
MOST_ENTRIES_COPIED = 20_000
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def _entries(folder: Path) -> list[os.DirEntry[str]] | None:
    """None for a folder that is too large to copy, or cannot be listed."""
    try:
        with os.scandir(folder) as found:
            entries = list(islice(found, MOST_ENTRIES_COPIED + 1))
    except OSError:
        return None
    return entries if len(entries) <= MOST_ENTRIES_COPIED else None


def mirror(folder: Path, root: Path, skip: Path) -> Path:
    """Copy `folder` to its own path under `root`. Past a budget, and beside each folder above, links stand in."""
    place = root / folder.relative_to(folder.anchor)
    place.mkdir(parents=True)
    for parent, copy in zip(folder.parents, place.parents, strict=False):  # so that ../data is there
        for entry in _entries(parent) or ():
            with suppress(FileExistsError):
                (copy / entry.name).symlink_to(entry.path)
    with os.scandir(folder) as top:
        pending = deque([(list(top), place)])
    bytes_left, entries_left = MOST_BYTES_COPIED, MOST_ENTRIES_COPIED
    while pending:
        entries, copy = pending.popleft()
        for entry in entries:
            source, target = Path(entry.path), copy / entry.name
            with suppress(FileNotFoundError):  # it has gone since it was listed
                if entry.is_symlink():
                    target.symlink_to(os.readlink(source))
                elif entry.is_dir() and (inside := _to_copy(source, skip, entries_left)) is not None:
                    entries_left -= len(inside)
                    target.mkdir()
                    pending.append((inside, target))
                elif entry.is_file() and os.access(source, os.R_OK) and entry.stat().st_size <= bytes_left:
                    bytes_left -= entry.stat().st_size
                    shutil.copy2(source, target)
                else:
                    target.symlink_to(source)
    return place


def _to_copy(folder: Path, skip: Path, entries_left: int) -> list[os.DirEntry[str]] | None:
    entries = None if folder == skip or folder.name == ".git" or os.path.ismount(folder) else _entries(folder)
    if entries is None or len(entries) > entries_left or any(entry.name in _ENVIRONMENT_MARKS for entry in entries):
        return None
    return entries


def _remove(path: bytes) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)


def _restore(path: bytes, was: str, content: bytes) -> None:
    if was == "absent":
        return _remove(path)
    if was == "prefix":
        for file in journal.with_prefix(path):
            if os.path.basename(file) not in content.split(b"/"):
                _remove(file)
        return
    is_kind = {"file": stat.S_ISREG, "folder": stat.S_ISDIR, "link": lambda mode: False}[was]
    if os.path.lexists(path) and not is_kind(os.lstat(path).st_mode):
        _remove(path)
    os.makedirs(path if was == "folder" else os.path.dirname(path), exist_ok=True)
    if was == "link":
        os.symlink(content, path)
    elif was == "folder":
        mode, *names = content.split(b"/")
        for name in set(os.listdir(path)) - set(names):
            _remove(os.path.join(path, name))
        os.chmod(path, stat.S_IMODE(int(mode)))
    elif not os.path.exists(path) or _stamp(path) != _stamp(content):
        shutil.copy2(os.fsdecode(content), os.fsdecode(path))


def _stamp(file: bytes) -> tuple[int, int]:
    status = os.stat(file)
    return status.st_size, status.st_mtime_ns


def undo(folder: Path) -> list[OSError]:
    """Undo the journal in `folder`, last change first. Returns what went wrong."""
    log = folder / journal.LOG
    errors = []
    for line in reversed(log.read_text().splitlines() if log.exists() else []):
        with suppress(ValueError):  # half a line: the change that it announces was not made
            path, was, content = json.loads(line)
            try:
                _restore(bytes.fromhex(path), was, bytes.fromhex(content))
            except OSError as error:
                errors.append(error)
    return errors
