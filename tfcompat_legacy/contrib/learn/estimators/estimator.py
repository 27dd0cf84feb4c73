"""The estimator of tf.contrib.learn: fit, evaluate and predict, each in a graph of its own."""

from __future__ import annotations

import contextlib
import copy
import itertools
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers.feature_column_ops import infer_real_valued_columns
from tfcompat_legacy.contrib.learn import serving
from tfcompat_legacy.contrib.learn.estimators.model_fn import MetricKey, ModeKeys, ModelFnOps
from tfcompat_legacy.contrib.learn.estimators.run_config import RunConfig
from tfcompat_legacy.contrib.learn.estimators.scikit import NotFittedError, Parameters, concatenate
from tfcompat_legacy.contrib.learn.learn_io.data_feeder import Feeder
from tfcompat_legacy.contrib.learn.metric_spec import metric_ops
from tfcompat_legacy.contrib.learn.monitor_hook import replace_monitors_with_hooks
from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import target

InputFn = Callable[[], Any]


def infer_real_valued_columns_from_input_fn(input_fn: InputFn) -> list[Any]:
    with tf.Graph().as_default():
        return infer_real_valued_columns(input_fn()[0])


def infer_real_valued_columns_from_input(x: Any) -> list[Any]:
    return infer_real_valued_columns_from_input_fn(Feeder(x, None, 1).input_fn)


def _input(x: Any, y: Any, input_fn: InputFn | None, batch_size: int | None,
           training: bool = False) -> tuple[InputFn, list[Any]]:  # fmt: skip
    """The input function, and the hooks that feed it."""
    if input_fn is None:
        if x is None:
            raise ValueError("Give either x or input_fn.")
        feeder = Feeder(x, y, batch_size, training)
        return feeder.input_fn, [tf.train.FeedFnHook(feeder.feed_fn)]
    if any(value is not None for value in (x, y, batch_size)):
        raise ValueError("With input_fn, x, y and batch_size must be left out.")
    return input_fn, []


