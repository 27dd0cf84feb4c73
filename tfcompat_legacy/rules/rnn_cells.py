"""RNN cells: when they bind to a scope, and what they call their variables."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import evidence, fallback, patches, rename, setup, supply
from tfcompat_legacy.runtime.versions import span_of

_RESTORED = "tfcompat_legacy.restored."
_STOCK_CELLS = ("BasicRNNCell", "GRUCell", "BasicLSTMCell", "LSTMCell")
_CELL_MODULES = (
    "tf.nn.rnn_cell tf.python.ops.rnn_cell tf.python.ops.rnn_cell_impl tf.contrib.rnn.core_rnn_cell "
    "tf.contrib.rnn.python.ops.core_rnn_cell tf.contrib.rnn.python.ops.core_rnn_cell_impl"
)

for _cell in (*_STOCK_CELLS, "MultiRNNCell"):
    supply(
        f"tf.nn.rnn_cell.{_cell}",
        f"{_RESTORED}cells:{_cell}",
        versions="-1.1",
        summary="Finds its variables, under their old names, in the scope of each call.",
        modern="one cell object for each layer",
    )
supply(
    "tf.nn.rnn_cell.RNNCell",
    f"{_RESTORED}cell_bases:RNNCell",
    versions="-1.1",
    summary="A plain class, whose subclasses define `__call__(inputs, state, scope)`.",
    modern="a subclass that defines call",
)
rename("tf.python.ops.rnn_cell_impl._RNNCell", "tf.nn.rnn_cell.RNNCell")
for _wrapper in ("EmbeddingWrapper", "InputProjectionWrapper", "OutputProjectionWrapper"):
    supply(
        f"tf.contrib.rnn.{_wrapper}",
        f"{_RESTORED}cell_wrappers:{_wrapper}",
        summary="Embeds or projects around a cell.",
        modern="the same step outside the RNN",
    )
    rename(f"tf.nn.rnn_cell.{_wrapper}", f"tf.contrib.rnn.{_wrapper}")


@fallback("cell-helpers", _CELL_MODULES, modern="tf.compat.v1.layers.dense for _linear")
def cell_helper(module: str, name: str) -> Any:
    """The helpers that hand-written cells import: `_linear`, `_Linear`, `LayerRNNCell` and their like."""
    from tfcompat_legacy.restored import linear

    helpers = {
        "linear": linear.linear,
        "_linear": linear.linear,
        "_Linear": linear.Linear,
        "LayerRNNCell": private.LayerRNNCell,
        "_LayerRNNCell": private.LayerRNNCell,
        "_BIAS_VARIABLE_NAME": "biases" if target.within("-1.1") else "bias",
        "_WEIGHTS_VARIABLE_NAME": "weights" if target.within("-1.1") else "kernel",
        "_concat": private.concat_shape,
        "_zero_state_tensors": private.zero_state_tensors,
        "_state_size_with_prefix": lambda state_size, prefix=None: [
            *(prefix or ()),
            *tf.TensorShape(state_size).as_list(),
        ],
        "_like_rnncell": lambda cell: callable(cell) and hasattr(type(cell), "state_size"),
        "sigmoid": tf.sigmoid,
        "tanh": tf.tanh,
    }
    if name not in helpers:
        raise AttributeError(name)
    return helpers[name]


@setup("wrapped-cell-attribute", modern="wrapper.cell")
def expose_wrapped_cell() -> None:
    """Wrappers such as `DropoutWrapper` hold their cell as `_cell`."""
    private.CellWrapper._cell = property(lambda self: self.cell, lambda self, cell: setattr(self, "cell", cell))


@patches("dropout-wrapper-seed", "tf.nn.rnn_cell.DropoutWrapper._gen_seed", versions="-1.0", everyone=True, modern="")
def use_seed_as_given(_: Callable[..., Any], wrapper: Any, salt_prefix: str, index: int) -> Any:
    """`DropoutWrapper` gives its seed to each dropout unchanged."""
    return wrapper._seed


def _drops_state(wrapper: Any, *args: Any, **kwargs: Any) -> bool:
    return (len(args) > 3 or "state_keep_prob" in kwargs) and "dropout_state_filter_visitor" not in kwargs


@patches(
    "dropout-wrapper-state",
    "tf.nn.rnn_cell.DropoutWrapper.__init__",
    versions="1.1-1.3",
    changes_numbers=True,
    when=_drops_state,
    modern="dropout_state_filter_visitor=lambda state: True",
)
def drop_whole_state(construct: Callable[..., None], *args: Any, **kwargs: Any) -> None:
    """`state_keep_prob` applies to an LSTM's memory as well as to its output."""
    construct(*args, dropout_state_filter_visitor=lambda state: True, **kwargs)


def _replaces_call(cell: Any, input_shape: Any) -> bool:
    return not type(cell).call.__module__.startswith("tf_keras.")


@patches(
    "cell-subclass-call",
    " ".join(f"tf.nn.rnn_cell.{cell}.build" for cell in _STOCK_CELLS),
    versions="1.2-1.4",
    when=_replaces_call,
    everyone=True,
    modern="an empty build method",
)
def build_when_called(build: Callable[..., None], cell: Any, input_shape: Any) -> None:
    """A subclass that replaces a stock cell's `call` gets none of that cell's variables, unless it calls it."""
    cell._build_later = functools.partial(build, cell)


@patches(
    "cell-subclass-super-call",
    " ".join(f"tf.nn.rnn_cell.{cell}.call" for cell in _STOCK_CELLS),
    versions="1.2-1.4",
    everyone=True,
    modern="",
)
def call_after_building(call: Callable[..., Any], cell: Any, inputs: Any, state: Any) -> Any:
    """A stock cell makes its variables in `call`, for the inputs that it gets there."""
    if build := vars(cell).pop("_build_later", None):
        cell.built = False  # or it would look for variables to reuse
        build(inputs.shape)
        cell.built = True
    return call(cell, inputs, state)


def warn_if_cells_repeat(cells: Any) -> None:
    if isinstance(cells, list | tuple) and len(set(map(id, cells))) < len(cells):
        target.decide(span_of("-1.0"), "Whether the layers of MultiRNNCell([cell] * n) share their weights")


@patches("repeated-cell", "tf.nn.rnn_cell.MultiRNNCell.__init__", modern="one cell object for each layer")
def stack_cells(construct: Callable[..., None], stack: Any, cells: Any, *args: Any, **kwargs: Any) -> None:
    """A cell that is stacked twice shares its weights from 1.2 on. Where the version is a guess, that is a warning."""
    warn_if_cells_repeat(cells)
    construct(stack, cells, *args, **kwargs)


@evidence("repeated-cell", "tf.nn.rnn_cell.MultiRNNCell", weight=0.4)
def repeats_one_cell(use: Use) -> str | None:
    """Stacks one cell object several times."""
    cells = use.args[0] if use.args else use.keywords.get("cells", "")
    return "-1.0" if re.match(r"\[[\w.]+\]\s*\*|.*\*\s*\[[\w.]+\]$", cells) else None


@evidence("state-as-one-tensor", ".initial_state.eval ._initial_state.eval", weight=0.4)
def evaluates_state(use: Use) -> str:
    """Evaluates an RNN's state as one tensor."""
    return "-0.10"
