"""A trace on disk: one line of JSON for each call, and one file with the bytes of its arrays."""

from __future__ import absolute_import

import hashlib
import json
import os

import numpy as np

from . import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, Iterator

    Entry = dict[str, Any]

CALLS, ARRAYS, ABOUT = "calls.jsonl", "arrays.bin", "about.json"
ROLES = ("inputs", "draws", "before", "results", "after")
STRING = "string"
OPAQUE = "opaque"  # the type of a value that means nothing to another run, and is not stored
ODDS = "odds "  # starts the key of a result that was not fetched, but went into a replayed draw
NUMBER_TYPES = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128"
).split()
LENGTH = np.dtype("<u8")


class Full(Exception):
    """The trace has reached its size limit."""


def to_text(value):
    # type: (Any) -> str
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else type(b"".decode())(value)


def to_bytes(value):
    # type: (Any) -> bytes
    return value if isinstance(value, bytes) else to_text(value).encode("utf-8", "replace")


def type_of(array):
    # type: (Any) -> str | None
    """The name under which an array's type is stored, or None if it cannot be."""
    if array.dtype.kind in "OSU":
        return STRING
    return array.dtype.name if array.dtype.name in NUMBER_TYPES else None


def _encode(array):
    # type: (Any) -> bytes
    if type_of(array) != STRING:
        return array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    texts = [to_bytes(item) for item in array.flat]
    return np.array([len(text) for text in texts], LENGTH).tobytes() + b"".join(texts)


def _decode(data, dtype, shape):
    # type: (bytes, str, list[int]) -> Any
    if dtype != STRING:
        stored = np.dtype(str(dtype))
        return (np.frombuffer(data, stored.newbyteorder("<")) if data else np.empty(0)).astype(stored).reshape(shape)
    array = np.empty(shape, object)
    start = array.size * LENGTH.itemsize
    for index, length in enumerate(np.frombuffer(data[:start], LENGTH).tolist() if start else []):
        array.flat[index] = data[start : start + length]
        start += length
    return array


class Writer(object):
    """Appends calls. Equal arrays are stored once, so two entries of a trace with one `at` are equal."""

    def __init__(self, folder, limit):
        # type: (str, int) -> None
        self._calls, self._arrays = (open(os.path.join(folder, name), "wb") for name in (CALLS, ARRAYS))
        self._places = {}  # type: dict[bytes, int]
        self._limit = limit
        self.count = 0

    def _make_room(self, size):
        # type: (int) -> None
        if self._calls.tell() + self._arrays.tell() + size > self._limit:
            raise Full()

    def _stored(self, entry):
        # type: (Entry) -> Entry
        stored = {key: item for key, item in entry.items() if key not in ("array", "element")}
        if entry.get("array") is not None:
            data = _encode(entry["array"])
            digest = hashlib.sha1(data).digest()
            if digest not in self._places:
                self._make_room(len(data))
                self._places[digest] = self._arrays.tell()
                self._arrays.write(data)
            stored.update(at=self._places[digest], size=len(data))
        return stored

    def add(self, call):
        # type: (dict[str, Any]) -> None
        stored = dict(call, **{role: [self._stored(entry) for entry in call.get(role, ())] for role in ROLES})
        line = (json.dumps(stored, sort_keys=True, separators=(",", ":")) + "\n").encode("ascii")
        self._make_room(len(line))
        self._arrays.flush()
        self._calls.write(line)
        self._calls.flush()
        self.count += 1


class Reader(object):
    """The calls of a trace, by number. Only their places are held in memory."""

    def __init__(self, folder):
        # type: (str) -> None
        self.folder = folder
        self._starts = []  # type: list[int]
        position = 0
        with open(os.path.join(folder, CALLS), "rb") as calls:
            for line in calls:
                if line.endswith(b"\n"):  # a run that was killed can leave half a line
                    self._starts.append(position)
                position += len(line)

    def __len__(self):
        # type: () -> int
        return len(self._starts)

    def __getitem__(self, index):
        # type: (int) -> dict[str, Any]
        with open(os.path.join(self.folder, CALLS), "rb") as calls:
            calls.seek(self._starts[index])
            return json.loads(calls.readline().decode("utf-8"))

    def __iter__(self):
        # type: () -> Iterator[dict[str, Any]]
        return (self[index] for index in range(len(self)))

    def array(self, entry):
        # type: (Entry) -> Any
        with open(os.path.join(self.folder, ARRAYS), "rb") as arrays:
            arrays.seek(entry["at"])
            return _decode(arrays.read(entry["size"]), entry["dtype"], entry["shape"])
