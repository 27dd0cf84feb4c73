"""The variables that optimizers and moving averages keep beside the model's."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, patches

_SLOTS = f"{core.LOCATOR}slot_creator.create_slot"
_graphs_from_0x: WeakSet[Any] = WeakSet()


@patches(
    "slots-outside-scopes",
    f"{_SLOTS} {_SLOTS}_with_initializer",
    everyone=True,
    modern="reuse only inside `with tf.variable_scope(...)`",
    silent=True,
)
def slot_as_plain_variable(create: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A slot can be made while reuse is left on. Before 1.0 it is named by the name scope."""
    scope = tf.get_variable_scope()
    if target.within("1.0-") and scope.reuse is not True:
        return create(*args, **kwargs)
    call = inspect.signature(create).bind(*args, **kwargs)
    graph = tf.get_default_graph()
    wanted = f"{call.arguments['primary'].op.name}/{call.arguments['name']}"
    if target.within("1.0-") and graph not in _graphs_from_0x:
        if any(variable.op.name == f"{scope.name}/{wanted}".lstrip("/") for variable in tf.global_variables()):
            return create(*args, **kwargs)
        _graphs_from_0x.add(graph)  # 1.x would stop here, having no slot to reuse
    if scope.reuse is True:
        firing.note("slots-outside-scopes", "a slot made while reuse is on")
    call.arguments["name"] = graph.unique_name(wanted, mark_as_used=False).rpartition("/")[2]
    with tf.variable_scope(tf.VariableScope(False, graph.get_name_scope()), auxiliary_name_scope=False):
        return create(*call.args, **call.kwargs)


def _averages_tensors(average: Any, var_list: Any = None) -> bool:
    """0.12 could not debias while reusing, so a program that averages then is from 0.11."""
    return any(isinstance(item, tf.Tensor) for item in var_list or ()) and not tf.get_variable_scope().reuse


@patches(
    "average-debias",
    "tf.train.ExponentialMovingAverage.apply",
    versions="0.12",
    changes_numbers=True,
    when=_averages_tensors,
    modern="zero_debias=True",
)
def always_debias(apply: Callable[..., Any], average: Any, var_list: Any = None) -> Any:
    """The moving average of a tensor is always debiased."""
    average._zero_debias = True
    return apply(average, var_list)


@patches(
    "debias-first-step",
    f"{core.LOCATOR}moving_averages._zero_debias",
    versions="0.12",
    changes_numbers=True,
    everyone=True,
    modern="",
)
def count_from_one(debias: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Debiasing counts its steps from one."""

    firing.note("debias-first-step")

    def get(getter: Callable[..., Any], name: str, **options: Any) -> Any:
        if name.rpartition("/")[2].startswith("local_step"):
            options["initializer"] = tf.ones_initializer()
        return getter(name, **options)

    with tf.variable_scope(tf.get_variable_scope(), custom_getter=get, auxiliary_name_scope=False):
        return debias(*args, **kwargs)


def _debiasing_was_not_there(variable: Any, value: Any, decay: Any, *args: Any, **kwargs: Any) -> bool:
    reusing = tf.get_variable_scope().reuse is True
    return not args and "zero_debias" not in kwargs and (target.within("-0.11") or reusing and not _has_bias(variable))


def _has_bias(variable: Any) -> bool:
    return any(other.op.name.endswith(f"{variable.op.name}/biased") for other in tf.global_variables())


@adapts(
    "assign_moving_average-plain",
    "tf.python.training.moving_averages.assign_moving_average",
    when=_debiasing_was_not_there,
    modern="zero_debias=False",
)
def without_debiasing(assign: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Before 0.12 it does not debias, and so works while reuse is left on."""
    return assign(*args, zero_debias=False, **kwargs)
