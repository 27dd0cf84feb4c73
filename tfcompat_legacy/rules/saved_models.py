"""Checkpoints and graphs that old TensorFlow wrote, and how its Saver behaved."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import saving as private
from tfcompat_legacy.runtime import firing, target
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
         modern="an assignment map of the checkpoint's keys", silent=True)  # fmt: skip
def initialize_from_any_generation(initialize: Callable[..., None], path: Any, assignment_map: Any) -> None:
    """`init_from_checkpoint` and warm starts find RNN variables as `Saver.restore` does."""
    from tfcompat_legacy.restored.saved import checkpoints

    stored = checkpoints.with_stored_keys(path, assignment_map)
    if firing.watcher and dict(stored).keys() != dict(assignment_map).keys():
        firing.note("init_from_checkpoint-rnn-names", "tf.train.init_from_checkpoint")
    initialize(path, stored)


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
         modern="write_version=tf.train.SaverDef.V1", seen="tf.train.Saver",
         fix=lambda call: None if call.given("write_version", _WRITE_VERSION_POSITION)
         else call.adding(write_version="tf.train.SaverDef.V1"))  # fmt: skip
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


@patches("old-graph-import", private.NAMES["import_graph_def"], everyone=True, modern="a graph exported again",
         silent=True)  # fmt: skip
def import_old_graph(import_graph: Callable[..., Any], graph_def: Any, *args: Any, **kwargs: Any) -> Any:
    """Old graphs import in spite of stale `_output_shapes` and removed ops."""
    from tfcompat_legacy.restored.saved import graphs

    repaired = graphs.repaired_graph(graph_def, import_graph) if graphs.is_old(graph_def) else graph_def
    if repaired is not graph_def:
        firing.note("old-graph-import", "tf.import_graph_def")
    return import_graph(repaired, *args, **kwargs)


@patches("old-meta-graph-import", private.NAMES["import_meta_graph"], everyone=True, modern="a graph exported again",
         silent=True)  # fmt: skip
def import_old_meta_graph(import_graph: Callable[..., Any], meta_graph_or_file: Any, *args: Any, **kwargs: Any) -> Any:
    """A meta graph whose writer called itself `0.12.head` or the like imports."""
    from tfcompat_legacy.restored.saved import graphs

    meta_graph = meta_graph_or_file
    if not isinstance(meta_graph, tf.MetaGraphDef):
        meta_graph = private.read_meta_graph(meta_graph)
    repaired = graphs.repaired_meta_graph(meta_graph)
    if repaired is not meta_graph:
        firing.note("old-meta-graph-import", "tf.train.import_meta_graph")
    return import_graph(repaired, *args, **kwargs)


@provides("tf.graph_util.set_cpu0", modern='tf.DeviceSpec.replace(device_type="CPU", device_index=0)')
def set_cpu0(device_string: str) -> str:
    """The first CPU of a device's job and task."""
    return tf.DeviceSpec.from_string(device_string).replace(device_type="CPU", device_index=0).to_string()
