"""The defaults and formulas of tf.keras that changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import tf_keras as private
from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import patches, supply
from tfcompat_legacy.runtime.versions import span_of

_OPTIMIZERS = {name.lower(): name for name in ("SGD", "RMSprop", "Adagrad", "Adadelta", "Adam", "Adamax", "Nadam")}
_OTHER_DEFAULT_RATE = ("adagrad", "adadelta", "adamax", "nadam")
_FIRST_OPTIMIZERS = private.NAMES["first_optimizers"]


def _is_standalone() -> bool:
    """Standalone Keras shares these classes, but had defaults of its own."""
    return overlay.has_resolved("keras")


def _default(method: str, parameter: str, position: int, value: Any, versions: str | None = None) -> None:
    """In `versions`, `parameter` of `method`, which counts `self` as position 0, defaults to `value`."""
    owner, _, name = method.rpartition(".")

    def is_left_out(*args: Any, **kwargs: Any) -> bool:
        return len(args) <= position and parameter not in kwargs and not _is_standalone()

    def with_default(call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return call(*args, **kwargs, **{parameter: value})

    cls = owner.replace(":", ".").rpartition(".")[2]
    with_default.__doc__ = f"`{parameter}` of `{cls if name == '__init__' else f'{cls}.{name}'}` defaults to {value!r}."
    patches(f"keras-{cls}-{parameter}", method, versions=versions, changes_numbers=versions is not None,
            when=is_left_out, everyone=True, modern=f"{parameter}={value!r}")(with_default)  # fmt: skip


_default("tf.keras.initializers.RandomNormal.__init__", "stddev", 2, 1.0, "-1.10")
_default("tf.keras.initializers.TruncatedNormal.__init__", "stddev", 2, 1.0, "-1.10")
_default("tf.keras.initializers.RandomUniform.__init__", "minval", 1, 0, "-1.10")
_default("tf.keras.initializers.RandomUniform.__init__", "maxval", 2, None, "-1.10")
_default("tf.keras.experimental.LinearModel.__init__", "kernel_initializer", 4, "glorot_uniform")
_default("tf.keras.losses.KLDivergence.__init__", "name", 2, "kullback_leibler_divergence")
_default("tf.keras.losses.LogCosh.__init__", "name", 2, "logcosh")
for _name, _position in {"RMSprop": 3, "Adagrad": 2, "Adadelta": 3, "Adam": 4, "Adamax": 4, "Nadam": 4}.items():
    _default(f"{_FIRST_OPTIMIZERS}{_name}.__init__", "epsilon", _position, 1e-8, "-1.5")


def _leaves_out_epochs(model: Any, *args: Any, **kwargs: Any) -> bool:
    is_given = len(args) > 3 or "epochs" in kwargs or "nb_epoch" in kwargs
    return not is_given and isinstance(model, tf.keras.Sequential) and not _is_standalone()


@patches("keras-Sequential-epochs", private.NAMES["GraphModel"] + ".fit", versions="-1.4", changes_numbers=True,
         when=_leaves_out_epochs, everyone=True, modern="epochs=10")  # fmt: skip
def fit_ten_epochs(fit: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`epochs` of `Sequential.fit` defaults to 10."""
    return fit(*args, **kwargs, epochs=10)


for _name in ("Optimizer", *_OPTIMIZERS.values()):
    supply(f"tf.keras.optimizers.{_name}", _FIRST_OPTIMIZERS + _name, versions="-1.13",
           summary="Has the formula, default rate and `lr` of Keras's first optimizers.",
           modern=f"tf_keras.optimizers.legacy.{_name}")  # fmt: skip


@patches("keras-optimizer-names", private.NAMES["deserialize_optimizer"], everyone=True, modern="an optimizer object")
def first_optimizer_by_name(deserialize: Callable[..., Any], config: Any, custom_objects: Any = None,
                            **kwargs: Any) -> Any:  # fmt: skip
    """Up to 1.13, a name such as "adadelta" means one of Keras's first optimizers, with its default rate."""
    name, settings = config["class_name"], config["config"]
    if name.lower() in _OPTIMIZERS and name not in (custom_objects or ()) and "learning_rate" not in settings:
        matters = name.lower() in _OTHER_DEFAULT_RATE and not settings
        if target.decide(span_of("-1.13"), f"The rate of {name!r}") if matters else target.within("-1.13"):
            return getattr(private.first_optimizers, _OPTIMIZERS[name.lower()]).from_config(settings)
    return deserialize(config, custom_objects, **kwargs)


@patches("keras-adagrad-by-name", private.NAMES["deserialize_optimizer"], versions="1.14-", everyone=True,
         when=lambda config, *_, **__: config["class_name"].lower() == "adagrad",
         modern="Adagrad(initial_accumulator_value=0)")  # fmt: skip
def adagrad_from_zero(deserialize: Callable[..., Any], config: Any, *args: Any, **kwargs: Any) -> Any:
    """The optimizer named "adagrad" starts its sums at zero."""
    return deserialize({**config, "config": {"initial_accumulator_value": 0.0, **config["config"]}}, *args, **kwargs)


@patches("keras-clipnorm", f"{_FIRST_OPTIMIZERS}Optimizer.get_gradients", versions="-1.9", changes_numbers=True,
         when=lambda optimizer, *_, **__: getattr(optimizer, "clipnorm", 0) > 0, everyone=True,
         modern="global_clipnorm=")  # fmt: skip
def clip_all_together(differentiate: Callable[..., Any], optimizer: Any, loss: Any, params: Any) -> Any:
    """`clipnorm` limits the norm of all gradients together."""
    unclipped = differentiate(private.first_optimizers.Optimizer(), loss, params)
    gradients, _ = tf.clip_by_global_norm(unclipped, optimizer.clipnorm)
    limit = getattr(optimizer, "clipvalue", 0)
    return [tf.clip_by_value(gradient, -limit, limit) for gradient in gradients] if limit > 0 else gradients


@patches("keras-image-axes", private.NAMES["affine_transform"], everyone=True, modern="")
def transform_by_rows(_: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`ImageDataGenerator` and the random transforms shift, turn and zoom along the axes that they used to."""
    from tfcompat_legacy.restored.tf_keras.images import apply_affine_transform

    return apply_affine_transform(*args, **kwargs)
