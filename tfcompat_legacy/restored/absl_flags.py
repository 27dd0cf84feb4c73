"""tf.flags as it was from 1.5: absl's flags.

Most programs for earlier releases cannot be told from later ones, so their habits are accepted here too.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from absl import flags

from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.versions import span_of

flags.disclaim_key_flags()  # so that a flag belongs to the module that calls this one
_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


def _note(what: str) -> None:
    firing.note("lenient-flags", what)


def _may_be_older() -> bool:
    return target.may_be_within(span_of("-1.4"))


def _joined_booleans(argv: Sequence[str]) -> list[str]:
    """Turn `--flag False` into `--flag=False`, as argparse read it. absl would set the flag to True."""
    joined: list[str] = []
    for argument in argv:
        name = joined[-1][2:] if joined and joined[-1].startswith("--") else ""
        is_value = argument.lower() in ("true", "t", "1", "false", "f", "0")
        if is_value and name in flags.FLAGS and flags.FLAGS[name].boolean and _may_be_older():
            _note(f"--{name} {argument}")
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


class _FlagValues:
    """absl's FLAGS, parsed when a flag is first read."""

    def _parse_flags(self, args: Sequence[str] | None = None) -> list[str]:
        _note("FLAGS._parse_flags")
        return self(sys.argv if args is None else ["", *args], known_only=True)[1:]

    def __call__(self, argv: Sequence[str], known_only: bool = False) -> list[str]:
        return flags.FLAGS(_joined_booleans(argv), known_only)

    def __getattribute__(self, name: str) -> Any:
        if name in ("_parse_flags", "__class__", "__reduce_ex__", "__reduce__"):
            return object.__getattribute__(self, name)
        if name == "__dict__":  # where programs look for the real object
            return {"__wrapped": flags.FLAGS, **vars(flags.FLAGS)}
        if name in flags.FLAGS and not flags.FLAGS.is_parsed():
            self(sys.argv, known_only=_may_be_older() or "ipykernel" in sys.modules)
        return getattr(flags.FLAGS, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in flags.FLAGS:
            setattr(flags.FLAGS, name, value)
        else:
            _define_as_given(flags.DEFINE_string, name, value, "Set by the program.")

    def __delattr__(self, name: str) -> None:
        delattr(flags.FLAGS, name)

    def __getitem__(self, name: str) -> Any:
        return flags.FLAGS[name]

    def __setitem__(self, name: str, flag: Any) -> None:
        flags.FLAGS[name] = flag

    def __iter__(self) -> Iterator[str]:
        return iter(flags.FLAGS)

    def __len__(self) -> int:
        return len(flags.FLAGS)

    def __dir__(self) -> list[str]:
        return dir(flags.FLAGS)

    def __str__(self) -> str:
        return str(flags.FLAGS)

    def __reduce__(self) -> str:
        return "FLAGS"


FLAGS = _FlagValues()


def _define_as_given(define: Callable[..., Any], name: str, default: Any, *args: Any, **kwargs: Any) -> Any:
    _note(f"the value of the flag {name}")
    holder = define(name, None, *args, **kwargs)
    flag = kwargs.get("flag_values", flags.FLAGS)[name]
    flag.default = flag.value = default
    flag.default_as_str = repr(default)
    return holder


def _lenient(define: Callable[..., Any]) -> Callable[..., Any]:
    def define_flag(name: str, default: Any, *args: Any, **kwargs: Any) -> Any:
        owner = flags.FLAGS.find_module_defining_flag(name) or ""
        if owner.startswith(("absl.", "tensorflow.")):  # such as log_dir, which old TensorFlow left free
            _note(f"a flag named {name}")
            kwargs["allow_override"] = True
        try:
            return define(name, default, *args, **kwargs)
        except flags.IllegalFlagValueError:  # argparse did not check defaults
            return _define_as_given(define, name, default, *args, **kwargs)

    @functools.wraps(define)
    def with_either_keywords(*args: Any, **kwargs: Any) -> Any:
        return define_flag(*args, **{_OLD_KEYWORDS.get(key, key): value for key, value in kwargs.items()})

    return with_either_keywords


DEFINE_string, DEFINE_integer = _lenient(flags.DEFINE_string), _lenient(flags.DEFINE_integer)
DEFINE_float, DEFINE_boolean = _lenient(flags.DEFINE_float), _lenient(flags.DEFINE_boolean)


def run(main: Callable[[list[str]], Any] | None = None, argv: Sequence[str] | None = None) -> None:
    tf.app.run(main, _joined_booleans(sys.argv if argv is None else argv))
