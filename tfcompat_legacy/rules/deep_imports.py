"""Modules under tensorflow.python. Their public objects resolve through history.tsv; here is the rest."""

from __future__ import annotations

import importlib
from typing import Any

from tfcompat_legacy.runtime import overlay
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import absent, fallback, provides, rename

# Old home, new home, and the names that moved. Both homes are under tensorflow.python.
_MOVED = [
    ("ops", "framework", "constant_op"),
    ("client", "framework", "graph_util"),
    ("ops.nn", "ops.nn_impl", "_compute_sampled_logits _sum_rows"),
    ("ops.variables", "ops.ref_variable", "RefVariable"),
    ("ops.control_flow_ops", "ops.control_flow_util", "IsLoopExit IsLoopSwitch IsSwitch"),
    ("ops.control_flow_ops", "ops.control_flow_state", "MaybeCreateControlFlowState"),
    ("ops.rnn", "ops.rnn_cell_impl", "_like_rnncell _state_size_with_prefix"),
    ("framework.ops", "framework.indexed_slices", "IndexedSlicesValue convert_n_to_tensor_or_indexed_slices"),
    ("framework.ops", "framework.indexed_slices", "internal_convert_to_tensor_or_indexed_slices"),
    ("framework.ops", "framework.stack", "default_session"),
    ("framework.tensor_util", "ops.shape_util", "shape_tensor maybe_set_static_shape"),
    ("pywrap_tensorflow", "training.py_checkpoint_reader", "CheckpointReader"),
    ("saved_model.utils", "saved_model.signature_def_utils", "build_signature_def"),
    ("training.saver", "training.checkpoint_state_pb2", "CheckpointState"),
]
for _old, _new, _names in _MOVED:
    for _name in _names.split():
        rename(f"tf.python.{_old}.{_name}", f"tf.python.{_new}.{_name}")

rename("tf.python.platform.logging", "tf.python.platform.tf_logging")
rename("tf.python.util.nest.is_sequence", "tf.nest.is_nested")
rename("tf.python.data.util.nest.is_sequence", "tf.python.data.util.nest.is_nested")
rename(
    "tf.python.training.summary_io.SummaryWriter tf.python.summary.summary_iterator.SummaryWriter",
    "tf.summary.FileWriter",
)
absent("tf.python.summary.event_accumulator", "tensorboard.backend.event_processing.event_accumulator")


@provides("tf.python.eager.context.in_graph_mode", modern="not tf.executing_eagerly()")
def in_graph_mode() -> bool:
    """Renamed."""
    return not tf.executing_eagerly()


@provides(
    "tf.python.framework.tensor_shape.scalar tf.python.framework.tensor_shape.vector "
    "tf.python.framework.tensor_shape.matrix",
    modern="tf.TensorShape([...])",
)
def shape_of(*sizes: Any) -> Any:
    """`tensor_shape.scalar`, `vector` and `matrix`."""
    return tf.TensorShape(sizes)


_GATHERING_MODULES = {
    "tf.python": "tf",
    "tf.python.ops.standard_ops": "tf",
    "tf.python.framework.framework_lib": "tf",
    "tf.python.ops.nn": "tf.nn",
    "tf.python.training.training": "tf.train",
}


@fallback("gathering-modules", " ".join(_GATHERING_MODULES), modern="the public name")
def from_public_module(module: str, name: str) -> Any:
    """These modules held all of their public counterpart."""
    return overlay.resolve(f"{_GATHERING_MODULES[module]}.{name}")


@fallback("hidden-kernels", "tf.python.ops.gen_*", modern="tf.raw_ops")
def without_underscore(module: str, name: str) -> Any:
    """Up to 1.6, the wrappers of kernels outside the API start with an underscore: `gen_nn_ops._relu_grad`."""
    return getattr(importlib.import_module(overlay.import_name(module)), name.removeprefix("_"))
