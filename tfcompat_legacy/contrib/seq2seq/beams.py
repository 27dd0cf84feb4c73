"""Tensors with a row for each beam: making them, and tracing beams back through their parents."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.restored.cell_math import size_along
from tfcompat_legacy.runtime.modern import tf


def tile_batch(t: Any, multiplier: Any, name: str | None = None) -> Any:
    """Repeat each row of each tensor in `t`, so that the copies are neighbours."""

    def tile(tensor: Any) -> Any:
        tensor = tf.convert_to_tensor(tensor)
        if not tensor.shape.ndims:
            raise ValueError(f"tile_batch needs tensors of known rank with a batch dimension, but got {tensor}")
        copies = tf.tile(tensor[:, None], [1, multiplier] + [1] * (tensor.shape.ndims - 1))
        return merge_beams(copies)

    with tf.name_scope(name, "tile_batch", [*tf.nest.flatten(t), multiplier]):
        return tf.nest.map_structure(tile, t)


def _sizes(tensor: Any) -> list[Any]:
    return [size_along(tensor, axis) for axis in range(tensor.shape.ndims)]


def merge_beams(tensor: Any) -> Any:
    """[batch, beams, ...] as [batch * beams, ...]."""
    batch_size, beam_width, *rest = _sizes(tensor)
    return tf.reshape(tensor, [batch_size * beam_width, *rest])


def split_beams(tensor: Any, batch_size: Any, beam_width: int) -> Any:
    """[batch * beams, ...] as [batch, beams, ...]."""
    rows, *rest = _sizes(tensor)
    known_batch = tf.get_static_value(batch_size)
    if isinstance(rows, int) and known_batch is not None and rows != known_batch * beam_width:
        raise ValueError(
            f"a beam search over {known_batch} sequences and {beam_width} beams needs {known_batch * beam_width} rows, "
            f"but got {tensor}. Pass the initial state through tile_batch."
        )
    return tf.reshape(tensor, [batch_size, beam_width, *rest])


def ancestors(parent_ids: Any, lengths: Any) -> Any:
    """Where each last beam's history lay at each time [time, batch, beams], traced back from its length."""
    places = tf.zeros_like(parent_ids[0]) + tf.range(tf.shape(parent_ids)[2])

    def step_back(later: Any, step: Any) -> Any:
        time, parents = step
        return later[1], tf.where_v2(time < lengths, tf.gather(parents, later[1], batch_dims=1), places)

    steps = (tf.range(tf.shape(parent_ids)[0]), parent_ids)
    return tf.scan(step_back, steps, (places, places), back_prop=False, reverse=True)[0]


def _traced_ids(step_ids: Any, parent_ids: Any, lengths: Any, padding: Any) -> Any:
    step_ids, lengths = tf.convert_to_tensor(step_ids), tf.cast(lengths, tf.int32)
    ids = tf.gather(step_ids, ancestors(tf.convert_to_tensor(parent_ids), lengths), batch_dims=2)
    traced = tf.where_v2(tf.range(tf.shape(ids)[0])[:, None, None] < lengths, ids, padding)
    return tf.ensure_shape(traced, step_ids.shape)


def gather_tree(
    step_ids: Any, parent_ids: Any, max_sequence_lengths: Any, end_token: Any, name: str | None = None
) -> Any:
    """Each beam's symbols [time, batch, beams], with `end_token` from its first one on."""
    with tf.name_scope(name, "GatherTree", [step_ids, parent_ids]):
        ids = _traced_ids(step_ids, parent_ids, tf.expand_dims(max_sequence_lengths, 1), end_token)
        ends = tf.cumsum(tf.cast(tf.equal(ids, end_token), tf.int32))
        return tf.where_v2(ends > 0, end_token, ids)


def gather_tree_by_length(step_ids: Any, parent_ids: Any, sequence_length: Any, name: str | None = None) -> Any:
    """gather_tree as it was up to 1.4: each beam has its own length, and -1 after that."""
    with tf.name_scope(name, "GatherTree", [step_ids, parent_ids]):
        return _traced_ids(step_ids, parent_ids, sequence_length, -1)


def gather_tree_from_array(t: Any, parent_ids: Any, sequence_length: Any) -> Any:
    """Reorder a value of each step, [time, batch * beams, ...] or [time, batch, beams, ...], by the last beams."""
    lengths, shape = tf.cast(sequence_length, tf.int32), tf.shape(parent_ids)
    places = ancestors(parent_ids, tf.reduce_max(lengths, 1, keepdims=True))
    places = tf.where_v2(tf.range(shape[0])[:, None, None] < lengths, places, tf.range(shape[2]))
    by_beam = tf.reshape(t, [shape[0], shape[1], shape[2], -1])
    return tf.reshape(tf.gather(by_beam, places, batch_dims=2), tf.shape(t))
