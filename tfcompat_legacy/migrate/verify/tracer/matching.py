"""Which call and which value of one run stands for which of another."""

from __future__ import absolute_import, division

import re
from collections import defaultdict, deque

import numpy as np

from . import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, Iterable

    Entry = dict[str, Any]

NUDGE = 8  # in units of the last place
_ADAM_POWER = re.compile(r"beta_?[12]_power")  # used as 1 - x, where a nudge would outweigh a changed setting


def key_of(entry):
    # type: (Entry) -> str
    return entry["key" if "key" in entry else "name"]


def pair(theirs, ours):
    # type: (list[Entry], list[Entry]) -> list[tuple[Entry, Entry]]
    """Pairs by name. Releases name things differently, so the rest pair in order among those of one type and shape."""
    by_key = {key_of(entry): entry for entry in ours}
    partners = {id(entry): by_key.pop(key_of(entry)) for entry in theirs if key_of(entry) in by_key}
    groups = defaultdict(lambda: ([], []))  # type: dict[Any, tuple[list[Entry], list[Entry]]]
    left = [entry for entry in theirs if id(entry) not in partners], [e for e in ours if key_of(e) in by_key]
    for side, entries in enumerate(left):
        for entry in entries:
            groups[entry.get("kind"), entry["dtype"], tuple(entry["shape"])][side].append(entry)
    for first, second in groups.values():
        if len(first) == len(second):
            partners.update(zip(map(id, first), second))
    return [(entry, partners[id(entry)]) for entry in theirs if id(entry) in partners]


def nudged(array, direction, name):
    # type: (Any, int, str) -> Any
    """`array` with its fractions moved by a few roundings. Directions 1 and -1 move each the opposite way."""
    if not direction or array.dtype.kind != "f" or _ADAM_POWER.search(name):
        return array
    signs = np.random.RandomState(0).randint(0, 2, array.size).reshape(array.shape) * 2 - 1
    moved = array * (1 + direction * NUDGE * float(np.finfo(array.dtype).eps) * signs)
    return np.where(array == np.floor(array), array, moved).astype(array.dtype)  # whole numbers are often counts


class Schedule(object):
    """The recorded calls that each thread has yet to make.

    The program's own calls go one for one. Libraries make theirs differently from release to release, so
    one side can have some that the other lacks.
    """

    def __init__(self, calls):
        # type: (Iterable[dict[str, Any]]) -> None
        self._waiting = defaultdict(deque)  # type: dict[int, deque[tuple[int, bool]]]
        for index, call in enumerate(calls):
            self._waiting[call["thread"]].append((index, call["direct"]))

    def take(self, thread, direct):
        # type: (int, bool) -> int | None
        waiting = self._waiting[thread]
        if direct and any(is_direct for _, is_direct in waiting):
            while not waiting[0][1]:
                waiting.popleft()
        return waiting.popleft()[0] if waiting and waiting[0][1] == direct else None

    def is_done(self):
        # type: () -> bool
        return not any(self._waiting.values())
