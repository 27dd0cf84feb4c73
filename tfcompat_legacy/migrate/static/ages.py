"""Tell a program for old TensorFlow from one for TensorFlow 2, which must not be put into graph mode."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from tfcompat_legacy.inference import pins
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.migrate.static import plain, routes
from tfcompat_legacy.migrate.static.scopes import COMPAT, without_compat
from tfcompat_legacy.runtime import history, table
from tfcompat_legacy.runtime.table import Kind
from tfcompat_legacy.runtime.versions import NEWEST

_IN_BOTH = ("keras", "estimator")  # TensorFlow 2 had these, and has lost parts of them since
_GRAPH_MODE = ("tf.Session", "tf.InteractiveSession", "tf.placeholder")
_IMPORTS_THE_SHIM = re.compile(r"(?m)^[ \t]*(?:import|from) tfcompat_legacy\b")
SETS_GRAPH_MODE = r"\.disable_(?:v2_behavior|eager_execution)\("

ENABLES = r"\benable_(?:eager_execution|v2_\w+|resource_variables|control_flow_v2|tensor_equality)\("


class Enabler(NamedTuple):
    """A file that switches on a part of TensorFlow 2's behaviour."""

    path: str


class Sign(Enum):
    TENSORFLOW = auto()
    SHIM = auto()  # imports this package, or was moved to tensorflow.compat.v1 by `fix`
    OLD_NAME = auto()  # one that would fail as it is written
    NEW_NAME = auto()  # one that no 1.x had
    THROUGH_COMPAT = auto()
    SESSION = auto()
    COMPAT_IMPORT = auto()
    SETS_GRAPH_MODE = auto()
    SETS_EAGER_MODE = auto()
    EAGER = auto()  # what TensorFlow 2 programs do
    KERAS = auto()
    ESTIMATOR = auto()


class Age(Enum):
    OLD = auto()
    MIXED = auto()  # has old names, and otherwise looks like TensorFlow 2
    PORTED = auto()  # is written for tensorflow.compat.v1
    NEW = auto()
    UNKNOWN = auto()


def signs_in(source: Source) -> Iterator[Sign | Enabler]:
    if "enable_" in source.code and re.search(ENABLES, source.code):
        yield Enabler(str(source.path))
    if "tfcompat_legacy" in source.text and _IMPORTS_THE_SHIM.search(source.code):
        yield Sign.SHIM
    imports = [f"{item.module}.{item.member}" for item in source.imports if item.module.split(".")[0] == "tensorflow"]
    if imports:
        yield Sign.TENSORFLOW
    elif not any(item.member == "*" for item in source.imports):
        return
    if any(name.startswith("tensorflow.compat.v1") for name in imports):
        yield Sign.COMPAT_IMPORT
        if pins.comment_in(source):
            yield Sign.SHIM
    for sign, pattern in (
        (Sign.SETS_GRAPH_MODE, SETS_GRAPH_MODE),
        (Sign.SETS_EAGER_MODE, r"enable_eager_execution\("),
        (Sign.EAGER, r"\.numpy\(\)"),
    ):
        if re.search(pattern, source.code):
            yield sign
    bare = re.findall(r"(?<![\w.])(\w+)\(", source.code) if "tensorflow.*" in imports else []
    for name in {use.name for use in source.uses()} | {f"tf.{word}" for word in bare}:
        yield from _signs_of(name)


@cache
def _signs_of(spelling: str) -> tuple[Sign, ...]:
    name, _ = routes.known_part("tf", without_compat(spelling).split(".")[1:])
    marks, package = plain.marks(name), [*name.split("."), ""][1]
    is_through_compat = spelling.startswith(COMPAT)
    was_there = history.span(name) or history.children(name) or name in table.namespaces() or package == "contrib"
    was_there = was_there or name in table.index(Kind.ALIAS, Kind.SUPPLY, Kind.ABSENT)
    is_there = (plain.IN_PLAIN if is_through_compat else plain.IN_TENSORFLOW_2) in marks
    signs = {
        Sign.OLD_NAME: was_there and not is_there and not routes.is_inner(name) and package not in _IN_BOTH,
        Sign.NEW_NAME: not was_there and is_there and not plain.has(name),
        Sign.THROUGH_COMPAT: is_through_compat,
        Sign.SESSION: name in _GRAPH_MODE,
        Sign.EAGER: name in ("tf.GradientTape", "tf.function"),
        Sign.KERAS: package == "keras",
        Sign.ESTIMATOR: package == "estimator",
    }
    return tuple(sign for sign, holds in signs.items() if holds)


def age_of(signs: Container[object], pin: pins.Pin, is_given: bool) -> Age:
    if is_given or Sign.SHIM in signs:
        return Age.OLD
    is_eager = Sign.EAGER in signs and Sign.SETS_EAGER_MODE not in signs
    if Sign.OLD_NAME in signs:
        return Age.MIXED if Sign.NEW_NAME in signs or is_eager and Sign.SESSION not in signs else Age.OLD
    if Sign.NEW_NAME in signs:
        return Age.NEW
    if Sign.COMPAT_IMPORT in signs:
        return Age.OLD if Sign.SESSION in signs and Sign.SETS_GRAPH_MODE not in signs and not is_eager else Age.PORTED
    if is_eager or Sign.KERAS in signs or Sign.THROUGH_COMPAT in signs:
        return Age.NEW
    return Age.UNKNOWN if NEWEST in pin.plausible and Sign.ESTIMATOR not in signs else Age.OLD
