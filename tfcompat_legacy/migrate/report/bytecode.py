"""Read from a running frame how it is using a module."""

from __future__ import annotations

import dis
from bisect import bisect
from functools import lru_cache
from types import CodeType, FrameType


@lru_cache(maxsize=1024)
def _instructions(code: CodeType) -> tuple[list[int], list[str]]:
    found = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    names = [step.argrepr if step.opname.startswith("CALL_INTRINSIC") else step.opname for step in found]
    return [step.offset for step in found], [*names, ""]


def _operation(frame: FrameType, ahead: int) -> str:
    offsets, names = _instructions(frame.f_code)
    return names[bisect(offsets, frame.f_lasti) - 1 + ahead]


def is_importing(frame: FrameType) -> bool:
    return "IMPORT_" in _operation(frame, 0)


def goes_on_to_attribute(frame: FrameType) -> bool:
    """Whether the value that is being looked up is followed by a dot."""
    return _operation(frame, 1) in ("LOAD_ATTR", "LOAD_METHOD")


def global_names(code: CodeType) -> set[str]:
    """The globals that `code` and its functions read, and do not set."""
    read: set[str] = set()
    stored: set[str] = set()
    waiting = [code]
    for current in waiting:
        waiting += [constant for constant in current.co_consts if isinstance(constant, CodeType)]
        for step in dis.get_instructions(current):
            if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
                read.add(step.argval)
            elif step.opname == "STORE_GLOBAL" or step.opname == "STORE_NAME" and current is code:
                stored.add(step.argval)
    return read - stored
