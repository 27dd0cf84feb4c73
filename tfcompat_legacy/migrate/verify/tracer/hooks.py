"""Wrap functions of modules that the program has yet to import."""

from __future__ import absolute_import

import functools
import sys

from . import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any, Callable

BUILTINS = sys.modules["__builtin__" if bytes is str else "builtins"]


def wrap(owner, name, around):
    # type: (Any, str, Callable[..., Any]) -> None
    """Send calls of a function or a method through `around(original, *args, **kwargs)`."""
    original = getattr(owner, name)

    def wrapper(*args, **kwargs):
        # type: (*Any, **Any) -> Any
        return around(original, *args, **kwargs)

    functools.update_wrapper(wrapper, original, [key for key in ("__name__", "__doc__") if hasattr(original, key)], ())
    vars(wrapper).update(__wrapped__=original, autograph_info__=None)  # or AutoGraph would rewrite it
    setattr(owner, name, wrapper)


def make_patchable(owner, name):
    # type: (Any, str) -> Any
    """Put a subclass in the place of a built-in type. Instances of the real type still pass for its own."""
    real = getattr(owner, name)

    class Disguise(type):
        def __instancecheck__(cls, instance):
            # type: (Any) -> bool
            return type.__instancecheck__(real if cls is getattr(owner, name) else cls, instance)

    setattr(owner, name, Disguise(name, (real,), {"__module__": owner.__name__}))
    return getattr(owner, name)


class Watcher(object):
    """An import finder that finds nothing, but looks at each import whether an awaited name exists by now.

    The program must be the one to import TensorFlow, since it may first set variables that TensorFlow reads.
    """

    def __init__(self, locators):
        # type: (dict[str, list[str]]) -> None
        self._locators = locators
        self._awaited = {}  # type: dict[str, list[tuple[str, Callable[[Any, str], None]]]]
        sys.meta_path.insert(0, self)

    def when_defined(self, subject, action):
        # type: (str, Callable[[Any, str], None]) -> None
        """Call `action(owner, name)` for each of the subject's "module:Class.name" that comes to exist."""
        for locator in self._locators[subject]:
            module, _, path = str(locator).partition(":")
            self._awaited.setdefault(module, []).append((path, action))

    def wrap(self, subject, around):
        # type: (str, Callable[..., Any]) -> None
        self.when_defined(subject, lambda owner, name: wrap(owner, name, around))

    def find_spec(self, *args):
        # type: (*Any) -> None
        for module, awaited in list(self._awaited.items()):
            namespace = getattr(sys.modules.get(module), "__dict__", ())
            for path, action in [item for item in awaited if item[0].partition(".")[0] in namespace]:
                awaited.remove((path, action))
                first, _, member = path.partition(".")
                owner, name = (namespace[first], member) if member else (sys.modules[module], first)  # type: ignore
                if hasattr(owner, name):
                    action(owner, name)

    find_module = find_spec
