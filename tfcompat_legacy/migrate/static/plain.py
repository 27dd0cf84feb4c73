"""What TensorFlow 2 has without this package, as tools/build_plain_names.py read it off the installed one.

A row of data/plain.tsv holds a name, its marks, its positional parameters if a release had others, and for a name
in tf.contrib the public name, if there is one, under which this package gives the very same object.
"""

from __future__ import annotations

from functools import cache

from tfcompat_legacy.runtime.history import HISTORY_FILE

PLAIN_FILE = HISTORY_FILE.with_name("plain.tsv")

IN_PLAIN = "1"  # tensorflow.compat.v1 has it; below tf.python, tensorflow has the object that the shim gives
IN_TENSORFLOW_2 = "2"
IMPORTABLE = "m"  # a module below tensorflow.compat.v1 that import statements can name
NOWHERE = "x"  # an old name that this package does not provide either


@cache
def _rows() -> dict[str, list[str]]:
    rows = (line.split("\t") for line in PLAIN_FILE.read_text("ascii").splitlines())
    return {"tf": [IN_PLAIN + IN_TENSORFLOW_2 + IMPORTABLE]} | {name: rest for name, *rest in rows}


@cache
def modules() -> frozenset[str]:
    return frozenset(name.rpartition(".")[0] for name in _rows() if IN_PLAIN in marks(name)) - {""}


def names() -> list[str]:
    return list(_rows())


def marks(name: str) -> str:
    return _rows().get(name, [""])[0]


def has(name: str) -> bool:
    return IN_PLAIN in marks(name)


def parameters(name: str) -> list[str] | None:
    row = _rows().get(name, ())
    return row[1].split(",") if len(row) > 1 and row[1] else None


def twin(name: str) -> str | None:
    row = _rows().get(name, ())
    return row[2] if len(row) > 2 else None
