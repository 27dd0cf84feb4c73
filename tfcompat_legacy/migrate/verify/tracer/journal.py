"""Note each file before the program changes it, with a copy, so that the change can be undone afterwards."""

from __future__ import absolute_import

import binascii
import io
import json
import os
import re
import shutil
import sys
import tempfile
import threading
import types

from . import TYPE_CHECKING, hooks

if TYPE_CHECKING:
    from typing import Any, Callable

LOG = "journal.jsonl"
# What TensorFlow's kernels add to the prefix of a checkpoint or an event file.
SUFFIXES = re.compile(
    b"([.]index|([.]data)?-[0-9]+-of-[0-9]+|[.]out[.]tfevents[.].*|_temp(_[0-9a-f]+)?)?([.]tempstate[0-9]+)?$"
)
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_encode = getattr(os, "fsencode", lambda path: path if isinstance(path, bytes) else path.encode("utf-8"))


def with_prefix(prefix):
    # type: (bytes) -> list[bytes]
    """The files that TensorFlow has written for `prefix`."""
    folder, start = os.path.split(prefix)
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.startswith(start) and SUFFIXES.match(name, len(start))]


class _Watched(object):
    """A built-in function with a step before it. Unlike a Python function, it does not become a method in a class."""

    def __init__(self, function, before):
        # type: (Callable[..., Any], Callable[..., None]) -> None
        self.__wrapped__, self._before = function, before

    def __call__(self, *args, **kwargs):
        # type: (*Any, **Any) -> Any
        self._before(*args, **kwargs)
        return self.__wrapped__(*args, **kwargs)

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(object.__getattribute__(self, "__wrapped__"), name)

    def __reduce__(self):
        # type: () -> str
        return str(self.__name__)


