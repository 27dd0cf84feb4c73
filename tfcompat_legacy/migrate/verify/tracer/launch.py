"""Start a program under the tracer. The arguments are the run's folder, "-m" or "--", the program and its own."""

from __future__ import absolute_import

import importlib
import json
import os
import runpy
import sys
import types

from . import frames, hooks, seeds
from .journal import Journal
from .tracing import Tracer

SETTINGS = "settings.json"


def _run_script(path):
    # type: (str) -> None
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        source = file.read()
    main = types.ModuleType("__main__")
    main.__file__ = path
    sys.modules["_tfcompat_launcher"], sys.modules["__main__"] = sys.modules["__main__"], main
    exec(compile(source, path, "exec", dont_inherit=True), vars(main))


def main():
    # type: () -> None
    folder, command = sys.argv[1], sys.argv[2:]
    with open(os.path.join(folder, SETTINGS)) as file:
        settings = json.load(file)
    watcher = hooks.Watcher(settings["locators"])
    journal = Journal(settings["journal"], settings["exempt"])
    journal.watch(watcher)
    seeds.pin(watcher)
    Tracer(folder, settings, journal).install(watcher)
    if command[0] == "-m":
        frames.own_packages.add(command[1].partition(".")[0])
    if settings["shim"]:
        sys.exit(importlib.import_module("tfcompat_legacy.cli").main(["run"] + command))
    sys.argv[:] = command[1:]
    if command[0] == "-m":
        sys.path[0] = os.getcwd()
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        _run_script(command[1])
