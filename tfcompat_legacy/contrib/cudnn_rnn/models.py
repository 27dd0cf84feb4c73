"""The classes of 1.4 and earlier, and of cudnn_rnn_ops: the program makes the parameters, and passes them in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.contrib.cudnn_rnn import formats
from tfcompat_legacy.contrib.cudnn_rnn.network import run_network, training_dropout
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

__all__ = ["CudnnGRU", "CudnnLSTM", "CudnnRNNRelu", "CudnnRNNTanh"]


class _CudnnModel:
    """The type of the parameters decides that of the results, so `dtype` has nothing to add."""

    _converter_class: type[formats.Converter]

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_size: int,
        input_mode: str | None = None,
        direction: str = formats.UNIDIRECTIONAL,
        dtype: Any = tf.float32,
        dropout: float = 0.0,
        seed: int = 0,
        num_proj: int | None = None,
        *,
        seed2: int = 0,
    ) -> None:
        self.input_mode = input_mode or (formats.AUTO_INPUT if target.within("-1.2") else formats.LINEAR_INPUT)
        self._form = self._converter_class(num_layers, num_units, input_size, num_proj, self.input_mode, direction)
        self.num_layers, self.num_units, self.input_size, self.num_proj = num_layers, num_units, input_size, num_proj
        self.direction, self.rnn_mode = direction, self._form.rnn_mode
        self._dropout, self._seed = dropout, seed + seed2 or None

    def params_size(self) -> Any:
        return tf.constant(self._form.size())

    def params_to_canonical(self, params: Any) -> tuple[list[Any], list[Any]]:
        return self._form.opaque_to_cudnn(params)

    def canonical_to_params(self, weights: Sequence[Any], biases: Sequence[Any]) -> Any:
        return self._form.cudnn_to_opaque(weights, biases)

    def _run(self, inputs: Any, state: tuple[Any, ...], params: Any, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """After the parameters come the lengths, `time_major` and `is_training`, or in older calls only the last."""
        is_older = len(args) == 1 and isinstance(args[0], bool)
        names = ("is_training",) if is_older else ("sequence_lengths", "time_major", "is_training")
        return self._run_with(inputs, state, params, **dict(zip(names, args, strict=False)), **kwargs)

    def _run_with(
        self,
        inputs: Any,
        state: tuple[Any, ...],
        params: Any,
        sequence_lengths: Any = None,
        time_major: bool = True,
        is_training: Any = True,
    ) -> tuple[Any, ...]:
        params, dropout = tf.convert_to_tensor(params), training_dropout(self._dropout, is_training)
        outputs, state = run_network(
            self._form, params, inputs, state, sequence_lengths, time_major, dropout, self._seed
        )
        return outputs, *state


class CudnnLSTM(_CudnnModel):
    _converter_class = formats.CudnnParamsFormatConverterLSTM

    def __call__(self, input_data: Any, input_h: Any, input_c: Any, params: Any, *args: Any, **kwargs: Any) -> Any:
        """The outputs, the last h and the last c."""
        return self._run(input_data, (input_h, input_c), params, *args, **kwargs)


class _WithoutMemory(_CudnnModel):
    def __call__(self, input_data: Any, input_h: Any, params: Any, *args: Any, **kwargs: Any) -> Any:
        """The outputs and the last h."""
        return self._run(input_data, (input_h,), params, *args, **kwargs)


class CudnnGRU(_WithoutMemory):
    _converter_class = formats.CudnnParamsFormatConverterGRU


class CudnnRNNTanh(_WithoutMemory):
    _converter_class = formats.CudnnParamsFormatConverterTanh


class CudnnRNNRelu(_WithoutMemory):
    _converter_class = formats.CudnnParamsFormatConverterRelu
