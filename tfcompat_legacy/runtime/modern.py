"""The real TensorFlow and NumPy, for rule files, which must load without importing either."""

from __future__ import annotations

import importlib
from typing import Any


class LazyModule:
    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        value = vars(self)[attribute] = getattr(importlib.import_module(self.__name), attribute)
        return value


tf: Any = LazyModule("tensorflow.compat.v1")
np: Any = LazyModule("numpy")
