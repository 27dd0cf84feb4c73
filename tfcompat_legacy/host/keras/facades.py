"""Stand-ins for tf_keras's classes. They make the real objects, so saved models and tf.keras see nothing new."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import host

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class Facade:
    """Calling it calls `make`. In isinstance and == it is `cls`, and a class derived from it gets `mixin` too."""

    def __init__(self, cls: type, make: Callable[..., Any], mixin: type) -> None:
        self.__wrapped__, self._make, self._mixin = cls, make, mixin

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._make(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        return self._mixin, self.__wrapped__

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self.__wrapped__)

    def __subclasscheck__(self, subclass: Any) -> bool:
        return issubclass(getattr(subclass, "__wrapped__", subclass), self.__wrapped__)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> tuple[Any, ...]:
        return Facade, (self.__wrapped__, self._make, self._mixin)


def renamed(kwargs: dict[str, Any], new_names: dict[str, str]) -> dict[str, Any]:
    for old, new in new_names.items():
        if old in kwargs and new in kwargs:
            raise TypeError(f"got both {new} and {old}, its Keras 1 name")
    return {new_names.get(key, key): value for key, value in kwargs.items()}


def numbered(kwargs: dict[str, Any], class_name: str) -> dict[str, Any]:
    """With a default name. The first Dense was `dense_1`, where tf.keras has `dense`."""
    if kwargs.get("name"):
        return kwargs
    prefix = host.keras_generic_utils.to_snake_case(class_name)
    return kwargs | {"name": f"{prefix}_{host.keras_backend.get_uid(prefix)}"}
