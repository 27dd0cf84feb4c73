"""Starting eager execution, iterating in it, and compiling functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import contrib_misc as private
from tfcompat_legacy.runtime import overlay, target


class Iterator(private.OwnedIterator):  # type: ignore[name-defined]
    """Goes through a dataset once."""

    def __init__(self, dataset: Any) -> None:
        if not tf.executing_eagerly():
            raise RuntimeError("tfe.Iterator needs eager execution. In a graph, use make_one_shot_iterator.")
        super().__init__(dataset)


def defun(func: Callable[..., Any] | None = None, input_signature: Any = None, autograph: bool | None = None,
          experimental_autograph_options: Any = None, experimental_relax_shapes: bool = False,
          compiled: bool = False) -> Any:  # fmt: skip
    """Run a function as a graph. AutoGraph rewrites it from 1.13 on."""
    return tf.function(
        func,
        input_signature,
        autograph=target.within("1.13-") if autograph is None else autograph,
        experimental_autograph_options=experimental_autograph_options,
        reduce_retracing=experimental_relax_shapes,
        jit_compile=compiled or None,
    )


def in_graph_mode() -> bool:
    return not tf.executing_eagerly()


def run(main: Callable[..., Any] | None = None, argv: list[str] | None = None) -> None:
    """`tf.app.run`, with eager execution."""
    overlay.resolve("tf.enable_eager_execution")()
    overlay.resolve("tf.app.run")(main, argv)
