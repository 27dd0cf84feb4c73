"""A quick search for what may be Python 2, so that a Python 3 program is never parsed twice.

It errs towards yes. `clues` parses the files that it picks.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from tfcompat_legacy.host.python2 import names
from tfcompat_legacy.inference.source import Source

_WORD = re.compile(r"\w+")
_OLD_WORDS = {*names.BUILTINS, *names.METHODS, *names.MODULES, "StopIteration", "__nonzero__", "__cmp__"} - {
    "file", "buffer", "long", "input", "apply", "next", "message", "decode", "thread", "commands", "sets", "md5",
}  # fmt: skip
# Each starts with a literal, which the regular expression engine finds fast. Text literals are all quotes here.
_OLD_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"print\b(?<![\w.]print)[ \t]*(?:[^ \t(=,).]|\([^\n]*\)[ \t]*[%.+,*][^\n()]*(?:\([^\n]*\))?[ \t]*\n)",
        r"except [\w.]+ *, *\w+ *:",
        r"raise [\w.]+ *,",
        r"lambda *\(",
        r"long\((?<![\w.]long\()",
        r"file\((?<![\w.]file\()",
        r"cmp *=",
        r"\.(?:keys|values|items)\(\)(?:[ \t]*[\[+]|\.(?:sort|index))",
        r"\.next\(\)",
        r"range\((?<![\w.]range\()[^\n]*\)[ \t]*[+*]",
        *(rf"{call}\((?<![\w.]{call}\()(?:(?<=array\({call}\()|(?<=len\({call}\()|(?<=append\({call}\()|[^\n]*\)\[)"
          for call in ("map", "zip", "filter")),
        r"= *(?:range|map|zip|filter)\((?<![,(])",
        r"= *[\w.]+\.(?:keys|values|items)\(\)[ \t]*\n",
        r"array\([\w.]+\.(?:keys|values|items)\(\)",
    )
]  # fmt: skip
_DIVISION = re.compile(r"/(?<!//)(?!/)(?! *(?:\d*\.\d|\d+\.|float\(|np\.|tf\.|math\.))")
_ASSIGNED = re.compile(r"[ \t]*([\w., ]+?) */?=(?! *(?:int|float|(?:np|tf|math)\.[\w.]+)\()")
_SIZE = re.compile(r"range\([^\n]*|\[[^\[\]\n]*\](?: *\*[^\n]*)?|(?:shape|zeros|ones|empty)\([^\n]*")
_ROUNDED = re.compile(r"int\((?:[^()]|\([^()]*\))*\)")


def may_be_python_2(source: Source) -> bool:
    code = source.code
    imported = {name for item in source.imports if item.module[:3] == "six" for name in (item.member, item.alias)}
    return (
        not (_OLD_WORDS - imported).isdisjoint(_WORD.findall(code))
        or re.match(r"\n#![^\n]*python2", source.text) is not None
        or re.search(r"open\(.*['\"]r?b?U['\"]", source.text) is not None
        or any(name in code for name in names.MEMBERS)
        or any(f"{item.module}.{item.member}" in names.MEMBERS for item in source.imports)
        or any(item.module in names.MODULES or is_sibling(item.module, str(source.path)) for item in source.imports)
        or any(pattern.search(code) for pattern in _OLD_SPELLINGS)
        or "\n\t" in code
        and "\n " in code
        or _may_divide_sizes(source)
    )


def is_sibling(module: str, file: str) -> bool:
    """Whether `import module` in a package's file names a neighbour, which only Python 2 looked for."""
    folder, top = os.path.dirname(file), module.partition(".")[0]
    if not top or top in sys.stdlib_module_names or folder in sys.path:
        return False
    return os.path.exists(os.path.join(folder, "__init__.py")) and has_module(folder, top)


def has_module(folder: str, name: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name + ending)) for ending in (".py", os.sep + "__init__.py"))


def _dividing_lines(code: str) -> Iterator[str]:
    end = 0
    while division := _DIVISION.search(code, end):
        end = code.find("\n", division.start()) % (len(code) + 1)
        yield code[code.rfind("\n", 0, division.start()) + 1 : end]


def _may_divide_sizes(source: Source) -> bool:
    if any(item[:2] == ("__future__", "division") for item in source.imports):
        return False
    lines = list(_dividing_lines(source.code))
    if not lines:
        return False
    quotients = {word for line in lines if (match := _ASSIGNED.match(line)) for word in _WORD.findall(match[1])}
    sizes = _ROUNDED.sub("", "\n".join(_SIZE.findall(source.code)))
    return _DIVISION.search(sizes) is not None or not (quotients - {"self"}).isdisjoint(_WORD.findall(sizes))
