"""Notice RNNs as the program builds them. The graph gets exactly the ops that it would get otherwise."""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from tfcompat_legacy.fast.log import NotCovered, note_plain
from tfcompat_legacy.fast.patching import intercept
from tfcompat_legacy.fast.rnn.registry import CellCall, Registry, registry_of
from tfcompat_legacy.private import fast as private
from tfcompat_legacy.private import rnn as private_cells
from tfcompat_legacy.rules.devices import has_gpu
from tfcompat_legacy.runtime.modern import tf

_LEAVES = ("BasicRNNCell", "BasicLSTMCell", "GRUCell", "LSTMCell")
_WRAPPERS = ("DeviceWrapper", "DropoutWrapper", "ResidualWrapper")


class _Progress(threading.local):
    in_cell = False
    last_call: CellCall | None = None  # for the loop or the masking around it to pick up


_progress = _Progress()
_EXPECTED: Any = object()  # as last_call: TensorFlow's own control flow is about to call a cell


@cache
def _stock(*names: str) -> set[type]:
    from tfcompat_legacy.restored import cells

    return {getattr(module, name) for module in (tf.nn.rnn_cell, cells) for name in names if hasattr(module, name)}


def _check_stock(cell: Any) -> None:
    if type(cell) in _stock("MultiRNNCell"):
        for layer in cell._cells:
            _check_stock(layer)
    elif type(cell) in _stock(*_WRAPPERS):
        _check_stock(cell._cell)
    elif type(cell) not in _stock(*_LEAVES):
        raise NotCovered(f"{type(cell).__qualname__} is not a stock cell")


@cache
def _can_compile() -> bool:
    return bool(private.kernels_for_op("XlaLaunch").kernel)


def _registry_for(cell: Any) -> Registry | None:
    try:
        _check_stock(cell)
        if tf.executing_eagerly() or tf.get_default_graph().building_function:
            raise NotCovered("it is run eagerly or inside a function")
        if has_gpu():
            raise NotCovered("there is a GPU, and the compiled loops are for the CPU")
        if not _can_compile():
            raise NotCovered("this TensorFlow was built without XLA")
    except NotCovered as reason:
        note_plain("An RNN", reason)
        return None
    return registry_of(tf.get_default_graph(), create=True)


def _call_cell(call: Callable[..., Any], cell: Any, inputs: Any, state: Any, *args: Any, **kwargs: Any) -> Any:
    if _progress.in_cell:
        return call(cell, inputs, state, *args, **kwargs)
    registry, graph = _registry_for(cell), tf.get_default_graph()
    last_earlier_id = graph.version
    _progress.in_cell = True
    try:
        result = call(cell, inputs, state, *args, **kwargs)
    finally:
        _progress.in_cell = False
    if registry is not None:
        made = CellCall(cell, inputs, tf.nest.flatten(state), result[0], tf.nest.flatten(result[1]), last_earlier_id)
        if graph._get_control_flow_context() is None:
            registry.add_step(made)
        elif _progress.last_call is _EXPECTED:
            _progress.last_call = made
        else:
            note_plain("An RNN", "it is inside the program's own cond or while_loop")
    return result


def _catching_call(cell: Any, build: Callable[[], Any]) -> tuple[Any, CellCall | None]:
    """What `build` returns, and the call of `cell` that it makes within its control flow, if that is covered."""
    if _progress.in_cell or tf.get_default_graph()._get_control_flow_context() is not None:
        return build(), None
    # A cell of the program's own may call a stock one and change its results.
    _progress.in_cell, _progress.last_call = _registry_for(cell) is None, _EXPECTED
    try:
        return build(), None if _progress.last_call is _EXPECTED else _progress.last_call
    finally:
        _progress.in_cell, _progress.last_call = False, None


def _build_loop(build: Callable[..., Any], cell: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """rnn._dynamic_rnn_loop, which takes and returns time-major sequences."""
    graph = tf.get_default_graph()
    last_earlier_id = graph.version
    (outputs, state), call = _catching_call(cell, lambda: build(cell, inputs, *args, **kwargs))
    if call is not None and (registry := registry_of(graph)):
        registry.add_loop(call, inputs, outputs, tf.nest.flatten(state), kwargs["sequence_length"], last_earlier_id)
    return outputs, state


def _build_masked_step(build: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """rnn._rnn_step, which keeps the state of the sequences that have ended."""
    if args or not isinstance(kwargs["time"], int):  # not from static_rnn
        return build(*args, **kwargs)
    graph, cell = tf.get_default_graph(), inspect.getclosurevars(kwargs["call_cell"]).nonlocals.get("cell")
    last_earlier_id = graph.version
    (output, state), call = _catching_call(cell, lambda: build(**kwargs))
    if call is not None and (registry := registry_of(graph)):
        masking = (kwargs["sequence_length"], kwargs["time"], output, tf.nest.flatten(state), last_earlier_id)
        registry.add_step(call.masked(*masking))
    return output, state


def install() -> None:
    from tfcompat_legacy.restored import cell_bases

    for base in (private.LayerCell, private_cells.LayerRNNCell, private_cells.CellWrapper, cell_bases.RNNCell):
        intercept(base, "__call__", _call_cell)
    intercept(private.rnn, "_dynamic_rnn_loop", _build_loop)
    intercept(private.rnn, "_rnn_step", _build_masked_step)
