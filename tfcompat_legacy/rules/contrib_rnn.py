"""Older names and classes in tf.contrib.rnn and tf.contrib.cudnn_rnn."""

from __future__ import annotations

from tfcompat_legacy.runtime.table import absent, keywords, supply

_MORE_CELLS = "tf.contrib.rnn.python.ops.rnn_cell"
_CUDNN = "tfcompat_legacy.contrib.cudnn_rnn."
_CUDNN_OPS = "tf.contrib.cudnn_rnn.python.ops.cudnn_rnn_ops"

keywords("tf.contrib.rnn.NASCell", use_biases="use_bias")
supply(f"{_MORE_CELLS}.LayerNormLSTMCell", "tfcompat_legacy.contrib.rnn.lstm_cells:LayerNormLSTMCell",
       summary="An LSTMCell with layer normalization.", modern="")  # fmt: skip
absent(
    " ".join(f"{_MORE_CELLS}.{cell}" for cell in ("CFNCell", "MinimalRNNCell", "NTMCell", "WeightNormLSTMCell")),
    "a subclass of tf.nn.rnn_cell.RNNCell",
)

for _name in ("CudnnGRU", "CudnnLSTM", "CudnnRNNRelu", "CudnnRNNTanh"):
    for _home, _versions in (("tf.contrib.cudnn_rnn", "-1.4"), (_CUDNN_OPS, None)):
        supply(f"{_home}.{_name}", f"{_CUDNN}models:{_name}", versions=_versions,
               summary="Owns no variable, and takes the parameters in each call.", modern="the layer")  # fmt: skip
supply("tf.contrib.cudnn_rnn.ops", f"{_CUDNN}models:", summary="The classes that take their parameters.", modern="")
for _name, _value in {
    "RNN_UNIDIRECTION": "UNIDIRECTIONAL",
    "RNN_BIDIRECTION": "BIDIRECTIONAL",
    "INPUT_LINEAR_MODE": "LINEAR_INPUT",
    "INPUT_SKIP_MODE": "SKIP_INPUT",
    "INPUT_AUTO_MODE": "AUTO_INPUT",
    "LSTM": "CudnnParamsFormatConverterLSTM.rnn_mode",
    "GRU": "CudnnParamsFormatConverterGRU.rnn_mode",
    "RNN_RELU": "CudnnParamsFormatConverterRelu.rnn_mode",
    "RNN_TANH": "CudnnParamsFormatConverterTanh.rnn_mode",
}.items():
    supply(f"{_CUDNN_OPS}.CUDNN_{_name} tf.contrib.cudnn_rnn.python.layers.cudnn_rnn.CUDNN_{_name}",
           f"{_CUDNN}formats:{_value}", summary="The text of an option.", modern="the text")  # fmt: skip
absent("tf.contrib.cudnn_rnn.RNNParamsSaveable", "CudnnLSTMSaveable and its like, or save the parameters as they are")
