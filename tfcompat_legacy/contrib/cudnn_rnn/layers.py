"""The layers of 1.5 and later, which own their parameters."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.contrib.cudnn_rnn import formats, saveables
from tfcompat_legacy.contrib.cudnn_rnn.network import run_network, training_dropout
from tfcompat_legacy.restored.cell_math import depth, size_along
from tfcompat_legacy.runtime.modern import tf

Layer: Any = tf.layers.Layer


class _CudnnLayer(Layer):
    """A stack of RNN layers with one variable, `opaque_kernel`. A state is (h, c) for an LSTM and otherwise (h,)."""

    _saveable_class: type[saveables.ParamsSaveable]

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_mode: str = formats.LINEAR_INPUT,
        direction: str = formats.UNIDIRECTIONAL,
        dropout: float = 0.0,
        seed: int | None = None,
        dtype: Any = tf.float32,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=dtype, name=name)
        formats.check_options(input_mode, direction)
        self.num_layers, self.num_units, self.input_mode, self.direction = num_layers, num_units, input_mode, direction
        self.num_dirs = 2 if direction == formats.BIDIRECTIONAL else 1
        self.rnn_mode = self._saveable_class.converter_class.rnn_mode
        self._dropout, self._seed = dropout, seed
        self._kernel_initializer = kernel_initializer or tf.glorot_uniform_initializer(seed)
        self._bias_initializer = bias_initializer or tf.zeros_initializer()
        self.saveable: Any = None
        self._converter: formats.Converter | None = None

    @property
    def _form(self) -> formats.Converter:
        if self._converter is None:
            raise RuntimeError(f"{type(self).__name__} does not know its input size until it is built or called")
        return self._converter

    @property
    def input_size(self) -> int:
        return self._form.input_size

    @property
    def canonical_weight_shapes(self) -> list[Any]:
        return self._form.weight_shapes()

    @property
    def canonical_bias_shapes(self) -> list[Any]:
        return self._form.bias_shapes()

    def state_shape(self, batch_size: Any) -> tuple[list[Any], ...]:
        parts = 2 if self.rnn_mode == "lstm" else 1
        return tuple([self.num_layers * self.num_dirs, batch_size, self.num_units] for _ in range(parts))

    def _first_parameters(self, shape: Any, dtype: Any, partition_info: Any = None) -> Any:
        """Each matrix and bias is initialized by its own shape."""
        weights = [self._kernel_initializer(size, dtype=dtype) for size in self.canonical_weight_shapes]
        biases = [self._bias_initializer(size, dtype=dtype) for size in self.canonical_bias_shapes]
        return self._form.cudnn_to_opaque(weights, biases)

    def build(self, input_shape: Any) -> None:
        if self._converter is not None:
            return
        shape = tf.TensorShape(input_shape)
        if shape.ndims != 3 or shape.as_list()[2] is None:
            raise ValueError(f"the inputs must be [time, batch, depth] with a known depth, but their shape is {shape}")
        sizes, options = (self.num_layers, self.num_units, shape.as_list()[2]), (self.input_mode, self.direction)
        self._converter = self._saveable_class.converter_class(*sizes, None, *options)
        self._set_scope(None)
        with tf.variable_scope(self._scope, auxiliary_name_scope=False) as scope:
            scope.set_partitioner(None)
            self.kernel = tf.get_variable("opaque_kernel", [self._form.size()], self.dtype, self._first_parameters)
        self._trainable_weights.append(self.kernel)
        name = f"{self.kernel.op.name}_saveable"
        saved = {saveable.name: saveable for saveable in tf.get_collection(tf.GraphKeys.SAVEABLE_OBJECTS)}
        self.saveable = saved.get(name)
        if self.saveable is None:
            scope = tf.get_variable_scope()  # the layer's own, unless the program calls build itself
            with tf.init_scope():
                self.saveable = self._saveable_class(self.kernel, *sizes, *options, scope, name)
            tf.add_to_collection(tf.GraphKeys.SAVEABLE_OBJECTS, self.saveable)
        self.built = True

    def call(
        self,
        inputs: Any,
        initial_state: Any = None,
        sequence_lengths: Any = None,
        time_major: bool = True,
        training: Any = True,
    ) -> Any:
        if depth(inputs) != self.input_size:
            raise ValueError(f"this layer was built for {self.input_size} inputs, but got {inputs}")
        shapes = self.state_shape(size_along(inputs, 1 if time_major else 0))
        if initial_state is None:
            initial_state = [tf.zeros([a, b, c] if time_major else [b, a, c], self.dtype) for a, b, c in shapes]
        elif not isinstance(initial_state, tuple | list) or len(initial_state) != len(shapes):
            raise TypeError(f"initial_state must be a tuple of {len(shapes)}, but is {initial_state!r}")
        dropout = training_dropout(self._dropout, training)
        state = tuple(initial_state)
        return run_network(self._form, self.kernel, inputs, state, sequence_lengths, time_major, dropout, self._seed)


class CudnnLSTM(_CudnnLayer):
    _saveable_class = saveables.CudnnLSTMSaveable


class CudnnGRU(_CudnnLayer):
    _saveable_class = saveables.CudnnGRUSaveable


class CudnnRNNTanh(_CudnnLayer):
    _saveable_class = saveables.CudnnRNNTanhSaveable


class CudnnRNNRelu(_CudnnLayer):
    _saveable_class = saveables.CudnnRNNReluSaveable
