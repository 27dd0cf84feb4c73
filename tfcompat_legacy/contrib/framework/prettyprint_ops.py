"""tf.Print with labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = ["print_op"]


def print_op(input_: Any, data: Sequence[Any] | None = None, message: str | None = None, first_n: int | None = None,
             summarize: int = 20, print_tensor_name: bool = True, print_tensor_type: bool = True,
             print_shape: bool = True, summarize_indicator_vector: bool = True,
             name: str | None = None) -> Any:  # fmt: skip
    """`input_`, which describes itself and `data` on standard error whenever it is computed."""

    def describe(item: Any) -> Iterator[Any]:
        kind, shape, content = _parts(item)
        if print_tensor_name and kind == "Tensor":
            yield f"Name: {item.name}"
        if print_tensor_type:
            yield f"Type: {kind} ({item.dtype.name})"
        if print_shape:
            yield from ("Shape:", shape)
        if summarize_indicator_vector and item.dtype == tf.bool:
            yield from ("First True in Boolean tensor at:", tf.argmax(tf.cast(content[-1], tf.int32)))
        yield from content

    fields = [field for item in (input_, *(data or ())) for field in describe(item)]

    def printing(tensor: Any) -> tf.Tensor:
        return tf.Print(tensor, fields, message or "", first_n, summarize, name)

    if isinstance(input_, tf.SparseTensor):
        return input_.with_values(printing(input_.values))
    if isinstance(input_, tf.TensorArray):
        return tf.TensorArray(input_.dtype, handle=input_.handle, flow=printing(input_.flow))
    return printing(input_)


def _parts(item: Any) -> tuple[str, tf.Tensor, list[Any]]:
    """The kind, the shape and the labelled content."""
    if isinstance(item, tf.SparseTensor):
        return "SparseTensor", item.dense_shape, ["Sparse indices:", item.indices, "Sparse values:", item.values]
    if isinstance(item, tf.TensorArray):
        return "TensorArray", item.size(), ["Value:", item.stack()]
    if isinstance(item, (tf.Tensor, tf.Variable)):
        return "Tensor" if isinstance(item, tf.Tensor) else "Variable", tf.shape(item), ["Value:", item]
    raise ValueError(f"print_op prints tensors, variables, sparse tensors and tensor arrays, not {item!r}")
