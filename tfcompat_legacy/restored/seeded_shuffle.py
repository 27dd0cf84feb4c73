"""Dataset.shuffle with a seed, in the orders that no kernel of TensorFlow 2 gives.

Every release keeps a buffer, and hands out the element at a random place in it. They differ in which
element fills the gap, and in the random numbers that each pass over the data gets.
"""

from __future__ import annotations

from itertools import islice
from typing import Any

import numpy as np

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

_WORD = 0xFFFFFFFF
_START, _MIDDLE, _END = range(3)


def philox(seeds: Any, start: int, count: int) -> list[int]:
    """`count` 32-bit words from position `start` of TensorFlow's Philox 4x32-10 stream."""
    key, high = int(seeds[0]), int(seeds[1])
    blocks = np.arange(start // 4, (start + count) // 4 + 1, dtype=np.uint64)
    word, shift = np.uint64(_WORD), np.uint64(32)
    a, b, c, d = blocks & word, blocks >> shift, *(np.full_like(blocks, high >> bits & _WORD) for bits in (0, 32))
    for turn in range(10):
        first, second = a * np.uint64(0xD2511F53), c * np.uint64(0xCD9E8D57)
        low_key, high_key = (key + turn * 0x9E3779B9) & _WORD, ((key >> 32) + turn * 0xBB67AE85) & _WORD
        a, b = second >> shift ^ b ^ np.uint64(low_key), second & word
        c, d = first >> shift ^ d ^ np.uint64(high_key), first & word
    return np.stack([a, b, c, d], 1).ravel()[start % 4 :][:count].tolist()


class _Order:
    """Chooses positions. The elements themselves stay in the graph."""

    def __init__(self, seeds: tuple[int, int], reshuffles: bool) -> None:
        first_twice = not reshuffles and target.within("1.4-1.12")
        self._seeds = (seeds[0], seeds[0]) if first_twice else seeds
        self._reseeds = reshuffles and target.within("1.4-1.5")
        self._one_stream = target.within("1.13-")
        self._oldest_fills = target.within("1.6-")
        self._streams: dict[bytes, list[int]] = {}  # by pass: its two seeds, and where it starts in their stream
        self._furthest = 0

    def _stream_of(self, label: bytes) -> list[int]:
        seeds = philox(self._seeds, 2 * len(self._streams), 2) if self._reseeds else self._seeds
        return self._streams.setdefault(label, [*seeds, self._furthest if self._one_stream else 0])

    def step(self, stage: int, label: Any, stream: Any, total: int, capacity: int) -> list[Any]:
        """Of `total` held and arriving elements: the places of those to hand out, and of those to hold."""
        if stage == _START:
            stream, total = self._stream_of(label.tobytes()), 0
        count = total if stage == _END else max(total - capacity + 1, 0)
        arriving = iter(range(total))
        buffer = list(islice(arriving, capacity))
        out: list[int] = []
        for draw in philox(stream, int(stream[2]), count):
            first = len(out) if self._oldest_fills else 0
            chosen = first + draw % (len(buffer) - first)
            out.append(buffer[chosen])
            if self._oldest_fills:
                buffer[chosen] = buffer[first]
            else:
                buffer[chosen] = buffer[-1]
                buffer.pop()
            buffer.extend(islice(arriving, 1))
        keep = buffer[count:] if self._oldest_fills else buffer
        position = int(stream[2]) + count
        self._furthest = max(self._furthest, position)
        return [np.array(part, np.int64) for part in (out, keep, [*stream[:2], position])]


def shuffled(dataset: Any, buffer_size: Any, seed: int, reshuffles: bool) -> Any:
    spec = dataset.element_spec
    parts = tf.nest.flatten(spec, expand_composites=True)
    order, capacity = _Order(tf.get_seed(seed), reshuffles), tf.cast(buffer_size, tf.int64)
    if all(isinstance(part, tf.TensorSpec) and part.shape.is_fully_defined() for part in tf.nest.flatten(spec)):
        return _reordered(dataset, order, capacity, seed)

    # The buffer is a batch, so elements of varying shape go through it as text.
    def packed(*element: Any) -> Any:
        return tuple(tf.io.serialize_tensor(part) for part in tf.nest.flatten(element, expand_composites=True))

    def unpacked(*texts: Any) -> Any:
        pairs = zip(texts, parts, strict=True)
        tensors = [tf.ensure_shape(tf.io.parse_tensor(text, part.dtype), part.shape) for text, part in pairs]
        return tf.nest.pack_sequence_as(spec, tensors, expand_composites=True)

    return _reordered(dataset.map(packed), order, capacity, seed).map(unpacked)


def _reordered(dataset: Any, order: _Order, capacity: Any, seed: int) -> Any:
    each = tf.nest.map_structure

    def no_rows(part: Any) -> Any:
        return tf.placeholder_with_default(tf.zeros([0, *part.shape], part.dtype), [None, *part.shape])

    def step(state: tuple[Any, Any], event: tuple[Any, Any, Any]) -> Any:
        (held, stream), (stage, label, arriving) = state, event
        rows = each(lambda *pair: tf.concat(pair, 0), held, arriving)
        inputs = [stage, label, stream, tf.shape(tf.nest.flatten(rows)[0])[0], capacity]
        out, keep, stream = (tf.reshape(part, [-1]) for part in tf.numpy_function(order.step, inputs, [tf.int64] * 3))
        held = each(lambda part: tf.gather(part, keep), rows)
        return (held, tf.reshape(stream, [3])), each(lambda part: tf.gather(part, out), rows)

    # A modern shuffle differs from pass to pass and starts again with the iterator, so its order labels the pass.
    labels = tf.data.Dataset.range(32).shuffle(32, seed).batch(32, drop_remainder=True)
    no_label, nothing = np.zeros(32, np.int64), each(no_rows, dataset.element_spec)
    middle = tf.data.Dataset.zip((tf.data.Dataset.from_tensors(_MIDDLE).repeat(), dataset.batch(capacity)))
    events = (
        labels.map(lambda label: (_START, label, nothing))
        .concatenate(middle.map(lambda stage, rows: (stage, no_label, rows)))
        .concatenate(tf.data.Dataset.from_tensors((_END, no_label, nothing)))
    )
    return events.apply(tf.data.experimental.scan((nothing, tf.zeros([3], tf.int64)), step)).unbatch()
