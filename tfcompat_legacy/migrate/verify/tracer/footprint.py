"""What a call runs, read off the graph: its variables, its input pipelines and its random ops."""

from __future__ import absolute_import

import functools
import operator
import re
from collections import defaultdict

from . import TYPE_CHECKING
from .seeds import SEED

if TYPE_CHECKING:
    from typing import Any, Callable, Iterable

_VARIABLES = ("Variable", "VariableV2", "VarHandleOp")
_ASSIGNS = ("Assign", "AssignVariableOp")
_CHECKS = ("IsVariableInitialized", "VarIsInitializedOp")
_CARRIERS = ("Identity", "RefIdentity", "Switch", "RefSwitch", "Enter", "RefEnter", "ReadVariableOp")
_SIZES = ("Shape", "ShapeN", "Size", "Rank", "VariableShape", "ZerosLike", "OnesLike")
_WRITER = re.compile(r"(Resource)?(Assign|(Sparse)?Apply|Scatter|CountUpTo|StridedSliceAssign)")
_SOURCE = re.compile(r"QueueDequeue|IteratorGetNext(Sync)?$|ReaderRead|PyFunc$")
_RANDOM = re.compile(r"(Stateless)?(Random(?!ShuffleQueue|Dataset)|.*TruncatedNormal|Multinomial|.*CandidateSampler)")
# A seed gives these the same stream on every release.
_PORTABLE = ("RandomUniform", "RandomUniformInt", "RandomStandardNormal", "TruncatedNormal", "RandomShuffle")
_SETTINGS = ("range_max", "num_sampled", "unique", "distortion")


def is_plain(tensor):
    # type: (Any) -> bool
    """Whether the tensor holds numbers or strings, not a handle."""
    return tensor.dtype.base_dtype.name not in ("resource", "variant")


def _reach(starts, neighbours):
    # type: (Iterable[Any], Callable[[Any], Iterable[Any]]) -> set[Any]
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending.extend(new)
    return found


def _spread(marks, ops, neighbours):
    # type: (dict[Any, int], list[Any], dict[Any, list[Any]]) -> dict[Any, int]
    """For each op, its own bits and those of all that it reaches. `ops` has neighbours first, except in loops."""
    masks = defaultdict(int, marks)
    is_changed = True
    while is_changed:
        is_changed = False
        for op in ops:
            mask = functools.reduce(operator.or_, (masks[other] for other in neighbours[op]), masks[op])
            is_changed = is_changed or mask != masks[op]
            masks[op] = mask
    return masks


def _takes_values(op, parent):
    # type: (Any, Any) -> bool
    return op.type not in _SIZES and any(tensor.op is parent for tensor in op.inputs)


def _in_order(ops):
    # type: (Iterable[Any]) -> list[Any]
    return sorted(ops, key=lambda op: op._id)


def _attribute(op, name):
    # type: (Any, str) -> Any
    try:
        return op.get_attr(name)
    except ValueError:
        return None


def variable_behind(op):
    # type: (Any) -> Any
    """The variable that `op` is or only hands on, or None."""
    while op.type in _CARRIERS:
        op = op.inputs[0].op
    return op if op.type in _VARIABLES else None


def _changed_by(writer):
    # type: (Any) -> list[Any]
    """The variable that an op writes, and an optimizer's slots, which it is also given by reference."""
    others = list(writer.inputs)[1:] if "Apply" in writer.type else []
    tensors = [writer.inputs[0]] + [tensor for tensor in others if tensor.dtype.name.endswith(("_ref", "resource"))]
    return [variable for variable in (variable_behind(tensor.op) for tensor in tensors) if variable is not None]


def reader_of(variable):
    # type: (Any) -> Any
    """A tensor with the variable's value, or None. No op is added, since the graph may be final."""
    if variable.type != "VarHandleOp":
        return variable.outputs[0]
    reads = [op for op in variable.outputs[0].consumers() if op.type == "ReadVariableOp" and not op.control_inputs]
    return _in_order(reads)[0].outputs[0] if reads else None


def assigns_of(variable):
    # type: (Any) -> list[Any]
    """The ops that set the variable, its initializer first."""
    return _in_order(op for op in variable.outputs[0].consumers() if op.type in _ASSIGNS and not op.control_inputs)


def _stream(op):
    # type: (Any) -> str
    """A random op's type and seed. Ops with the same draw the same."""
    kind = re.sub(r"^Stateless|V\d$", "", op.type).replace("RandomNormal", "RandomStandardNormal")
    return "%s %s" % (kind, _attribute(op, "seed2"))


def kind_of_draw(op):
    # type: (Any) -> str
    return " ".join(
        [op.type] + [str(value) for value in (_attribute(op, key) for key in _SETTINGS) if value is not None]
    )


