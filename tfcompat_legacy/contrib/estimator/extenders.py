"""Wrappers around estimators, model functions and their optimizers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.restored.estimator.repairs import api

__all__ = [
    "TowerOptimizer", "clip_gradients_by_norm", "export_all_saved_models", "export_saved_model_for_mode",
    "forward_features", "replicate_model_fn",
]  # fmt: skip


class _OptimizerWrapper(tf.train.Optimizer):
    def __init__(self, optimizer: Any, name: str) -> None:
        super().__init__(False, name)
        self._optimizer = optimizer

    def compute_gradients(self, *args: Any, **kwargs: Any) -> Any:
        return self._optimizer.compute_gradients(*args, **kwargs)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        return self._optimizer.apply_gradients(grads_and_vars, global_step, name)

    def get_slot(self, var: Any, name: str) -> Any:
        return self._optimizer.get_slot(var, name)

    def get_slot_names(self) -> Any:
        return self._optimizer.get_slot_names()

    def variables(self) -> Any:
        return self._optimizer.variables()


class _ClippingOptimizer(_OptimizerWrapper):
    def __init__(self, optimizer: Any, clip_norm: Any) -> None:
        super().__init__(optimizer, f"ClipByNorm{optimizer.get_name()}")
        self._clip_norm = clip_norm

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        gradients, variables = zip(*grads_and_vars, strict=True)
        clipped, _ = tf.clip_by_global_norm(gradients, self._clip_norm)
        return super().apply_gradients(list(zip(clipped, variables, strict=True)), global_step, name)


def clip_gradients_by_norm(optimizer: Any, clip_norm: Any) -> Any:
    return _ClippingOptimizer(optimizer, clip_norm)


class TowerOptimizer(_OptimizerWrapper):
    """The optimizer of replicate_model_fn's one tower."""

    def __init__(self, optimizer_or_optimizer_fn: Any) -> None:
        optimizer = optimizer_or_optimizer_fn() if callable(optimizer_or_optimizer_fn) else optimizer_or_optimizer_fn
        super().__init__(optimizer, optimizer.get_name())


def replicate_model_fn(model_fn: Callable[..., Any], loss_reduction: str = tf.losses.Reduction.SUM_BY_NONZERO_WEIGHTS,
                       devices: Sequence[str] | None = None) -> Callable[..., Any]:  # fmt: skip
    """`model_fn` as one tower, on the given device or the default one. One tower's loss needs no reduction."""
    if loss_reduction == tf.losses.Reduction.NONE:
        raise ValueError("loss_reduction must say how to combine the towers' losses, and cannot be NONE")
    if devices and len(devices) > 1:
        raise NotImplementedError(
            "replicate_model_fn runs on one device. For several, use "
            "RunConfig(train_distribute=tf.distribute.MirroredStrategy(devices))."
        )

    def tower(features: Any, labels: Any, mode: str, params: Any = None, config: Any = None) -> Any:
        offered = {"labels": labels, "mode": mode, "params": params, "config": config}
        with tf.device(devices[0] if devices else ""):
            return model_fn(features, **{name: offered[name] for name in private.fn_args(model_fn) if name in offered})

    return tower


def forward_features(estimator: Any, keys: Any = None, sparse_default_values: Mapping[str, Any] | None = None) -> Any:
    """An estimator whose predictions also hold the features `keys`, or all of them."""

    def dense(key: str, features: Mapping[str, Any]) -> Any:
        if key not in features:
            raise ValueError(f"Cannot forward {key!r}: the features are {list(features)}")
        if not isinstance(features[key], tf.SparseTensor):
            return tf.convert_to_tensor(features[key])
        if key not in (sparse_default_values or {}):
            raise ValueError(f"To forward the sparse feature {key!r}, give it an entry in sparse_default_values")
        return tf.sparse.to_dense(features[key], (sparse_default_values or {})[key])

    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> Any:
        spec = estimator.model_fn(features, labels, mode, config)
        if spec.predictions is None:
            return spec
        chosen = features if keys is None else tf.nest.flatten(keys)
        forwarded = {key: dense(key, features) for key in chosen}
        if not isinstance(spec.predictions, dict) or not forwarded.keys().isdisjoint(spec.predictions):
            raise ValueError(f"To forward {list(forwarded)}, the predictions must be a dict without those keys")
        for key, output in (spec.export_outputs or {}).items():
            if key in ("predict", "serving_default") and isinstance(output, api.export.PredictOutput):
                output.outputs.update(forwarded)
        return spec._replace(predictions=spec.predictions | forwarded)

    return api.Estimator(model_fn, estimator.model_dir, estimator.config)


def export_all_saved_models(estimator: Any, export_dir_base: str, input_receiver_fn_map: Mapping[str, Any],
                            assets_extra: Any = None, as_text: bool = False, checkpoint_path: str | None = None,
                            strip_default_attrs: bool = True) -> Any:  # fmt: skip
    return estimator._export_all_saved_models(
        export_dir_base, input_receiver_fn_map, assets_extra, as_text, checkpoint_path, strip_default_attrs
    )


def export_saved_model_for_mode(estimator: Any, export_dir_base: str, input_receiver_fn: Any, assets_extra: Any = None,
                                as_text: bool = False, checkpoint_path: str | None = None,
                                strip_default_attrs: bool = True, mode: str = api.ModeKeys.PREDICT) -> Any:  # fmt: skip
    receivers = {mode: input_receiver_fn}
    return export_all_saved_models(
        estimator, export_dir_base, receivers, assets_extra, as_text, checkpoint_path, strip_default_attrs
    )
