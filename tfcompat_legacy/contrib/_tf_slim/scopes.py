"""How the rules read and steer the scopes in which tf-slim builds a layer."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._tf_slim.ops.arg_scope import arg_scope_func_key, current_arg_scope


def scoped_arguments(layer: Callable[..., Any], scope: dict[str, Any] | None = None) -> dict[str, Any]:
    """The arguments that an arg_scope, by default the open one, gives to `layer`."""
    return (current_arg_scope() if scope is None else scope).get(arg_scope_func_key(layer), {})


def given_arguments(layer: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Every argument that a call passes to `layer`, itself or through arg_scope, by name."""
    return scoped_arguments(layer) | inspect.signature(layer).bind_partial(*args, **kwargs).arguments


def overriding_trainable(**trainable: bool) -> AbstractContextManager[None]:
    """Say which new variables are trainable, by the last part of their names, whatever their layer asks for."""

    def create(next_creator: Callable[..., Any], **details: Any) -> Any:
        details["trainable"] = trainable.get(details["name"].rpartition("/")[2], details["trainable"])
        return next_creator(**details)

    return tf.variable_creator_scope(create)