class Footprint(object):
    def __init__(self, graph, fetched, fed):
        # type: (Any, list[Any], set[str]) -> None
        """`fetched` are tensors and ops; `fed` are names of tensors."""
        self._graph, self._fed = graph, fed
        self._targets = {element for element in fetched if not hasattr(element, "dtype")}
        tensors = [element for element in fetched if hasattr(element, "dtype") and element.name not in fed]
        self._parents = {}  # type: dict[Any, list[Any]]
        ops = _in_order(self._upstream(self._targets | {tensor.op for tensor in tensors}))
        self._children = defaultdict(list)  # type: dict[Any, list[Any]]
        for op in ops:
            for parent in self._parents[op]:
                self._children[parent].append(op)

        self.saves = any(op.type in ("Save", "SaveV2", "SaveSlices") for op in ops)
        self.enqueues = any(op.type.startswith(("QueueEnqueue", "Stage")) for op in ops)
        self.variables = [op for op in ops if op.type in _VARIABLES]
        self.read = [variable for variable in self.variables if self._is_read(variable)]
        writers = [op for op in ops if _WRITER.match(op.type) and variable_behind(op.inputs[0].op)]
        self.written = {variable: self._draws_assigned_by(op) for op in writers for variable in _changed_by(op)}
        self._racing = self._find_racing(ops, writers) if writers else set()
        self.raced = {variable for op in writers if op in self._racing for variable in _changed_by(op)}

        after_variables = self._downstream(self.variables)
        self.sources = [op for op in ops if _SOURCE.match(op.type) and op not in after_variables and self._can_feed(op)]
        takes = any(op.type.startswith(("QueueDequeue", "Unstage")) and op not in self.sources for op in ops)
        self.may_wait = self.enqueues or takes  # for another thread
        random_ops = [op for op in ops if _RANDOM.match(op.type)]
        self.draws = [op for op in random_ops if self._needs_replay(op) and self._can_feed(op)]
        spent = self._upstream(self.sources)
        self.draws = [op for op in self.draws if op not in spent]
        self.streams = sorted(_stream(op) for op in random_ops if op not in self.draws and op not in spent)

    def _parents_of(self, op):
        # type: (Any) -> list[Any]
        if op not in self._parents:
            inputs = [tensor.op for tensor in op.inputs if tensor.name not in self._fed]
            self._parents[op] = inputs + list(op.control_inputs)
        return self._parents[op]

    def _upstream(self, ops):
        # type: (Iterable[Any]) -> set[Any]
        return _reach(ops, self._parents_of)

    def _downstream(self, ops):
        # type: (Iterable[Any]) -> set[Any]
        return _reach(ops, self._children.__getitem__)

    def _is_read(self, variable):
        # type: (Any) -> bool
        users = self._children[variable]
        return not users or any(op.type not in _ASSIGNS + _CHECKS or op.inputs[0].op is not variable for op in users)

    def _draws_assigned_by(self, writer):
        # type: (Any) -> list[str]
        """The random streams that an initializer takes its value from."""
        if writer.type not in _ASSIGNS or assigns_of(variable_behind(writer.inputs[0].op))[:1] != [writer]:
            return []
        return sorted(_stream(op) for op in self._upstream([writer]) if _RANDOM.match(op.type))

    def _can_feed(self, op):
        # type: (Any) -> bool
        """Whether feeding the op's outputs keeps it from running."""
        if op in self._targets or any(op in child.control_inputs for child in self._children[op]):
            return False
        is_free = [is_plain(out) and self._graph.is_feedable(out) and out.name not in self._fed for out in op.outputs]
        return bool(is_free) and all(is_free) and self._graph.is_fetchable(op) and not op._get_control_flow_context()

    def _needs_replay(self, op):
        # type: (Any) -> bool
        seeds = _attribute(op, "seed"), _attribute(op, "seed2")
        return seeds == (0, 0) or (seeds[0] == SEED and op.type not in _PORTABLE)

    def _find_racing(self, ops, writers):
        # type: (list[Any], list[Any]) -> set[Any]
        """The ops that depend on a read of a variable which nothing puts before or after that variable's update."""
        marks = {writer: 1 << index for index, writer in enumerate(writers)}
        earlier, later = _spread(marks, ops, self._parents), _spread(marks, ops[::-1], self._children)
        unordered = []
        for writer, bit in marks.items():
            variable = variable_behind(writer.inputs[0].op)
            carriers = _reach([variable], lambda op: (child for child in self._children[op] if child.type in _CARRIERS))
            readers = {child for op in carriers for child in self._children[op] if child.type not in _CARRIERS + _SIZES}
            unordered += [op for op in readers if not (earlier[op] | later[op]) & bit]
        return _reach(unordered, lambda op: (child for child in self._children[op] if _takes_values(child, op)))

    def graph_has(self, name):
        # type: (str) -> bool
        try:
            return self._graph.get_operation_by_name(name).type in _VARIABLES
        except (KeyError, ValueError):
            return False

    def races(self, tensor):
        # type: (Any) -> bool
        return tensor.op in self._racing or variable_behind(tensor.op) in self.written

    def computes(self, tensor):
        # type: (Any) -> bool
        """Whether fetching the tensor is more than looking at a variable or setting one."""
        op = tensor.op
        return variable_behind(op) is None and op.type not in _ASSIGNS + _CHECKS
