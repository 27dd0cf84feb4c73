"""Bijectors that map each number by itself."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import checked, positive
from tfcompat_legacy.contrib.distributions.bijectors.base import Bijector
from tfcompat_legacy.private import distributions as private


class Elementwise(Bijector):
    _linear = False

    def __init__(self, validate_args: bool = False, name: str | None = None, event_ndims: Any = None) -> None:
        super().__init__(None, self._linear, validate_args, None, 0, name=name, event_ndims=event_ndims)

    def _within(self, value: Any, condition: Any) -> Any:
        return checked(self.validate_args, value, condition, f"A value lies outside the range of {self.name}.")


class Identity(Elementwise):
    _linear = True

    def _forward(self, x: Any) -> Any:
        return x

    _inverse = _forward

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)


class AbsoluteValue(Elementwise):
    """Not one to one: its inverse gives both candidates."""

    _linear, _is_injective = True, False

    def _forward(self, x: Any) -> Any:
        return tf.abs(x)

    def _inverse(self, y: Any) -> Any:
        y = self._within(y, y >= 0)
        return -y, y

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return (tf.zeros([], y.dtype),) * 2


class Exp(Elementwise):
    def _forward(self, x: Any) -> Any:
        return tf.exp(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(self._within(y, y > 0))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return x


class PowerTransform(Exp):
    """`(1 + power * x) ** (1 / power)`, which at a power of 0 is `exp(x)`."""

    def __init__(self, power: Any = 0.0, validate_args: bool = False, name: str = "power_transform",
                 event_ndims: Any = None) -> None:  # fmt: skip
        known = tf.get_static_value(power)
        if known is None or known < 0:
            raise ValueError("power must be a constant, and not negative.")
        self.power = float(known)
        super().__init__(validate_args, name, event_ndims)

    def _log_of_output(self, x: Any) -> Any:
        return tf.log1p(self.power * self._within(x, self.power * x >= -1)) / self.power if self.power else x

    def _forward(self, x: Any) -> Any:
        return tf.exp(self._log_of_output(x))

    def _inverse(self, y: Any) -> Any:
        log = super()._inverse(y)
        return tf.expm1(self.power * log) / self.power if self.power else log

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return (1 - self.power) * self._log_of_output(x)


class Square(Elementwise):
    def _forward(self, x: Any) -> Any:
        return tf.square(self._within(x, x >= 0))

    def _inverse(self, y: Any) -> Any:
        return tf.sqrt(self._within(y, y >= 0))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log(2 * x)


class Sigmoid(Elementwise):
    def _forward(self, x: Any) -> Any:
        return tf.sigmoid(x)

    def _inverse(self, y: Any) -> Any:
        return tf.log(y) - tf.log1p(-y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x) + tf.log_sigmoid(-x)


class Softsign(Elementwise):
    def _forward(self, x: Any) -> Any:
        return tf.nn.softsign(x)

    def _inverse(self, y: Any) -> Any:
        return y / (1 - tf.abs(self._within(y, tf.abs(y) < 1)))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return -2 * tf.log1p(tf.abs(x))


class Softplus(Elementwise):
    def __init__(self, hinge_softness: Any = None, validate_args: bool = False, name: str = "softplus",
                 event_ndims: Any = None) -> None:  # fmt: skip
        self.hinge_softness = hinge_softness
        super().__init__(validate_args, name, event_ndims)

    def _softness(self, like: Any) -> Any:
        return 1 if self.hinge_softness is None else tf.cast(self.hinge_softness, like.dtype)

    def _forward(self, x: Any) -> Any:
        return self._softness(x) * tf.nn.softplus(x / self._softness(x))

    def _inverse(self, y: Any) -> Any:
        return self._softness(y) * private.util.softplus_inverse(y / self._softness(y))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log_sigmoid(x / self._softness(x))


class Gumbel(Elementwise):
    """The Gumbel distribution's CDF."""

    def __init__(self, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool = False, name: str = "gumbel",
                 event_ndims: Any = None) -> None:  # fmt: skip
        self.loc, self.scale = tf.convert_to_tensor(loc), positive(validate_args, "scale", scale)
        super().__init__(validate_args, name, event_ndims)

    def _forward(self, x: Any) -> Any:
        return tf.exp(-tf.exp((self.loc - x) / self.scale))

    def _inverse(self, y: Any) -> Any:
        return self.loc - self.scale * tf.log(-tf.log(self._within(y, (y >= 0) & (y <= 1))))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        below = (self.loc - x) / self.scale
        return below - tf.exp(below) - tf.log(self.scale)


class Kumaraswamy(Elementwise):
    """The Kumaraswamy distribution's quantile function."""

    def __init__(self, concentration1: Any = None, concentration0: Any = None, validate_args: bool = False,
                 name: str = "kumaraswamy", event_ndims: Any = None) -> None:  # fmt: skip
        self.concentration1 = positive(validate_args, "concentration1", concentration1)
        self.concentration0 = positive(validate_args, "concentration0", concentration0)
        super().__init__(validate_args, name, event_ndims)

    def _forward(self, x: Any) -> Any:
        return (-tf.expm1(tf.log1p(-x) / self.concentration0)) ** (1 / self.concentration1)

    def _inverse(self, y: Any) -> Any:
        y = self._within(y, (y >= 0) & (y <= 1))
        return -tf.expm1(self.concentration0 * tf.log1p(-(y**self.concentration1)))

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        a, b = self.concentration1, self.concentration0
        return tf.log(a * b) + (a - 1) * tf.log(y) + (b - 1) * tf.log1p(-(y**a))


class SinhArcsinh(Elementwise):
    def __init__(self, skewness: Any = None, tailweight: Any = None, validate_args: bool = False,
                 name: str = "SinhArcsinh", event_ndims: Any = None) -> None:  # fmt: skip
        self.skewness = tf.convert_to_tensor(0.0 if skewness is None else skewness)
        weight = 1.0 if tailweight is None else tailweight
        self.tailweight = positive(validate_args, "tailweight", weight, self.skewness.dtype)
        super().__init__(validate_args, name, event_ndims)

    def _angle(self, x: Any) -> Any:
        return self.tailweight * (self.skewness + tf.asinh(x))

    def _forward(self, x: Any) -> Any:
        return tf.sinh(self._angle(x))

    def _inverse(self, y: Any) -> Any:
        return tf.sinh(tf.asinh(y) / self.tailweight - self.skewness)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log(self.tailweight * tf.cosh(self._angle(x)) / tf.cosh(tf.asinh(x)))
