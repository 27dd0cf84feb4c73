"""Make the random numbers that a program leaves to chance the same in every run, on every release."""

from __future__ import absolute_import

import functools
import itertools
import random
import sys
from collections import Counter

import numpy as np

from . import TYPE_CHECKING, frames, hooks
from .store import to_text

if TYPE_CHECKING:
    from typing import Any, Callable

SEED = 1357924680  # also marks the ops that were seeded here
_OPS_A_SITE = 10007
_SEEDED_MODULES = ("random_ops", "candidate_sampling_ops", "image_ops", "image_ops_impl", "nn_ops")
_PIPELINE_MODULES = ("data_flow_ops", ".data.")
# Keras draws a seed for each op, in ways that changed. Those draws must not move an unseeded stream on.
_drawn_by_keras = set()  # type: set[int]
_is_unseeded = {}  # type: dict[Any, bool]


def _is_keras_inside(module):
    # type: (str) -> bool
    return "keras" in module and any(part in module for part in ("backend", "initializers", "layers"))


class OpSeeds(object):
    """An op's own seed gives the same stream on every release; a graph's seed does not.

    Seeds are counted for each line of the program, so that an op more on one side shifts few others.
    """

    def __init__(self):
        # type: () -> None
        self._sites = {}  # type: dict[tuple[str, int], int]
        self._counts = Counter()  # type: Counter[int]
        self._random_ops = 0

    def get_seed(self, original, op_seed):
        # type: (Callable[..., Any], Any) -> Any
        self._random_ops += 1
        site = frames.Site()
        caller = site.modules[0] if site.modules else ""
        is_open = op_seed is None or (isinstance(op_seed, int) and op_seed in _drawn_by_keras)
        if is_open and caller.rpartition(".")[2] in _SEEDED_MODULES:
            number = self._sites.setdefault((site.file, site.line), len(self._sites))
            self._counts[number] += 1
            return SEED, number * _OPS_A_SITE + self._counts[number]
        if op_seed is None and any(part in caller for part in _PIPELINE_MODULES):
            return None, None  # no seed would give the same order, so let it show as random
        return original(op_seed)

    def build_loop(self, original, loop, *args, **kwargs):
        # type: (Callable[..., Any], Any, *Any, **Any) -> Any
        """Overlapping iterations draw in any order. Other loops stay as they are, since old releases can fail."""
        ops_before = self._random_ops
        result = original(loop, *args, **kwargs)
        if self._random_ops != ops_before and _draws(loop):  # an initializer is made in the body, but runs outside
            _run_one_iteration_at_a_time(loop)
        return result


def _keep_order(shuffle, dataset, buffer_size, seed=None, *args, **kwargs):
    # type: (Callable[..., Any], Any, Any, Any, *Any, **Any) -> Any
    """Releases shuffle differently under one seed. Without the shuffle, the rest of a pipeline can be compared."""
    return shuffle(dataset, 1 if seed is None else buffer_size, seed, *args, **kwargs)


def _draws(loop):
    # type: (Any) -> bool
    for op in loop.pivot.graph.get_operations():
        context = op._get_control_flow_context() if "seed2" in op.node_def.attr else None
        while context is not None and context is not loop:
            context = context.outer_context
        if context is loop:
            return True
    return False


def _run_one_iteration_at_a_time(loop):
    # type: (Any) -> None
    loop._parallel_iterations = 1
    for op in loop.pivot.graph.get_operations():
        if op.type in ("Enter", "RefEnter") and to_text(op.get_attr("frame_name")) == loop.name:
            setting = op.node_def.attr["parallel_iterations"]
            setting.i = 1
            if getattr(op, "_c_op", None):  # then node_def is a copy
                op._set_attr("parallel_iterations", setting)


def _caller():
    # type: () -> tuple[str, bool]
    """The calling module, and whether it is the program's."""
    frame = next(frames.callers(), None)
    return (frames.module_of(frame), frames.is_program(frame)) if frame else ("", False)


