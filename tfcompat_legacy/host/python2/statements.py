"""Give statements and scopes the rules that they had in Python 2."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tfcompat_legacy.host.python2 import operations
from tfcompat_legacy.host.python2.dialect import Dialect
from tfcompat_legacy.host.python2.loading import HELPERS
from tfcompat_legacy.host.python2.parsing import TUPLE_PARAMETER
from tfcompat_legacy.host.python2.trees import in_scope, is_generator, last_name

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def helper(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(HELPERS, ast.Load()), name, ast.Load())


def call_helper(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(helper(name), list(arguments), []), place)


def rewrite(tree: ast.Module, dialect: Dialect) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            _unpack_tuple_parameters(node)
            _end_at_stop_iteration(node)
        if isinstance(node, ast.FunctionDef | ast.Module):
            _ScopeStatements(node).run()
        if dialect is not Dialect.PYTHON_2:
            continue
        if isinstance(node, ast.FunctionDef | ast.Module):
            _leak_loop_variables(node)
        elif isinstance(node, ast.ClassDef):
            _honour_old_class_attributes(node)
        elif isinstance(node, ast.ExceptHandler):
            _keep_caught_error(node)


def _insert_first(function: ast.FunctionDef, statement: ast.stmt) -> None:
    function.body.insert(ast.get_docstring(function, clean=False) is not None, statement)


def _assign(target: ast.expr, name: str) -> ast.stmt:
    for node in ast.walk(target):
        if isinstance(node, ast.Name | ast.Tuple):
            node.ctx = ast.Store()
    return ast.Assign([target], ast.Name(name, ast.Load()))


def _unpack_tuple_parameters(function: ast.FunctionDef) -> None:
    for parameter in function.args.args:
        if parameter.arg.startswith(TUPLE_PARAMETER) and parameter.annotation:
            _insert_first(function, ast.copy_location(_assign(parameter.annotation, parameter.arg), parameter))
            parameter.annotation = None


def _end_at_stop_iteration(function: ast.FunctionDef) -> None:
    """Before Python 3.7, a StopIteration ended a generator."""
    if is_generator(function):
        start = int(ast.get_docstring(function, clean=False) is not None)
        handler = ast.ExceptHandler(ast.Name("StopIteration", ast.Load()), None, [ast.Return(None)])
        function.body[start:] = [ast.Try(function.body[start:], [handler], [], [])]


class _ScopeStatements(ast.NodeTransformer):
    """`global` held for its whole scope wherever it stood, and a function could import *."""

    def __init__(self, scope: ast.FunctionDef | ast.Module) -> None:
        self.scope = scope
        self.globals: list[str] = []

    def run(self) -> None:
        self.generic_visit(self.scope)
        if self.globals and isinstance(self.scope, ast.FunctionDef):
            _insert_first(self.scope, ast.Global(self.globals))

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Global):
            self.globals += node.names
            return ast.copy_location(ast.Pass(), node)
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" and isinstance(self.scope, ast.FunctionDef):
            return ast.copy_location(ast.Expr(call_helper("run_globally", node, ast.Constant(ast.unparse(node)))), node)
        is_opaque = isinstance(node, ast.expr | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        return node if is_opaque else self.generic_visit(node)


def _outside_comprehensions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(node))
    for child in waiting:
        yield child
        if not isinstance(child, (*_COMPREHENSIONS, ast.FunctionDef, ast.Lambda, ast.ClassDef)):
            waiting += ast.iter_child_nodes(child)


def _leak_loop_variables(scope: ast.FunctionDef | ast.Module) -> None:
    """A list comprehension's variables belonged to the scope around it."""
    nodes = list(_outside_comprehensions(scope))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    for comprehension in (node for node in nodes if isinstance(node, ast.ListComp)):
        renamed = [
            (loop, name)
            for loop in comprehension.generators
            for name in ast.walk(loop.target)
            if isinstance(name, ast.Name) and name.id in read
        ]
        for loop, name in renamed:
            leak = ast.NamedExpr(ast.Name(name.id, ast.Store()), ast.Name(HELPERS + name.id, ast.Load()))
            loop.ifs.insert(0, ast.List([leak], ast.Load()))
            name.id = HELPERS + name.id


def _honour_old_class_attributes(cls: ast.ClassDef) -> None:
    for statement in cls.body:
        if isinstance(statement, ast.Assign) and last_name(statement.targets[0]) == "__metaclass__":
            cls.keywords = [ast.keyword("metaclass", statement.value)]
    defined = {node.name if isinstance(node, ast.FunctionDef) else last_name(node) for node in in_scope(cls)}
    if defined & operations.OLD_SPECIAL_METHODS:
        cls.decorator_list.append(helper("with_new_special_methods"))


def _keep_caught_error(handler: ast.ExceptHandler) -> None:
    """The name after `as` outlived its block."""
    if handler.name:
        handler.body.insert(0, _assign(ast.Name(handler.name), HELPERS + handler.name))
        handler.name = HELPERS + handler.name
