"""Reads text such as `rate=0.1,widths=[4,3],widths[0]=8`. Nothing in it is ever evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tfcompat_legacy.runtime import target

_LEFT_SIDE = re.compile(r"([A-Za-z][\w.]*)(?:\[\s*(\d+)\s*\])?\s*=\s*")
_RIGHT_SIDE = re.compile(r"(?:\[([^\]]*)\]|([^,\[]*))(?:,\s*|$)")
_TRUTH = {"true": True, "True": True, "false": False, "False": False}


def _assignments(text: str) -> Iterator[tuple[str, int | None, str | list[str]]]:
    """Each assignment's name, index and unconverted value."""
    position = 0
    while position < len(text):
        left = _LEFT_SIDE.match(text, position)
        right = left and _RIGHT_SIDE.match(text, left.end())
        if not (left and right):
            raise ValueError(f"Malformed hyperparameter value: {text[position:]}")
        items, single = right.groups()
        yield left[1], int(left[2]) if left[2] else None, single if items is None else re.findall("[^ ,]+", items)
        position = right.end()


def _convert(name: str, kind: type, word: str) -> Any:
    try:
        if kind is bool:
            return _TRUTH[word] if word in _TRUTH else bool(int(word))
        return kind(word)
    except ValueError:
        raise ValueError(f"Could not parse hparam '{name}' of type '{kind.__name__}' with value '{word}'") from None


def parse_values(values: str, type_map: Mapping[str, type], ignore_unknown: bool = False) -> dict[str, Any]:
    """The assignments in `values`, as the types in `type_map`. Indexed ones give a dict from index to value."""
    whole: dict[str, Any] = {}
    indexed: dict[str, dict[int, Any]] = {}
    last_one_wins = target.within("-1.3")
    for name, index, text in _assignments(values):
        if name not in type_map:
            if ignore_unknown:
                continue
            raise ValueError(f"Unknown hyperparameter type for {name}")
        taken = name in whole or (name in indexed if index is None else index in indexed.get(name, ()))
        if taken and not last_one_wins:
            raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
        if isinstance(text, list):
            if index is not None:
                raise ValueError(f"Assignment of a list to a list index: {name}[{index}]")
            whole[name] = [_convert(name, type_map[name], word) for word in text]
        elif index is None:
            whole[name] = _convert(name, type_map[name], text)
        else:
            indexed.setdefault(name, {})[index] = _convert(name, type_map[name], text)
    return whole | indexed