def _is_open(args, kwargs):
    # type: (tuple[Any, ...], dict[str, Any]) -> bool
    return all(value is None for value in list(args) + list(kwargs.values()))


def _pin_global_generator(module):
    # type: (Any) -> None
    """Seed NumPy's or Python's global generator, until the program gives it a seed of its own."""
    spare, seeds = random.Random(SEED), itertools.count(SEED)

    def seed(original, *args, **kwargs):
        # type: (Callable[..., Any], *Any, **Any) -> Any
        _is_unseeded[module] = _is_open(args, kwargs)
        if module is random:
            _draw_as_python2(vars(random)["_inst"], _is_unseeded[module])
        return original(next(seeds)) if _is_unseeded[module] else original(*args, **kwargs)

    def randint(original, *args, **kwargs):
        # type: (Callable[..., Any], *Any, **Any) -> Any
        if not _is_keras_inside(_caller()[0]):
            return original(*args, **kwargs)
        op_seed = spare.getrandbits(30) if _is_unseeded[module] else original(*args, **kwargs)
        _drawn_by_keras.add(op_seed)
        return op_seed

    def shuffle(original, *args, **kwargs):
        # type: (Callable[..., Any], *Any, **Any) -> Any
        if not (_is_unseeded[module] and "keras." in _caller()[0]):  # its releases shuffle at different times
            original(*args, **kwargs)

    for around in seed, randint, shuffle:
        hooks.wrap(module, around.__name__, around)
    module.seed()


def _import_without_drawing(original, name, *args, **kwargs):
    # type: (Callable[..., Any], str, *Any, **Any) -> Any
    """Some releases of a library draw numbers as they load, modern TensorFlow among them."""
    package = name.partition(".")[0]
    if package in sys.modules:
        return original(name, *args, **kwargs)
    states = [(random, random.setstate, random.getstate()), (np.random, np.random.set_state, np.random.get_state())]
    result = original(name, *args, **kwargs)
    if frames.is_installed(getattr(sys.modules.get(package), "__file__", None) or ""):
        for module, restore, state in states:
            if _is_unseeded[module]:
                restore(state)
    return result


def _draw_as_python2(generator, enable):
    # type: (Any, bool) -> None
    """Python 2 and 3 draw the same floats, but make integers of them differently."""
    vars(generator).pop("_randbelow", None)
    if enable and bytes is not str:
        exact = generator._randbelow
        generator._randbelow = lambda limit: int(generator.random() * limit) if 0 < limit < 2**53 else exact(limit)


def _pin_new_generators():
    # type: () -> None
    """Seed the generators that the program makes without a seed."""
    seeds = itertools.count(SEED // 2)

    def seeded(make, *args, **kwargs):
        # type: (Callable[..., Any], *Any, **Any) -> Any
        return make(next(seeds)) if _is_open(args, kwargs) and _caller()[1] else make(*args, **kwargs)

    def construct(original, generator, *args, **kwargs):
        # type: (Callable[..., Any], Any, *Any, **Any) -> None
        seeded(functools.partial(original, generator), *args, **kwargs)
        if type(generator) is random.Random and _is_open(args, kwargs) and _caller()[1]:
            _draw_as_python2(generator, True)

    hooks.wrap(random.Random, "__init__", construct)
    hooks.wrap(hooks.make_patchable(np.random, "RandomState"), "__init__", construct)
    if hasattr(np.random, "default_rng"):
        hooks.wrap(np.random, "default_rng", seeded)


def pin(watcher):
    # type: (hooks.Watcher) -> None
    _pin_global_generator(np.random)
    _pin_global_generator(random)
    _pin_new_generators()
    hooks.wrap(hooks.BUILTINS, "__import__", _import_without_drawing)
    op_seeds = OpSeeds()
    watcher.wrap("get_seed", op_seeds.get_seed)
    watcher.wrap("shuffle", _keep_order)
    watcher.wrap("while_loop", op_seeds.build_loop)
