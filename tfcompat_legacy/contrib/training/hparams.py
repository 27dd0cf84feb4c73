"""HParams: named hyperparameters, each of which keeps the type of its first value."""

from __future__ import annotations

import json
import numbers
from collections.abc import Mapping
from typing import Any

from tfcompat_legacy.contrib.training.assignments import parse_values
from tfcompat_legacy.contrib.training.hparam_message import HParamDef
from tfcompat_legacy.private import contrib_misc as private
from tfcompat_legacy.runtime import target

# A parameter of one of these families takes values of the same family only.
_FAMILIES: tuple[Any, ...] = ((str, bytes), bool, numbers.Integral, numbers.Number)
_STORED_AS: tuple[Any, ...] = ((bool, "bool"), (int, "int64"), ((str, bytes), "bytes"), (float, "float"))


def _cast(name: str, kind: type, value: Any) -> Any:
    if kind in (type(value), type(None)):
        return value
    family = next((family for family in _FAMILIES if issubclass(kind, family)), object)
    if not isinstance(value, family) or isinstance(value, bool):
        raise ValueError(f"Could not cast hparam '{name}' of type '{kind}' from value {value!r}")
    return kind(value)


class HParams:
    """Hyperparameters as attributes, which text, JSON or a dict can override."""

    def __init__(self, hparam_def: Any = None, model_structure: Any = None, **kwargs: Any) -> None:
        self._hparam_types: dict[str, tuple[type, bool]] = {}  # name -> (type, is a list); programs read it
        self._model_structure = model_structure
        if hparam_def and kwargs:
            raise ValueError("Give hparam_def or initial values, not both.")
        for name, value in (_read_message(hparam_def) if hparam_def else kwargs).items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Any) -> None:
        """Declare a new hyperparameter. Its type is that of `value`, or of a list's first item."""
        if getattr(self, name, None) is not None:
            raise ValueError(f"Hyperparameter name is reserved: {name}")
        is_list = isinstance(value, list | tuple)
        if is_list and not value:
            raise ValueError(f"Multi-valued hyperparameters cannot be empty: {name}")
        self._hparam_types[name] = (type(value[0] if is_list else value), is_list)
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        """Change a declared hyperparameter. Before 1.5, the value's type went unchecked."""
        setattr(self, name, self._checked(name, value))

    def del_hparam(self, name: str) -> None:
        if self._hparam_types.pop(name, None):
            delattr(self, name)

    def _checked(self, name: str, value: Any) -> Any:
        kind, is_list = self._hparam_types[name]
        if isinstance(value, list) != is_list:
            raise ValueError(f"Must {'pass' if is_list else 'not pass'} a list for the parameter {name}: got {value!r}")
        if target.within("-1.4"):
            return value
        return [_cast(name, kind, item) for item in value] if is_list else _cast(name, kind, value)

    def override_from_dict(self, values_dict: Mapping[str, Any]) -> HParams:
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def set_from_map(self, values_map: Mapping[str, Any]) -> HParams:
        return self.override_from_dict(values_map)

    _set_from_map = set_from_map

    def parse(self, values: str) -> HParams:
        """Override from text such as `rate=0.1,widths=[4,3]`."""
        types = {name: kind for name, (kind, _) in self._hparam_types.items()}
        return self.override_from_dict(parse_values(values, types))

    def parse_json(self, values_json: str) -> HParams:
        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent: int | None = None, separators: Any = None, sort_keys: bool = False) -> str:
        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def get(self, key: str, default: Any = None) -> Any:
        """The value of `key`, or `default`, which must be a value that `key` could take."""
        if key not in self:
            return default
        if default is not None:
            self._checked(key, default)
        return getattr(self, key)

    def set_model_structure(self, model_structure: Any) -> None:
        self._model_structure = model_structure

    def get_model_structure(self) -> Any:
        return self._model_structure

    def __contains__(self, key: object) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        items = self.values().items()
        return str(sorted(items)) if target.within("-1.13") else ",".join(f"{name}={value}" for name, value in items)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"

    def to_proto(self, export_scope: str | None = None) -> Any:
        message = HParamDef()
        for name, (kind, is_list) in self._hparam_types.items():
            stored_as = next((label for types, label in _STORED_AS if issubclass(kind, types)), None)
            if stored_as is None:
                raise ValueError(f"The hyperparameter {name} is a {kind.__name__}, which HParamDef cannot hold.")
            value = getattr(self, name)
            items = [item.encode() if isinstance(item, str) else item for item in (value if is_list else [value])]
            if is_list:
                getattr(message.hparam[name], f"{stored_as}_list").value.extend(items)
            else:
                setattr(message.hparam[name], f"{stored_as}_value", *items)
        return message

    @staticmethod
    def from_proto(hparam_def: Any, import_scope: str | None = None) -> HParams:
        return HParams(hparam_def)


def _read_message(message: Any) -> dict[str, Any]:
    if not isinstance(message, HParamDef):
        raise TypeError(f"hparam_def must be an HParamDef, not {type(message).__name__}. Pass values by name.")

    def decoded(item: Any) -> Any:
        return item.decode() if isinstance(item, bytes) else item

    values = {}
    for name, entry in message.hparam.items():
        field = entry.WhichOneof("kind")
        stored = getattr(entry, field)
        values[name] = [decoded(item) for item in stored.value] if field.endswith("_list") else decoded(stored)
    return values


private.register_proto_function("hparams", HParamDef, HParams.to_proto, HParams.from_proto)
