"""Checkpoints and graphs that old TensorFlow wrote, and how its Saver behaved."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import saving as private
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import patches, provides, setup

_WRITE_VERSION_POSITION = 11
_V1_NOTICE = re.compile(
    r"\*{55}$|TensorFlow's V1 checkpoint|Consider switching .* V2| +`tf.train.Saver\(|now on by default"
)


@patches("checkpoint-rnn-names", "tf.train.Saver.restore", everyone=True, modern="tf.train.Saver({key: variable})")
def restore_any_generation(restore: Callable[..., None], saver: Any, sess: Any, save_path: Any) -> None:
    """RNN variables, their slots and their averages are found under the names that any release gave them."""
    from tfcompat_legacy.restored.saved import checkpoints

    in_graph = saver.saver_def and hasattr(sess, "graph") and isinstance(save_path, str | bytes)
    feeds = checkpoints.key_feeds(sess.graph, saver.saver_def.restore_op_name, save_path) if in_graph else {}
    restore(saver, checkpoints.FeedingSession(sess, feeds) if feeds else sess, save_path)


@patches("init_from_checkpoint-rnn-names", private.NAMES["init_from_checkpoint"], everyone=True,
         modern="an assignment map of the checkpoint's keys")  # fmt: skip
def initialize_from_any_generation(initialize: Callable[..., None], path: Any, assignment_map: Any) -> None:
    """`init_from_checkpoint` and warm starts find RNN variables as `Saver.restore` does."""
    from tfcompat_legacy.restored.saved import checkpoints

    initialize(path, checkpoints.with_stored_keys(path, assignment_map))


@patches("restore-missing-checkpoint", "tf.train.Saver.restore", versions="-1.9", everyone=True,
         modern="except ValueError")  # fmt: skip
def report_missing_checkpoint(restore: Callable[..., None], saver: Any, sess: Any, save_path: Any) -> None:
    """Restoring a checkpoint that does not exist raises `NotFoundError`."""
    try:
        restore(saver, sess, save_path)
    except ValueError as error:
        if "not a valid checkpoint" not in str(error):
            raise
        raise tf.errors.NotFoundError(None, None, f"Failed to find any matching files for {save_path}") from None


@patches("saver-write-version", "tf.train.Saver.__init__", versions="-0.11", everyone=True,
         modern="write_version=tf.train.SaverDef.V1")  # fmt: skip
def write_one_file(construct: Callable[..., None], saver: Any, *args: Any, **kwargs: Any) -> None:
    """A checkpoint is one file, at the very path that `save` returns."""
    if len(args) <= _WRITE_VERSION_POSITION:
        kwargs.setdefault("write_version", tf.train.SaverDef.V1)
    construct(saver, *args, **kwargs)


@setup("quiet-v1-checkpoints", modern="")
def hide_format_notice() -> None:
    """Where one-file checkpoints were the default, saving one prints no notice."""
    logging.getLogger("tensorflow").addFilter(
        lambda record: not (_V1_NOTICE.match(str(record.msg)) and target.within("-0.11"))
    )


@patches("old-graph-import", private.NAMES["import_graph_def"], everyone=True, modern="a graph exported again")
def import_old_graph(import_graph: Callable[..., Any], graph_def: Any, *args: Any, **kwargs: Any) -> Any:
    """Old graphs import in spite of stale `_output_shapes` and removed ops."""
    from tfcompat_legacy.restored.saved import graphs

    if graphs.is_old(graph_def):
        graph_def = graphs.repaired_graph(graph_def, import_graph)
    return import_graph(graph_def, *args, **kwargs)


@patches("old-meta-graph-import", private.NAMES["import_meta_graph"], everyone=True, modern="a graph exported again")
def import_old_meta_graph(import_graph: Callable[..., Any], meta_graph_or_file: Any, *args: Any, **kwargs: Any) -> Any:
    """A meta graph whose writer called itself `0.12.head` or the like imports."""
    from tfcompat_legacy.restored.saved import graphs

    meta_graph = meta_graph_or_file
    if not isinstance(meta_graph, tf.MetaGraphDef):
        meta_graph = private.read_meta_graph(meta_graph)
    return import_graph(graphs.repaired_meta_graph(meta_graph), *args, **kwargs)


@provides("tf.graph_util.set_cpu0", modern='tf.DeviceSpec.replace(device_type="CPU", device_index=0)')
def set_cpu0(device_string: str) -> str:
    """The first CPU of a device's job and task."""
    return tf.DeviceSpec.from_string(device_string).replace(device_type="CPU", device_index=0).to_string()
