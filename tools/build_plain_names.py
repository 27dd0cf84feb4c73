"""Write data/plain.tsv: which names the installed TensorFlow has without this package, and which neither has.

usage: python tools/build_plain_names.py

migrate/static/plain.py describes the rows. Run this for a new TensorFlow, and after adding to contrib/.
"""

import functools
import inspect
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

import tfcompat_legacy
from tfcompat_legacy.migrate.static import plain
from tfcompat_legacy.runtime import activation, history, imports, overlay, table
from tfcompat_legacy.runtime.table import Kind

MISSING = object()
VERSIONS = ("0.12", "1.1", "1.4", "1.15")
# Importing this module gives other classes than naming it does.
NOT_FOR_IMPORT = {"tf.nn.rnn_cell"}


def member(owner: Any, attribute: str) -> Any:
    try:
        return getattr(owner, attribute, MISSING)
    except ImportError:  # from a lazy loader
        return MISSING


def real(root: str, name: str) -> Any:
    """The object at `name` below the real module `root`."""
    return functools.reduce(member, name.split(".")[1:], imports.real_import_module(root))


def imported(module: str) -> Any:
    """The real module. Python's own finder must have it, or this package would make one up."""
    package = module.rpartition(".")[0]
    path = getattr(imported(package), "__path__", None) if package else None
    if package and (path is None or module not in sys.modules and PathFinder.find_spec(module, path) is None):
        return MISSING
    try:
        return imports.real_import_module(module)
    except (ImportError, AttributeError):
        return MISSING


def inner(name: str) -> Any:
    """The object that `from tensorflow.python... import` gives for `name`."""
    module, _, attribute = overlay.import_name(name).rpartition(".")
    found = member(imported(module), attribute)
    return imported(f"{module}.{attribute}") if found is MISSING else found


def public_names(root: str, name: str = "tf") -> Iterator[tuple[str, Any]]:
    module = real(root, name)
    try:
        getattr(module, "__all__", None)  # a lazy module loads
    except ImportError:
        return
    for attribute in dir(module):
        if attribute[0] != "_" and (found := real(root, f"{name}.{attribute}")) is not MISSING:
            yield f"{name}.{attribute}", found
            is_api = isinstance(found, ModuleType) and ("api." in found.__name__ or "Lazy" in type(found).__name__)
            if (is_api or attribute == "flags") and attribute not in ("v1", "v2", "numpy") and name.count(".") < 4:
                yield from public_names(root, f"{name}.{attribute}")


def old_names() -> list[str]:
    """The names of every release, those that the rules lead to, and the modules that hold them."""
    names = [*history.names(), *table.namespaces(), *(rules[-1].action for rules in table.index(Kind.ALIAS).values())]
    parts = [name.split(".") for name in names if name.startswith("tf.") and "*" not in name]
    return sorted({".".join(name[:count]) for name in parts for count in range(2, len(name) + 1)})


def main_name(name: str) -> str:
    while True:
        aliases = table.index(Kind.ALIAS).get(name)
        following = aliases[-1].action if aliases else history.main_name(name)
        if following is None:
            return name
        name = following


def moved_parameters(name: str, thing: Any) -> list[str]:
    """The positional parameters of `thing`, if a release had others in those places."""
    is_class = inspect.isclass(thing)
    function = getattr(thing, "__new__" if issubclass(thing, tuple) else "__init__") if is_class else thing
    if not inspect.isfunction(function):
        return []
    parameters = list(inspect.signature(function).parameters.values())[is_class:]
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return []
    modern = [parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]
    olds = ([p for p in old if p != "**"] for old in history.signatures(name).values() if old and "*" not in old)
    return modern if any(old != modern[: len(old)] for old in olds) else []


def under_shim(name: str) -> Any:
    try:
        return overlay.resolve(name)
    except (AttributeError, ImportError):
        return MISSING


def find_twins(names: list[str], things: dict[str, Any]) -> dict[str, str]:
    """The public name of each of `names` that is one function or class with it under every version."""
    public = sorted((name for name in things if not name.startswith("tf.python.")), key=lambda name: (len(name), name))
    by_id = {id(things[name]): name for name in reversed(public) if callable(things[name])}
    twins = {name: by_id[id(thing)] for name in names if id(thing := under_shim(name)) in by_id}
    for version in VERSIONS:
        tfcompat_legacy.set_version(version)
        twins = {name: twin for name, twin in twins.items() if under_shim(name) is under_shim(twin)}
    return twins


def rows() -> Iterator[str]:
    activation.start_tensorflow()
    marks: dict[str, str] = defaultdict(str)
    things = dict(public_names("tensorflow.compat.v1"))
    for name in old_names():
        if not name.startswith("tf.python.") and (found := real("tensorflow.compat.v1", name)) is not MISSING:
            things[name] = found
    things = {name: thing for name, thing in things.items() if name.split(".")[1] not in ("python", "core")}
    in_2 = {name for name, _ in public_names("tensorflow")}
    in_2 |= {name for name in things if real("tensorflow", name) is not MISSING}
    # All are looked up first, since the package makes up some inner modules as it resolves names.
    for name, found in [(name, inner(name)) for name in old_names() if name.startswith("tf.python.")]:
        main = main_name(name)
        is_its_own = main == name or under_shim(main) is MISSING
        if found is not MISSING and (is_its_own or found is (things[main] if main in things else inner(main))):
            things[name] = found
    for name in things:
        marks[name] += plain.IN_PLAIN
    for name in in_2:
        marks[name] += plain.IN_TENSORFLOW_2
    for name, thing in things.items():
        if isinstance(thing, ModuleType) and not name.startswith("tf.python."):
            importable = name not in NOT_FOR_IMPORT and imported(f"tensorflow.compat.v1{name[2:]}") is not MISSING
            marks[name] += plain.IMPORTABLE * importable
    old = {name for name in old_names() if name not in things}
    provided = set()
    for version in VERSIONS:
        tfcompat_legacy.set_version(version)
        provided |= {name for name in old if under_shim(name) is not MISSING}
    for name in old - provided:
        marks[name] += plain.NOWHERE
    twins = find_twins(
        [name for name in provided if name.startswith("tf.contrib.") and main_name(name) == name], things
    )
    for name in sorted({*marks, *provided}):
        thing = things.get(name if name in things else twins.get(name, main_name(name)))
        columns = [marks[name], ",".join(moved_parameters(name, thing)), twins.get(name, "")]
        if any(columns):
            yield "\t".join([name, *columns]).rstrip()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    plain.PLAIN_FILE.write_text("".join(f"{row}\n" for row in rows()), "ascii")
