"""Say why an old name is not there."""

from __future__ import annotations

import re

from tfcompat_legacy.runtime import history, table
from tfcompat_legacy.runtime.table import Kind


class MissingNameError(AttributeError):
    """An old name that neither modern TensorFlow nor this package has."""


def explain(name: str) -> str:
    module, _, attribute = name.rpartition(".")
    span = history.span(name) if name.startswith("tf.") else None
    advice = _advice(name) or _advice(history.main_name(name) or "")
    if span is None and name.startswith("tf.contrib."):
        advice = advice or "a name that some release from 0.12 to 1.15 had, as none of them had this one"
    if span is None and advice is None:
        return f"module {re.sub(r'^tf(?=[.]|$)', 'tensorflow', module)!r} has no attribute {attribute!r}"
    had = f"{name} was in TensorFlow {span}, but is" if span else f"{name} is"
    advice = advice or "a copy of its old source in your project, as TensorFlow 2 has nothing in its place"
    return f"{had} not provided by TensorFlow 2 or tfcompat_legacy. Use {advice}."


def _advice(name: str) -> str | None:
    """The advice on `name`, or on the nearest module above it."""
    while name:
        if rules := table.index(Kind.ABSENT).get(name):
            return rules[0].modern
        name = name.rpartition(".")[0]
    return None
