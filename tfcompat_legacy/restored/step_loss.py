"""The loss of one decoding step, for both generations of sequence_loss."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

_LABEL_WORDS = ("label", "target")


def step_loss(function: Callable[..., Any] | None, labels: Any, logits: Any, logits_first: str) -> Any:
    """Cross-entropy, or the program's own `softmax_loss_function`.

    That function got the logits first in the versions `logits_first`, then the labels first, and from 1.2 both by
    name. The wrong order is a type error, so the names of its parameters decide where they can.
    """
    if function is None:
        return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tf.reshape(labels, [-1]), logits=logits)
    parameters = inspect.signature(function).parameters
    takes_any_name = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    if {"labels", "logits"} <= parameters.keys() or takes_any_name and target.within("1.2-"):
        return function(labels=labels, logits=logits)
    names_labels = [any(word in name for word in _LABEL_WORDS) for name in list(parameters)[:2]]
    labels_first = names_labels[0] if sum(names_labels) == 1 else not target.within(logits_first)
    return function(labels, logits) if labels_first else function(logits, labels)
