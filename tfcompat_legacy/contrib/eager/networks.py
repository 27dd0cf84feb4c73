"""tfe.Network: a layer made of layers, from before tf.keras.Model could be subclassed."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.eager.saving import name_of, on_each_new_variable
from tfcompat_legacy.runtime import overlay

_Layer: Any = overlay.resolve("tf.layers.Layer")
Rename = Callable[[str], str]


class Network(_Layer):
    """A subclass passes its layers through `track_layer`, and defines `call`."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name=name)
        self._use_resource_variables = True
        self._members: list[Any] = []
        self._restore_later: Any = None

    def track_layer(self, layer: Any) -> Any:
        """Adopt `layer`. If it has no name of its own, it is numbered among this network's layers."""
        if not isinstance(layer, tf.keras.layers.Layer):
            raise TypeError(f"track_layer takes a layer, not a {type(layer).__name__}.")
        if any(layer is member for member in self._members):
            return layer
        layer._use_resource_variables = True
        if not layer.built and (base := getattr(layer, "_base_name", None)):
            taken = {member.name for member in self._members}
            names = itertools.chain([base], (f"{base}_{number}" for number in itertools.count(1)))
            layer._name = layer._base_name = next(name for name in names if name not in taken)
        self._members.append(layer)
        self._self_tracked_trackables.append(layer)  # where Keras looks for a layer's weights and losses
        self._track_trackable(layer, f"layer-{len(self._members) - 1}")
        return layer

    @property
    def layers(self) -> list[Any]:
        return list(self._members)

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        if (name is None) == (index is None):
            raise ValueError("Give get_layer either a name or an index.")
        found = [layer for place, layer in enumerate(self._members) if layer.name == name or place == index]
        if not found:
            raise ValueError(f"The network has no layer {index if name is None else name!r}.")
        return found[0]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._restore_later is None:
            return super().__call__(*args, **kwargs)
        with on_each_new_variable(self._restore_later):
            return super().__call__(*args, **kwargs)


class Sequential(Network):
    """Layers and functions, called one after another."""

    def __init__(self, layers_funcs: Any = None, name: str | None = None) -> None:
        super().__init__(name)
        self._steps: list[Any] = []
        for step in layers_funcs or ():
            self.add(step)

    def add(self, layer_func: Any) -> None:
        is_layer = isinstance(layer_func, tf.keras.layers.Layer)
        parameters = inspect.signature(self.track_layer(layer_func).call if is_layer else layer_func).parameters
        self._steps.append((layer_func, "training" in parameters))

    def call(self, inputs: Any, training: Any = None) -> Any:
        for step, wants_mode in self._steps:
            inputs = step(inputs, training=training) if wants_mode and training is not None else step(inputs)
        return inputs


def _key(network: Network, variable: Any, map_func: Rename | None) -> str:
    name = name_of(variable)
    return map_func(name) if map_func else name.removeprefix(f"{network.scope_name}/")


def _saver(network: Network, variables: list[Any], map_func: Rename | None) -> Any:
    named = {_key(network, variable, map_func): variable for variable in variables}
    if len(named) < len(variables):
        raise ValueError(f"Two variables of {network.name} get the same name in the checkpoint. Pass a map_func.")
    return tf.train.Saver(named)


def save_network_checkpoint(network: Network, save_path: str, global_step: Any = None,
                            map_func: Rename | None = None) -> str:  # fmt: skip
    """Save the variables under names that leave out the network's own."""
    if not network.built:
        raise ValueError("The network has no variables to save until it is called.")
    if os.path.isdir(save_path):
        save_path = os.path.join(save_path, network.name.replace("/", "_"))
    step = tf.train.get_global_step() if global_step is None else global_step
    saver = _saver(network, network.variables, map_func)
    return saver.save(tf.get_default_session(), save_path, step, write_meta_graph=False)


def restore_network_checkpoint(network: Network, save_path: str, map_func: Rename | None = None) -> None:
    """Restore the variables that the network has now, and the others when it makes them."""
    if os.path.isdir(save_path):
        save_path = os.path.join(save_path, network.name.replace("/", "_"))
    checkpoint, session = tf.train.load_checkpoint(save_path), tf.get_default_session()

    def restore(variable: Any) -> None:
        if checkpoint.has_tensor(key := _key(network, variable, map_func)):
            assignment = variable.assign(checkpoint.get_tensor(key))
            if not tf.executing_eagerly():
                session.run(assignment)

    for variable in network.variables:
        restore(variable)
    if not network.built:
        network._restore_later = restore