class Journal(object):
    def __init__(self, folder, exempt):
        # type: (str, list[str]) -> None
        self._folder = _encode(folder)
        self._log = os.open(os.path.join(folder, LOG), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._exempt = {os.path.realpath(_encode(path)) for path in exempt}  # with all that is under them
        self._noted = set()  # type: set[bytes]
        self._lock = threading.RLock()
        self._is_busy = False

    def _write(self, path, was, content=b""):
        # type: (bytes, str, bytes) -> None
        path_text, content_text = (binascii.hexlify(part).decode() for part in (path, content))
        os.write(self._log, (json.dumps([path_text, was, content_text]) + "\n").encode())

    def _is_exempt(self, path):
        # type: (bytes) -> bool
        parent = os.path.dirname(path)
        return path in self._exempt or (parent != path and self._is_exempt(parent))

    def _note(self, path, with_contents):
        # type: (bytes, bool) -> None
        while not os.path.lexists(os.path.dirname(path)):
            path = os.path.dirname(path)
        if path in self._noted or self._is_exempt(path):
            return
        if not os.path.lexists(path):
            self._write(path, "absent")
            self._exempt.add(path)
        elif os.path.islink(path):
            self._write(path, "link", os.readlink(path))
        elif os.path.isfile(path):
            handle, copy = tempfile.mkstemp(b"", os.path.basename(path)[:100] + b".", self._folder)
            os.close(handle)
            shutil.copy2(path, copy)
            self._write(path, "file", copy)
        elif os.path.isdir(path) and with_contents:
            names = os.listdir(path)
            for name in names:
                self._note(os.path.join(path, name), True)
            self._write(path, "folder", b"/".join([str(os.stat(path).st_mode).encode()] + names))
        else:
            return
        self._noted.add(path)

    def _protect(self, path, how):
        # type: (Any, str) -> None
        path = path.__fspath__() if hasattr(path, "__fspath__") else path
        if not isinstance(path, (bytes, type(b"".decode()))) or not path or b"://" in _encode(path):
            return
        with self._lock:
            if self._is_busy:
                return
            self._is_busy = True
            try:
                self._protect_place(_encode(path), how)
            finally:
                self._is_busy = False

    def _protect_place(self, path, how):
        # type: (bytes, str) -> None
        folder, name = os.path.split(path.rstrip(b"/") or path)
        place = os.path.normpath(os.path.join(os.path.realpath(folder), name))
        if how == "write":
            self._note(os.path.realpath(path), False)
        elif how == "prefix" and os.path.isdir(os.path.dirname(place)):
            if not self._is_exempt(place):
                for file in with_prefix(place):
                    self._note(file, True)
                self._write(place, "prefix", b"/".join(os.path.basename(file) for file in with_prefix(place)))
        else:
            self._note(place, how == "remove")

    def before_write(self, path=None, *args, **kwargs):
        # type: (Any, *Any, **Any) -> None
        if kwargs.get("dir_fd") is None:
            self._protect(path, "write")

    def before_remove(self, path=None, *args, **kwargs):
        # type: (Any, *Any, **Any) -> None
        if kwargs.get("dir_fd") is None:
            self._protect(path, "remove")

    def before_prefix(self, prefix, *args):
        # type: (Any, *Any) -> None
        self._protect(prefix, "prefix")

    def _before_rmdir(self, path=None, *args, **kwargs):
        # type: (Any, *Any, **Any) -> None
        if kwargs.get("dir_fd") is None and path and os.path.isdir(path) and not os.listdir(path):
            self._protect(path, "remove")

    def _before_copy(self, src=None, dst=None, *args, **kwargs):
        # type: (Any, Any, *Any, **Any) -> None
        self._protect(dst, "write")

    def _before_move(self, src=None, dst=None, *args, **kwargs):
        # type: (Any, Any, *Any, **Any) -> None
        self._protect(src, "remove")
        self._protect(dst, "remove")

    def _before_open(self, file=None, mode="r", *args, **kwargs):
        # type: (Any, Any, *Any, **Any) -> None
        if mode is None or set(str(mode)) & set("wax+"):  # h5py's default was "a"
            self._protect(file or kwargs.get("name"), "write")

    def _before_os_open(self, path=None, flags=0, *args, **kwargs):
        # type: (Any, int, *Any, **Any) -> None
        if flags & _WRITE_FLAGS:
            self.before_write(path, **kwargs)

    def _audit(self, event, arguments):
        # type: (str, Any) -> None
        if event == "open":
            self._before_os_open(arguments[0], arguments[2])

    def _watch_python(self):
        # type: () -> None
        steps = [
            (os, "mkdir truncate", self.before_write),
            (os, "remove unlink", self.before_remove),
            (os, "rmdir", self._before_rmdir),
            (os, "rename replace", self._before_move),
            (os, "link symlink", self._before_copy),
            (shutil, "rmtree", self.before_remove),
        ]  # type: list[tuple[Any, str, Callable[..., None]]]
        builtins = hooks.BUILTINS
        if hasattr(sys, "addaudithook"):  # this sees every way to open a file
            sys.addaudithook(self._audit)
        else:
            steps += [(builtins, "open", self._before_open), (io, "open", self._before_open)]
            steps += [(os, "open", self._before_os_open)]
        if hasattr(builtins, "file"):
            file_type = hooks.make_patchable(builtins, "file")
            hooks.wrap(file_type, "__init__", _preceded_by(lambda _, *args, **kw: self._before_open(*args, **kw)))
        watched = {}
        accessor = getattr(sys.modules.get("pathlib"), "_normal_accessor", None)  # holds the functions, up to 3.10
        for module, names, before in steps:
            for name in names.split():
                if hasattr(module, name):
                    watched[id(getattr(module, name))] = _Watched(getattr(module, name), before)
                if module is os and hasattr(accessor, name):
                    setattr(accessor, name, _Watched(getattr(accessor, name), before))
        for module in list(sys.modules.values()):  # some have taken the functions under names of their own
            if isinstance(module, types.ModuleType) and module.__name__ not in ("posix", "_io"):
                namespace = vars(module)
                namespace.update({key: watched[id(item)] for key, item in namespace.items() if id(item) in watched})

    def _before_construct(self, instance, name=None, mode=None, *args, **kwargs):
        # type: (Any, Any, Any, *Any, **Any) -> None
        self._before_open(name, mode)

    def watch(self, watcher):
        # type: (hooks.Watcher) -> None
        self._watch_python()
        in_libraries = [
            ("write", self.before_write),
            ("remove", self.before_remove),
            ("copy", self._before_copy),
            ("move", self._before_move),
            ("prefix", self.before_prefix),
            ("writer", lambda _, *args, **kwargs: self.before_write(*args, **kwargs)),
            ("opener", self._before_construct),
        ]  # type: list[tuple[str, Callable[..., None]]]
        for subject, before in in_libraries:
            watcher.wrap(subject, _preceded_by(before))


def _preceded_by(before):
    # type: (Callable[..., None]) -> Callable[..., Any]
    return lambda original, *args, **kwargs: _Watched(original, before)(*args, **kwargs)
