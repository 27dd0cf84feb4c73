"""The base class of bijectors, and those that are made from other bijectors or from functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import distributions as private
from tfcompat_legacy.runtime import target

_Modern: Any = private.Bijector


class Bijector(_Modern):
    """TensorFlow's own Bijector, with the interface of every release.

    Until 1.8 `event_ndims`, the number of axes that a Jacobian sums over, went to the constructor. Later it went to
    each call. Here the constructor's value is the default for the calls.
    """

    def __init__(self, graph_parents: Any = None, is_constant_jacobian: bool = False, validate_args: bool = False,
                 dtype: Any = None, forward_min_event_ndims: int | None = None,
                 inverse_min_event_ndims: int | None = None, name: str | None = None, event_ndims: Any = None,
                 batch_ndims: Any = None, parameters: Any = None) -> None:  # fmt: skip
        self.event_ndims = None if event_ndims is None else int(tf.get_static_value(event_ndims))
        self.batch_ndims, self.parameters = batch_ndims, parameters or {}
        if forward_min_event_ndims is None and inverse_min_event_ndims is None:  # an old subclass sums by itself
            forward_min_event_ndims = self.event_ndims or 0
        if self.event_ndims is None and target.within("-1.8"):
            self.event_ndims = inverse_min_event_ndims if forward_min_event_ndims is None else forward_min_event_ndims
        super().__init__(graph_parents, is_constant_jacobian, validate_args, dtype, forward_min_event_ndims,
                         inverse_min_event_ndims, name)  # fmt: skip

    def _summed_axes(self) -> int:
        """How many axes a Jacobian sums over by default, beyond those that it must."""
        return max(0, (self.event_ndims or 0) - self.forward_min_event_ndims)

    def forward(self, x: Any, name: str = "forward", **conditions: Any) -> Any:
        return self._call_forward(x, name, **conditions)

    def inverse(self, y: Any, name: str = "inverse", **conditions: Any) -> Any:
        return self._call_inverse(y, name, **conditions)

    def forward_log_det_jacobian(self, x: Any, event_ndims: Any = None, name: str = "forward_log_det_jacobian",
                                 **conditions: Any) -> Any:  # fmt: skip
        rank = self.forward_min_event_ndims + self._summed_axes() if event_ndims is None else event_ndims
        self._constant_ildj_map.clear()  # what it keeps would outlive the shape, and the loop, that it was made for
        return self._call_forward_log_det_jacobian(x, rank, name, **conditions)

    def inverse_log_det_jacobian(self, y: Any, event_ndims: Any = None, name: str = "inverse_log_det_jacobian",
                                 **conditions: Any) -> Any:  # fmt: skip
        rank = self.inverse_min_event_ndims + self._summed_axes() if event_ndims is None else event_ndims
        self._constant_ildj_map.clear()
        return self._call_inverse_log_det_jacobian(y, rank, name, **conditions)

    def inverse_and_inverse_log_det_jacobian(self, y: Any, name: str = "inverse", **conditions: Any) -> tuple[Any, Any]:
        return self.inverse(y, name, **conditions), self.inverse_log_det_jacobian(y, **conditions)

    def get_forward_event_shape(self, input_shape: Any) -> Any:
        return self.forward_event_shape(input_shape)

    def get_inverse_event_shape(self, output_shape: Any) -> Any:
        return self.inverse_event_shape(output_shape)

    def _reduce_jacobian_det_over_event(self, y: Any, log_det: Any, min_event_ndims: int, event_ndims: Any) -> Any:
        """Since 1.9, the graph optimizer can lose a sign across a sum over no axes, so older targets omit it."""
        if target.within("-1.8") and tf.get_static_value(event_ndims) == min_event_ndims:
            return log_det
        return super()._reduce_jacobian_det_over_event(y, log_det, min_event_ndims, event_ndims)

    def _cache(self, mapping: Any) -> None:
        """TensorFlow now compares conditions by identity, which fails where one method calls another."""
        super()._cache(mapping._replace(kwargs=self._lookup(mapping.x, mapping.y, mapping.kwargs).kwargs))

    def _inverse(self, *args: Any, **conditions: Any) -> Any:
        return self._inverse_and_inverse_log_det_jacobian(*args, **conditions)[0]

    def _inverse_log_det_jacobian(self, *args: Any, **conditions: Any) -> Any:
        return self._inverse_and_inverse_log_det_jacobian(*args, **conditions)[1]

    def _inverse_and_inverse_log_det_jacobian(self, y: Any, **conditions: Any) -> tuple[Any, Any]:
        """Until 1.1, a subclass could define this in place of the two above."""
        raise NotImplementedError(f"{type(self).__name__} does not define this inverse.")


class ConditionalBijector(Bijector):
    """A bijector whose methods pass further keyword arguments on to the subclass."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)  # a mixin: the next class's constructor decides what these mean


def _either_way(cls: Any) -> Any:
    """Give a class the methods that map event shapes, from its `_event_shape_by(method, shape)`."""
    for method in ("forward_event_shape", "inverse_event_shape"):
        for name in (method, f"{method}_tensor"):
            setattr(cls, f"_{name}", lambda self, shape, name=name: self._event_shape_by(name, shape))
    return cls


