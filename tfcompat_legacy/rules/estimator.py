"""tf.estimator, and the TPU estimator on a CPU or GPU."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import firing
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import absent, adapts, locate, patches, provides, rename, supply

_RESTORED = "tfcompat_legacy.restored.estimator."
_FROM_LIBRARY = {"summary": "From tensorflow-estimator 2.15.", "modern": "tf.keras"}

supply("tf.estimator", f"{_RESTORED}repairs:api", **_FROM_LIBRARY)
supply("tensorflow_estimator", f"{_RESTORED}repairs:package", **_FROM_LIBRARY)
supply("tf.python.estimator", private.LIBRARY, **_FROM_LIBRARY)
supply("tf.python.estimator.keras", f"{private.LIBRARY}.keras_lib", **_FROM_LIBRARY)
supply("tf.python.estimator.warm_starting_util", "tensorflow.python.training.warm_starting_util:",
       summary="Moved.", modern="tf.compat.v1.train.warm_start")  # fmt: skip
supply("tf.data.experimental.CheckpointInputPipelineHook", f"{_RESTORED}input_checkpoints:CheckpointInputPipelineHook",
       summary="Saves an estimator's place in its input.", modern="tf.train.Checkpoint(iterator=...)")  # fmt: skip
rename("tf.contrib.data.CheckpointInputPipelineHook", "tf.data.experimental.CheckpointInputPipelineHook")

for _name in ("tpu_config", "tpu_context", "tpu_estimator"):
    supply(f"tf.contrib.tpu.python.tpu.{_name}", f"{private.LIBRARY}.tpu.{_name}", **_FROM_LIBRARY)
supply("tf.contrib.tpu.bfloat16_scope", "tf.tpu.bfloat16_scope", summary="Moved.", modern="tf.compat.v1.tpu")
rename("tf.contrib.cluster_resolver.GceClusterResolver", "tf.distribute.cluster_resolver.GCEClusterResolver")
_TPU_ONLY = """AsyncCheckpointSaverHook InfeedQueue TPUDistributionStrategy Topology device_assignment
    export_estimator_savedmodel infeed_dequeue infeed_dequeue_tuple infeed_enqueue infeed_enqueue_tuple
    keras_to_tpu_model outfeed_dequeue outfeed_dequeue_tuple outfeed_enqueue outfeed_enqueue_tuple
    outside_all_rewrites profiler repeat while_loop"""

absent(" ".join(f"tf.contrib.tpu.{name}" for name in _TPU_ONLY.split()),
       "TPUEstimator with use_tpu=False, or tf.distribute.TPUStrategy on a TPU")  # fmt: skip
absent("tf.estimator.BoostedTreesClassifier tf.estimator.BoostedTreesRegressor tf.estimator.BoostedTreesEstimator "
       "tf.contrib.estimator.boosted_trees_classifier_train_in_memory "
       "tf.contrib.estimator.boosted_trees_regressor_train_in_memory",
       "TensorFlow Decision Forests, as the kernels for boosted trees are gone")  # fmt: skip
absent("tf.contrib.estimator.RNNClassifier tf.contrib.estimator.RNNEstimator",
       "a model_fn that calls tf.nn.dynamic_rnn")  # fmt: skip
absent("tf.contrib.estimator.DNNClassifierWithLayerAnnotations tf.contrib.estimator.DNNRegressorWithLayerAnnotations",
       "tf.estimator.DNNClassifier or DNNRegressor")  # fmt: skip


@provides("tf.keras.estimator.model_to_estimator", modern="model.fit")
def model_to_estimator(
    keras_model: Any = None,
    keras_model_path: str | None = None,
    custom_objects: Any = None,
    model_dir: str | None = None,
    config: Any = None,
    checkpoint_format: str = "saver",
) -> Any:
    """Makes an estimator of a compiled Keras model."""
    convert = locate(f"{private.LIBRARY}.keras_lib.model_to_estimator")
    return convert(keras_model, keras_model_path, custom_objects, model_dir, config, checkpoint_format)


@adapts("pandas_input_fn-text", "tf.estimator.inputs.pandas_input_fn", modern="frame.astype(object)")
def with_text_as_objects(make_input_fn: Callable[..., Any], x: Any, y: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Takes the columns of text that pandas 3 makes."""
    return make_input_fn(_text_as_objects(x), _text_as_objects(y), *args, **kwargs)


def _text_as_objects(data: Any) -> Any:
    if hasattr(data, "select_dtypes"):
        return data.astype(dict.fromkeys(data.select_dtypes("string"), object))
    return data.astype(object) if str(getattr(data, "dtype", "")) in ("str", "string") else data


@patches("first-checkpoint", "tf.train.CheckpointSaverHook.after_create_session", versions="-1.8", everyone=True,
         modern="")  # fmt: skip
def save_after_first_step(start: Callable[..., None], hook: Any, session: Any, coord: Any) -> None:
    """Training writes its first checkpoint after the first step, not before, and counts on from there."""
    firing.note("first-checkpoint")
    hook._save = lambda session, step: False
    try:
        start(hook, session, coord)
    finally:
        del hook._save
    hook._timer.reset()


def _is_local(estimator: Any, train_spec: Any, eval_spec: Any) -> bool:
    return not estimator.config.cluster_spec and estimator.config.task_type != "evaluator"


@adapts("train_and_evaluate-rounds", "tf.estimator.train_and_evaluate", versions="-1.9", when=_is_local,
        changes_numbers=True, modern="an input_fn that repeats")  # fmt: skip
def train_in_rounds(_: Callable[..., Any], estimator: Any, train_spec: Any, eval_spec: Any) -> Any:
    """Until `max_steps`, training starts over on its input after each evaluation."""
    if eval_spec.throttle_secs <= 0:
        raise ValueError(f"throttle_secs is the length of a round, and must be positive: {eval_spec.throttle_secs}")
    last_step = train_spec.max_steps
    evaluator = private.Evaluator(estimator, eval_spec, last_step)
    while True:
        hooks = [*train_spec.hooks, private.StopAtSecsHook(eval_spec.throttle_secs)]
        estimator.train(train_spec.input_fn, hooks, max_steps=last_step)
        result, exports = evaluator.evaluate_and_export()
        if not result.metrics:
            raise RuntimeError(f"A round of training left no new checkpoint in {estimator.model_dir}")
        if last_step is not None and result.metrics[tf.GraphKeys.GLOBAL_STEP] >= last_step:
            return result.metrics, exports
