"""The code cells of a notebook, and how to put new code in their place without touching any other byte."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfcompat_legacy.inference.source import without_text

_decode = json.JSONDecoder().raw_decode
_PUNCTUATION = re.compile(r"[\s,:]*")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)[^\r\n]*")
_RUN_THEIR_BODY = ("time", "timeit", "capture", "prun")
_WITHOUT_PERCENT = re.compile(
    r"\s*((?:pip|conda|cd|ls|cat|cp|mv|rm|mkdir|run|matplotlib|load_ext) +[^\s=(][^\r\n]*)\s*"
)
_LINE = re.compile(r"[^\r\n]+")
_MAGIC = re.compile(r"([ \t]*(?:[\w., ]+=[ \t]*)?)(?:(%time(?:it)?[ \t]+(?=[A-Za-z_]))|[%!?].*|[\w.]+\?\??[ \t]*$)")


class Cell(NamedTuple):
    number: int  # from 1, among all the cells
    code: str
    start: int  # of its source, in the notebook's JSON
    end: int


def code_cells(text: str) -> list[Cell]:
    """Raises ValueError for what is no notebook. One in another language has no cells to read."""
    notebook = json.loads(text)
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells", notebook.get("worksheets")), list):
        raise ValueError("it has no list of cells")
    if _language(notebook.get("metadata")) not in ("python", ""):
        return []
    top = _members(text, text.index("{"))
    sheets = [top] if "cells" in top else [_members(text, start) for start in _items(text, top["worksheets"])]
    starts = [start for sheet in sheets if "cells" in sheet for start in _items(text, sheet["cells"])]
    cells = []
    for number, start in enumerate(starts, 1):
        members = _members(text, start)
        at = members.get("source", members.get("input"))
        if at and "cell_type" in members and _decode(text, members["cell_type"])[0] == "code":
            lines, end = _decode(text, at)
            if not isinstance(lines, list | str) or not all(isinstance(line, str) for line in lines):
                raise ValueError(f"the source of cell {number} is not text")
            cells.append(Cell(number, "".join(lines), at, end))
    return cells


def _language(metadata: object) -> str:
    kernel = metadata.get("kernelspec") if isinstance(metadata, dict) else None
    return str(kernel.get("language", "")).lower().rstrip("23") if isinstance(kernel, dict) else ""


def _items(text: str, start: int, opening: str = "[") -> Iterator[int]:
    """Where each value of the array at `start` begins, or each key and value of an object."""
    if text[start] != opening:
        raise ValueError("its cells are not a list of objects")
    at = start + 1
    while text[at := _PUNCTUATION.match(text, at).end()] not in "]}":  # type: ignore[union-attr]
        yield at
        at = _decode(text, at)[1]


def _members(text: str, start: int) -> dict[str, int]:
    starts = list(_items(text, start, "{"))
    return {_decode(text, key)[0]: value for key, value in zip(starts[::2], starts[1::2], strict=True)}


def with_code(text: str, cells: Sequence[Cell], codes: Sequence[str]) -> str:
    pieces, done = [], 0
    for cell, code in zip(cells, codes, strict=True):
        if code != cell.code:
            pieces += [text[done : cell.start], _laid_out_like(text[cell.start : cell.end], code)]
            done = cell.end
    return "".join([*pieces, text[done:]])


def _laid_out_like(old: str, code: str) -> str:
    escapes = old.isascii()
    if old[0] == '"':
        return json.dumps(code, ensure_ascii=escapes)
    before, after = old[1 : old.index('"')], old[old.rindex('"') + 1 :]
    lines = (json.dumps(line, ensure_ascii=escapes) for line in re.findall(r"[^\n]*\n|[^\n]+", code))
    return "[" + before + f",{before or ' '}".join(lines) + after


def as_python(code: str) -> str:
    """A cell's code with IPython's own syntax blanked, so that every character keeps its place."""
    if magic := _CELL_MAGIC.match(code):
        end = magic.end() if magic[1] in _RUN_THEIR_BODY else len(code)
        code = _LINE.sub(lambda line: " " * len(line[0]), code[:end]) + code[end:]
    if magic := _WITHOUT_PERCENT.fullmatch(code):
        return code[: magic.start(1)] + " " * len(magic[1]) + code[magic.end(1) :]
    if not re.search(r"[%!?]", code):
        return code
    bare, pieces, done, depth, continues = without_text(code), [], 0, 0, ""
    for line in _LINE.finditer(bare):
        magic = _MAGIC.match(line[0]) if not depth and not continues else None
        if continues == "magic" or magic:
            start = line.start() + (len(magic[1]) if magic else 0)
            timed = magic and magic[2]
            stand_in = ("" if magic[1].strip() else "0;") if magic and timed else "0" * bool(magic)
            end = start + len(timed) if timed else line.end()
            pieces += [code[done:start], stand_in.ljust(end - start)]
            done = end
        is_magic = continues == "magic" or bool(magic and not magic[2])
        if not is_magic:
            depth += sum(map(line[0].count, "([{")) - sum(map(line[0].count, ")]}"))
        continues = ("magic" if is_magic else "code") if line[0].endswith("\\") else ""
    return "".join([*pieces, code[done:]])
