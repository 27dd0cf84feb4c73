"""Export an estimator of tf.contrib.learn as a SavedModel."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.estimators.model_fn import PredictionKey, ProblemType
from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.restored.estimator.repairs import api


class InputFnOps(NamedTuple):
    features: Any
    labels: Any
    default_inputs: Any


def build_parsing_serving_input_fn(
    feature_spec: Any, default_batch_size: int | None = None
) -> Callable[[], InputFnOps]:
    return _as_input_fn(api.export.build_parsing_serving_input_receiver_fn(feature_spec, default_batch_size))


def build_default_serving_input_fn(features: Any, default_batch_size: int | None = None) -> Callable[[], InputFnOps]:
    return _as_input_fn(api.export.build_raw_serving_input_receiver_fn(features, default_batch_size))


def _as_input_fn(receiver_fn: Callable[[], Any]) -> Callable[[], InputFnOps]:
    def input_fn() -> InputFnOps:
        receiver = receiver_fn()
        return InputFnOps(receiver.features, None, receiver.receiver_tensors)

    return input_fn


def export_output(problem_type: int, outputs: Mapping[str, Any]) -> Any:
    """One of a model's output alternatives, as tf.estimator describes it."""
    only = next(iter(outputs.values())) if len(outputs) == 1 else None
    if problem_type == ProblemType.LINEAR_REGRESSION and only is not None:
        return api.export.RegressionOutput(only)
    scores = outputs.get(PredictionKey.SCORES, outputs.get(PredictionKey.PROBABILITIES, only))
    if problem_type in (ProblemType.CLASSIFICATION, ProblemType.LOGISTIC_REGRESSION) and scores is not None:
        classes = outputs.get(PredictionKey.CLASSES)
        return api.export.ClassificationOutput(
            scores, classes if classes is not None and classes.dtype == tf.string else None
        )
    return api.export.PredictOutput(outputs)


def output_alternatives(model: Any, default_key: str | None) -> tuple[Mapping[Any, Any], Any]:
    """The model's (problem type, outputs) by key, and the default key."""
    predictions = (
        model.predictions if isinstance(model.predictions, dict) else {PredictionKey.GENERIC: model.predictions}
    )
    alternatives = model.output_alternatives or {"default_output_alternative": (ProblemType.UNSPECIFIED, predictions)}
    if default_key is None and len(alternatives) == 1:
        (default_key,) = alternatives
    if default_key not in alternatives:
        raise ValueError(f"default_output_alternative_key must be one of {list(alternatives)}, not {default_key!r}")
    return alternatives, default_key


def signatures(inputs: Mapping[str, Any], alternatives: Mapping[Any, Any], default_key: Any) -> dict[str, Any]:
    """A signature for each output alternative. Those that take one string input classify or regress."""
    takes_examples = [tensor.dtype for tensor in inputs.values()] == [tf.string]
    by_key = {
        key: export_output(kind if takes_examples else ProblemType.UNSPECIFIED, outputs).as_signature_def(inputs)
        for key, (kind, outputs) in alternatives.items()
    }
    named = {f"default_input_alternative:{key}": signature for key, signature in by_key.items()}
    return named | {tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY: by_key[default_key]}


def write(session: Any, folder: Any, signature_defs: Mapping[str, Any], assets_extra: Mapping[str, str] | None,
          as_text: bool, strip_default_attrs: bool) -> bytes:  # fmt: skip
    """Write a SavedModel below `folder`, under a timestamp that appears only when the model is whole."""
    destination = private.timestamped_folder(folder)
    scratch = private.temporary_folder(destination)
    builder = tf.saved_model.Builder(scratch)
    builder.add_meta_graph_and_variables(
        session,
        [tf.saved_model.SERVING],
        signature_defs,
        tf.get_collection(tf.GraphKeys.ASSET_FILEPATHS),
        main_op=tf.group(tf.local_variables_initializer(), tf.tables_initializer()),
        strip_default_attrs=bool(strip_default_attrs),
    )
    builder.save(as_text)
    for name, source in (assets_extra or {}).items():
        copy = os.path.join(os.fsdecode(scratch), "assets.extra", name)
        tf.io.gfile.makedirs(os.path.dirname(copy))
        tf.io.gfile.copy(source, copy)
    tf.io.gfile.rename(scratch, destination)
    return destination


class ExportStrategy(NamedTuple):
    name: str
    export_fn: Callable[..., Any]
    strip_default_attrs: bool | None = None

    def export(
        self, estimator: Any, export_path: Any, checkpoint_path: str | None = None, eval_result: Any = None
    ) -> Any:
        offered = {"checkpoint_path": checkpoint_path, "eval_result": eval_result}
        offered["strip_default_attrs"] = self.strip_default_attrs
        wanted = {name: offered[name] for name in private.fn_args(self.export_fn) if name in offered}
        return self.export_fn(estimator, export_path, **wanted)


def make_export_strategy(serving_input_fn: Callable[[], Any], default_output_alternative_key: str | None = None,
                         assets_extra: Any = None, as_text: bool = False, exports_to_keep: int | None = 5,
                         strip_default_attrs: bool | None = None) -> ExportStrategy:  # fmt: skip
    """A strategy for either kind of estimator, which keeps the newest `exports_to_keep` exports."""
    options: dict[str, Any] = {"assets_extra": assets_extra, "as_text": as_text}
    if default_output_alternative_key is not None:
        options["default_output_alternative_key"] = default_output_alternative_key

    def export(estimator: Any, export_dir_base: Any, checkpoint_path: str | None = None,
               strip_default_attrs: bool = False) -> Any:  # fmt: skip
        made = estimator.export_savedmodel(export_dir_base, serving_input_fn, checkpoint_path=checkpoint_path,
                                           strip_default_attrs=strip_default_attrs, **options)  # fmt: skip
        names = (name.rstrip("/") for name in tf.io.gfile.listdir(export_dir_base))
        timestamps = sorted(name for name in names if len(name) == 10 and name.isdigit())
        for name in timestamps[:-exports_to_keep] if exports_to_keep else ():
            tf.io.gfile.rmtree(os.path.join(os.fsdecode(export_dir_base), name))
        return made

    return ExportStrategy("Servo", export, strip_default_attrs)
