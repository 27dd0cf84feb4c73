"""Command-line flags, which moved from argparse to absl in 1.5."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime.table import evidence, rename, supply

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call

_ARGPARSE, _ABSL = "tfcompat_legacy.restored.argparse_flags:", "tfcompat_legacy.restored.absl_flags:"
_NAMES = {
    "tf.app.run": "run",
    "tf.flags.FLAGS": "FLAGS",
    "tf.flags.DEFINE_bool tf.flags.DEFINE_boolean": "DEFINE_boolean",
    **{f"tf.flags.{name}": name for name in ("DEFINE_string", "DEFINE_integer", "DEFINE_float")},
}
_TAKEN_BY_ABSL = ("log_dir", "logtostderr", "alsologtostderr", "verbosity", "v", "stderrthreshold")


def _as_absl(call: Call) -> Call | None:
    if "DEFINE" not in call.name or not call.is_open:
        return None
    if not call.keywords.isdisjoint(("flag_name", "default_value", "docstring")):
        return call.renaming(flag_name="name", default_value="default", docstring="help")
    is_loose = call.name.endswith("integer") and isinstance(call.literal(call.given("default", 1)), float)
    return call.leave() if is_loose or call.literal(call.given("name", 0)) in _TAKEN_BY_ABSL else None


for _names, _object in _NAMES.items():
    supply(
        _names,
        _ABSL + _object,
        id="lenient-flags",
        fix=_as_absl,
        modern="absl.flags",
        summary="absl's flags also take loose defaults, new attributes and a flag named `log_dir`.",
    )
_NAMES |= {f"tf.flags.{name}": name for name in ("_global_parser", "mark_flag_as_required", "mark_flags_as_required")}
for _names, _object in _NAMES.items():
    supply(
        _names,
        _ARGPARSE + _object,
        id="argparse-flags",
        versions="-1.4",
        modern="absl.flags",
        summary="Flags are read by argparse, with `_parse_flags`, `__flags` and unknown arguments.",
    )
rename("tf.app.flags tf.python.platform.flags tf.python.platform.app.flags", "tf.flags")


@evidence("parse-flags", "._parse_flags")
def parses_flags(use: Use) -> str:
    """Calls FLAGS._parse_flags."""
    return "-1.4"


@evidence("flag-values", ".__flags", weight=0.4)
def reads_flag_values(use: Use) -> str | None:
    """Reads the flags' values from FLAGS.__flags."""
    return None if ".value" in use.source.code[use.start : use.start + 300].replace(".values", "") else "-1.4"


@evidence("loose-default", ".DEFINE_integer")
def has_loose_default(use: Use) -> str | None:
    """Gives an integer flag a default that is no integer."""
    default = use.args[1] if len(use.args) > 1 else ""
    return "-1.4" if re.fullmatch(r"-?\d*\.\d*|\d+e-?\d+|\w+\.inf|\[.*\]", default, re.DOTALL) else None
