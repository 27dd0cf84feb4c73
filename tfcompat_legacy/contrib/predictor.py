"""tf.contrib.predictor: a trained model as a function from a dict of arrays to a dict of arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = ["from_contrib_estimator", "from_estimator", "from_saved_model"]

_DEFAULT_SIGNATURE = tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY


class Predictor:
    def __init__(self, session: Any, inputs: Mapping[str, str], outputs: Mapping[str, str]) -> None:
        self.session, self.graph = session, session.graph
        self.feed_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in inputs.items()}
        self.fetch_tensors = {key: self.graph.get_tensor_by_name(name) for key, name in outputs.items()}

    def __call__(self, input_dict: Mapping[str, Any]) -> Any:
        if unknown := input_dict.keys() - self.feed_tensors.keys():
            raise ValueError(f"The model has no inputs {sorted(unknown)}. It takes {sorted(self.feed_tensors)}.")
        feed = {self.feed_tensors[key]: value for key, value in input_dict.items() if value is not None}
        return self.session.run(self.fetch_tensors, feed)

    def __repr__(self) -> str:
        return f"Predictor(feed_tensors={self.feed_tensors}, fetch_tensors={self.fetch_tensors})"


def _of_signature(session: Any, signature: Any) -> Predictor:
    inputs, outputs = ({key: info.name for key, info in side.items()} for side in (signature.inputs, signature.outputs))
    return Predictor(session, inputs, outputs)


def _choose(signatures: Mapping[str, Any], key: str | None) -> Any:
    key = key or _DEFAULT_SIGNATURE
    for spelling in (key, f"default_input_alternative:{key}"):  # the second is contrib.learn's
        if spelling in signatures:
            return signatures[spelling]
    raise ValueError(f"The model has no signature {key!r}. It has {sorted(signatures)}.")


def from_saved_model(export_dir: Any, signature_def_key: str | None = None, signature_def: Any = None,
                     input_names: Mapping[str, str] | None = None, output_names: Mapping[str, str] | None = None,
                     tags: str | None = None, graph: Any = None, config: Any = None) -> Predictor:  # fmt: skip
    ways = sum(way is not None for way in (signature_def_key, signature_def, input_names))
    if ways > 1 or (input_names is None) != (output_names is None):
        raise ValueError("Give at most one of: signature_def_key, signature_def, or input_names with output_names.")
    session = tf.Session(graph=graph or tf.Graph(), config=config)
    with session.graph.as_default():
        meta_graph = tf.saved_model.load(session, (tags or "serve").replace(" ", "").split(","), export_dir)
    if input_names is not None and output_names is not None:
        return Predictor(session, input_names, output_names)
    return _of_signature(session, signature_def or _choose(meta_graph.signature_def, signature_def_key))


def _restored_session(estimator: Any, config: Any) -> Any:
    if estimator.latest_checkpoint() is None:
        raise ValueError(f"There is no checkpoint in {estimator.model_dir}: train the estimator first.")
    return tf.train.MonitoredSession(tf.train.ChiefSessionCreator(config=config, checkpoint_dir=estimator.model_dir))


def from_estimator(estimator: Any, serving_input_receiver_fn: Callable[[], Any], output_key: str | None = None,
                   graph: Any = None, config: Any = None) -> Predictor:  # fmt: skip
    if hasattr(estimator, "fit"):
        raise TypeError("This is an estimator of tf.contrib.learn: use from_contrib_estimator.")
    with (graph or tf.Graph()).as_default():
        receiver = serving_input_receiver_fn()
        spec = estimator.model_fn(receiver.features, None, "infer", estimator.config)
        signature = _choose(spec.export_outputs, output_key).as_signature_def(receiver.receiver_tensors)
        return _of_signature(_restored_session(estimator, config), signature)


def from_contrib_estimator(estimator: Any, prediction_input_fn: Callable[[], Any],
                           input_alternative_key: str | None = None, output_alternative_key: str | None = None,
                           graph: Any = None, config: Any = None) -> Predictor:  # fmt: skip
    if not hasattr(estimator, "fit"):
        raise TypeError("This is an estimator of tf.estimator: use from_estimator.")
    if input_alternative_key not in (None, "default_input_alternative"):
        raise ValueError(f"The only input alternative is 'default_input_alternative', not {input_alternative_key!r}")
    with (graph or tf.Graph()).as_default():
        inputs, alternatives, key = estimator._serving_graph(prediction_input_fn, output_alternative_key)
        names = ({name: tensor.name for name, tensor in side.items()} for side in (inputs, alternatives[key][1]))
        return Predictor(_restored_session(estimator, config), *names)
