"""Losses whose arguments changed places for 1.0."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import clue, evidence, if_given, provides
from tfcompat_legacy.runtime.versions import span_of

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call


def _note(function: Callable[..., Any]) -> None:
    firing.note(f"nn.{function.__name__}")


def _logits_first(function: Callable[..., Any], rest: tuple[str, ...], args: tuple[Any, ...], **kwargs: Any) -> Any:
    """1.x refused positional arguments here, bar a leading None. So a call that has them is from 0.x."""
    names = ("_sentinel", "labels", "logits", *rest) if args and args[0] is None else ("logits", "labels", *rest)
    if args or "targets" in kwargs:
        _note(function)
    if "targets" in kwargs:
        kwargs["labels"] = kwargs.pop("targets")
    if len(args) > len(names) or not kwargs.keys().isdisjoint(names[: len(args)]):
        raise TypeError(f"{function.__name__} takes (logits, labels) by position, or labels= and logits=")
    kwargs |= dict(zip(names, args, strict=False))
    kwargs.pop("_sentinel", None)
    return function(**kwargs)


def _naming_logits(*rest: str) -> Callable[[Call], Call | None]:
    def fix(call: Call) -> Call | None:
        if call.positional and call.literal(call.positional[0]) is None:
            return call.naming("_sentinel", "labels", "logits", *rest).renaming(_sentinel=None, targets="labels")
        if call.positional or "targets" in call.keywords or not call.is_open and call.runs_as("-0.12"):
            return call.naming("logits", "labels", *rest).renaming(targets="labels")
        return None

    return fix


def _naming_predictions(old: tuple[str, str], *rest: str) -> Callable[[Call], Call | None]:
    def fix(call: Call) -> Call | None:
        count = len(call.positional)
        if count == 1 and old[1] in call.keywords or call.runs_as("-0.12") and (count > 1 or not call.is_open):
            return call.naming(*old, *rest)
        return None

    return fix


def _naming_inputs(call: Call) -> Call | None:
    if len(call.positional) == 3 and "labels" in call.keywords:
        return call.naming("inputs", after=2)
    third, fourth = map(call.is_integer_placeholder, [*call.positional, None, None, None, None][2:4])
    if third != fourth:
        return (
            call.reordering(("weights", "biases", "inputs", "labels"), ("weights", "biases", "labels", "inputs"))
            if fourth
            else None
        )
    if call.runs_as("-0.12") and (len(call.positional) > 3 or not call.is_open):
        call.leave("only their types show which argument holds the labels")
    return None


def _naming_ctc_arguments(call: Call) -> Call | None:
    if call.runs_as("-0.12") and (call.positional or not call.is_open):
        call.leave("only their types show which argument holds the labels")
    return call.naming("time_major", after=5) if len(call.positional) == 6 and call.runs_as("-1.1") else None


_BY_KEYWORD = "labels= and logits="


@provides("tf.nn.softmax_cross_entropy_with_logits", modern=_BY_KEYWORD, fix=_naming_logits("dim", "name", "axis"))
def softmax_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Any:
    """By position, the logits come first."""
    return _logits_first(tf.nn.softmax_cross_entropy_with_logits, ("dim", "name", "axis"), args, **kwargs)


@provides("tf.nn.sparse_softmax_cross_entropy_with_logits", modern=_BY_KEYWORD, fix=_naming_logits("name"))
def sparse_softmax_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Any:
    """By position, the logits come first."""
    return _logits_first(tf.nn.sparse_softmax_cross_entropy_with_logits, ("name",), args, **kwargs)


@provides("tf.nn.sigmoid_cross_entropy_with_logits", modern=_BY_KEYWORD, fix=_naming_logits("name"))
def sigmoid_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Any:
    """By position, the logits come first. The labels are also called `targets`."""
    return _logits_first(tf.nn.sigmoid_cross_entropy_with_logits, ("name",), args, **kwargs)


@provides("tf.nn.softmax_cross_entropy_with_logits_v2", modern=_BY_KEYWORD, fix=if_given("_sentinel"))
def softmax_cross_entropy_with_logits_v2(*args: Any, _sentinel: None = None, **kwargs: Any) -> Any:
    """Up to 1.12 its first parameter took only None."""
    if args and args[0] is None:
        firing.note("nn.softmax_cross_entropy_with_logits_v2")
        args = args[1:]
    return tf.nn.softmax_cross_entropy_with_logits_v2(*args, **kwargs)


def _predictions_first(function: Callable[..., Any], old: tuple[str, str], args: tuple[Any, ...], **kwargs: Any) -> Any:
    """For two arguments of the same type and shape, whose order only the version can tell."""
    if len(args) == 1 and old[1] in kwargs:
        _note(function)
        return function(**{old[0]: args[0]}, **kwargs)
    if len(args) > 1 and target.decide(span_of("-0.12"), f"The argument order of tf.nn.{function.__name__}"):
        _note(function)
        args = (args[1], args[0], *args[2:])
    return function(*args, **kwargs)


@provides("tf.nn.weighted_cross_entropy_with_logits", modern=_BY_KEYWORD,
          fix=_naming_predictions(("logits", "targets"), "pos_weight", "name"))  # fmt: skip
def weighted_cross_entropy_with_logits(*args: Any, **kwargs: Any) -> Any:
    """Before 1.0 the logits come first."""
    return _predictions_first(tf.nn.weighted_cross_entropy_with_logits, ("logits", "targets"), args, **kwargs)


@provides("tf.nn.log_poisson_loss", modern="targets= and log_input=",
          fix=_naming_predictions(("log_input", "targets"), "compute_full_loss", "name"))  # fmt: skip
def log_poisson_loss(*args: Any, **kwargs: Any) -> Any:
    """Before 1.0 `log_input` comes first."""
    return _predictions_first(tf.nn.log_poisson_loss, ("log_input", "targets"), args, **kwargs)


def _is_integer(value: Any) -> bool:
    return bool(tf.as_dtype(value.dtype).is_integer if hasattr(value, "dtype") else tf.constant(value).dtype.is_integer)


def _sampled(function: Callable[..., Any], args: tuple[Any, ...], **kwargs: Any) -> Any:
    if len(args) == 3 and "labels" in kwargs:
        _note(function)
        return function(*args[:2], inputs=args[2], **kwargs)
    if len(args) > 3:
        third, fourth = _is_integer(args[2]), _is_integer(args[3])
        subject = f"The argument order of tf.nn.{function.__name__}"
        if fourth if third != fourth else target.decide(span_of("-0.12"), subject):
            _note(function)
            args = (*args[:2], args[3], args[2], *args[4:])
    return function(*args, **kwargs)


@provides("tf.nn.nce_loss", modern="labels= and inputs=", fix=_naming_inputs)
def nce_loss(*args: Any, **kwargs: Any) -> Any:
    """Before 1.0 `inputs` comes before `labels`. Their types show which is which."""
    return _sampled(tf.nn.nce_loss, args, **kwargs)


@provides("tf.nn.sampled_softmax_loss", modern="labels= and inputs=", fix=_naming_inputs)
def sampled_softmax_loss(*args: Any, **kwargs: Any) -> Any:
    """Before 1.0 `inputs` comes before `labels`. Their types show which is which."""
    return _sampled(tf.nn.sampled_softmax_loss, args, **kwargs)


@provides("tf.nn.ctc_loss", modern="labels= and inputs=", fix=_naming_ctc_arguments)
def ctc_loss(*args: Any, **kwargs: Any) -> Any:
    """Before 1.0 `inputs` comes before the sparse `labels`, and `time_major` is sixth."""
    if args and not isinstance(args[0], tf.SparseTensor):
        old = (
            "inputs",
            "labels",
            "sequence_length",
            "preprocess_collapse_repeated",
            "ctc_merge_repeated",
            "time_major",
        )
        firing.note("nn.ctc_loss")
        return tf.nn.ctc_loss(**dict(zip(old[: len(args)], args, strict=True)), **kwargs)
    if len(args) == 6 and target.within("-1.1"):
        firing.note("nn.ctc_loss")
        return tf.nn.ctc_loss(*args[:5], time_major=args[5], **kwargs)
    return tf.nn.ctc_loss(*args, **kwargs)


for _loss in ("softmax", "sparse_softmax", "sigmoid"):
    clue(
        f"tf.nn.{_loss}_cross_entropy_with_logits",
        f"Calls {_loss}_cross_entropy_with_logits by position.",
        "-0.12",
        when=lambda use: use.args and use.args[0] != "None",
    )

_LABELS = re.compile(r"label|target|(?<![a-z])y_?(?![a-z_])", re.IGNORECASE)


@evidence("sampled-loss-order", "tf.nn.nce_loss tf.nn.sampled_softmax_loss", weight=0.45)
def names_labels(use: Use) -> str | None:
    """Gives a sampled loss its inputs before its labels."""
    third, fourth = (bool(_LABELS.search(argument)) for argument in [*use.args, "", "", "", ""][2:4])
    return "-0.12" if fourth and not third else None
