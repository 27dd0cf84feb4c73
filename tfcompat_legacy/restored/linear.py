"""The affine map inside old cells, with each version's signature and variable names."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


def _variables(
    inputs: list[Any], size: int, bias: bool, bias_initializer: Any, kernel_initializer: Any, names: tuple[str, str]
) -> tuple[Any, Any]:
    shapes = [tensor.get_shape() for tensor in inputs]
    if any(shape.ndims != 2 or shape[1].value is None for shape in shapes):
        raise ValueError(f"linear needs matrices whose second dimension is known, but got shapes {shapes}")
    depth, dtype = sum(shape[1].value for shape in shapes), inputs[0].dtype.base_dtype
    kernel = tf.get_variable(names[0], [depth, size], dtype, kernel_initializer)
    if not bias:
        return kernel, None
    with tf.variable_scope(tf.get_variable_scope(), auxiliary_name_scope=False) as whole:
        whole.set_partitioner(None)
        return kernel, tf.get_variable(names[1], [size], dtype, bias_initializer or tf.zeros_initializer())


def _as_list(args: Any) -> list[Any]:
    if args is None or tf.nest.is_nested(args) and not args:
        raise ValueError("`args` must be specified")
    return list(args) if tf.nest.is_nested(args) else [args]


def affine(inputs: list[Any], kernel: Any, bias: Any = None) -> Any:
    product = tf.matmul(inputs[0] if len(inputs) == 1 else tf.concat(inputs, 1), kernel)
    return product if bias is None else tf.nn.bias_add(product, bias)


class Linear:
    """Makes its variables at once, in the current scope, and maps tensors like `args` when called."""

    def __init__(
        self,
        args: Any,
        output_size: int,
        build_bias: bool,
        bias_initializer: Any = None,
        kernel_initializer: Any = None,
        names: tuple[str, str] | None = None,
    ) -> None:
        names = names or (("weights", "biases") if target.within("-1.1") else ("kernel", "bias"))
        self._weights, self._biases = _variables(
            _as_list(args), output_size, build_bias, bias_initializer, kernel_initializer, names
        )

    def __call__(self, args: Any) -> Any:
        return affine(_as_list(args), self._weights, self._biases)


def linear(
    args: Any,
    output_size: int,
    bias: bool,
    bias_start: Any = None,
    scope: Any = None,
    *,
    bias_initializer: Any = None,
    kernel_initializer: Any = None,
) -> Any:
    """`_linear` of every version. From 1.2 on, the fourth and fifth arguments were initializers."""
    if callable(bias_start):
        bias_initializer = bias_start
    elif bias_start is not None:
        bias_initializer = tf.constant_initializer(bias_start)
    if callable(scope):
        kernel_initializer, scope = scope, None
    if target.within("-0.12"):
        with tf.variable_scope(scope or "Linear"):
            return Linear(args, output_size, bias, bias_initializer, kernel_initializer, ("Matrix", "Bias"))(args)
    # 1.0 took a scope and did not use it. Later releases refused one, so there it has its 0.x meaning.
    own_scope = scope if scope and not target.within("1.0") else tf.get_variable_scope()
    with tf.variable_scope(own_scope):
        return Linear(args, output_size, bias, bias_initializer, kernel_initializer)(args)
