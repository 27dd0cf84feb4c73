"""Flags in a process that is not the program's own, and in which many programs run, or one runs many times."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Any

from absl import flags

from tfcompat_legacy.restored import argparse_flags
from tfcompat_legacy.runtime.callers import call_site

# For each flag, how each file defined it. The last one holds.
_definitions: dict[str, dict[str, Callable[[], Any]]] = {}


def hide_command_line() -> None:
    """The arguments are those of pytest or of the kernel, which the program's parsers would refuse."""
    del sys.argv[1:]


@cache
def allow_redefinition() -> None:
    """Let a flag be defined again. It then has the new default, unless the command line sets it."""
    register, parser = flags.FlagValues.__setitem__, argparse_flags._global_parser
    add_argument = parser.add_argument

    def replace_absl_flag(values: Any, name: str, flag: Any) -> None:
        if name in values and isinstance(flag, flags.Flag):
            flag.allow_override = True
            if not values[name].present:
                delattr(values, name)
        register(values, name, flag)

    def replace_argparse_flag(*names: str, **settings: Any) -> Any:
        action = add_argument(*names, **settings)
        vars(argparse_flags.FLAGS)["__flags"].pop(action.dest, None)
        return action

    def define_absl_flag(values: Any, name: str, flag: Any) -> None:
        if values is flags.FLAGS:
            _define(name, partial(replace_absl_flag, values, name, flag))
        else:
            register(values, name, flag)

    def define_argparse_flag(*names: str, **settings: Any) -> Any:
        return _define(names[0], partial(replace_argparse_flag, *names, **settings))

    flags.FlagValues.__setitem__ = define_absl_flag  # type: ignore[method-assign, assignment]
    parser._optionals.conflict_handler = "resolve"
    parser.add_argument = define_argparse_flag  # type: ignore[method-assign]


def _define(name: str, definition: Callable[[], Any], file: str | None = None) -> Any:
    result = definition()
    by_file, file = _definitions.setdefault(name, {}), file or call_site()[0]
    by_file.pop(file, None)
    by_file[file] = definition
    return result


def are_contested() -> bool:
    return any(len(by_file) > 1 for by_file in _definitions.values())


def prefer(files: Collection[str]) -> None:
    """Where several files define a flag, go back to the definition in one of `files`."""
    for name, by_file in _definitions.items():
        own = [file for file in by_file if file in files]
        if own and own[-1] != next(reversed(by_file)):
            _define(name, by_file[own[-1]], own[-1])
