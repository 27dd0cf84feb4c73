"""The summary functions from before tf.summary. Their tags are taken as given, and may be tensors."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import provides, rename

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call


def _homes(name: str) -> str:
    return f"tf.{name} tf.contrib.deprecated.{name}"


def _collected(op: Callable[..., Any], name: str, collections: Iterable[str] | None, **inputs: Any) -> Any:
    with tf.name_scope(name, values=list(inputs.values())) as scope:
        summary = op(name=scope, **inputs)
    tf.add_to_collections([tf.GraphKeys.SUMMARIES] if collections is None else collections, summary)
    return summary


def _as_modern(function: str, old: tuple[str, ...], modern: tuple[str, ...]) -> Callable[[Call], Call]:
    """tf.summary makes a tag from a name in the graph: it cleans it, puts the name scope before it and numbers it."""

    def fix(call: Call) -> Call:
        tag = call.literal(call.given(old[0], 0))
        is_clean = isinstance(tag, str) and re.fullmatch(r"[A-Za-z][\w.-]*", tag, re.ASCII)
        if not is_clean or not call.is_at_top_level or not call.program.is_free_name(tag):
            call.leave("tf.summary might give it another tag")
        if call.given("name", len(old)):
            call.leave("tf.summary cannot name the op apart from its tag")
        return call.renaming(**dict(zip(old, modern, strict=True))).to(f"tf.summary.{function}")

    return fix


@provides(_homes("scalar_summary"), modern="tf.summary.scalar(name, tensor)",
          fix=_as_modern("scalar", ("tags", "values", "collections"), ("name", "tensor", "collections")))  # fmt: skip
def scalar_summary(tags: Any, values: Any, collections: Any = None, name: str | None = None) -> Any:
    """A summary of one or more numbers."""
    return _collected(tf.raw_ops.ScalarSummary, name or "ScalarSummary", collections, tags=tags, values=values)


@provides(_homes("histogram_summary"), modern="tf.summary.histogram(name, values)",
          fix=_as_modern("histogram", ("tag", "values", "collections"), ("name", "values", "collections")))  # fmt: skip
def histogram_summary(tag: Any, values: Any, collections: Any = None, name: str | None = None) -> Any:
    """A histogram summary."""
    return _collected(tf.raw_ops.HistogramSummary, name or "HistogramSummary", collections, tag=tag, values=values)


@provides(_homes("image_summary"), modern="tf.summary.image(name, tensor, max_outputs)")
def image_summary(tag: Any, tensor: Any, max_images: int = 3, collections: Any = None, name: str | None = None) -> Any:
    """An image summary."""
    inputs = {"tag": tag, "tensor": tensor, "max_images": max_images}
    return _collected(tf.raw_ops.ImageSummary, name or "ImageSummary", collections, **inputs)


@provides(_homes("audio_summary"), modern="tf.summary.audio(name, tensor, sample_rate)")
def audio_summary(
    tag: Any, tensor: Any, sample_rate: Any, max_outputs: int = 3, collections: Any = None, name: str | None = None
) -> Any:
    """An audio summary."""
    inputs = {"tag": tag, "tensor": tensor, "sample_rate": tf.to_float(sample_rate), "max_outputs": max_outputs}
    return _collected(tf.raw_ops.AudioSummaryV2, name or "AudioSummary", collections, **inputs)


@provides(_homes("merge_summary"), modern="tf.summary.merge(inputs)",
          fix=lambda call: call.to_op("tf.summary.merge", "MergeSummary", "MergeSummary", 2))  # fmt: skip
def merge_summary(inputs: Any, collections: Any = None, name: str | None = None) -> Any:
    """Merges summaries."""
    return tf.summary.merge(inputs, collections, name or "MergeSummary")


@provides(_homes("merge_all_summaries"), modern="tf.summary.merge_all()",
          fix=lambda call: call.to_op("tf.summary.merge_all", "MergeSummary", "MergeSummary", 2))  # fmt: skip
def merge_all_summaries(key: str = "summaries") -> Any:
    """Merges a collection of summaries."""
    summaries = tf.get_collection(key)
    return merge_summary(summaries) if summaries else None


rename("tf.train.SummaryWriter", "tf.summary.FileWriter")
rename("tf.train.SummaryWriterCache", "tf.summary.FileWriterCache")
