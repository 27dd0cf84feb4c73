"""Findings and edits for the names and calls in a file's code."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from functools import partial

from tfcompat_legacy.migrate.static import plain, routes
from tfcompat_legacy.migrate.static.calls import NOT_CALLED, Call, Unproven, arguments_of
from tfcompat_legacy.migrate.static.edits import Edit, Pieces, Span
from tfcompat_legacy.migrate.static.judging import Remark, Status, shown
from tfcompat_legacy.migrate.static.mentions import F_STRING, Mention
from tfcompat_legacy.migrate.static.scopes import Binding, Meaning, without_compat
from tfcompat_legacy.migrate.static.work import Work
from tfcompat_legacy.runtime import table

_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_SHOWS_ITS_TEXT = re.compile(r"[^{}\r\n]*=\s*[!:}]")  # the rest of f"{x=}"


def read_uses(work: Work) -> None:
    """Assignments such as `nn = tf.nn` come first, since the other uses are spelled through them."""
    aliases: list[tuple[Mention, Meaning, list[Binding]]] = []
    others: list[tuple[Mention, Meaning, list[Binding]]] = []
    for mention in work.mentions.names:
        if meaning := _meaning(work, mention):
            bound = work.mentions.assigned.get(mention.attributes[-1] if mention.attributes else mention.base)
            (aliases if bound else others).append((mention, meaning, bound or []))
    for mention, meaning, bound in [*sorted(aliases, key=lambda alias: alias[0].base.lineno), *others]:
        _Use(work, mention, meaning).read(bound)
    for mention in work.mentions.methods:
        is_imported = isinstance(mention.base, ast.Name) and mention.within.scope.meaning(mention.base.id)
        name = f".{mention.attributes[-1].attr}"
        if name in routes.seen() and not is_imported:
            _Use(work, mention, Meaning(name, True, ())).read_method()


def _meaning(work: Work, mention: Mention) -> Meaning | None:
    name, scope, stars = mention.base.id, mention.within.scope, work.mentions.stars  # type: ignore[attr-defined]
    meaning = scope.meaning(name)
    if meaning is None and stars and scope.owner(name) is None and not hasattr(builtins, name):
        homes = (f"{star}.{name}" for star in stars if name in table.namespaces().get(star, ()))
        if name == "tf":
            meaning = Meaning("tf", True, ())
        elif home := next(homes, None):
            meaning = Meaning(home, False, ())
    if meaning and meaning.bindings and not meaning.is_sure and not mention.attributes:  # such as `best = np.Inf`
        meaning = meaning if any(binding.imported for binding in meaning.bindings) else None
    if meaning is None or meaning.name.partition(".")[0] not in table.namespaces()[""]:
        return None
    return meaning if work.reads_tensorflow or not routes.is_tensorflow(meaning.name) else None


class _Use:
    def __init__(self, work: Work, mention: Mention, meaning: Meaning) -> None:
        self.work, self.mention, self.meaning = work, mention, meaning
        self.nodes = [mention.base, *mention.attributes]  # then cut to the part that the rules are about
        self.call = mention.call
        self.keeps_base = True

    def read(self, bound: list[Binding]) -> None:
        top, *inner = self.meaning.name.split(".")
        name, count = routes.known_part(top, [*inner, *(attribute.attr for attribute in self.mention.attributes)])
        self.beyond = inner[count:]  # where the local name stands for a part of the object
        if self.beyond or count < len(inner) + len(self.mention.attributes):
            self.nodes, self.call = self.nodes[: max(count - len(inner), 0) + 1], None
        remarks, new_name = self._rewrite(name) if routes.has_steps(name, self.work.setting.targets) else ([], name)
        remarks = [remark for remark in remarks if self._is_noted_here(remark, bool(bound))]
        if self.meaning.name == "tf" and routes.is_inner(new_name) and not remarks and len(self.nodes) > 1:
            rule = routes.row(new_name.split(".")[1])
            reason = "plain TensorFlow has it only in import statements"
            remarks = [Remark(rule, name, Status.SHIM, reason=reason)] * self.work.is_chosen(rule.id)
        if len(self.nodes) > len(self.mention.attributes) and new_name != name:
            self.work.renamed |= dict.fromkeys(bound, ".".join([shown(new_name), *self.beyond]))
        if self.keeps_base and not self.work.still_used.issuperset(self.meaning.bindings[:1]):
            self.work.still_used.update(self.meaning.bindings)
        if plain.has(new_name):
            self.work.note_keras(self.mention.base, new_name)
        for remark in remarks:
            self.work.note(self.mention.base, remark)

    def _is_noted_here(self, remark: Remark, is_bound: bool) -> bool:
        """What holds for a name itself is noted where it is bound, and what holds for a call at the call."""
        if remark.status is Status.FIXABLE:
            return True
        if is_bound and remark.reason == NOT_CALLED:
            return not plain.has(remark.name)
        is_local_name = len(self.nodes) == 1 and self.meaning.bindings and self.keeps_base
        return not is_local_name or bool(remark.reason and self.call)

    def read_method(self) -> None:
        for remark in self._rewrite(self.meaning.name)[0]:
            if self.work.reads_tensorflow or remark.rule.topic.startswith("host_"):
                self.work.note(self.nodes[-1], remark)

    def _rewrite(self, name: str) -> tuple[list[Remark], str]:
        """What there is to say, and the name after the edits that this adds."""
        work = self.work
        remarks, fixed = work.judge(name, self.call, self.mention.within, self._has_comments())
        old_arguments = self.call and arguments_of(self.call)
        if fixed.name == name and fixed.arguments == old_arguments:
            return remarks, name
        imports = set(work.new_imports)
        try:
            self._refuse_doubtful(name, fixed)
            edits = self._edits(name, fixed, fixed.arguments != old_arguments)
        except Unproven as reason:
            work.new_imports, self.keeps_base = imports, True
            return [remark.left(str(reason)) for remark in remarks], name
        work.edits += edits
        is_news = edits or work.python_2_error
        return [remark for remark in remarks if is_news or remark.status is not Status.FIXABLE], fixed.name

    def _holes(self) -> list[Span]:
        assert self.call is not None
        nodes = [self.call.func, *(argument.node for argument in arguments_of(self.call))]
        return [self.work.layout.span(node) for node in nodes if node]

    def _has_comments(self) -> bool:
        if self.call is None or self.call.lineno == self.call.end_lineno or self.work.python_2_error:
            return False
        bounds = [bound for hole in self._holes() for bound in hole][1:] + [self.work.layout.span(self.call)[1]]
        return any(
            "#" in self.work.layout.text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)
        )

    def _refuse_doubtful(self, name: str, fixed: Call) -> None:
        if not self.meaning.is_sure:
            raise Unproven("the name may also stand for something else")
        if not name.startswith("."):
            for attribute in {shown(spelling).rpartition(".")[2] for spelling in (name, fixed.name)}:
                if attribute in self.work.setting.relatives.assigned:
                    raise Unproven(f"the program assigns to .{attribute}")

    def _edits(self, name: str, fixed: Call, has_new_arguments: bool) -> list[Edit]:
        if self.work.python_2_error:
            return []
        if self.mention.within.marks & F_STRING:
            self._refuse_in_text(has_new_arguments or fixed.name.startswith(".") and not name.startswith("."))
        if fixed.name.startswith(".") and not name.startswith("."):
            return [self._as_method(fixed.name)]
        edits = self._renaming(fixed.name) if fixed.name != name else []
        return [*edits, self._reshaping(fixed)] if has_new_arguments else edits

    def _refuse_in_text(self, reshapes: bool) -> None:
        """Before Python 3.12 the parser's columns may be wrong there, and quotes cannot be nested."""
        layout, node = self.work.layout, self.nodes[-1]
        if (
            reshapes
            or layout.segment(node) != ast.unparse(node)
            or _SHOWS_ITS_TEXT.match(layout.text, layout.span(node)[1])
        ):
            raise Unproven("it is inside an f-string")

    def _renaming(self, new_name: str) -> list[Edit]:
        layout, node = self.work.layout, self.nodes[-1]
        start, end = layout.span(node)
        if new_name.startswith("."):
            return [Edit(end - len(self.meaning.name) + 1, end, [new_name[1:]])]
        kept, text = self._spelling(new_name)
        self.keeps_base = kept > 0
        if kept == len(self.nodes) and not text:
            return []
        if kept == len(self.nodes) - 1 and text.startswith(".") and isinstance(node, ast.Attribute):
            return [Edit(end - len(node.attr), end, [text[1:]])]
        if "#" in layout.text[start:end]:
            raise Unproven("there is a comment inside the name")
        return [Edit(start, end, [(ast.unparse(self.nodes[kept - 1]) if kept else "") + text])]

    def _spelling(self, new_name: str) -> tuple[int, str]:
        """How many parts of the old spelling can stay, and what follows them."""
        work, scope, line = self.work, self.mention.within.scope, self.mention.base.lineno
        wanted = ".".join([shown(new_name), *self.beyond])
        module = "tf" if routes.is_tensorflow(new_name) else new_name.partition(":")[0]
        prefixes = [work.renamed.get(next(iter(self.meaning.bindings), Binding()), self.meaning.name)]
        for attribute in self.mention.attributes[: len(self.nodes) - 1]:
            prefixes.append(without_compat(f"{prefixes[-1]}.{attribute.attr}"))
        for count, prefix in reversed(list(enumerate(prefixes, 1))):
            is_loaded = f"{prefix}.".startswith(f"{module}.") and (prefix == wanted or not routes.is_inner(wanted))
            if prefix == wanted or is_loaded and wanted.startswith(f"{prefix}."):
                return count, wanted[len(prefix) :]
        if routes.is_inner(wanted):
            raise Unproven("its new module must be imported by hand")
        is_optional = module.partition(".")[0] not in ("tf", *sys.stdlib_module_names) and (
            scope.owner(ast.unparse(self.nodes[0])) is not scope.module
            or any(b.is_conditional for b in self.meaning.bindings[:1])
        )
        if is_optional:
            raise Unproven(f"the file would then always need {module}")
        if module != "builtins":
            return 0, work.spelling_of(module, scope, line) + wanted[len(module) :]
        if scope.owner(wanted) or scope.module.owner(wanted):
            raise Unproven(f"{wanted} means something else here")
        return 0, wanted

    def _as_method(self, method: str) -> Edit:
        assert self.call is not None
        (argument,) = arguments_of(self.call)
        node, (_, span) = argument.node, self._holes()
        if self._has_comments() or isinstance(node, ast.GeneratorExp):
            raise Unproven("a comment would be lost")
        is_bare = isinstance(node, _NEEDS_NO_BRACKETS) and node.lineno == node.end_lineno
        return Edit(*self.work.layout.span(self.call), [*([span] if is_bare else ["(", span, ")"]), f"{method}()"])

    def _reshaping(self, fixed: Call) -> Edit:
        assert self.call is not None
        old = {argument.node: number for number, argument in enumerate(arguments_of(self.call))}
        if any(isinstance(node, ast.GeneratorExp | ast.NamedExpr) for node in old):
            raise Unproven("an argument would need brackets of its own")
        arguments: list[tuple[str, int | str]] = []
        for keyword, node, text in fixed.arguments or ():
            if text.startswith("tf."):
                text = self._root() + text[2:]
            arguments.append((keyword, text or old[node]))
        whole = self.work.layout.span(self.call)
        return Edit(*whole, partial(_reshaped, self.work.layout.text, whole, self._holes(), arguments))

    def _root(self) -> str:
        if self.meaning.name == "tf":
            return ast.unparse(self.nodes[0])
        return self.work.spelling_of("tf", self.mention.within.scope, self.mention.base.lineno)


def _reshaped(text: str, whole: Span, holes: list[Span], arguments: list[tuple[str, int | str]]) -> Pieces:
    from tfcompat_legacy.migrate.static import reshaping

    return reshaping.call(text, whole, holes, arguments)
