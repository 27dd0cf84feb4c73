"""Random ops whose seeded streams changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, if_given


def _is_seeded(logits: Any, num_samples: Any, seed: int | None = None, *args: Any, **kwargs: Any) -> bool:
    return seed is not None


@adapts("multinomial-stream", "tf.multinomial", versions="-1.2", changes_numbers=True, when=_is_seeded, modern="",
        fix=if_given("seed"))  # fmt: skip
def from_single_precision(
    _: Callable[..., Any], logits: Any, num_samples: Any, seed: int, name: str | None = None, output_dtype: Any = None
) -> Any:
    """Each sample uses one float32 of the seed's stream, not one float64."""
    with tf.name_scope(name, "multinomial"):
        bounds = tf.cumsum(tf.nn.softmax(tf.to_float(logits)), axis=1)
        rows = tf.shape(bounds)[0]
        reserved = rows * ((num_samples + 3) // 4 * 4)  # sets where the next run's draws start
        draws = tf.reshape(tf.random_uniform([reserved], seed=seed)[: rows * num_samples], [rows, num_samples])
        return tf.searchsorted(bounds, draws * bounds[:, -1:], "right", output_dtype or tf.int64)
