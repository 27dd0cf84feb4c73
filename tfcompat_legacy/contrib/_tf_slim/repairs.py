"""Everything in tf-slim that TensorFlow 2 has broken, and how the private copy gets around it."""

from __future__ import annotations

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.runtime import overlay

# What tf-slim reads from TensorFlow's inner modules that is no longer there, by the module's own name.
_MOVED: Mapping[str, Mapping[str, Any]] = {
    "array_ops": {"stack": tf.stack, "unstack": tf.unstack},
    "control_flow_ops": {"Assert": tf.Assert, "case": tf.case, "cond": tf.cond, "while_loop": tf.while_loop},
    "ops": {"Tensor": tf.Tensor, "IndexedSlices": tf.IndexedSlices},
    "variable_scope": {"variable": tf.Variable},
}

# Globals of tf-slim's modules that become the old program's own view, so that they follow the target version.
_SHARED_WITH_PROGRAM: Mapping[str, Mapping[str, str]] = {
    "layers.layers": {"normalization_layers": "tf.layers"},
    "nets": {"layers": "tf.contrib.layers", "layers_lib": "tf.contrib.layers"},
}


class Amended:
    """A module with some of its attributes replaced."""

    def __init__(self, module: ModuleType, attributes: Mapping[str, Any]) -> None:
        vars(self).update(attributes, _module=module)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._module, attribute)


def repair(name: str, namespace: dict[str, Any]) -> None:
    """Mend the globals of the module `name`, such as "layers.utils", which has just run."""
    for key, value in list(namespace.items()):
        if isinstance(value, ModuleType) and (moved := _MOVED.get(value.__name__.rpartition(".")[2])):
            namespace[key] = Amended(value, moved)
    for place in (name, name.partition(".")[0]):
        for key, old_name in _SHARED_WITH_PROGRAM.get(place, {}).items():
            namespace[key] = overlay.resolve(old_name)
