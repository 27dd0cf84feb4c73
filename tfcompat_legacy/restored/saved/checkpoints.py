"""Restore from checkpoints whose keys are another generation's variable names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tfcompat_legacy.private import saving as private
from tfcompat_legacy.restored.saved import variable_names
from tfcompat_legacy.runtime.modern import np, tf

_RESTORE_OPS = ("Restore", "RestoreSlice", "RestoreV2")  # each takes its keys as input 1
_VARIABLE_OPS = ("Variable", "VariableV2", "VarHandleOp")
# Keras 2.0 did not correct moving statistics for their start. One from such a checkpoint counts as long settled.
_DEBIASING, _LONG_AGO = re.compile(r"(.*/moving_(?:mean|variance))/(biased|local_step)(?:_\d+)?"), 1e7


class FeedingSession:
    """A session that adds `feeds` to each run."""

    def __init__(self, session: Any, feeds: dict[Any, Any]) -> None:
        self._session, self._feeds = session, feeds

    def run(self, fetches: Any, feed_dict: dict[Any, Any]) -> Any:
        return self._session.run(fetches, self._feeds | feed_dict)


def _key_constants(restore: Any) -> Iterator[Any]:
    """The constants that tell the ops behind `restore` which keys to read."""
    pending, seen = [restore], {restore}
    while pending:
        op = pending.pop()
        if op.type in _RESTORE_OPS:
            if op.inputs[1].op.type == "Const":
                yield op.inputs[1]
        elif op.type not in _VARIABLE_OPS:
            sources = {*op.control_inputs, *(tensor.op for tensor in op.inputs)} - seen
            seen |= sources
            pending += sources


def _variable_names(graph: Any) -> Iterator[str]:
    for variable in graph.get_collection(tf.GraphKeys.GLOBAL_VARIABLES):
        yield _whole_name(variable.name.partition(":")[0])


def _whole_name(name: str) -> str:
    return re.sub(r"/part_\d+", "", name)


def key_feeds(graph: Any, restore_op_name: str, path: Any) -> dict[Any, Any]:
    """Feeds that make a Saver's restore op read the keys that the checkpoint has. The graph may be finalized."""
    try:
        stored = tf.train.NewCheckpointReader(path).get_variable_to_shape_map()
        restore = graph.as_graph_element(restore_op_name)
    except (tf.errors.OpError, KeyError):  # Saver.restore reports these itself
        return {}
    constants = {
        constant: [key.decode() for key in constant.op.get_attr("value").string_val]
        for constant in _key_constants(getattr(restore, "op", restore))
    }
    wanted = {name for names in constants.values() for name in names}
    keys = variable_names.match(wanted, stored, _variable_names(graph))
    sums = [match for name in wanted - stored.keys() if (match := _DEBIASING.fullmatch(name)) and match[1] in stored]
    keys = keys | {match[0]: match[1] for match in sums}
    counts = {match[0] for match in sums if match[2] == "local_step"}
    feeds = {}
    for constant, names in constants.items():
        if not keys.keys().isdisjoint(names):
            feeds[constant] = np.reshape([keys.get(name, name) for name in names], constant.shape.as_list())
            restored = constant.consumers()[0].outputs
            feeds |= {restored[index]: _LONG_AGO for index, name in enumerate(names) if name in counts}
    return feeds


def _assignments(key: str, destination: Any) -> list[tuple[str, Any]]:
    """One entry of an assignment map, with a pair for each variable if it maps a scope."""
    if not (isinstance(destination, str) and key.endswith("/") and destination.endswith("/")):
        return [(key, destination)]
    source, scope = key.removeprefix("/"), destination.removeprefix("/")
    names = {_whole_name(name) for name in private.variable_store()._vars if name.startswith(scope)}
    return [(source + name.removeprefix(scope), name) for name in sorted(names)]


def with_stored_keys(path: Any, assignment_map: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """The assignment map of `init_from_checkpoint`, with the keys that the checkpoint has."""
    entries = list(assignment_map.items() if isinstance(assignment_map, Mapping) else assignment_map)
    pairs = [pair for entry in entries for pair in _assignments(*entry)]
    stored = tf.train.load_checkpoint(path).get_variable_to_shape_map()
    keys = variable_names.match({key for key, _ in pairs}, stored, _variable_names(tf.get_default_graph()))
    return [(keys.get(key, key), destination) for key, destination in pairs] if keys else entries
