"""Print the API of the installed old TensorFlow as JSON. Runs on Python 2.7 and 3.x.

Each name maps to [identity, parameters]. Names of one object share an identity. A name inside a
private module that is not one of the public objects maps to null.
"""

import importlib
import inspect
import json
import os
import re
import sys
import types

import tensorflow as tf

PLAIN_VALUES = (type(None), bool, int, float, str, bytes, type(""), tuple, list, dict, set, frozenset)
NOT_API = {"absolute_import", "division", "print_function", "unicode_literals", "python", "core", "tools"}
NOT_API |= {"xrange", "plugin_dir", "s", "tf_export", "fact_eager_fallback"}
LEAKED = re.compile(
    r"tf\.(platform|pywrap_tensorflow|tensorboard|compiler|examples|compat\.\w+|nn\.(?!rnn_cell$|seq2seq$).*"
    r"|(app\.flags|flags|resources|sdca|user_ops)\..*)$"
)
# The contrib packages whose inner modules are recorded too.
WHOLE = (
    "layers|slim|framework|losses|metrics|rnn|seq2seq|legacy_seq2seq|crf|cudnn_rnn|training|data|lookup|opt"
    "|distributions|image|signal|nn|deprecated|keras|eager|tensorboard|learn|tpu"
)
DEEP = re.compile(r"tensorflow\.(python\.|contrib\.(%s)\.)" % WHOLE)
NOT_DEEP = re.compile(r"\.(gen_|api\b|standard_ops|framework_lib|estimator_lib)|_pb2|keras|distributions")
# Packages that `import tensorflow` left unloaded.
IMPORTED_BY_HAND = ["eager", "keras", "slim.nets", "tensorboard.plugins.projector", "cudnn_rnn"]


def parameters(thing):
    """The parameter names, with * and ** marks, or None where there is no Python signature."""
    if inspect.isclass(thing):
        if issubclass(thing, tuple) and hasattr(thing, "_fields") and "__new__" not in vars(thing):
            return list(thing._fields)
        if type(thing).__name__ == "VariableMetaclass":
            return None
        method = thing.__new__ if issubclass(thing, tuple) else getattr(thing, "__init__", None)
        names = parameters(getattr(method, "__func__", method))
        return names[1:] if names and names[0][0] != "*" else None
    while hasattr(thing, "_tf_decorator") or hasattr(thing, "__wrapped__"):
        thing = thing._tf_decorator.decorated_target if hasattr(thing, "_tf_decorator") else thing.__wrapped__
    if not isinstance(thing, types.FunctionType):
        return None
    spec = inspect.getargs(thing.__code__)
    if not spec.args and spec.varargs:  # an undeclared decorator: look at what it wraps
        inner = [cell.cell_contents for cell in thing.__closure__ or ()]
        inner = [f for f in inner if getattr(f, "__name__", None) == thing.__name__ and f is not thing]
        return parameters(inner[0]) if inner else None
    return [str(name) for name in spec.args] + ["*"] * bool(spec.varargs) + ["**"] * bool(spec[2])


def members(module):
    for name in sorted(dir(module)):
        if not name.startswith("_") and name not in NOT_API:
            try:
                yield name, getattr(module, name)
            except (AttributeError, ImportError):
                continue


def is_submodule(path, name, module):
    """Whether a module attribute is a part of the API, rather than an import that leaked."""
    full = path + "." + name
    if full in ("tf.flags", "tf.app.flags", "tf.contrib.framework.nest"):
        return True
    if not module.__name__.startswith("tensorflow") or LEAKED.match(full):
        return False
    if path.startswith("tf.contrib."):
        package = path.split(".")[2]
        return re.match("(%s)$" % WHOLE, package) and ".contrib.%s." % package in module.__name__
    return name == "user_ops" or not re.search(r"_ops$|^gen_|^ops$|_pb2$|_impl$|_lib$", name)


def public_names(path, module, ancestors=()):
    for name, thing in members(module):
        if not isinstance(thing, types.ModuleType):
            yield path + "." + name, thing
        elif is_submodule(path, name, thing) and thing not in ancestors and len(ancestors) < 3:
            yield path + "." + name, thing
            if path == "tf.contrib" and name in ("quantization", "specs"):  # re-exports of everything else
                continue
            for found in public_names(path + "." + name, thing, ancestors + (module,)):
                yield found


def is_object(thing):
    return not isinstance(thing, PLAIN_VALUES + (types.ModuleType,))


def deep_names():
    for path, module in sorted(sys.modules.items()):
        path = re.sub(r"^tensorflow_core\b", "tensorflow", path)
        if module is None or not DEEP.match(path) or NOT_DEEP.search(path):
            continue
        for name, thing in members(module):
            if is_object(thing):
                yield "tf" + path[len("tensorflow") :] + "." + name, thing


def main():
    dir(tf.contrib)
    for name in IMPORTED_BY_HAND:
        try:
            importlib.import_module("tensorflow.contrib." + name)
        except ImportError:
            continue
    found = dict(public_names("tf", tf))
    exported = set(map(id, found.values()))
    api = {}
    for name, thing in list(found.items()) + list(deep_names()):
        api[name] = [id(thing) if is_object(thing) else None, parameters(thing)] if id(thing) in exported else None
    json.dump(api, sys.stdout)
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
