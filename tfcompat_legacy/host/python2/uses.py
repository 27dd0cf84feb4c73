"""Find the expressions whose results are used in a way that Python 3's results do not allow."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tfcompat_legacy.host.python2.bindings import Bindings
from tfcompat_legacy.host.python2.trees import bound_names, futures, last_name

_TAKE_COUNTS = {"range", "xrange", "randn", "rand"}
_TAKE_SHAPES = {"zeros", "ones", "empty", "reshape", "conv2d_transpose", "deconv2d", "random_normal",
                "truncated_normal", "random_uniform", "slice", "tile"}  # fmt: skip
_NEED_LISTS = {"array", "asarray", "shuffle", "mean", "median", "argmax", "argmin"}
_LIST_METHODS = {"append", "extend", "insert", "pop", "remove", "reverse", "sort"}
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)

Division = ast.BinOp | ast.AugAssign


def _sizes(node: ast.AST) -> Iterator[ast.AST]:
    """The expressions directly in `node` that must be integers."""
    if isinstance(node, ast.Slice):
        yield from filter(None, (node.lower, node.upper, node.step))
    elif isinstance(node, ast.Subscript):
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        yield from (index for index in indices if isinstance(index, ast.BinOp))  # a name may be a dict's key
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
        yield node.right
    elif isinstance(node, ast.Call) and last_name(node.func) in _TAKE_COUNTS:
        yield from node.args if ast.unparse(node.func) != "tf.range" else ()
    elif isinstance(node, ast.Call) and last_name(node.func) in _TAKE_SHAPES:
        shapes = [*node.args, *(word.value for word in node.keywords if "shape" in (word.arg or ""))]
        yield from (size for shape in shapes if isinstance(shape, ast.List | ast.Tuple) for size in shape.elts)
        yield from node.args[:1] if last_name(node.func) in ("zeros", "ones", "empty") else ()


def quotients_used_as_sizes(tree: ast.Module) -> set[Division]:
    """The divisions whose result must be an integer, which in Python 3 it never is."""
    if "division" in futures(tree):
        return set()
    bindings = Bindings(tree)
    found: set[Division] = set()
    seen: set[ast.AST] = set()
    waiting: list[ast.AST | None] = [size for node in ast.walk(tree) for size in _sizes(node)]
    for node in waiting:
        if node is None or node in seen:
            continue
        seen.add(node)
        if not isinstance(node, Division):
            waiting.append(bindings.source(node))
        elif isinstance(node.op, _ARITHMETIC):
            found.update([node] if isinstance(node.op, ast.Div) else [])
            waiting += [node.left, node.right] if isinstance(node, ast.BinOp) else [node.target, node.value]
    return {division for division in found if not any(map(_is_float, ast.walk(division)))}


def _is_float(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, float) or last_name(node) == "float"


def _list_uses(node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """The expressions directly in `node` that must be lists, each with whether a range would do too."""
    if isinstance(node, ast.Subscript):
        yield node.value, isinstance(node.ctx, ast.Load)
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mult):
        # A range may be added to an array.
        for side, other in ((node.left, node.right), (node.right, node.left)):
            is_range = isinstance(other, ast.Call) and last_name(other.func) == "range"
            yield side, not (is_range or isinstance(other, ast.List | ast.Constant))
    elif isinstance(node, ast.Attribute) and node.attr in _LIST_METHODS | {"index"}:
        yield node.value, node.attr == "index"
    elif isinstance(node, ast.Call) and node.args and last_name(node.func) in _NEED_LISTS:
        yield node.args[0], last_name(node.func) != "shuffle"
    elif isinstance(node, ast.Call) and node.args and last_name(node.func) == "len":
        yield node.args[0], True


def _is_view(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return False
    return node.func.attr in ("keys", "values", "items") and not node.args


def iterators_used_as_lists(tree: ast.Module) -> set[ast.Call]:
    """The calls of range, map, zip, filter and a dict's views whose result must be a list."""
    bindings, builtins = Bindings(tree), {"range", "map", "zip", "filter"} - bound_names(tree)

    found: set[ast.Call] = set()
    for node in ast.walk(tree):
        view_will_do = isinstance(node, ast.Call) and last_name(node.func) == "len"
        for used, range_will_do in _list_uses(node):
            lazy = builtins - {"range"} if range_will_do else builtins
            call = bindings.source(used) or used
            if isinstance(call, ast.Call) and (
                isinstance(call.func, ast.Name) and call.func.id in lazy or _is_view(call) and not view_will_do
            ):
                found.add(call)
    return found
