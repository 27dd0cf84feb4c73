"""Checkpoints by variable name, without a session."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import contrib_misc as private


def name_of(variable: Any) -> str:
    return variable.name.rpartition(":")[0]


class Saver:
    def __init__(self, var_list: Any) -> None:
        if not tf.executing_eagerly():
            raise RuntimeError("tfe.Saver needs eager execution. In a graph, use tf.train.Saver.")
        self._saver = tf.train.Saver(var_list)

    def save(self, file_prefix: str, global_step: Any = None) -> str:
        return self._saver.save(None, file_prefix, global_step, write_meta_graph=False)

    def restore(self, file_prefix: str) -> None:
        self._saver.restore(None, file_prefix)


def get_optimizer_variables(optimizer: Any) -> list[Any]:
    return optimizer.variables()


@contextlib.contextmanager
def on_each_new_variable(callback: Callable[[Any], None]) -> Iterator[None]:
    """A variable creator scope would miss those that `tfe.Variable` makes."""
    construct = private.Variable._init_from_args

    def construct_and_report(variable: Any, *args: Any, **kwargs: Any) -> None:
        construct(variable, *args, **kwargs)
        callback(variable)

    private.Variable._init_from_args = construct_and_report
    try:
        yield
    finally:
        private.Variable._init_from_args = construct


def restore_variables_on_create(save_path: str | None, map_func: Callable[[str], str] | None = None) -> Any:
    """A context in which new variables start from their values in the checkpoint, if there is one."""
    if not tf.executing_eagerly():
        raise ValueError("restore_variables_on_create needs eager execution.")
    if not save_path:
        return contextlib.nullcontext()
    checkpoint, restored = tf.train.load_checkpoint(save_path), set()

    def restore(variable: Any) -> None:
        key = map_func(name_of(variable)) if map_func else name_of(variable)
        if key not in restored:  # eager variables may share a name, and the first one is meant
            variable.assign(checkpoint.get_tensor(key))
            restored.add(key)

    return on_each_new_variable(restore)
