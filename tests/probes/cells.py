"""RNN cells and the functions that run them."""

import tensorflow as tf
from probing import before, initialize, probe, run, tensor, variables

ERAS = ("0.12", "1.0", "1.1", "1.4", "1.15")


def home():
    return tf.nn.rnn_cell if before("1.0") else tf.contrib.rnn


def static_rnn(*args, **kwargs):
    return (tf.nn.rnn if before("1.0") else tf.contrib.rnn.static_rnn)(*args, **kwargs)


def steps(count=3):
    return [tensor(2, 3, seed=step) for step in range(count)]


def outcome(outputs, state=None):
    gradients = tf.gradients(tf.reduce_sum(tf.square(outputs)), tf.trainable_variables())
    initialize()
    return variables(), outputs, state, [tf.reduce_sum(tf.abs(gradient)) for gradient in gradients]


CELLS = {
    "rnn": lambda: home().BasicRNNCell(2, activation=tf.nn.relu),
    "gru": lambda: home().GRUCell(2),
    "basic_lstm": lambda: home().BasicLSTMCell(2, 0.5),
    "flat_lstm": lambda: home().BasicLSTMCell(2, state_is_tuple=False),
    "lstm": lambda: home().LSTMCell(3, use_peepholes=True, cell_clip=0.1, num_proj=2, proj_clip=0.01),
    "sharded_lstm": lambda: home().LSTMCell(3, num_proj=2, num_unit_shards=2, num_proj_shards=3),
    "stack": lambda: home().MultiRNNCell([home().GRUCell(2), home().BasicLSTMCell(2)]),
    "flat_stack": lambda: home().MultiRNNCell([home().GRUCell(2), home().BasicRNNCell(2)], state_is_tuple=False),
    "projections": lambda: home().OutputProjectionWrapper(home().InputProjectionWrapper(home().GRUCell(2), 4), 1),
}


@probe(*ERAS, cases=CELLS)
def dynamic(make_cell):
    return outcome(*tf.nn.dynamic_rnn(make_cell(), tensor(2, 3, 3), [3, 2], dtype=tf.float32))


@probe(*ERAS, cases={name: CELLS[name] for name in ("lstm", "projections")})
def static(make_cell):
    return outcome(*static_rnn(make_cell(), steps(), dtype=tf.float32))


@probe(*ERAS)
def embedding_wrapper_gets_ids():
    cell = home().EmbeddingWrapper(home().GRUCell(2), 5, 3)
    outputs, state = static_rnn(cell, [tf.constant([1, 4]), tf.constant([0, 2])], dtype=tf.float32)
    initialize()
    return variables(), outputs, state


@probe(*ERAS)
def both_ways():
    run_static = tf.nn.bidirectional_rnn if before("1.0") else tf.contrib.rnn.static_bidirectional_rnn
    lengths = tf.constant([3, 2], tf.int64)
    cells = [home().GRUCell(2) for _ in range(4)]
    first = run_static(cells[0], cells[1], steps(), dtype=tf.float32, sequence_length=lengths)
    second = tf.nn.bidirectional_dynamic_rnn(cells[2], cells[3], tensor(2, 3, 3), lengths, dtype=tf.float32, scope="b")
    initialize()
    return variables(), first, second


@probe("0.12", "1.0", "1.2", "1.4", "1.15")
def repeated_cell():
    cell = home().MultiRNNCell([home().BasicLSTMCell(3)] * 2)
    return outcome(*tf.nn.dynamic_rnn(cell, tensor(2, 2, 3), dtype=tf.float32))


@probe("0.12", "1.0", "1.2", "1.15")
def one_cell_in_two_scopes():
    cell = home().GRUCell(2)
    outputs = [tf.nn.dynamic_rnn(cell, tensor(2, 2, 3), dtype=tf.float32, scope=scope)[0] for scope in "ab"]
    return outcome(outputs)


@probe("0.12", "1.0", "1.1", "1.2")
def third_positional_argument():
    cells = [home().BasicLSTMCell(2, 1.0, 0), home().LSTMCell(2, 3)]
    for index, cell in enumerate(cells):
        tf.nn.dynamic_rnn(cell, tensor(2, 2, 3), dtype=tf.float32, scope="cell%d" % index)
    return variables(), [cell.state_size for cell in cells]


@probe(*ERAS)
def called_by_hand():
    cell, outputs = home().BasicLSTMCell(2), []
    state = cell.zero_state(2, tf.float32)
    with tf.variable_scope("model"):
        for index, step in enumerate(steps()):
            if index:
                tf.get_variable_scope().reuse_variables()
            output, state = cell(step, state)
            outputs.append(output)
    return outcome(outputs, state)


@probe(*ERAS)
def subclass_with_scope():
    class Leaky(home().RNNCell):
        state_size = output_size = 2

        def __init__(self):
            self.leak = 0.25

        def __call__(self, inputs, state, scope=None):
            with tf.variable_scope(scope or "Leaky"):
                state = self.leak * state + tf.matmul(inputs, tf.get_variable("w", [3, 2]))
            return state, state

    cell = home().DropoutWrapper(home().MultiRNNCell([Leaky()]))
    inner = cell._cell if before("1.15") else cell.cell
    kinds = isinstance(cell, home().RNNCell), isinstance(inner, home().MultiRNNCell)
    return kinds, outcome(*static_rnn(cell, steps(), dtype=tf.float32))


def linear_function():
    if before("1.0"):
        from tensorflow.python.ops.rnn_cell import _linear
    elif before("1.2"):
        from tensorflow.contrib.rnn.python.ops.core_rnn_cell_impl import _linear
    elif before("1.5"):
        from tensorflow.python.ops.rnn_cell_impl import _linear
    else:
        from tensorflow.contrib.rnn.python.ops.core_rnn_cell import _linear
    return _linear


@probe(*ERAS)
def linear():
    start = 0.5 if before("1.2") else tf.constant_initializer(0.5)
    output = linear_function()([tensor(2, 3), tensor(2, 1)], 2, True, start)
    initialize(pin=False)
    return run(tf.global_variables()[1]), outcome(output)


@probe("1.2", "1.4")
def subclass_of_stock_cell():
    class Replaces(home().GRUCell):
        def call(self, inputs, state):
            output = linear_function()([inputs, state], 2, True)
            return output, output

    class Extends(home().GRUCell):
        def call(self, inputs, state):
            return super(Extends, self).call(tf.concat([inputs, state], 1), state)

    return outcome(*static_rnn(home().MultiRNNCell([Replaces(2), Extends(2)]), steps(), dtype=tf.float32))


@probe("0.12", "1.0", "1.1", "1.4", "1.15")
def seeded_dropout():
    cell = home().DropoutWrapper(home().BasicRNNCell(4), 0.7, 0.6, seed=5)
    outputs, _ = static_rnn(cell, steps(2), dtype=tf.float32)
    initialize()
    return run(outputs)


@probe("1.1", "1.3", "1.4", "1.15")
def state_dropout():
    cell = home().DropoutWrapper(home().BasicLSTMCell(4), state_keep_prob=0.5, seed=5)
    _, state = static_rnn(cell, steps(1), dtype=tf.float32)
    initialize()
    return run(state)


@probe(*ERAS)
def zero_state_shape():
    return [part.get_shape().as_list() for part in home().BasicLSTMCell(2).zero_state(3, tf.float32)]
