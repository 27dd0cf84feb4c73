"""Read a pickled VocabularyProcessor without letting the file run code."""

from __future__ import annotations

import importlib.util
import inspect
import io
import pickle
import sys
from typing import Any, NamedTuple

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn import preprocessing
from tfcompat_legacy.runtime import callers

_OWN_MODULES = ("tensorflow.contrib.learn.python.learn.preprocessing.", preprocessing.__name__)
_OWN_NAMES = ("VocabularyProcessor", "CategoricalVocabulary", "tokenizer")
_HARMLESS = {
    "builtins": {"int", "object"},
    "__builtin__": {"int", "long", "object"},
    "collections": {"defaultdict", "Counter", "OrderedDict"},
    "copyreg": {"_reconstructor"},
    "copy_reg": {"_reconstructor"},
    "_codecs": {"encode"},
    "numpy": {"dtype"},
    "numpy.core.multiarray": {"scalar"},
    "numpy._core.multiarray": {"scalar"},
}


class _Held(NamedTuple):
    """One of the program's functions, out of the file's reach while it loads."""

    function: Any


def _is_program_module(name: str) -> bool:
    top = name.partition(".")[0]
    if top in sys.modules:
        return callers.is_legacy(vars(sys.modules[top]))
    spec = importlib.util.find_spec(top)
    return spec is not None and callers.is_legacy({"__name__": top, "__file__": spec.origin})


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith(_OWN_MODULES) and name in _OWN_NAMES:
            return getattr(preprocessing, name)
        if name in _HARMLESS.get(module, ()):
            return super().find_class(module, name)
        if _is_program_module(module):
            found = super().find_class(module, name)
            if inspect.isfunction(found) and callers.is_legacy(found.__globals__):
                return _Held(found)
            if inspect.isclass(found) and issubclass(
                found, (preprocessing.VocabularyProcessor, preprocessing.CategoricalVocabulary)
            ):
                return found
        raise pickle.UnpicklingError(
            f"it names {module}.{name}, which is neither a part of a vocabulary nor a function of this program. "
            "If you trust the file, read it with pickle.load"
        )


def load_processor(filename: str) -> preprocessing.VocabularyProcessor:
    with tf.io.gfile.GFile(filename, "rb") as file:
        data = io.BytesIO(file.read())
    try:
        processor = _Unpickler(data, encoding="utf-8", errors="surrogateescape").load()
    except (pickle.UnpicklingError, EOFError, TypeError, AttributeError) as error:
        raise pickle.UnpicklingError(f"Cannot restore a VocabularyProcessor from {filename}: {error}.") from error
    if not isinstance(processor, preprocessing.VocabularyProcessor):
        raise pickle.UnpicklingError(f"{filename} holds a {type(processor).__name__}, not a VocabularyProcessor.")
    vars(processor).update({key: held.function for key, held in vars(processor).items() if isinstance(held, _Held)})
    return processor
