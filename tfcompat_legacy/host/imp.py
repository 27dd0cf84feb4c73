"""The two functions of `imp`, which Python 3.12 removed, that training scripts used."""

from __future__ import annotations

import importlib.util
import sys
from importlib import reload
from types import ModuleType

from tfcompat_legacy.host.python2.loading import ProgramLoader

__all__ = ["load_source", "reload"]


def load_source(name: str, pathname: str) -> ModuleType:
    loader = ProgramLoader(name, pathname)
    spec = importlib.util.spec_from_file_location(name, pathname, loader=loader)
    assert spec is not None
    sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(sys.modules[name])
    return sys.modules[name]
