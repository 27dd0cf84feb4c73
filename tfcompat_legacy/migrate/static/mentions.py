"""One walk over a file's tree, which gathers its scopes, its imports, and each name with the call that it is in."""

from __future__ import annotations

import ast
from collections.abc import Callable, Container, Iterable
from typing import Any, NamedTuple

from tfcompat_legacy.migrate.static.documents import DEEPEST_TREE, TOO_DEEP, Refusal
from tfcompat_legacy.migrate.static.scopes import Binding, Scope, chain, table_name

# What a node lies within.
F_STRING, CHOICE, HANDLER, BRANCH, BLOCK = (1 << bit for bit in range(5))
_ASKS_WHAT_IS_THERE = ("hasattr", "dir", "__version__", "VERSION", "version_info", "PY2", "PY3")
_LONGEST_FALLBACK = 30  # lines; a longer try block guards the program's work


class Within(NamedTuple):
    scope: Scope
    marks: int = 0  # BLOCK is a function, a loop or a `with`; CHOICE tries more than one version

    def marked(self, marks: int) -> Within:
        return Within(self.scope, self.marks | marks)


class Mention(NamedTuple):
    base: ast.expr
    attributes: list[ast.Attribute]
    call: ast.Call | None  # of the whole chain
    within: Within


class ImportStatement(NamedTuple):
    node: ast.Import | ast.ImportFrom
    bindings: list[Binding]  # one for each name
    block: list[ast.stmt]
    index_in_block: int
    within: Within


