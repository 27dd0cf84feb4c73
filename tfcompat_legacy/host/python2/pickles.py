"""`pickle` and `cPickle` as Python 2 programs call them."""

from __future__ import annotations

import io
import pickle
from typing import Any

from tfcompat_legacy.host.python2.files import under_text
from tfcompat_legacy.host.python2.strings import ByteString, as_bytes


class _Python2Unpickler(pickle._Unpickler):
    """A `str` in such a pickle may be a word or an array's data, so no one encoding reads them all."""

    def _decode_string(self, value: bytes) -> Any:
        return value.decode("ascii") if value.isascii() else ByteString(value)


def load(file: Any, **options: Any) -> Any:
    source = under_text(file)
    header = source.peek(2)[:2] if hasattr(source, "peek") else b""
    is_from_python_3 = header[:1] == pickle.PROTO and header[1:] > b"\x02"
    return pickle.load(source, **options) if options or is_from_python_3 else _Python2Unpickler(source).load()


def loads(data: Any, **options: Any) -> Any:
    return load(io.BufferedReader(io.BytesIO(as_bytes(data))), **options)


def dump(obj: Any, file: Any, protocol: int | None = None, **options: Any) -> None:
    pickle.dump(obj, under_text(file), protocol, **options)
