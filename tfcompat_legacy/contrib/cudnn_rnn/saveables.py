"""Save a vector of parameters as the variables of the compatible cells, and restore it from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.contrib.cudnn_rnn import formats
from tfcompat_legacy.private import sequences as private
from tfcompat_legacy.runtime.modern import tf

SaveableObject: Any = private.SaveableObject


class ParamsSaveable(SaveableObject):
    converter_class: type[formats.Converter]

    def __init__(
        self,
        opaque_params: Any,
        num_layers: int,
        num_units: int,
        input_size: int,
        input_mode: str = formats.LINEAR_INPUT,
        direction: str = formats.UNIDIRECTIONAL,
        scope: Any = None,
        name: str = "cudnn_rnn_saveable",
    ) -> None:
        self._variables = opaque_params
        self.format_converter = self.converter_class(num_layers, num_units, input_size, None, input_mode, direction)
        prefix = getattr(scope, "name", scope)
        names = ["/".join(filter(None, (prefix, name))) for name in self.format_converter.canonical_names()]
        tensors = tf.nest.flatten(self.format_converter.opaque_to_tf_canonical(opaque_params))
        specs = [private.SaveSpec(tensor, "", name) for tensor, name in zip(tensors, names, strict=True)]
        super().__init__(tf.identity(opaque_params), specs, name)

    def restore(self, restored_tensors: Sequence[Any], restored_shapes: Any) -> Any:
        """A saver may restore the vector itself too. This comes after, as cuDNN was free to lay it out otherwise."""
        saver_scope = f"{tf.get_default_graph().get_name_scope()}/"
        uses = self._variables.op.outputs[0].consumers()
        with tf.control_dependencies(
            [op for op in uses if op.type.startswith("Assign") and op.name.startswith(saver_scope)]
        ):
            params = self.format_converter.tf_canonical_to_opaque(restored_tensors)
            return tf.assign(self._variables, params, validate_shape=False)


class CudnnLSTMSaveable(ParamsSaveable):
    converter_class = formats.CudnnParamsFormatConverterLSTM


class CudnnGRUSaveable(ParamsSaveable):
    converter_class = formats.CudnnParamsFormatConverterGRU


class CudnnRNNTanhSaveable(ParamsSaveable):
    converter_class = formats.CudnnParamsFormatConverterTanh


class CudnnRNNReluSaveable(ParamsSaveable):
    converter_class = formats.CudnnParamsFormatConverterRelu