class Mentions:
    """`attributes` are those to note on any object, and not only on a plain name."""

    def __init__(self, tree: ast.Module, attributes: Container[str]) -> None:
        self.module = Scope()
        self.names: list[Mention] = []
        self.methods: list[Mention] = []  # the last attribute is one of `attributes`
        self.imports: list[ImportStatement] = []
        self.stars: list[str] = []
        self.assigned: dict[ast.expr, list[Binding]] = {}  # the names that each name or attribute is assigned to
        self._attributes, self._scopes = attributes, [self.module]
        self._waiting: list[tuple[Any, Within]] = []
        self._add(tree.body, Within(self.module))
        self._walk()
        for scope in reversed(self._scopes):
            scope.pass_declared_outward()
        self.imports.sort(key=lambda statement: (statement.node.lineno, statement.node.col_offset))

    def _walk(self) -> None:
        for _ in range(DEEPEST_TREE):
            level, self._waiting = self._waiting, []
            if not level:
                return
            for node, within in level:
                _VISITORS.get(type(node), Mentions._children)(self, node, within)
        raise Refusal(TOO_DEEP)

    def _add(self, nodes: Any, within: Within) -> None:
        for index, node in enumerate(nodes):
            kind = type(node)
            if kind is ast.Import or kind is ast.ImportFrom:
                self._import(ImportStatement(node, [], nodes, index, within))
            elif kind is not ast.Constant and isinstance(node, ast.AST):
                self._waiting.append((node, within))

    def _children(self, node: ast.AST, within: Within) -> None:
        for name in node._fields:
            child = getattr(node, name, None)
            if type(child) is list:
                self._add(child, within)
            elif isinstance(child, ast.AST) and child._fields and type(child) is not ast.Constant:
                self._waiting.append((child, within))

    def _inner(self, within: Within, is_class: bool = False, is_comprehension: bool = False) -> Within:
        self._scopes.append(Scope(within.scope, is_class, is_comprehension))
        return Within(self._scopes[-1], (within.marks | BLOCK) & ~BRANCH)

    def _import(self, statement: ImportStatement) -> None:
        node, within = statement.node, statement.within
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                name, meant = alias.asname or alias.name, f"{'.' * node.level}{node.module or ''}.{alias.name}"
            else:
                name = alias.asname or alias.name.partition(".")[0]
                meant = alias.name if alias.asname else name
            binding = Binding(table_name(meant), line=node.lineno, is_conditional=bool(within.marks & BRANCH))
            statement.bindings.append(binding)
            if name == "*":
                self.stars.append(binding.imported[:-2])
            else:
                within.scope.bind(name, binding)
        self.imports.append(statement)

    def _name(self, node: ast.expr, within: Within, call: ast.Call | None = None) -> None:
        base, attributes = chain(node)
        if type(node.ctx) is not ast.Load:  # type: ignore[attr-defined]
            if not attributes:
                return within.scope.bind(node.id, Binding())  # type: ignore[attr-defined]
            attributes.pop()
        if type(base) is ast.Name:
            self.names.append(Mention(base, attributes, call, within))
        else:
            self._waiting.append((base, within))
        for count, attribute in enumerate(attributes, 1):
            if attribute.attr in self._attributes:
                self.methods.append(Mention(base, attributes[:count], call if attribute is node else None, within))

    def _call(self, node: ast.Call, within: Within) -> None:
        if type(node.func) in (ast.Name, ast.Attribute):
            self._name(node.func, within, node)
        else:
            self._waiting.append((node.func, within))
        self._add(node.args, within)
        if node.keywords:
            self._add([keyword.value for keyword in node.keywords], within)

    def _assign(self, node: ast.Assign, within: Within) -> None:
        for target in node.targets:
            if type(target) is ast.Name:
                binding = Binding(value=node.value, scope=within.scope, line=node.lineno)
                within.scope.bind(target.id, binding)
                if type(node.value) in (ast.Name, ast.Attribute):
                    self.assigned.setdefault(node.value, []).append(binding)
            else:
                self._waiting.append((target, within))
        self._waiting.append((node.value, within))

    def _walrus(self, node: ast.NamedExpr, within: Within) -> None:
        scope = within.scope
        while scope.is_comprehension and scope.parent:
            scope = scope.parent
        scope.bind(node.target.id, Binding())
        self._waiting.append((node.value, within))

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, within: Within) -> None:
        inner, signature = self._inner(within), node.args
        for parameter in filter(None, [*signature.posonlyargs, *signature.args, *signature.kwonlyargs,
                                       signature.vararg, signature.kwarg]):  # fmt: skip
            inner.scope.bind(parameter.arg, Binding())
            self._add([parameter.annotation], within)
        self._add([*signature.defaults, *signature.kw_defaults], within)
        if isinstance(node, ast.Lambda):
            return self._add([node.body], inner)
        within.scope.bind(node.name, Binding())
        self._add([*node.decorator_list, node.returns], within)
        self._add(node.body, inner)

    def _class(self, node: ast.ClassDef, within: Within) -> None:
        within.scope.bind(node.name, Binding())
        self._add([*node.decorator_list, *node.bases, *node.keywords], within)
        self._add(node.body, self._inner(within, is_class=True))

    def _comprehension(self, node: Any, within: Within) -> None:
        inner = self._inner(within, is_comprehension=True)
        for index, loop in enumerate(node.generators):
            self._add([loop.iter], inner if index else within)
            self._add([loop.target, *loop.ifs], inner)
        self._add([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt], inner)

    def _declaration(self, node: ast.Global | ast.Nonlocal, within: Within) -> None:
        within.scope.declared.update(dict.fromkeys(node.names, isinstance(node, ast.Global)))

    def _capture(self, node: Any, within: Within) -> None:
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            within.scope.bind(name, Binding())
        self._children(node, within.marked(HANDLER if isinstance(node, ast.ExceptHandler) else 0))

    def _try(self, node: ast.Try, within: Within) -> None:
        is_short = bool(node.handlers) and node.handlers[0].lineno - node.lineno <= _LONGEST_FALLBACK
        caught = {
            word for handler in node.handlers for word in (_words(handler.type) if handler.type else ["Exception"])
        }
        tries = not caught.isdisjoint(
            ("Exception", "ImportError", "ModuleNotFoundError", "AttributeError", "NameError")
        )
        self._children(node, within.marked(BRANCH | CHOICE * (is_short and tries)))

    def _if(self, node: ast.If | ast.IfExp, within: Within) -> None:
        asks = any(word in _ASKS_WHAT_IS_THERE for word in _words(node.test))
        self._children(node, within.marked(BRANCH | CHOICE * asks))


def _words(node: ast.expr) -> Iterable[str]:
    return (getattr(inner, "id", None) or getattr(inner, "attr", "") for inner in ast.walk(node))


def _marking(marks: int) -> Callable[[Mentions, Any, Within], None]:
    return lambda mentions, node, within: mentions._children(node, within.marked(marks))


_VISITORS: dict[type, Callable[[Mentions, Any, Within], None]] = {
    kind: visit
    for kinds, visit in (
        ((ast.Name, ast.Attribute), Mentions._name),
        ((ast.Call,), Mentions._call),
        ((ast.Assign,), Mentions._assign),
        ((ast.NamedExpr,), Mentions._walrus),
        ((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), Mentions._function),
        ((ast.ClassDef,), Mentions._class),
        ((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), Mentions._comprehension),
        ((ast.Global, ast.Nonlocal), Mentions._declaration),
        ((ast.ExceptHandler, ast.MatchAs, ast.MatchStar, ast.MatchMapping), Mentions._capture),
        ((ast.Try,), Mentions._try),
        ((ast.If, ast.IfExp), Mentions._if),
        ((ast.For, ast.AsyncFor, ast.While, ast.Match), _marking(BLOCK | BRANCH)),
        ((ast.With, ast.AsyncWith), _marking(BLOCK)),
        ((ast.JoinedStr,), _marking(F_STRING)),
    )
    for kind in kinds
}
