"""Python 2's files, which took and gave the one `str` in every mode."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.host.python2.loading import is_python_2
from tfcompat_legacy.host.python2.strings import ByteString, as_bytes, as_text

if TYPE_CHECKING:
    BinaryBase = Any
else:
    BinaryBase = object  # a mixin, which must add no methods of its own


class _Binary(BinaryBase):
    """Lines are text. Libraries that read get plain bytes, and the program gets ByteString."""

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        return ByteString(data) if is_python_2(sys._getframe(1).f_globals) else data

    def readline(self, size: int | None = -1) -> Any:  # type: ignore[override]
        line = super().readline(size)
        return ByteString(line) if is_python_2(sys._getframe(1).f_globals) else line

    def __next__(self) -> Any:
        if line := super().readline():
            return as_text(line)
        raise StopIteration

    def readlines(self, hint: int = -1) -> list[Any]:
        return list(map(as_text, super().readlines(hint)))

    def write(self, data: Any) -> int:
        return super().write(as_bytes(data))


class _Reader(_Binary, io.BufferedReader):
    pass


class _Writer(_Binary, io.BufferedWriter):
    pass


class _Random(_Binary, io.BufferedRandom):
    pass


class _Text(io.TextIOWrapper):
    takes_bytes = True

    def write(self, text: Any) -> int:
        if isinstance(text, str):
            return super().write(text)
        self.flush()
        return self.buffer.write(text)  # type: ignore[return-value]

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            offset += super().seek(0, io.SEEK_END)
        return super().seek(offset + self.tell() if whence == io.SEEK_CUR else offset)


def under_text(file: Any) -> Any:
    """The bytes under a text file, for the callers that Python 2 let have either."""
    if isinstance(file, io.TextIOWrapper):
        file.flush()
        return file.buffer
    return file


def _plain_mode(mode: str) -> str:
    """Python 2 left the mode to C, which ignored what it did not know, as in "rw" and "rU"."""
    return mode.replace("U", "r").lstrip("bt")[:1] + "+" * ("+" in mode)


def open_as_python_3(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    return open(file, _plain_mode(mode) + "b" * ("b" in mode), *args, **options)  # noqa: SIM115


def open_file(name: Any, mode: str = "r", buffering: int = -1, *args: Any, **options: Any) -> Any:
    if args or options:
        return open_as_python_3(name, mode, buffering, *args, **options)
    plain_mode = _plain_mode(mode)
    raw = io.FileIO(name, plain_mode)
    if "b" in mode:
        return (_Random if "+" in mode else _Reader if plain_mode == "r" else _Writer)(raw)
    buffered = (io.BufferedRandom if "+" in mode else io.BufferedReader if plain_mode == "r" else io.BufferedWriter)(
        raw
    )
    text = _Text(
        buffered, "utf-8", "surrogateescape", None if "U" in mode else "\n", line_buffering=buffering in (0, 1)
    )
    text.mode = mode  # type: ignore[misc]
    return text


class StringIO(_Binary, io.BytesIO):  # type: ignore[misc]
    """StringIO.StringIO and cStringIO.StringIO, which held images as often as text."""

    def __init__(self, initial: Any = b"") -> None:
        super().__init__(as_bytes(initial))

    def getvalue(self) -> ByteString:
        return ByteString(super().getvalue())
