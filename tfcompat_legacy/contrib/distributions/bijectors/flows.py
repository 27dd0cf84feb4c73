"""Bijectors with trainable networks inside: normalizing flows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.bijectors.base import Bijector
from tfcompat_legacy.runtime import overlay


def _scaled(x: Any, shift: Any, log_scale: Any) -> Any:
    x = x if log_scale is None else x * tf.exp(log_scale)
    return x if shift is None else x + shift


def _unscaled(y: Any, shift: Any, log_scale: Any) -> Any:
    y = y if shift is None else y - shift
    return y if log_scale is None else y * tf.exp(-log_scale)


def _log_volume(like: Any, log_scale: Any) -> Any:
    return tf.zeros([], like.dtype) if log_scale is None else tf.reduce_sum(log_scale, -1)


def _width(x: Any) -> int:
    width = x.shape[-1:].num_elements()
    if width is None:
        raise NotImplementedError(f"The last axis must have a known length, but the shape is {x.shape}.")
    return width


class MaskedAutoregressiveFlow(Bijector):
    """Shifts and scales each entry by a function of the outputs before it."""

    def __init__(self, shift_and_log_scale_fn: Callable[[Any], Any], is_constant_jacobian: bool = False,
                 validate_args: bool = False, unroll_loop: bool = False, name: str | None = None) -> None:  # fmt: skip
        self._network, self._unroll = shift_and_log_scale_fn, unroll_loop
        super().__init__(None, is_constant_jacobian, validate_args, None, 1, name=name or "masked_autoregressive_flow")

    def _forward(self, x: Any) -> Any:
        def settle_one_more(y: Any) -> Any:
            return tf.ensure_shape(_scaled(x, *self._network(y)), x.shape)

        y = settle_one_more(tf.zeros_like(x))  # outside the loop, as it makes the variables
        if not self._unroll:
            steps = tf.shape(x)[-1]
            return tf.while_loop(lambda n, y: n < steps, lambda n, y: (n + 1, settle_one_more(y)), (1, y))[1]
        for _ in range(1, _width(x)):
            y = settle_one_more(y)
        return y

    def _inverse(self, y: Any) -> Any:
        return _unscaled(y, *self._network(y))

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -_log_volume(y, self._network(y)[1])


class RealNVP(Bijector):
    """Keeps the first `num_masked` entries, and shifts and scales the rest by a function of them."""

    def __init__(self, num_masked: int, shift_and_log_scale_fn: Callable[[Any, int], Any],
                 is_constant_jacobian: bool = False, validate_args: bool = False,
                 name: str | None = None) -> None:  # fmt: skip
        self._kept, self._network = num_masked, shift_and_log_scale_fn
        super().__init__(None, is_constant_jacobian, validate_args, None, 1, name=name or "real_nvp")

    def _settings(self, x: Any) -> Any:
        if not 0 < self._kept < _width(x):
            raise ValueError(f"num_masked must lie between 0 and the event's size, {_width(x)}: got {self._kept}.")
        return self._network(x[..., : self._kept], _width(x) - self._kept)

    def _change_rest(self, change: Callable[..., Any], x: Any) -> Any:
        return tf.concat([x[..., : self._kept], change(x[..., self._kept :], *self._settings(x))], -1)

    def _forward(self, x: Any) -> Any:
        return self._change_rest(_scaled, x)

    def _inverse(self, y: Any) -> Any:
        return self._change_rest(_unscaled, y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return _log_volume(x, self._settings(x)[1])


def masked_dense(inputs: Any, units: int, num_blocks: int = 1, exclusive: bool = False, kernel_initializer: Any = None,
                 reuse: Any = None, name: str | None = None, *args: Any, **kwargs: Any) -> Any:  # fmt: skip
    """A dense layer in which a block of outputs sees the blocks of inputs up to its own, or before it."""
    width = _width(inputs)
    mask = np.zeros((width, units), inputs.dtype.as_numpy_dtype)
    rows, columns = width // num_blocks, units // num_blocks
    for block in range(num_blocks):
        mask[block * rows : (block + 1) * rows, (block + exclusive) * columns :] = 1
    draw = kernel_initializer or tf.glorot_normal_initializer()
    return overlay.resolve("tf.layers.dense")(
        inputs, units, *args, kernel_constraint=lambda kernel: mask * kernel, name=name, reuse=reuse,
        kernel_initializer=lambda shape, dtype=None, partition_info=None: mask * draw(shape, dtype), **kwargs
    )  # fmt: skip


def masked_autoregressive_default_template(
    hidden_layers: Sequence[int], shift_only: bool = False, activation: Any = tf.nn.relu,
    log_scale_min_clip: float = -5.0, log_scale_max_clip: float = 3.0, log_scale_clip_gradient: bool = False,
    name: str | None = None, **kwargs: Any,
) -> Callable[[Any], Any]:  # fmt: skip
    """A masked autoencoder (MADE) that gives a shift and a log scale for each entry."""

    def network(x: Any) -> tuple[Any, Any]:
        width = _width(x)
        for depth, units in enumerate(hidden_layers):
            x = masked_dense(x, units, width, exclusive=depth == 0, activation=activation, **kwargs)
        x = masked_dense(x, width if shift_only else 2 * width, width, **kwargs)
        if shift_only:
            return x, None
        shift, log_scale = x[..., ::2], x[..., 1::2]
        clipped = tf.clip_by_value(log_scale, log_scale_min_clip, log_scale_max_clip)
        return shift, clipped if log_scale_clip_gradient else log_scale + tf.stop_gradient(clipped - log_scale)

    return tf.make_template(name or "masked_autoregressive_default_template", network)


def real_nvp_default_template(hidden_layers: Sequence[int], shift_only: bool = False, activation: Any = tf.nn.relu,
                              name: str | None = None, **kwargs: Any) -> Callable[[Any, int], Any]:  # fmt: skip
    """Dense layers that give a shift and a log scale. `name` names ops, and not variables."""

    def network(x: Any, output_units: int) -> Any:
        dense = overlay.resolve("tf.layers.dense")
        with tf.name_scope(name or "real_nvp"):
            for units in hidden_layers:
                x = dense(x, units, activation, **kwargs)
            x = dense(x, output_units if shift_only else 2 * output_units, **kwargs)
            return (x, None) if shift_only else tf.split(x, 2, -1)

    return tf.make_template("real_nvp_default_template", network)


class BatchNormalization(Bijector):
    """Its inverse is a batch normalization layer. The forward direction undoes it with the moving statistics."""

    def __init__(self, batchnorm_layer: Any = None, training: bool = True, validate_args: bool = False,
                 name: str = "batch_normalization") -> None:  # fmt: skip
        make_layer = overlay.resolve("tf.layers.BatchNormalization")
        self.batchnorm = batchnorm_layer or make_layer(gamma_constraint=lambda gamma: tf.nn.relu(gamma) + 1e-6)
        if self.batchnorm.renorm or self.batchnorm.virtual_batch_size:
            raise ValueError("A layer with renorm or a virtual_batch_size cannot be inverted.")
        self._training = training
        super().__init__(None, False, validate_args, None, len(tf.nest.flatten(self.batchnorm.axis)), name=name)

    def _built_for(self, x: Any) -> Any:
        if not self.batchnorm.built:
            self.batchnorm.build(x.shape)
        return self.batchnorm

    def _gain(self, variance: Any) -> Any:
        layer = self.batchnorm
        return tf.rsqrt(variance + layer.epsilon) * (layer.gamma if layer.scale else 1)

    def _forward(self, x: Any) -> Any:
        layer = self._built_for(x)
        shape = [size if axis in layer.axis else 1 for axis, size in enumerate(x.shape.as_list())]
        centered = x - tf.reshape(layer.beta, shape) if layer.center else x
        return centered / tf.reshape(self._gain(layer.moving_variance), shape) + tf.reshape(layer.moving_mean, shape)

    def _inverse(self, y: Any) -> Any:
        return self.batchnorm(y, training=self._training)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return -tf.reduce_sum(tf.log(self._gain(self._built_for(x).moving_variance)))

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        if not self._training:
            return -self._forward_log_det_jacobian(y)
        others = [axis for axis in range(y.shape.rank) if axis not in self._built_for(y).axis]
        return tf.reduce_sum(tf.log(self._gain(tf.nn.moments(y, others)[1])))
