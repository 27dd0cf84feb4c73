"""tf.flags as it was up to 1.4: a thin layer over argparse."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

_global_parser = argparse.ArgumentParser()


class _FlagValues:
    """Parses the command line when first used. Programs read `__flags` for a dict of the values."""

    def __init__(self) -> None:
        vars(self).update({"__flags": {}, "__parsed": False, "__required_flags": set()})

    def _parse_flags(self, args: Sequence[str] | None = None) -> list[str]:
        """Returns the arguments that are not flags of this program."""
        state = vars(self)
        values, others = _global_parser.parse_known_args(args)
        state["__flags"].update(vars(values))
        state["__parsed"] = True
        for name in sorted(state["__required_flags"]):
            if state["__flags"].get(name) is None:
                raise AttributeError(f"Flag --{name} must be specified.")
        return others

    def _values(self) -> dict[str, Any]:
        if not vars(self).get("__parsed", True):  # absent while copy or pickle rebuilds this object
            self._parse_flags()
        return vars(self).get("__flags", {})

    def __getattr__(self, name: str) -> Any:
        values = {} if name.startswith("__") else self._values()
        if name not in values and any(action.dest == name for action in _global_parser._actions):
            values[name] = getattr(_global_parser.parse_known_args()[0], name, None)  # defined after the parse
        if name not in values:
            raise AttributeError(f"no flag named {name!r} is defined")
        return values[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._values()[name] = value


FLAGS = _FlagValues()


def _definer(convert: Callable[[str], Any]) -> Callable[..., None]:
    def define(flag_name: str, default_value: Any, docstring: str) -> None:
        _global_parser.add_argument(f"--{flag_name}", default=default_value, help=_literal(docstring), type=convert)

    return define


def _literal(docstring: Any) -> str:
    return str(docstring).replace("%", "%%")


DEFINE_string, DEFINE_integer, DEFINE_float = _definer(str), _definer(int), _definer(float)


def is_true(text: str) -> bool:
    return text.lower() in ("true", "t", "1")


def DEFINE_boolean(flag_name: str, default_value: Any, docstring: str) -> None:
    options = {"default": default_value, "help": _literal(docstring)}
    on = _global_parser.add_argument(f"--{flag_name}", nargs="?", const=True, type=is_true, **options)
    _global_parser.add_argument(f"--no{flag_name}", action="store_false", dest=on.dest)


def mark_flag_as_required(flag_name: str) -> None:
    vars(FLAGS)["__required_flags"].add(flag_name)


def mark_flags_as_required(flag_names: Iterable[str]) -> None:
    vars(FLAGS)["__required_flags"].update(flag_names)


def run(main: Callable[[list[str]], Any] | None = None, argv: Sequence[str] | None = None) -> None:
    others = FLAGS._parse_flags(argv[1:] if argv else None)
    sys.exit((main or sys.modules["__main__"].main)(sys.argv[:1] + others))
