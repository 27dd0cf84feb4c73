"""Everything in tf-slim that TensorFlow 2 has broken, and how the private copy gets around it."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.runtime import overlay, target

# What tf-slim reads from other modules that has moved or changed, by the module's own name.
_MOVED: Mapping[str, Mapping[str, Any]] = {
    "array_ops": {"stack": tf.stack, "unstack": tf.unstack},
    "control_flow_ops": {"Assert": tf.Assert, "case": tf.case, "cond": tf.cond, "while_loop": tf.while_loop},
    "ops": {"Tensor": tf.Tensor, "IndexedSlices": tf.IndexedSlices},
    "six": {"integer_types": (int, np.integer)},  # NumPy's int64 was an int on Python 2
    "variable_scope": {"variable": tf.Variable},
}

# Globals of tf-slim's modules that become the old program's own view, so that they follow the target version.
_SHARED_WITH_PROGRAM: Mapping[str, Mapping[str, str]] = {
    "layers.layers": {"normalization_layers": "tf.layers"},
    "metrics.metric_ops": {"metrics": "tf.metrics"},
    "nets": {"layers": "tf.contrib.layers", "layers_lib": "tf.contrib.layers"},
}


class Amended:
    """A module with some of its attributes replaced."""

    def __init__(self, module: ModuleType, attributes: Mapping[str, Any]) -> None:
        vars(self).update(attributes, _module=module)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._module, attribute)


def _naming_outputs_by_version(utils: ModuleType) -> Amended:
    """Before 1.4, a layer's entry in `end_points` was named for its name scope rather than its variable scope."""

    def collect_named_outputs(collections: Any, alias: str, outputs: Any) -> Any:
        scope = tf.get_variable_scope()
        if alias == scope.name and target.within("-1.3"):
            alias = scope.original_name_scope
        return utils.collect_named_outputs(collections, alias, outputs)

    return Amended(utils, {"collect_named_outputs": collect_named_outputs})


def repair(name: str, namespace: dict[str, Any]) -> None:
    """Mend the globals of the module `name`, such as "layers.utils", which has just run."""
    for key, value in list(namespace.items()):
        if isinstance(value, ModuleType) and (moved := _MOVED.get(value.__name__.rpartition(".")[2])):
            namespace[key] = Amended(value, moved)
    for place in (name, name.partition(".")[0]):
        for key, old_name in _SHARED_WITH_PROGRAM.get(place, {}).items():
            namespace[key] = overlay.resolve(old_name)
    if name == "layers.layers":
        namespace["utils"] = _naming_outputs_by_version(namespace["utils"])
        with contextlib.suppress(KeyError):  # the program has a GDN layer of its own
            tf.RegisterGradient("GDNLowerBound")(namespace["GDN"]._lower_bound_grad)
