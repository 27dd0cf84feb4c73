"""Standalone Keras's optimizers. tf_keras keeps their formulas and defaults, in private."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.host.keras.facades import renamed
from tfcompat_legacy.private import host
from tfcompat_legacy.runtime.modern import tf

_kept = host.keras_optimizer_v1
TFOptimizer = _kept.TFOptimizer


class _Standalone(_kept.Optimizer):  # type: ignore[name-defined]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **renamed(kwargs, {"learning_rate": "lr"}))

    def get_gradients(self, loss: Any, params: Any) -> Any:
        """`clipnorm` limits the norm of all gradients together, where tf.keras limits each."""
        gradients = tf.gradients(loss, params, colocate_gradients_with_ops=True)
        if missing := [weight.name for weight, gradient in zip(params, gradients, strict=True) if gradient is None]:
            raise ValueError(f"the loss has no gradient for {', '.join(missing)}")
        if getattr(self, "clipnorm", 0) > 0:
            gradients, _ = tf.clip_by_global_norm(gradients, self.clipnorm)
        if getattr(self, "clipvalue", 0) > 0:
            gradients = [tf.clip_by_value(gradient, -self.clipvalue, self.clipvalue) for gradient in gradients]
        return gradients

    def get_updates(self, *args: Any, **kwargs: Any) -> Any:
        """Before Keras 2.0.7 the parameters were (params, constraints, loss)."""
        order = ("params", "constraints", "loss") if args and isinstance(args[0], list) else ("loss", "params")
        given = dict(zip(order, args, strict=False), **kwargs)
        if given.pop("constraints", None):
            raise TypeError("get_updates no longer takes constraints; give each to its layer")
        rate: Any = getattr(self, "lr", None)
        decay = getattr(self, "initial_decay", 0)
        if not decay:
            return super().get_updates(**given)
        # The step count is read before this step adds to it, which tf_keras leaves to chance.
        self.lr, self.initial_decay = rate / (1 + self.decay * tf.cast(self.iterations, self.decay.dtype)), 0
        try:
            with tf.control_dependencies([self.lr]):
                return super().get_updates(**given)
        finally:
            self.lr, self.initial_decay = rate, decay


Optimizer = _Standalone
CLASSES = {
    name: type(name, (_Standalone, getattr(_kept, name)), {"__module__": __name__})
    for name in ("SGD", "RMSprop", "Adagrad", "Adadelta", "Adam", "Adamax", "Nadam")
}
_BY_LOWER_CASE = {name.lower(): cls for name, cls in CLASSES.items()}
globals().update(CLASSES | _BY_LOWER_CASE)


def serialize(optimizer: Any) -> dict[str, Any]:
    return {"class_name": type(optimizer).__name__, "config": optimizer.get_config()}


def deserialize(config: dict[str, Any], custom_objects: dict[str, Any] | None = None) -> Any:
    name = config["class_name"]
    cls: Any = (custom_objects or {}).get(name) or _BY_LOWER_CASE.get(name.lower())
    if cls is None:
        raise ValueError(f"unknown optimizer {name!r}; Keras has {', '.join(CLASSES)}")
    return cls.from_config(config["config"])


def get(identifier: Any) -> Any:
    if isinstance(identifier, str):
        identifier = {"class_name": identifier, "config": {}}
    return deserialize(identifier) if isinstance(identifier, dict) else identifier


__all__ = ["Optimizer", "TFOptimizer", "deserialize", "get", "serialize", *CLASSES, *_BY_LOWER_CASE]
