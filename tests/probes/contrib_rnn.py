"""The cells and functions of tf.contrib.rnn, and the cells of tf.contrib.cudnn_rnn."""

import cells
import tensorflow as tf
from cells import home, static_rnn, steps
from probing import initialize, probe, run, tensor, variables


def outcome(outputs, state=()):
    """Computed in one run, which is several times quicker than one for each tensor."""
    names, outputs, state, gradients = cells.outcome(outputs, state)
    return names, run((outputs, state, gradients))


def cell(kind, *args, **kwargs):
    return lambda: getattr(tf.contrib.rnn, kind)(*args, **kwargs)


def two_steps(make_cell):
    return outcome(*static_rnn(make_cell(), steps(2), dtype=tf.float32))


GRID = {"feature_size": 2, "frequency_skip": 1, "num_frequency_blocks": [2], "use_peepholes": True}
EARLY_CELLS = {
    "layer_norm": cell("LayerNormBasicLSTMCell", 3, 0.5),
    "without_norm": cell("LayerNormBasicLSTMCell", 2, layer_norm=False),
    "coupled": cell("CoupledInputForgetGateLSTMCell", 3, True, num_proj=2, proj_clip=0.02, num_unit_shards=2),
    "attention": lambda: tf.contrib.rnn.AttentionCellWrapper(home().BasicRNNCell(2), 2, 3, 4),
    "block_lstm": cell("LSTMBlockCell", 2, 0.5),
    "block_gru": cell("GRUBlockCell", 2),
    "time_frequency": cell("TimeFreqLSTMCell", 2, True, 0.1, feature_size=3, frequency_skip=1),
}


@probe("0.12", "1.1", "1.15", cases=EARLY_CELLS)
def early_cell(make_cell):
    return two_steps(make_cell)


def layer_norm_lstm():
    from tensorflow.contrib.rnn.python.ops.rnn_cell import LayerNormLSTMCell

    return LayerNormLSTMCell(3, True, 0.3, num_proj=2, layer_norm=True)


@probe("1.15", cases={"coupled": cell("CoupledInputForgetGateLSTMCell", 3, layer_norm=True), "lstm": layer_norm_lstm})
def normalized_with_unused_bias(make_cell):
    results = static_rnn(make_cell(), steps(2), dtype=tf.float32)
    initialize()
    return variables(), run(results)


LATER_CELLS = {
    "ugrnn": cell("UGRNNCell", 2, forget_bias=0.5),
    "intersection": cell("IntersectionRNNCell", 2, 2),
    "sru": cell("SRUCell", 2),
    "ind_rnn": cell("IndRNNCell", 2),
    "indy_gru": cell("IndyGRUCell", 2),
    "indy_lstm": cell("IndyLSTMCell", 2, 0.5, name="own"),
    "highway": lambda: tf.contrib.rnn.HighwayWrapper(home().BasicRNNCell(3), False),
    "compiled": lambda: tf.contrib.rnn.CompiledWrapper(home().BasicRNNCell(2)),
    "block_peepholes": cell("LSTMBlockCell", 2, cell_clip=0.1, use_peephole=True),
    "grid": cell("GridLSTMCell", 1, cell_clip=0.1, **GRID),
    "two_way_grid": cell(
        "BidirectionalGridLSTMCell", 1, share_time_frequency_weights=True, couple_input_forget_gates=True,
        backward_slice_offset=-1, **GRID
    ),
}  # fmt: skip


@probe("1.15", cases=LATER_CELLS)
def later_cell(make_cell):
    return two_steps(make_cell)


@probe("0.12")
def grid_blocks():
    options = dict(GRID, num_frequency_blocks=[1, 1], start_freqindex_list=[0, 1], end_freqindex_list=[2, 3])
    return two_steps(cell("GridLSTMCell", 1, share_time_frequency_weights=True, **options))


@probe("1.1", "1.15")
def nas():
    return two_steps(cell("NASCell", 3, 2, True))


