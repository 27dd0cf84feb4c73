"""What is true of all the files that share a program with a file. A rewrite must hold whatever they do."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, cached_property

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.migrate.static import plain

_ASSIGNED = re.compile(r"\n[ \t]*(\w+)(?:\.\w+)*\.(\w+) *=(?!=)")
_TEXT = re.compile(r'""+')
_TEXT_PART = re.compile(r"""(?<=["'/^])([A-Za-z][\w.-]*?)(?:_\d+)?(?=["'/:])""")


class Relatives:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self._with: dict[str, list[Source]] = {}
        self._has: dict[str, bool] = {}

    def files_with(self, pattern: str) -> list[Source]:
        """Those whose code, without text and comments, matches `pattern`."""
        if pattern not in self._with:
            self._with[pattern] = [source for source in self.sources if re.search(pattern, source.code)]
        return self._with[pattern]

    def has_text(self, pattern: str) -> bool:
        """The same with their text and comments."""
        if pattern not in self._has:
            self._has[pattern] = any(source.has(pattern) for source in self.sources)
        return self._has[pattern]

    @cached_property
    def assigned(self) -> set[str]:
        """The attributes that they set on what they import, as `concat` in `tf.concat = mine`."""
        return {
            attribute
            for source in self.sources
            for imported in [_imported_names(source) | {"tf"}]
            for base, attribute in _ASSIGNED.findall(source.code)
            if base in imported
        }

    @cached_property
    def borrowed(self) -> set[str]:
        """The names that one of them may take from another, which must therefore stay bound."""
        names: set[str] = set()
        for source in self.sources if len(self.sources) > 1 else ():
            local = [item for item in source.imports if not item.module.startswith("tensorflow")]
            modules = _imported_names(source) - source.aliases.keys()
            names.update(item.member for item in local)
            for base, path in re.findall(r"(?<![\w.])(\w+)\.([\w.]+)", source.code):
                names.update(path.split(".") if base in modules else ())
            if any(item.member == "*" for item in local):
                names |= set(re.findall(r"(?<![\w.])\w+", source.code)) - _imported_names(source)
        return names

    @cached_property
    def name_parts(self) -> Counter[str]:
        """How often each word stands in their text as a name in a graph would: `a` and `b` in "a/b_1:0"."""
        texts = (source.text[slice(*text.span())] for source in self.sources for text in _TEXT.finditer(source.code))
        return Counter(part.lower() for text in texts if " " not in text for part in _TEXT_PART.findall(text))

    def may_look_up(self, *ops: str) -> bool:
        """Whether an op's default name may matter: they have it in a text."""
        return any(op.lower() in self.name_parts for op in ops)

    def is_free_name(self, name: str) -> bool:
        """Whether one text alone has `name`, and TensorFlow would not give it to an op of theirs."""
        is_default = _squeezed(name) in _op_names() or _squeezed(name) in self._called
        return self.name_parts[re.sub(r"_\d+$", "", name).lower()] == 1 and not is_default

    @cached_property
    def _called(self) -> set[str]:
        """Most functions name a scope after themselves."""
        words = {word for source in self.sources for word in re.findall(r"\.(\w+)\(", source.code)}
        return {_squeezed(word.removeprefix("streaming_").removesuffix("Optimizer")) for word in words}

    @cached_property
    def may_be_python_2(self) -> bool:
        from tfcompat_legacy.host.python2 import clues, suspects

        suspect = [source for source in self.sources if suspects.may_be_python_2(source)]
        context = clues.Context.of(self.sources if suspect else [])
        return any(clues.examine(source.path, context).weight for source in suspect)


def _squeezed(name: str) -> str:
    return re.sub(r"[_\d]", "", name).lower()


@cache
def _op_names() -> frozenset[str]:
    ops = (name.rpartition(".")[2] for name in plain.names() if name.startswith("tf.raw_ops."))
    return frozenset(map(_squeezed, [*ops, "gradients", "init", "save", "global_step", "rnn"]))


def _imported_names(source: Source) -> set[str]:
    return {item.alias or item.member or item.module.partition(".")[0] for item in source.imports}
