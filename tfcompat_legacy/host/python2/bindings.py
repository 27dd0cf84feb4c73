"""Follow a variable back to the expression that gave it its value."""

from __future__ import annotations

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from tfcompat_legacy.host.python2.trees import FUNCTIONS, in_scope

_Place = tuple[int, int]


def _pairs(target: ast.AST, value: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        yield from zip(target.elts, value.elts, strict=False)
    else:
        yield target, value


class Bindings:
    """A variable has the value that its scope last gave it, in the order of the text. Loops are not followed."""

    def __init__(self, tree: ast.Module) -> None:
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._variables: dict[tuple[ast.AST, str], list[tuple[_Place, ast.AST | None]]] = defaultdict(list)
        self._attributes: dict[str, list[ast.AST | None]] = defaultdict(list)
        for scope in ast.walk(tree):
            if isinstance(scope, (*FUNCTIONS, ast.Module, ast.Lambda, ast.ClassDef)):
                self._read(scope)
        for given in self._variables.values():
            given.sort(key=lambda binding: binding[0])

    def _read(self, scope: ast.AST) -> None:
        assigned: dict[ast.AST, tuple[_Place, ast.AST]] = {}
        for node in in_scope(scope):  # a statement comes before its parts
            self._scopes[node] = scope
            if isinstance(node, ast.Assign):
                end = (node.end_lineno or node.lineno, 1)
                pairs = (pair for target in node.targets for pair in _pairs(target, node.value))
                assigned |= {target: (end, value) for target, value in pairs}
            elif isinstance(node, ast.AugAssign):
                assigned[node.target] = (node.lineno, 1), node
            elif isinstance(node, ast.arg):
                self._variables[scope, node.arg].append(((0, 0), None))
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._variables[scope, node.id].append(assigned.get(node, ((node.lineno, -1), None)))
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self._attributes[ast.unparse(node)].append(assigned[node][1] if node in assigned else None)

    def source(self, node: ast.AST) -> ast.AST | None:
        """The expression or augmented assignment that a variable or attribute holds the result of, if known."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            values = self._attributes.get(ast.unparse(node), [])
            return values[0] if len(values) == 1 else None
        if not isinstance(node, ast.Name):
            return None
        scope = self._scopes[node]
        if given := self._variables.get((scope, node.id)):
            earlier = bisect_left(given, (node.lineno, 0), key=lambda binding: binding[0])
            return given[earlier - 1][1] if earlier else None
        while scope in self._scopes and not given:  # a function runs later, so only a single value is sure
            scope = self._scopes[scope]
            given = None if isinstance(scope, ast.ClassDef) else self._variables.get((scope, node.id))
        return given[0][1] if given and len(given) == 1 else None