def _rows(batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        if isinstance(batch, dict):
            count = len(next(iter(batch.values())))
            yield from ({key: values[row] for key, values in batch.items()} for row in range(count))
        else:
            yield from batch


class Trainable:
    """Has `fit`."""


class Evaluable:
    """Has `evaluate` and `model_dir`."""


class BaseEstimator(Parameters, Evaluable, Trainable):
    """Subclasses build the model, in _get_train_ops, _get_eval_ops and _get_predict_ops."""

    _get_train_ops: Callable[..., Any]
    _get_eval_ops: Callable[..., Any]
    _get_predict_ops: Callable[..., Any]

    def __init__(self, model_dir: str | None = None, config: Any = None) -> None:
        config = config or RunConfig()
        if model_dir and config.model_dir and os.fspath(model_dir) != config.model_dir:
            raise ValueError(f"model_dir is {model_dir!r}, but the config's is {config.model_dir!r}")
        self._model_dir = os.fspath(model_dir or config.model_dir or tempfile.mkdtemp())
        if not (model_dir or config.model_dir):
            tf.logging.warning("Using temporary folder as model directory: %s", self._model_dir)
        self._config = config.replace(model_dir=self._model_dir)
        self._label_specs: Any = None

    @property
    def config(self) -> Any:
        return copy.deepcopy(self._config)

    @property
    def model_dir(self) -> str:
        return self._model_dir

    def latest_checkpoint(self) -> str | None:
        return tf.train.latest_checkpoint(self._model_dir)

    def get_variable_names(self) -> list[str]:
        return [name for name, _ in tf.train.list_variables(self._checkpoint())]

    def get_variable_value(self, name: str) -> Any:
        return tf.train.load_variable(self._checkpoint(), name)

    def fit(self, x: Any = None, y: Any = None, input_fn: InputFn | None = None, steps: int | None = None,
            batch_size: int | None = None, monitors: Any = None, max_steps: int | None = None) -> Any:  # fmt: skip
        if steps is not None and max_steps is not None:
            raise ValueError("Give steps or max_steps, not both.")
        input_fn, hooks = _input(x, y, input_fn, batch_size, training=True)
        if max_steps is not None and self.latest_checkpoint() and self.get_variable_value("global_step") >= max_steps:
            return self
        hooks += replace_monitors_with_hooks(monitors, self)
        if steps is not None or max_steps is not None:
            hooks.append(tf.train.StopAtStepHook(steps, max_steps))
        with self._new_graph(private.replica_device_setter(self._config)) as step:
            model = self._get_train_ops(*self._labelled(input_fn))
            if not isinstance(model, ModelFnOps):
                model = ModelFnOps(ModeKeys.TRAIN, train_op=model[0], loss=model[1])
            tf.add_to_collection(tf.GraphKeys.LOSSES, model.loss)
            hooks += [
                tf.train.NanTensorHook(model.loss),
                tf.train.LoggingTensorHook({"loss": model.loss, "step": step}, every_n_iter=100),
            ]
            loss = None
            with self._training_session(model, hooks + model.training_hooks) as session:
                while not session.should_stop():
                    _, loss = session.run([model.train_op, model.loss])
        tf.logging.info("Loss for final step: %s.", loss)
        return self

    def partial_fit(self, x: Any = None, y: Any = None, input_fn: InputFn | None = None, steps: int = 1,
                    batch_size: int | None = None, monitors: Any = None) -> Any:  # fmt: skip
        return self.fit(x, y, input_fn, steps, batch_size, monitors)

    def evaluate(self, x: Any = None, y: Any = None, input_fn: InputFn | None = None, feed_fn: Any = None,
                 batch_size: int | None = None, steps: int | None = None, metrics: Mapping[Any, Any] | None = None,
                 name: str | None = None, checkpoint_path: str | None = None, hooks: Any = None,
                 log_progress: bool = True) -> dict[str, Any]:  # fmt: skip
        if metrics is not None and not isinstance(metrics, dict):
            raise ValueError(f"metrics must be a dict, not {metrics!r}")
        input_fn, feeding = _input(x, y, input_fn, batch_size)
        feeding += [tf.train.FeedFnHook(feed_fn)] if feed_fn else []
        checkpoint = checkpoint_path or self._checkpoint()
        with self._new_graph() as step:
            model = self._get_eval_ops(*self._labelled(input_fn), metrics)
            pairs = getattr(model, "eval_metric_ops", model)
            streaming = {key: pair for key, pair in pairs.items() if isinstance(pair, (list, tuple)) and len(pair) == 2}
            update = tf.group(*(update for _, update in streaming.values()))
            values = pairs | {key: value for key, (value, _) in streaming.items()} | {"global_step": step}
            final = tf.train.FinalOpsHook(values)
            with self._restored_session(model, checkpoint, [*feeding, *(hooks or ()), final]) as session:
                for done in range(1, steps + 1) if steps else itertools.count(1):
                    if session.should_stop():
                        break
                    session.run(update)
                    if steps and log_progress:
                        tf.logging.info("Evaluation [%d/%d]", done, steps)
        results = final.final_ops_values
        folder = os.path.join(self._model_dir, f"eval_{name}" if name else "eval")
        private.write_metrics(folder, results, results["global_step"])
        return results

    def predict(self, x: Any = None, input_fn: InputFn | None = None, batch_size: int | None = None,
                outputs: Any = None, as_iterable: bool = True) -> Any:  # fmt: skip
        batches = self._predict_batches(x, input_fn, batch_size, outputs)
        if as_iterable:
            return _rows(batches)
        with contextlib.closing(batches):
            return next(batches) if x is None else concatenate(batches)

    def export(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("TensorFlow has removed session bundles, which export wrote. Use export_savedmodel.")

    def _predict_batches(self, x: Any, input_fn: InputFn | None, batch_size: int | None, outputs: Any) -> Any:
        input_fn, hooks = _input(x, None, input_fn, batch_size)
        checkpoint = self._checkpoint()
        with self._new_graph():
            inputs = input_fn()
            model = self._get_predict_ops(inputs[0] if isinstance(inputs, (list, tuple)) else inputs)
            predictions = getattr(model, "predictions", model)
            if outputs:
                if not isinstance(predictions, dict) or predictions.keys().isdisjoint(outputs):
                    raise ValueError(f"outputs={outputs} names none of the predictions, {predictions}")
                predictions = {key: value for key, value in predictions.items() if key in outputs}
            is_constant = not hooks and not tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS)
            session = self._restored_session(model, checkpoint, hooks)

        def batches() -> Iterator[Any]:
            with session:
                while not session.should_stop():
                    yield session.run(predictions)
                    if is_constant:
                        break

        return batches()

    def _checkpoint(self) -> str:
        if path := self.latest_checkpoint():
            return path
        raise NotFittedError(f"Couldn't find trained model at {self._model_dir}.")

    @contextlib.contextmanager
    def _new_graph(self, device: Any = None) -> Iterator[Any]:
        """Gives the global step."""
        with tf.Graph().as_default(), tf.device(device):
            tf.set_random_seed(self._config.tf_random_seed)
            yield tf.train.create_global_step()

    def _labelled(self, input_fn: InputFn) -> tuple[Any, Any]:
        """Features and labels. The labels' types are kept, as the model function gets labels to predict too."""
        features, labels = input_fn()
        if labels is not None:
            self._label_specs = tf.nest.map_structure(tf.type_spec_from_value, labels)
        return features, labels

    def _session_config(self) -> Any:
        if target.within("-1.0"):
            return self._config.tf_config
        return self._config.session_config or tf.ConfigProto(allow_soft_placement=True)

    def _restored_session(self, model: Any, checkpoint: str, hooks: list[Any]) -> Any:
        creator = tf.train.ChiefSessionCreator(
            getattr(model, "scaffold", None),
            self._config.evaluation_master,
            self._session_config(),
            checkpoint_filename_with_path=checkpoint,
        )
        return tf.train.MonitoredSession(creator, hooks)

    def _training_session(self, model: Any, hooks: list[Any]) -> Any:
        config, scaffold = self._config, model.scaffold or tf.train.Scaffold()
        if not scaffold.saver and not tf.get_collection(tf.GraphKeys.SAVERS):
            saver = tf.train.Saver(
                sharded=True,
                max_to_keep=config.keep_checkpoint_max,
                keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
                defer_build=True,
                save_relative_paths=True,
            )
            tf.add_to_collection(tf.GraphKeys.SAVERS, saver)
        chief_hooks = list(model.training_chief_hooks)
        interval = config.save_checkpoints_secs, config.save_checkpoints_steps
        if any(interval) and not any(isinstance(hook, tf.train.CheckpointSaverHook) for hook in hooks + chief_hooks):
            chief_hooks.insert(0, tf.train.CheckpointSaverHook(self._model_dir, *interval, scaffold=scaffold))
        return tf.train.MonitoredTrainingSession(
            config.master, config.is_chief, self._model_dir, scaffold, hooks, chief_hooks, save_checkpoint_secs=0,
            save_summaries_steps=config.save_summary_steps, config=self._session_config(),
            log_step_count_steps=config.log_step_count_steps, max_wait_secs=config.session_creation_timeout_secs,
        )  # fmt: skip


def _placeholder(spec: Any) -> Any:
    if isinstance(spec, tf.SparseTensorSpec):
        return tf.sparse_placeholder(spec.dtype)
    return None if spec is None else tf.placeholder(spec.dtype, [None, *spec.shape[1:]] if spec.shape.ndims else None)


class Estimator(BaseEstimator):
    """`model_fn(features, labels)` may also take mode, params, config and model_dir.

    It returns ModelFnOps, or (predictions, loss, train_op).
    """

    def __init__(self, model_fn: Any = None, model_dir: str | None = None, config: Any = None, params: Any = None,
                 feature_engineering_fn: Any = None) -> None:  # fmt: skip
        if model_fn is not None and params is not None and "params" not in private.fn_args(model_fn):
            raise ValueError(f"The estimator has params, but its model function {model_fn} does not take them")
        super().__init__(model_dir, config)
        self._model_fn = model_fn
        self._feature_engineering_fn = feature_engineering_fn
        self.params = params

    def export_savedmodel(self, export_dir_base: Any, serving_input_fn: InputFn,
                          default_output_alternative_key: str | None = None, assets_extra: Any = None,
                          as_text: bool = False, checkpoint_path: str | None = None,
                          strip_default_attrs: bool = False) -> bytes:  # fmt: skip
        checkpoint = checkpoint_path or self._checkpoint()
        with self._new_graph():
            signatures = serving.signatures(*self._serving_graph(serving_input_fn, default_output_alternative_key))
            with tf.Session(config=self._session_config()) as session:
                tf.train.Saver(sharded=True).restore(session, checkpoint)
                return serving.write(session, export_dir_base, signatures, assets_extra, as_text, strip_default_attrs)

    def _serving_graph(self, serving_input_fn: InputFn, default_key: str | None) -> tuple[Any, Any, Any]:
        """The tensors to feed, the output alternatives, and the key of the default one."""
        inputs = serving_input_fn()
        if not hasattr(inputs, "default_inputs"):
            raise ValueError("The serving input function must return InputFnOps, with its default_inputs.")
        tf.train.get_or_create_global_step()
        model = self._call_model_fn(inputs.features, None, ModeKeys.INFER)
        return inputs.default_inputs, *serving.output_alternatives(model, default_key)

    def _call_model_fn(self, features: Any, labels: Any, mode: str, metrics: Any = None) -> Any:
        if self._feature_engineering_fn:
            features, labels = self._feature_engineering_fn(features, labels)
        offered = {"mode": mode, "params": self.params, "config": self.config, "model_dir": self._model_dir}
        wanted = {name: offered[name] for name in private.fn_args(self._model_fn) if name in offered}
        model = self._model_fn(features, labels, **wanted)
        if not isinstance(model, ModelFnOps):
            if not isinstance(model, (list, tuple)) or len(model) != 3:
                raise ValueError("The model function must return ModelFnOps, or (predictions, loss, train_op).")
            model = ModelFnOps(mode, *model)
        model.eval_metric_ops.update(metric_ops(metrics or {}, features, labels, model.predictions))
        return model

    def _get_train_ops(self, features: Any, labels: Any) -> Any:
        return self._call_model_fn(features, labels, ModeKeys.TRAIN)

    def _get_eval_ops(self, features: Any, labels: Any, metrics: Any) -> Any:
        model = self._call_model_fn(features, labels, ModeKeys.EVAL, metrics)
        if MetricKey.LOSS not in model.eval_metric_ops:
            model.eval_metric_ops[MetricKey.LOSS] = tf.metrics.mean(model.loss)
        return model

    def _get_predict_ops(self, features: Any) -> Any:
        return self._call_model_fn(features, tf.nest.map_structure(_placeholder, self._label_specs), ModeKeys.INFER)
