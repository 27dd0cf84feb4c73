"""One step of a cell, read from the ops that a call of it built, and built again elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tfcompat_legacy.fast.log import NotCovered
from tfcompat_legacy.fast.walking import constant
from tfcompat_legacy.runtime.modern import tf

_ELEMENTWISE = frozenset({
    "Add", "AddV2", "BiasAdd", "Cast", "Elu", "Floor", "GreaterEqual", "Identity", "LeakyRelu", "Maximum", "Minimum",
    "Mul", "Neg", "RealDiv", "Relu", "Relu6", "SelectV2", "Selu", "Sigmoid", "Softplus", "Softsign", "Sub", "Tanh",
})  # fmt: skip
_AXIS_INPUT = {"ConcatV2": -1, "Split": 0, "SplitV": 2}
_VARIABLE_READS = ("Variable", "VariableV2", "ReadVariableOp")
_PIVOTS = ("Identity", "Switch", "Merge")


class Ref(NamedTuple):
    """A value in a step."""

    kind: str  # "input", "state", "weight" (all that is the same in every step), "noise" or "node"
    number: int = 0
    port: int = 0


class Node(NamedTuple):
    type: str
    attributes: tuple[tuple[str, bytes], ...]
    inputs: tuple[Ref, ...]


Multiply = Callable[[int, list[Any]], Any]


@dataclass(frozen=True)
class Step:
    """Ops that treat each row of the batch alone, so that a batch can be split or padded."""

    nodes: tuple[Node, ...]
    output: Ref
    new_states: tuple[Ref, ...]
    dtype: Any
    input_width: int
    output_width: int
    state_widths: tuple[int, ...]
    noise_widths: tuple[int, ...]
    weight_shapes: tuple[tuple[int, ...], ...]
    block_widths: tuple[tuple[int, ...], ...]  # of the blocks that each product's operand is joined from

    @property
    def matrices(self) -> list[int]:
        """For each matrix product, the number of its weight."""
        return [node.inputs[1].number for node in self.nodes if node.type == "MatMul"]

    def apply(
        self, x: Any, states: Sequence[Any], weights: Sequence[Any], noises: Sequence[Any], multiply: Multiply
    ) -> tuple[Any, list[Any]]:
        """The output and the new states. `multiply(n, blocks)` makes product n, of the blocks side by side."""
        given = {"input": [x], "state": states, "weight": weights, "noise": noises}
        made: list[Sequence[Any]] = []
        products = 0

        def value(ref: Ref) -> Any:
            return made[ref.number][ref.port] if ref.kind == "node" else given[ref.kind][ref.number]

        for node in self.nodes:
            if node.type == "MatMul":
                made.append([multiply(products, [value(ref) for ref in self._blocks(node.inputs[0])])])
                products += 1
            else:
                attributes = {name: tf.AttrValue.FromString(text) for name, text in node.attributes}
                inputs = [value(ref) for ref in node.inputs]
                made.append(tf.get_default_graph().create_op(node.type, inputs, attrs=attributes).outputs)
        return value(self.output), [value(ref) for ref in self.new_states]

    def _blocks(self, ref: Ref) -> Sequence[Ref]:
        is_joined = ref.kind == "node" and self.nodes[ref.number].type == "ConcatV2"
        return self.nodes[ref.number].inputs[:-1] if is_joined else [ref]

    def behind(self, results: Iterable[Ref]) -> set[Ref]:
        """All that `results` depend on, in this step and the earlier ones."""
        found: set[Ref] = set()
        pending = list(results)
        while pending:
            ref = pending.pop()
            if ref not in found:
                found.add(ref)
                if ref.kind == "node":
                    pending.extend(self.nodes[ref.number].inputs)
                elif ref.kind == "state":
                    pending.append(self.new_states[ref.number])
        return found


def width(tensor: Any) -> int:
    size = tensor.shape.as_list()[1] if tensor.shape.ndims == 2 else None
    if size is None:
        raise NotCovered(f"{tensor.name} is not a matrix of known width")
    return int(size)


def _weight_shape(tensor: Any) -> tuple[int, ...]:
    """A keep probability is often a placeholder without a shape. It is a scalar, or the loop refuses it."""
    return () if tensor.shape.ndims is None else tuple(tensor.shape.as_list())


class Reading:
    """The step that one call of a cell built, with the weights and the random ops that it used."""

    def __init__(self, x: Any, states: list[Any], output: Any, new_states: list[Any], last_earlier_id: int) -> None:
        if not all(isinstance(item, tf.Tensor) for item in (x, output, *states, *new_states)):
            raise NotCovered("its input, output or state is not a plain tensor")
        if x.dtype != tf.float32:
            raise NotCovered(f"its input is {x.dtype.name}, not float32")
        self.weights: list[Any] = []
        self.noises: list[Any] = []
        self._dtype, self._last_earlier_id = x.dtype, last_earlier_id
        self._nodes: list[Node] = []
        self._block_widths: list[tuple[int, ...]] = []
        self._refs = {id(state): Ref("state", number) for number, state in enumerate(states)} | {id(x): Ref("input")}
        self._batched = set(self._refs.values())
        if len(self._refs) <= len(states):
            raise NotCovered("one tensor serves as two of its states")
        results = [self._ref(tensor) for tensor in (output, *new_states)]
        self.step = Step(
            tuple(self._nodes),
            results[0],
            tuple(results[1:]),
            x.dtype,
            width(x),
            width(output),
            tuple(map(width, new_states)),
            tuple(width(op.outputs[0]) for op in self.noises),
            tuple(map(_weight_shape, self.weights)),
            tuple(self._block_widths),
        )

    def _ref(self, tensor: Any) -> Ref:
        if id(tensor) not in self._refs:
            op = tensor.op
            if op.type in ("Enter", "Switch") and op._control_flow_context is not None:  # into the loop, or the cond
                self._refs[id(tensor)] = self._ref(op.inputs[0])
            elif op._id <= self._last_earlier_id or (op.type == "Identity" and op.inputs[0].op.type in _VARIABLE_READS):
                self._add_weight(tensor)
            else:
                self._add_op(op)
        return self._refs[id(tensor)]

    def _add_weight(self, tensor: Any) -> None:
        if tensor.op._control_flow_context is not None:
            raise NotCovered(f"{tensor.name} is computed inside control flow")
        if tensor.dtype != self._dtype or not (tensor.shape.ndims is None or tensor.shape.is_fully_defined()):
            raise NotCovered(f"{tensor.name} is of another type or of unknown size")
        self._refs[id(tensor)] = Ref("weight", len(self.weights))
        self.weights.append(tensor)

    def _add_op(self, op: Any) -> None:
        definition = op.node_def
        if op._gradient_function is not None or "_gradient_op_type" in definition.attr:
            raise NotCovered("its gradient is overridden")
        if "job:" in definition.device:
            raise NotCovered("it is placed on a server")
        if any(op._control_flow_context is None or other.type not in _PIVOTS for other in op.control_inputs):
            raise NotCovered("it is under control dependencies")
        if op.type == "RandomUniform":
            self._refs[id(op.outputs[0])] = ref = Ref("noise", len(self.noises))
            self._batched.add(ref)
            self.noises.append(op)
            return
        if op.type not in (*_ELEMENTWISE, *_AXIS_INPUT, "Const", "MatMul", "Slice"):
            raise NotCovered(f"it has a {op.type} op")
        inputs = tuple(map(self._ref, op.inputs))
        batched = [ref in self._batched for ref in inputs]
        if (any(batched) or op.type == "MatMul") and not _keeps_rows_apart(op, inputs, batched):
            raise NotCovered(f"{op.name} may mix the rows of a batch, or its weights are sharded")
        if op.type == "MatMul":
            operand = op.inputs[0]
            is_joined = inputs[0].kind == "node" and operand.op.type == "ConcatV2"
            self._block_widths.append(tuple(map(width, operand.op.inputs[:-1] if is_joined else [operand])))
        attributes = sorted((name, value.SerializeToString()) for name, value in definition.attr.items())
        for port, output in enumerate(op.outputs):
            self._refs[id(output)] = ref = Ref("node", len(self._nodes), port)
            if any(batched):
                self._batched.add(ref)
        self._nodes.append(Node(op.type, tuple(item for item in attributes if not item[0].startswith("_")), inputs))


def _keeps_rows_apart(op: Any, inputs: Sequence[Ref], batched: list[bool]) -> bool:
    if op.type == "MatMul":
        transposes = op.get_attr("transpose_a") or op.get_attr("transpose_b")
        return batched[0] and inputs[1].kind == "weight" and not transposes
    if op.type == "Slice":
        begin, size = map(constant, op.inputs[1:])
        return bool(begin and size and begin[0] == 0 and size[0] == -1)
    if op.type in _AXIS_INPUT:
        return constant(op.inputs[_AXIS_INPUT[op.type]]) in (1, -1) and (op.type != "ConcatV2" or all(batched[:-1]))
    shared = (tensor.shape for tensor, is_batched in zip(op.inputs, batched, strict=True) if not is_batched)
    return all((shape.ndims or 0) < 2 or shape.as_list()[:-1] == [1] for shape in shared)
