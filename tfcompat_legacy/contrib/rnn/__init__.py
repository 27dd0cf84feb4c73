"""tf.contrib.rnn. The stock cells and static_rnn resolve to their names in tf.nn."""

from tfcompat_legacy.contrib.rnn.block_cells import GRUBlockCell, GRUBlockCellV2, LSTMBlockCell
from tfcompat_legacy.contrib.rnn.convolutional import Conv1DLSTMCell, Conv2DLSTMCell, Conv3DLSTMCell, ConvLSTMCell
from tfcompat_legacy.contrib.rnn.fused import (
    FusedRNNCell,
    FusedRNNCellAdaptor,
    LSTMBlockFusedCell,
    LSTMBlockWrapper,
    TimeReversedFusedRNN,
)
from tfcompat_legacy.contrib.rnn.gated_cells import IntersectionRNNCell, NASCell, SRUCell, UGRNNCell
from tfcompat_legacy.contrib.rnn.grid_cells import BidirectionalGridLSTMCell, GridLSTMCell, TimeFreqLSTMCell
from tfcompat_legacy.contrib.rnn.independent_cells import IndRNNCell, IndyGRUCell, IndyLSTMCell
from tfcompat_legacy.contrib.rnn.lstm_cells import (
    CoupledInputForgetGateLSTMCell,
    GLSTMCell,
    LayerNormBasicLSTMCell,
    PhasedLSTMCell,
)
from tfcompat_legacy.contrib.rnn.stacks import stack_bidirectional_dynamic_rnn, stack_bidirectional_rnn
from tfcompat_legacy.contrib.rnn.wrappers import AttentionCellWrapper, CompiledWrapper, HighwayWrapper
from tfcompat_legacy.private.rnn import LayerRNNCell
from tfcompat_legacy.private.sequences import best_effort_input_batch_size, transpose_batch_time

__all__ = [
    "AttentionCellWrapper", "BidirectionalGridLSTMCell", "CompiledWrapper", "Conv1DLSTMCell", "Conv2DLSTMCell",
    "Conv3DLSTMCell", "ConvLSTMCell", "CoupledInputForgetGateLSTMCell", "FusedRNNCell", "FusedRNNCellAdaptor",
    "GLSTMCell", "GRUBlockCell", "GRUBlockCellV2", "GridLSTMCell", "HighwayWrapper", "IndRNNCell", "IndyGRUCell",
    "IndyLSTMCell", "IntersectionRNNCell", "LSTMBlockCell", "LSTMBlockFusedCell", "LSTMBlockWrapper",
    "LayerNormBasicLSTMCell", "LayerRNNCell", "NASCell", "PhasedLSTMCell", "SRUCell", "TimeFreqLSTMCell",
    "TimeReversedFusedRNN", "UGRNNCell", "best_effort_input_batch_size", "stack_bidirectional_dynamic_rnn",
    "stack_bidirectional_rnn", "transpose_batch_time",
]  # fmt: skip
