"""A use of an old name, as a rule's `fix` sees it and reshapes it."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from tfcompat_legacy.migrate.static.mentions import BLOCK, Within
from tfcompat_legacy.migrate.static.scopes import Binding, Scope, chain
from tfcompat_legacy.runtime.versions import Version, span_of

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.relatives import Relatives

NOT_CALLED = "it is passed on, so its arguments cannot be seen"
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp)


class Unproven(Exception):
    """The use needs the rule, and no rewrite is sure to give the same result. The message says why, if it can."""


class Argument(NamedTuple):
    keyword: str  # "" by position; "*" and "**" where it is spread
    node: ast.expr | None
    text: str = ""  # of a new argument; "tf." in front is spelled as the file does


def arguments_of(call: ast.Call) -> tuple[Argument, ...]:
    found = [Argument("*", node.value) if isinstance(node, ast.Starred) else Argument("", node) for node in call.args]
    found += [Argument(keyword.arg or "**", keyword.value) for keyword in call.keywords]
    return tuple(sorted(found, key=lambda argument: (argument.node.lineno, argument.node.col_offset)))  # type: ignore[union-attr]


@dataclass(frozen=True)
class Call:
    """Each method that reads or changes the arguments leaves the call if they cannot be seen."""

    name: str
    arguments: tuple[Argument, ...] | None  # None where the name is mentioned and not called
    version: Version = field(compare=False)
    within: Within = field(compare=False)
    program: Relatives = field(compare=False)
    has_comments: bool = field(default=False, compare=False)

    def leave(self, reason: str = "") -> NoReturn:
        raise Unproven(reason)

    def runs_as(self, versions: str) -> bool:
        return self.version in span_of(versions)

    @property
    def is_at_top_level(self) -> bool:
        """Whether it is outside every function, loop and `with`, so that it runs once and in no name scope."""
        return not self.within.marks & BLOCK

    @property
    def is_open(self) -> bool:
        """Whether all its arguments are written out."""
        return self.arguments is not None and all(argument.keyword[:1] != "*" for argument in self.arguments)

    def _all(self) -> tuple[Argument, ...]:
        if self.arguments is None:
            self.leave(NOT_CALLED)
        if not self.is_open:
            self.leave("its arguments come through * or **")
        return self.arguments

    @property
    def positional(self) -> list[Argument]:
        """The arguments by position that are written out."""
        return [argument for argument in self.arguments or () if not argument.keyword]

    @property
    def keywords(self) -> set[str]:
        return {argument.keyword for argument in self.arguments or ()} - {"", "*", "**"}

    def given(self, keyword: str, position: int | None = None) -> Argument | None:
        named = (argument for argument in self._all() if argument.keyword == keyword)
        return next(named, None) or (None if position is None else next(iter(self.positional[position:]), None))

    def _binding(self, argument: Argument | None) -> Binding | None:
        node = argument and argument.node
        return self.within.scope.only_value(node.id) if isinstance(node, ast.Name) else None

    def _value(self, argument: Argument | None) -> ast.expr | None:
        """The argument's expression, or for a name that is assigned once, what it is assigned."""
        binding = self._binding(argument)
        return binding.value if binding else argument.node if argument else None

    def literal(self, argument: Argument | None) -> Any:
        """The number or text that the argument is, or Ellipsis where the source does not show it."""
        node = self._value(argument)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            return -node.operand.value if isinstance(node.operand.value, int | float) else ...
        return node.value if isinstance(node, ast.Constant) else ...

    def is_integer(self, argument: Argument | None) -> bool:
        return type(self.literal(argument)) is int

    def is_sequence(self, argument: Argument | None) -> bool:
        node = self._value(argument)
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and not isinstance(node.right, _SEQUENCES):
            node = node.left
        return isinstance(node.right if isinstance(node, ast.BinOp) else node, _SEQUENCES)

    def items(self, argument: Argument | None) -> list[Any] | None:
        """The literals of a list that is written out in the call."""
        node = argument and argument.node
        return (
            [self.literal(Argument("", item)) for item in node.elts] if isinstance(node, ast.List | ast.Tuple) else None
        )

    def refers_to(self, argument: Argument | None) -> str:
        """The dotted name of what the argument is, such as "tf.float32", if it is something imported."""
        return _dotted(argument.node, self.within.scope) if argument and argument.node else ""

    def is_integer_placeholder(self, argument: Argument | None) -> bool:
        binding = self._binding(argument)
        node, scope = (binding.value, binding.scope) if binding else (argument and argument.node, self.within.scope)
        if not isinstance(node, ast.Call) or scope is None or _dotted(node.func, scope) != "tf.placeholder":
            return False
        types = [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "dtype")]
        return any(_dotted(dtype, scope).startswith("tf.int") for dtype in types)

    def to(self, name: str) -> Call:
        """The same under another name. ".name" is a method of the only argument, or of the same object."""
        return replace(self, name=name)

    def to_op(self, name: str, old_op: str, new_op: str, position: int) -> Call:
        """The same for a function whose op has another default name, which is kept if the program may look it up."""
        if not self.program.may_look_up(old_op, new_op) or self.given("name", position):
            return self.to(name)
        return self.to(name).adding(name=f'"{old_op}"')

    def naming(self, *parameters: str, after: int = 0) -> Call:
        """With keywords for the positional arguments, but for the first `after`."""
        names, count = iter(["" for _ in range(after)] + list(parameters)), len(self.positional)
        if count <= after and self.arguments is not None and "*" not in (a.keyword for a in self.arguments):
            return self
        if count > after + len(parameters):
            self.leave("it has more arguments than the function takes")
        return self._with([item if item.keyword else item._replace(keyword=next(names)) for item in self._all()])

    def renaming(self, **keywords: str | None) -> Call:
        """With new keywords for old ones. None drops the argument."""
        kept = []
        for argument in self._all():
            if (keyword := keywords.get(argument.keyword, argument.keyword)) is not None:
                kept.append(argument._replace(keyword=keyword))
            elif not _is_inert(argument.node) or self.has_comments:
                self.leave(f"its {argument.keyword}= cannot be dropped without losing code or a comment")
        return self._with(kept)

    def adding(self, **texts: str) -> Call:
        return self._with([*self._all(), *(Argument(keyword, None, text) for keyword, text in texts.items())])

    def replacing(self, argument: Argument, text: str) -> Call:
        return self._with([Argument(a.keyword, None, text) if a is argument else a for a in self._all()])

    def reordering(self, old: tuple[str, ...], new: tuple[str, ...]) -> Call:
        """From the parameter order `old` to `new`: by position if that leaves the order of events, else by keyword."""
        moved = self.positional[: len(new)]
        if (
            len(moved) < len(new)
            or self.has_comments
            or sum(not _is_constant(item.node) for item in moved) > 1
            and not all(_is_inert(item.node) for item in moved)
        ):
            return self.naming(*old)
        return self._with([*(moved[old.index(name)] for name in new), *self._all()[len(new) :]])

    def _with(self, arguments: list[Argument]) -> Call:
        keywords = [argument.keyword for argument in arguments if argument.keyword]
        if len(set(keywords)) < len(keywords):
            self.leave("it gives one parameter twice")
        return replace(self, arguments=tuple(arguments))


def _dotted(node: ast.expr, scope: Scope) -> str:
    base, attributes = chain(node)
    meaning = scope.meaning(base.id) if isinstance(base, ast.Name) else None
    return ".".join([meaning.name, *(a.attr for a in attributes)]) if meaning and meaning.is_sure else ""


def _is_constant(node: ast.expr | None) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def _is_inert(node: ast.expr | None) -> bool:
    """Whether reading it changes nothing, so that it may be read earlier, later or not at all."""
    return node is None or _is_constant(node) or isinstance(chain(node)[0], ast.Name)
