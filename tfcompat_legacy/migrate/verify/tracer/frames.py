"""Find the program's own line under a call."""

from __future__ import absolute_import

import os
import sys

from . import TYPE_CHECKING
from .store import to_text

if TYPE_CHECKING:
    from types import FrameType
    from typing import Iterator

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_FOLDER = os.getcwd()
_WORKSHOP = os.path.normpath(os.path.join(__file__, "..", "..", ".."))  # holds the tracer, and that copy
_TRACER = __name__.rpartition(".")[0]
_LIBRARIES = ("tensorflow", "tensorflow_core", "tensorflow_estimator", "tfcompat_legacy", "keras", "tf_keras")
# Functions and modules that only hand the program's fetches on to Session.run.
_PASS_ON = ("run", "eval", "evaluate", "_eval_using_default_session", "_run_using_default_session", "error_handler")
_GO_BETWEENS = (_TRACER, "tfcompat_legacy.runtime.", "tfcompat_legacy.fast")
own_packages = {"__main__"}  # these are the program's even if they are installed


def module_of(frame):
    # type: (FrameType) -> str
    return str(frame.f_globals.get("__name__"))


def is_installed(file):
    # type: (str) -> bool
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD_LIBRARY)


def is_program(frame):
    # type: (FrameType) -> bool
    package, file = module_of(frame).partition(".")[0], frame.f_code.co_filename
    if package in _LIBRARIES or package == _TRACER or file.startswith("<") or "__autograph_" in file:
        return False
    return package in own_packages or not is_installed(file)


def callers():
    # type: () -> Iterator[FrameType]
    """The frames outside the tracer, from the innermost to the first that is the program's."""
    frame = sys._getframe(1)  # type: FrameType | None
    while frame is not None:
        if not module_of(frame).startswith(_GO_BETWEENS):
            yield frame
            if is_program(frame):
                return
        frame = frame.f_back


class Site(object):
    """Where the running call comes from."""

    def __init__(self):
        # type: () -> None
        frames = list(callers())
        own = frames.pop() if frames and is_program(frames[-1]) else None
        self.file = _shown(own.f_code.co_filename) if own else ""
        self.line = own.f_lineno if own else 0
        self.modules = [module_of(frame) for frame in frames]
        self.is_direct = own is not None and all(frame.f_code.co_name in _PASS_ON for frame in frames)


def _shown(file):
    # type: (str) -> str
    """The program works in a copy of its folder, whose files go by their relative paths."""
    path = os.path.normpath(os.path.join(_FOLDER, file))
    return to_text(os.path.relpath(path, _FOLDER) if path.startswith(_WORKSHOP) or path != file else path)
