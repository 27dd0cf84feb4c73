"""What tf.keras.experimental and tf.keras.mixed_precision.experimental had."""

from __future__ import annotations

import os
from typing import Any

from tfcompat_legacy.private import tf_keras as private
from tfcompat_legacy.runtime.modern import tf

_DEFAULT: Any = object()


class PeepholeLSTMCell(tf.keras.layers.LSTMCell):
    """An LSTM cell whose gates also see its memory."""

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        for gate in ("input", "forget", "output"):
            name = f"{gate}_gate_peephole_weights"
            setattr(self, name, self.add_weight(name, (self.units,), initializer=self.kernel_initializer))

    def _compute_carry_and_output(self, inputs: Any, outputs: Any, memory: Any) -> Any:
        kernels = tf.split(self.recurrent_kernel, 4, axis=1)
        sums = [x + tf.matmul(h, kernel) for x, h, kernel in zip(inputs, outputs, kernels, strict=True)]
        return self._compute_carry_and_output_fused(sums, memory)

    def _compute_carry_and_output_fused(self, sums: Any, memory: Any) -> Any:
        write, forget, candidate, read = sums
        gate = self.recurrent_activation
        kept = gate(forget + self.forget_gate_peephole_weights * memory) * memory
        memory = kept + gate(write + self.input_gate_peephole_weights * memory) * self.activation(candidate)
        return memory, gate(read + self.output_gate_peephole_weights * memory)


def _architecture_file(folder: Any) -> str:
    return os.path.join(os.fsdecode(folder), "assets", "saved_model.json")


def export_saved_model(model: Any, saved_model_path: Any, custom_objects: Any = None, as_text: bool = False,
                       input_signature: Any = None, serving_only: bool = False) -> None:  # fmt: skip
    """Write the serving graph, the weights and the architecture.

    The graphs for training and evaluation are not written, so no clone is made that would need `custom_objects`.
    """
    if as_text:
        raise NotImplementedError("export_saved_model(as_text=True) is not provided. Export the binary form.")
    tf.saved_model.save(model, os.fsdecode(saved_model_path), private.trace_model_call(model, input_signature))
    try:
        architecture = model.to_json()
    except NotImplementedError:  # a subclassed model can be served, but not loaded back
        return
    with tf.io.gfile.GFile(_architecture_file(saved_model_path), "w") as file:
        file.write(architecture)


def load_from_saved_model(saved_model_path: Any, custom_objects: Any = None) -> Any:
    with tf.io.gfile.GFile(_architecture_file(saved_model_path)) as file:
        model = tf.keras.models.model_from_json(file.read(), custom_objects)
    model.load_weights(os.path.join(os.fsdecode(saved_model_path), "variables", "variables")).expect_partial()
    return model


class Policy(private.policies.Policy):
    def __init__(self, name: str, loss_scale: Any = _DEFAULT) -> None:
        usual_scale = "dynamic" if name == "mixed_float16" else None
        if str(name).endswith("_float32_vars") or loss_scale not in (_DEFAULT, usual_scale):
            raise NotImplementedError(
                "Policies that end in _float32_vars, or that have a loss scale of their own, are not provided. Call "
                "tf.keras.layers.enable_v2_dtype_behavior(), and use 'mixed_float16' and a LossScaleOptimizer."
            )
        super().__init__("_infer" if name == "infer" else name)
        self.loss_scale = tf.train.experimental.DynamicLossScale() if usual_scale else None

    @property
    def should_cast_variables(self) -> bool:
        return bool(self.variable_dtype != self.compute_dtype)


def global_policy() -> Policy:
    return Policy(private.policies.global_policy().name)


def set_policy(policy: Any) -> None:
    policy = Policy(policy) if isinstance(policy, str) else policy
    name = None if policy is None or policy.compute_dtype is None else policy.name
    if name or private.policies.global_policy().compute_dtype:  # with TensorFlow 1's dtypes, Keras refuses even None
        private.policies.set_global_policy(name)


class _Scale:
    """A loss scale: the old program calls it, and Keras uses it as a tensor."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __call__(self) -> Any:
        return self._value

    def __tf_tensor__(self, dtype: Any = None, name: str | None = None) -> Any:
        return tf.convert_to_tensor(self._value, dtype, name)

    def __rtruediv__(self, other: Any) -> Any:
        return other / self._value


class LossScaleOptimizer(private.LossScaleOptimizer):
    """`loss_scale` is "dynamic", a number, or a tf.train.experimental.LossScale."""

    def __init__(self, opt: Any, loss_scale: Any) -> None:
        scales = tf.train.experimental
        if isinstance(loss_scale, scales.DynamicLossScale):
            if loss_scale.multiplier != 2:
                raise NotImplementedError("A dynamic loss scale whose multiplier is not 2 is not provided.")
            super().__init__(opt, True, loss_scale.initial_loss_scale, loss_scale.increment_period)
        elif loss_scale == "dynamic":
            super().__init__(opt)
        else:
            is_fixed = isinstance(loss_scale, scales.FixedLossScale)
            super().__init__(opt, False, loss_scale.get_config()["loss_scale_value"] if is_fixed else loss_scale)

    @property
    def loss_scale(self) -> Any:
        return _Scale(super().loss_scale)
