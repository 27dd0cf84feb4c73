"""Compile a file so that its expressions mean what they meant in Python 2."""

from __future__ import annotations

import ast
import warnings
from types import CodeType

from tfcompat_legacy.host.python2 import operations, statements, uses
from tfcompat_legacy.host.python2.dialect import Dialect, Verdict
from tfcompat_legacy.host.python2.parsing import parse_file
from tfcompat_legacy.host.python2.statements import call_helper, helper
from tfcompat_legacy.host.python2.trees import futures, last_name

_TEXT_METHODS = {"split", "rsplit", "strip", "lstrip", "rstrip", "replace", "startswith", "endswith", "find"}


def compile_file(file: str, verdict: Verdict) -> CodeType:
    tree = parse_file(file).tree
    _Expressions(tree, verdict).visit(tree)
    statements.rewrite(tree, verdict.dialect)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # about `x is 1`
        return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _has_one_argument(call: ast.Call) -> bool:
    return len(call.args) == 1 and not call.keywords and not isinstance(call.args[0], ast.Starred)


class _Expressions(ast.NodeTransformer):
    """In a mixed file, only what would fail in Python 3 gets another result."""

    def __init__(self, tree: ast.Module, verdict: Verdict) -> None:
        self.is_python_2 = verdict.dialect is Dialect.PYTHON_2
        self.sizes = uses.quotients_used_as_sizes(tree) if verdict.is_guess else set()
        self.lists = set() if self.is_python_2 else uses.iterators_used_as_lists(tree)
        if "division" in futures(tree):
            self.division = None
        elif self.is_python_2:
            self.division = "guessed_classic" if verdict.is_guess else "classic"
        else:
            self.division = "guessed_true" if verdict.is_guess else None

    def _division(self, node: uses.Division) -> str | None:
        """The helper that carries out this operation, if it is a division that needs one."""
        if not isinstance(node.op, ast.Div):
            return None
        return "guessed_classic" if node in self.sizes else self.division

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        division = self._division(node)
        return call_helper(division, node, node.left, node.right) if division else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        division, target = self._division(node), node.target
        if division is None:
            return node
        if isinstance(target, ast.Name):
            value = call_helper(division, node, ast.Name(target.id, ast.Load()), node.value, ast.Constant(True))
            return ast.copy_location(ast.Assign([target], value), node)
        target.value = call_helper("Dividing", node, target.value, helper(division))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and node.attr in operations.OLD_ATTRIBUTES:
            return call_helper("attribute", node, node.value, ast.Constant(node.attr))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        method = node.func
        if node in self.lists:
            return call_helper("listed", node, node)
        if last_name(method) == "BytesList":  # the protocol buffer, which took a str
            for word in node.keywords:
                word.value = call_helper("all_as_bytes", word, word.value) if word.arg == "value" else word.value
        if not isinstance(method, ast.Attribute):
            return node
        if method.attr == "sort":
            node.func = call_helper("sort_method", method, method.value)
        elif not self.is_python_2:
            pass
        elif method.attr in ("keys", "values", "items") and not node.args:
            return call_helper("listed", node, node)
        elif method.attr == "encode":
            node.func = call_helper("encode_method", method, method.value)
        elif method.attr == "write" and _has_one_argument(node):
            return call_helper("write", node, method.value, node.args[0])
        elif method.attr == "join" and _is_text(method.value) and _has_one_argument(node):
            return call_helper("join", node, method.value, node.args[0])
        elif method.attr in _TEXT_METHODS and node.args and _is_text(node.args[0]):
            method.value = call_helper("as_text", method, method.value)
        return node
