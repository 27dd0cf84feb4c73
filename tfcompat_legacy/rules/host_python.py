"""What Python and its standard library removed. Python 2 itself is in host/python2."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Set
from types import ModuleType
from typing import Any, NamedTuple

from tfcompat_legacy.host.python2.loading import is_python_2
from tfcompat_legacy.private import core
from tfcompat_legacy.runtime.table import adapts, computes, locate, provides, setup, supply


class _NotPython2Files:
    def get_action(self, module: ModuleType) -> Any:
        actions = core.autograph_config.Action
        return actions.DO_NOT_CONVERT if is_python_2(vars(module)) else actions.NONE


@setup("no-autograph-in-python-2", modern="")
def keep_autograph_out_of_python_2() -> None:
    """AutoGraph does not rewrite Python 2 files, whose source it would read as Python 3."""
    config = core.autograph_config
    config.CONVERSION_RULES = (_NotPython2Files(), *config.CONVERSION_RULES)


supply("time.clock", "time:process_time", summary="Processor time.", modern="time.process_time")
supply("fractions.gcd", "math:gcd", summary="Moved.", modern="math.gcd")
supply("base64.encodestring", "base64:encodebytes", summary="Renamed.", modern="base64.encodebytes")
supply("base64.decodestring", "base64:decodebytes", summary="Renamed.", modern="base64.decodebytes")
for _name in ("Callable", "Container", "Generator", "Hashable", "ItemsView", "Iterable", "Iterator", "KeysView",
              "Mapping", "MutableMapping", "MutableSequence", "MutableSet", "Sequence", "Set", "Sized",
              "ValuesView"):  # fmt: skip
    supply(f"collections.{_name}", f"collections.abc:{_name}", summary="Moved.", modern=f"collections.abc.{_name}")


@computes("imp", modern="importlib")
def imp() -> Any:
    """From Python 3.12, it has `load_source` and `reload` only."""
    return locate("imp:" if sys.version_info < (3, 12) else "tfcompat_legacy.host.imp:")


supply("imp.load_source", "tfcompat_legacy.host.imp:load_source", summary="Loads Python 2 too.", modern="importlib")


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


@provides("inspect.getargspec", modern="inspect.getfullargspec")
def getargspec(func: Callable[..., Any]) -> ArgSpec:
    """A function's parameters, without the keyword-only ones."""
    import inspect

    return ArgSpec(*inspect.getfullargspec(func)[:4])


@adapts("random.sample-of-set", "random.sample", modern="random.sample(list(population), k)")
def sample_sets(sample: Callable[..., Any], population: Any, *args: Any, **kwargs: Any) -> Any:
    """Takes a set, or a dict's keys."""
    return sample(tuple(population) if isinstance(population, Set) else population, *args, **kwargs)


@adapts(
    "yaml.load-without-loader",
    "yaml.load",
    modern="yaml.safe_load",
    fix=lambda call: None if not call.is_open or call.given("Loader", 1) else call.to("yaml:safe_load"),
)
def load_yaml_safely(load: Callable[..., Any], stream: Any, Loader: Any = None) -> Mapping[str, Any]:
    """Needs no `Loader`. It then builds plain data, and no Python objects."""
    import yaml  # type: ignore[import-untyped]

    return load(stream, Loader or yaml.SafeLoader)