@_either_way
class Invert(Bijector):
    def __init__(self, bijector: Any, validate_args: bool = False, name: str | None = None) -> None:
        if not bijector._is_injective:
            raise NotImplementedError("Only an injective bijector can be inverted.")
        self.bijector = bijector
        ranks = bijector.inverse_min_event_ndims, bijector.forward_min_event_ndims
        super().__init__(None, bijector.is_constant_jacobian, validate_args, bijector.dtype, *ranks,
                         name or f"invert_{bijector.name}")  # fmt: skip

    def _event_shape_by(self, method: str, shape: Any) -> Any:
        direction, _, rest = method.partition("_")
        return getattr(self.bijector, f"{'inverse' if direction == 'forward' else 'forward'}_{rest}")(shape)

    def forward(self, x: Any, name: str = "forward", **conditions: Any) -> Any:
        return self.bijector.inverse(x, name, **conditions)

    def inverse(self, y: Any, name: str = "inverse", **conditions: Any) -> Any:
        return self.bijector.forward(y, name, **conditions)

    def forward_log_det_jacobian(self, *args: Any, **kwargs: Any) -> Any:
        return self.bijector.inverse_log_det_jacobian(*args, **kwargs)

    def inverse_log_det_jacobian(self, *args: Any, **kwargs: Any) -> Any:
        return self.bijector.forward_log_det_jacobian(*args, **kwargs)


@_either_way
class Chain(Bijector):
    """Applies the last bijector first. A method's keyword arguments are each one's conditions, by its name."""

    def __init__(self, bijectors: Sequence[Any] | None = None, validate_args: bool = False,
                 name: str | None = None) -> None:  # fmt: skip
        self.bijectors = list(bijectors or ())
        if not all(part._is_injective for part in self.bijectors):
            raise NotImplementedError("Only injective bijectors can be chained.")
        needed = gained = 0
        for part in reversed(self.bijectors):
            needed = max(needed, part.forward_min_event_ndims - gained)
            gained += part.inverse_min_event_ndims - part.forward_min_event_ndims
        name = name or "_of_".join(["chain", *(part.name for part in self.bijectors)])
        constant = all(part.is_constant_jacobian for part in self.bijectors)
        super().__init__(None, constant, validate_args, None, needed, needed + gained, name)

    def _event_shape_by(self, method: str, shape: Any) -> Any:
        for part in self.bijectors[:: -1 if method.startswith("forward") else 1]:
            shape = getattr(part, method)(shape)
        return shape

    def _forward(self, x: Any, **conditions: Any) -> Any:
        for part in reversed(self.bijectors):
            x = part.forward(x, **conditions.get(part.name, {}))
        return x

    def _inverse(self, y: Any, **conditions: Any) -> Any:
        for part in self.bijectors:
            y = part.inverse(y, **conditions.get(part.name, {}))
        return y

    def _total(self, direction: str, value: Any, rank: Any, conditions: Any) -> Any:
        value, sign = tf.convert_to_tensor(value), 1 if direction == "forward" else -1
        if rank is None and not target.within("-1.8"):
            rank = getattr(self, f"{direction}_min_event_ndims")
        total = tf.zeros([], value.dtype)
        for part in self.bijectors[::-sign]:
            own = conditions.get(part.name, {})
            total += getattr(part, f"{direction}_log_det_jacobian")(value, rank, **own)
            value = getattr(part, direction)(value, **own)
            if rank is not None:
                rank += sign * (part.inverse_min_event_ndims - part.forward_min_event_ndims)
        return total

    def forward_log_det_jacobian(self, x: Any, event_ndims: Any = None, name: str = "forward_log_det_jacobian",
                                 **conditions: Any) -> Any:  # fmt: skip
        with self._name_scope(name):
            return self._total("forward", x, event_ndims, conditions)

    def inverse_log_det_jacobian(self, y: Any, event_ndims: Any = None, name: str = "inverse_log_det_jacobian",
                                 **conditions: Any) -> Any:  # fmt: skip
        with self._name_scope(name):
            return self._total("inverse", y, event_ndims, conditions)


class Inline(Bijector):
    """A bijector from functions."""

    def __init__(self, forward_fn: Any = None, inverse_fn: Any = None, inverse_log_det_jacobian_fn: Any = None,
                 forward_log_det_jacobian_fn: Any = None, forward_event_shape_fn: Any = None,
                 forward_event_shape_tensor_fn: Any = None, inverse_event_shape_fn: Any = None,
                 inverse_event_shape_tensor_fn: Any = None, is_constant_jacobian: bool = False,
                 validate_args: bool = False, forward_min_event_ndims: int | None = None,
                 inverse_min_event_ndims: int | None = None, name: str = "inline",
                 get_forward_event_shape_fn: Any = None, get_inverse_event_shape_fn: Any = None) -> None:  # fmt: skip
        if get_forward_event_shape_fn:  # until 1.0, the plain name was the function on tensors
            forward_event_shape_fn, forward_event_shape_tensor_fn = get_forward_event_shape_fn, forward_event_shape_fn
        if get_inverse_event_shape_fn:
            inverse_event_shape_fn, inverse_event_shape_tensor_fn = get_inverse_event_shape_fn, inverse_event_shape_fn
        for argument, function in list(locals().items()):
            if argument.endswith("_fn") and function is not None:
                setattr(self, f"_{argument.removesuffix('_fn')}", function)
        super().__init__(None, is_constant_jacobian, validate_args, None, forward_min_event_ndims,
                         inverse_min_event_ndims, name)  # fmt: skip
