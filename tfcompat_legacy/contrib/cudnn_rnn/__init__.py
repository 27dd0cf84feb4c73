"""tf.contrib.cudnn_rnn, built from ops that run on a CPU as well as on a GPU."""

from tfcompat_legacy.contrib.cudnn_rnn.cells import CudnnCompatibleGRUCell, CudnnCompatibleLSTMCell
from tfcompat_legacy.contrib.cudnn_rnn.formats import (
    CudnnParamsFormatConverterGRU,
    CudnnParamsFormatConverterLSTM,
    CudnnParamsFormatConverterRelu,
    CudnnParamsFormatConverterTanh,
)
from tfcompat_legacy.contrib.cudnn_rnn.layers import CudnnGRU, CudnnLSTM, CudnnRNNRelu, CudnnRNNTanh
from tfcompat_legacy.contrib.cudnn_rnn.saveables import (
    CudnnGRUSaveable,
    CudnnLSTMSaveable,
    CudnnRNNReluSaveable,
    CudnnRNNTanhSaveable,
)

__all__ = [
    "CudnnCompatibleGRUCell", "CudnnCompatibleLSTMCell", "CudnnGRU", "CudnnGRUSaveable", "CudnnLSTM",
    "CudnnLSTMSaveable", "CudnnParamsFormatConverterGRU", "CudnnParamsFormatConverterLSTM",
    "CudnnParamsFormatConverterRelu", "CudnnParamsFormatConverterTanh", "CudnnRNNRelu", "CudnnRNNReluSaveable",
    "CudnnRNNTanh", "CudnnRNNTanhSaveable",
]  # fmt: skip
