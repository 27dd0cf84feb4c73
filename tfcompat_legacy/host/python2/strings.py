"""Python 2's `str` was both text and bytes. Here it is text, and bytes that meet text are read as UTF-8."""

from __future__ import annotations

import codecs
import functools
import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_BINARY_CODECS = ("hex", "base64", "zlib", "bz2")


def as_text(value: Any) -> Any:
    return bytes.decode(value, "utf-8", "surrogateescape") if isinstance(value, bytes) else value


def as_bytes(value: Any) -> Any:
    return value.encode("utf-8", "surrogateescape") if isinstance(value, str) else value


class ByteString(bytes):
    """Bytes to the libraries that want bytes, which also compare with, add to and print as their text."""

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        return repr(str(self))

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __eq__(self, other: object) -> bool:
        return bytes.__eq__(self, as_bytes(other))

    def __ne__(self, other: object) -> bool:
        return bytes.__ne__(self, as_bytes(other))

    def __hash__(self) -> int:
        return hash(str(self))

    def __contains__(self, part: Any) -> bool:
        return bytes.__contains__(self, as_bytes(part))

    def __add__(self, other: Any) -> ByteString:
        return ByteString(bytes.__add__(self, as_bytes(other)))

    def __radd__(self, other: Any) -> Any:
        return other + str(self) if isinstance(other, str) else ByteString(bytes(other) + bytes(self))

    def __getitem__(self, index: Any) -> Any:
        part = bytes.__getitem__(self, index)
        return ByteString([part] if isinstance(part, int) else part)

    def __iter__(self) -> Iterator[Any]:
        return (ByteString([byte]) for byte in bytes.__iter__(self))


def _on_text(name: str) -> Callable[..., Any]:
    return lambda self, *args: getattr(str(self), name)(*map(as_text, args))


for _name in ("split", "rsplit", "splitlines", "strip", "lstrip", "rstrip", "replace", "lower", "upper"):
    setattr(ByteString, _name, _on_text(_name))


def join(separator: str, parts: Iterable[Any]) -> str:
    parts = list(parts)
    try:
        return separator.join(parts)
    except TypeError:  # a character may be split over several parts
        return as_text(as_bytes(separator).join(map(as_bytes, parts)))


def write(file: Any, data: Any) -> Any:
    """Write to a library's stream, which takes only one of text and bytes."""
    if isinstance(data, bytes) and isinstance(file, io.TextIOBase | codecs.StreamWriter | codecs.StreamReaderWriter):
        data = data if hasattr(file, "takes_bytes") else as_text(data)
    elif isinstance(file, io.BufferedIOBase | io.RawIOBase):
        data = as_bytes(data)
    return file.write(data)


def all_as_bytes(values: Iterable[Any]) -> list[Any]:
    return list(map(as_bytes, values))


def decode(text: str, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """`text.decode(...)`. Text that was read as UTF-8 keeps its other bytes, so any encoding can be undone."""
    if encoding.replace("_", "-") == "string-escape":
        return as_text(as_bytes(text).decode("unicode-escape").encode("latin-1"))
    if encoding in _BINARY_CODECS:
        return ByteString(codecs.decode(as_bytes(text), encoding))  # type: ignore[arg-type]
    return as_bytes(text).decode(encoding, errors)


def _encode(text: str | bytes, encoding: str = "utf-8", errors: str = "strict") -> ByteString:
    if encoding in _BINARY_CODECS:
        return ByteString(codecs.encode(as_bytes(text), encoding))  # type: ignore[call-overload]
    return ByteString(as_text(text).encode(encoding, "surrogateescape" if errors == "strict" else errors))


def encode_method(owner: Any) -> Any:
    return functools.partial(_encode, owner) if isinstance(owner, str | bytes) else owner.encode
