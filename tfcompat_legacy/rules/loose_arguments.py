"""Arguments that old releases, or Python 2, let through and TensorFlow 2 refuses."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime import callers, firing, target
from tfcompat_legacy.runtime.modern import np, tf
from tfcompat_legacy.runtime.table import adapts, patches, setup
from tfcompat_legacy.runtime.versions import span_of


@setup("float-sizes", modern="n // 2")
def accept_whole_floats() -> None:
    """A size in a shape may be a float with a whole value, such as `n / 2`."""
    construct = tf.Dimension.__init__

    def construct_from_float(dimension: Any, value: Any) -> None:  # every shape comes through here, so no `patches`
        if type(value) is not int and isinstance(value, float | np.floating) and float(value).is_integer():
            firing.note("float-sizes", "a float as a size")
            value = int(value)
        construct(dimension, value)

    tf.Dimension.__init__ = construct_from_float


@setup("adam-powers", modern="optimizer._get_beta_accumulators()")
def expose_adams_powers() -> None:
    """Adam's `_beta1_power` and `_beta2_power`, which programs initialize and save by hand."""
    for index, name in enumerate(("_beta1_power", "_beta2_power")):

        def read(optimizer: Any, index: int = index, name: str = name) -> Any:
            if name in vars(optimizer):
                return vars(optimizer)[name]
            firing.note("adam-powers", f"AdamOptimizer.{name}")
            return optimizer._get_beta_accumulators()[index]

        def write(optimizer: Any, value: Any, name: str = name) -> None:  # subclasses keep their own
            vars(optimizer)[name] = value

        setattr(tf.train.AdamOptimizer, name, property(read, write))


@patches(
    "integer-reuse",
    "tf.variable_scope.__init__",
    when=lambda *args, reuse=None, **kwargs: type(reuse) in (int, np.bool_),
    modern="reuse=bool(...)",
)
def reuse_by_truth(construct: Callable[..., None], *args: Any, reuse: Any, **kwargs: Any) -> None:
    """`reuse` may be a number, such as the index of a time step."""
    construct(*args, reuse=bool(reuse), **kwargs)


@adapts("cond-sequences", "tf.cond", modern="the same kind of sequence from both branches", silent=True)
def with_like_branches(cond: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """One branch may return a list, and the other a tuple."""
    kinds: list[type] = []

    def alike(branch: Any) -> Callable[[], Any]:
        def run() -> Any:
            result = branch()
            if type(result) not in (list, tuple):
                return result
            kinds.append(type(result))
            if kinds[0] is not kinds[-1]:
                firing.note("cond-sequences")
            return kinds[0](result)

        return run

    def wrapped(value: Any) -> Any:
        return alike(value) if callable(value) and not tf.is_tensor(value) else value

    return cond(*map(wrapped, args), **{name: wrapped(value) for name, value in kwargs.items()})


def _text_was_bytes(*args: Any, **kwargs: Any) -> bool:
    frames = callers.outward(sys._getframe())
    is_python_2 = any("xrange" in frame.f_builtins for frame in frames)  # only translated files have it
    return is_python_2 or target.may_be_within(span_of("-1.0"))


@patches("gfile-bytes", "tf.gfile.GFile.read tf.gfile.FastGFile.read", when=_text_was_bytes, modern='mode "rb"')
def read_text_or_bytes(read: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Up to 1.0, and on Python 2, mode "r" reads an image or a graph too."""
    try:
        return read(*args, **kwargs)
    except UnicodeDecodeError as error:
        return error.object


@patches("text-features", "tf.train.BytesList.__init__", modern="text.encode()", silent=True)
def encode_text(construct: Callable[..., None], bytes_list: Any, value: Any = None) -> None:
    """A `BytesList` takes text, which Python 2 held as bytes."""
    items = [] if value is None else list(value)
    if firing.watcher and any(isinstance(item, str) for item in items):
        firing.note("text-features")
    construct(bytes_list, value=[item.encode() if isinstance(item, str) else item for item in items])