RENAMED_CELLS = {
    "block_gru_v2": cell("GRUBlockCellV2", 2),
    "cudnn_lstm": lambda: tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell(2),
    "cudnn_gru": lambda: tf.contrib.cudnn_rnn.CudnnCompatibleGRUCell(2),
}


@probe("1.4", "1.15", cases=RENAMED_CELLS)
def cell_of_1_4(make_cell):
    return two_steps(make_cell)


@probe("1.2", "1.4", "1.15")
def groups():
    grouped = tf.contrib.rnn.GLSTMCell(4, num_proj=2, number_of_groups=2, activation=tf.sin)
    return outcome(*static_rnn(grouped, [tensor(2, 4), tensor(2, 4, seed=1)], dtype=tf.float32))


@probe("1.15")
def phased():
    phased_cell = tf.contrib.rnn.PhasedLSTMCell(3, True, leak=0.1)
    return outcome(*phased_cell((tensor(4, 1), tensor(4, 2)), (tensor(4, 3), tensor(4, 3, seed=1))))


@probe("1.4")
def convolutional_in_1_4():
    return convolutional(2)


@probe("1.15", cases={"1d": 1, "2d": 2, "3d": 3})
def convolutional(rank):
    shape = [2] * rank + [1]
    make = getattr(tf.contrib.rnn, "Conv%dDLSTMCell" % rank)
    conv = make(input_shape=shape, output_channels=1, kernel_shape=[2] * rank, skip_connection=rank == 1)
    return outcome(conv(tensor(1, *shape), (tensor(1, *shape, seed=1), tensor(1, *shape, seed=2)))[0])


@probe("1.4", "1.15")
def candidate_dropout():
    dropping = tf.contrib.rnn.LayerNormBasicLSTMCell(4, dropout_keep_prob=0.5, dropout_prob_seed=1, norm_gain=2.0)
    outputs, _ = static_rnn(dropping, steps(1), dtype=tf.float32)
    initialize()
    return run(outputs)


@probe("1.2", "1.3", "1.4")
def default_clip():
    start = (9 * tf.ones([2, 2]), tensor(2, 2))
    _, stepped = tf.contrib.rnn.LSTMBlockCell(2)(tensor(2, 3), start)
    _, fused = tf.contrib.rnn.LSTMBlockFusedCell(2)(tensor(1, 2, 3), start)
    initialize()
    return variables(), stepped, fused


@probe("0.12", "1.4", "1.15")
def fused():
    backwards = tf.contrib.rnn.TimeReversedFusedRNN(tf.contrib.rnn.LSTMBlockFusedCell(2, use_peephole=True))
    return outcome(*backwards(tensor(4, 3, 2), dtype=tf.float32, sequence_length=tf.constant([3, 0, 2])))


@probe("0.12", "1.15", cases={"static": False, "dynamic": True})
def adaptor(dynamic):
    adapted = tf.contrib.rnn.FusedRNNCellAdaptor(home().BasicRNNCell(2), dynamic)
    outputs = adapted(steps(2) if dynamic else tensor(2, 2, 3), dtype=tf.float32)
    initialize()
    return variables(), run(outputs)


@probe("0.12", "1.15", cases={"static": False, "dynamic": True})
def stack(dynamic):
    function = tf.contrib.rnn.stack_bidirectional_dynamic_rnn if dynamic else tf.contrib.rnn.stack_bidirectional_rnn
    forward, backward = [[home().BasicRNNCell(units) for units in (2, 1)] for _ in range(2)]
    inputs, lengths = tensor(2, 2, 3) if dynamic else steps(2), tf.constant([2, 1], tf.int64)
    results = function(forward, backward, inputs, [tensor(2, 2), tensor(2, 1)], None, tf.float32, lengths)
    initialize()
    return variables(), run(results)


@probe("1.15")
def batch_helpers():
    inputs = tensor(2, 3, 1)
    return tf.contrib.rnn.transpose_batch_time(inputs), int(tf.contrib.rnn.best_effort_input_batch_size([inputs]))
