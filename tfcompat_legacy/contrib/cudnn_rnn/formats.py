"""The three forms of a network's parameters.

The *opaque* form is one vector: every matrix, and then every bias. *cuDNN's* form lists them, for each layer and
direction: a matrix [units, inputs] for each gate, one [units, outputs] for each gate, and two biases for each gate.
The *canonical* form is the variables of the compatible cells.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.runtime.modern import tf

UNIDIRECTIONAL, BIDIRECTIONAL = "unidirectional", "bidirectional"
LINEAR_INPUT, SKIP_INPUT, AUTO_INPUT = "linear_input", "skip_input", "auto_select"
GRU_SCOPES = ("gates/", "candidate/input_projection/", "candidate/hidden_projection/")


def check_options(input_mode: str, direction: str) -> None:
    if direction not in (UNIDIRECTIONAL, BIDIRECTIONAL):
        raise ValueError(f"direction must be {UNIDIRECTIONAL!r} or {BIDIRECTIONAL!r}, but is {direction!r}")
    if input_mode not in (LINEAR_INPUT, SKIP_INPUT, AUTO_INPUT):
        raise ValueError(f"input_mode must be {LINEAR_INPUT!r}, {SKIP_INPUT!r} or {AUTO_INPUT!r}, not {input_mode!r}")


def _shares(items: Sequence[Any], count: int) -> list[Sequence[Any]]:
    size = len(items) // count
    return [items[index * size : (index + 1) * size] for index in range(count)]


def _joined(matrices: Sequence[Any], gates: Sequence[int], total: int) -> Any:
    """A cell's kernel for these of cuDNN's `total` gates."""
    return tf.transpose(tf.concat([tf.concat([matrices[gate], matrices[total + gate]], 1) for gate in gates], 0))


class Converter:
    """Converts between the forms. A *cell* is one direction of one layer."""

    rnn_mode: str
    gate_count = 1
    cell_name = "basic_rnn_cell"
    variable_scopes: Sequence[str] = ("",)  # each holds a kernel and a bias
    _joined_gates: Sequence[int] = (0,)  # cuDNN's gates in the first kernel. The order is its own inverse.

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_size: int,
        num_proj: int | None = None,
        input_mode: str = LINEAR_INPUT,
        direction: str = UNIDIRECTIONAL,
    ) -> None:
        check_options(input_mode, direction)
        if input_mode == SKIP_INPUT or input_mode == AUTO_INPUT and input_size == num_units:
            raise NotImplementedError(
                f"input_mode={input_mode!r} leaves out the first layer's input weights here, which is not provided. "
                f"Use input_mode={LINEAR_INPUT!r}."
            )
        if num_proj and self.rnn_mode != "lstm":
            raise ValueError("only an LSTM takes num_proj")
        self.num_layers, self.num_units, self.input_size = num_layers, num_units, int(input_size)
        self.num_proj, self.output_size = num_proj, num_proj or num_units
        self.num_dirs = 2 if direction == BIDIRECTIONAL else 1
        self.num_cells = num_layers * self.num_dirs

    def weight_shapes(self) -> list[tuple[int, int]]:
        shapes: list[tuple[int, int]] = []
        for cell in range(self.num_cells):
            inputs = self.input_size if cell < self.num_dirs else self.num_dirs * self.output_size
            shapes += [(self.num_units, width) for width in (inputs, self.output_size) for _ in range(self.gate_count)]
            shapes += [(self.num_proj, self.num_units)] if self.num_proj else []
        return shapes

    def bias_shapes(self) -> list[list[int]]:
        return [[self.num_units]] * (2 * self.gate_count * self.num_cells)

    def size(self) -> int:
        return sum(map(math.prod, [*self.weight_shapes(), *self.bias_shapes()]))

    def opaque_to_cudnn(self, opaque: Any) -> tuple[list[Any], list[Any]]:
        shapes, matrices = [*self.weight_shapes(), *self.bias_shapes()], len(self.weight_shapes())
        parts = tf.split(tf.reshape(opaque, [self.size()]), [math.prod(shape) for shape in shapes])
        parts = list(map(tf.reshape, parts, shapes))
        return parts[:matrices], parts[matrices:]

    def cudnn_to_opaque(self, weights: Sequence[Any], biases: Sequence[Any]) -> Any:
        return tf.ensure_shape(tf.concat([tf.reshape(part, [-1]) for part in (*weights, *biases)], 0), [self.size()])

    def _cell_to_canonical(self, matrices: Sequence[Any], biases: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        gates, total = self._joined_gates, self.gate_count
        apart = [gate + side for gate in range(len(gates), total) for side in (0, total)]
        kernels = [_joined(matrices, gates, total), *(tf.transpose(matrices[index]) for index in apart)]
        joined_bias = tf.concat([biases[gate] + biases[total + gate] for gate in gates], 0)
        return kernels, [joined_bias, *(biases[index] for index in apart)]

    def _cell_to_cudnn(self, kernels: Sequence[Any], biases: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """A joined bias is shared equally between the two that cuDNN adds."""
        gates = self._joined_gates
        rows, halves = tf.split(tf.transpose(kernels[0]), len(gates)), tf.split(biases[0] / 2, len(gates))
        matrices, vectors = [], []
        for side, columns in enumerate((slice(None, -self.output_size), slice(-self.output_size, None)), 1):
            matrices += [rows[gate][:, columns] for gate in gates] + list(map(tf.transpose, kernels[side : side + 1]))
            vectors += [halves[gate] for gate in gates] + list(biases[side : side + 1])
        return matrices, vectors

    def cells(self, opaque: Any) -> list[tuple[list[Any], list[Any], Any]]:
        """Each cell's canonical kernels, biases and projection."""
        weights, biases = (_shares(parts, self.num_cells) for parts in self.opaque_to_cudnn(opaque))
        return [
            (*self._cell_to_canonical(matrices, vectors), tf.transpose(matrices[-1]) if self.num_proj else None)
            for matrices, vectors in zip(weights, biases, strict=True)
        ]

    def opaque_to_tf_canonical(self, opaque_param: Any) -> tuple[list[Any], ...]:
        """All kernels, all biases and, with `num_proj`, all projections."""
        kernels, biases, projections = zip(*self.cells(opaque_param), strict=True)
        return tf.nest.flatten(kernels), tf.nest.flatten(biases), *([list(projections)] if self.num_proj else [])

    def tf_canonical_to_opaque(self, tf_canonicals: Sequence[Any], weights_proj: Sequence[Any] | None = None) -> Any:
        """`tf_canonicals` lists all kernels and then all biases."""
        if len(tf_canonicals) != (wanted := 2 * self.num_cells * len(self.variable_scopes)):
            raise ValueError(f"this network has {wanted} kernels and biases, but got {len(tf_canonicals)}")
        kernels, biases = (_shares(half, self.num_cells) for half in _shares(tf_canonicals, 2))
        all_matrices, all_vectors = [], []
        for cell, (matrices, vectors) in enumerate(map(self._cell_to_cudnn, kernels, biases)):
            all_matrices += matrices + ([] if weights_proj is None else [tf.transpose(weights_proj[cell])])
            all_vectors += vectors
        return self.cudnn_to_opaque(all_matrices, all_vectors)

    def canonical_names(self) -> list[str]:
        """The names of the variables of the same network made of cells: all kernels, and then all biases."""
        homes = ["rnn/multi_rnn_cell/cell_{}"]
        if self.num_dirs == 2:
            homes = ["stack_bidirectional_rnn/cell_{}/bidirectional_rnn/" + direction for direction in ("fw", "bw")]
        cells = [f"{home.format(layer)}/{self.cell_name}" for layer in range(self.num_layers) for home in homes]
        return [
            f"{cell}/{scope}{kind}" for kind in ("kernel", "bias") for cell in cells for scope in self.variable_scopes
        ]


class CudnnParamsFormatConverterLSTM(Converter):
    """cuDNN has the forget gate before the candidate."""

    rnn_mode, gate_count, cell_name = "lstm", 4, "cudnn_compatible_lstm_cell"
    _joined_gates = (0, 2, 1, 3)


class CudnnParamsFormatConverterGRU(Converter):
    """The candidate's two projections stay apart."""

    rnn_mode, gate_count, cell_name = "gru", 3, "cudnn_compatible_gru_cell"
    variable_scopes = GRU_SCOPES
    _joined_gates = (0, 1)


class CudnnParamsFormatConverterTanh(Converter):
    rnn_mode = "rnn_tanh"


class CudnnParamsFormatConverterRelu(Converter):
    rnn_mode = "rnn_relu"
