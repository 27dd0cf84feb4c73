"""Private names of the RNN cells and functions."""

from tfcompat_legacy.private import lazy_names

_CELLS = "tf_keras.src.layers.rnn.legacy_cells:"
NAMES = {
    "assert_like_rnncell": "tensorflow.python.ops.rnn_cell_impl:assert_like_rnncell",
    "LayerRNNCell": _CELLS + "LayerRNNCell",
    "zero_state_tensors": _CELLS + "_zero_state_tensors",
    "CellWrapper": "tf_keras.src.layers.rnn.legacy_cell_wrappers:_RNNCellWrapperV1",
    "concat_shape": "tensorflow.python.ops.rnn_cell_impl:_concat",
    "reverse_seq": "tensorflow.python.ops.rnn:_reverse_seq",
}
__getattr__ = lazy_names(globals(), NAMES)
