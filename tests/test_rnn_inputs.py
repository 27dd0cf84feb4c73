import numpy as np
import pytest
import tensorflow as tf

import tfcompat_legacy

pytestmark = pytest.mark.filterwarnings("ignore")
COUNTS = np.random.RandomState(0).randint(0, 5, (2, 3, 1))


class Custom(tf.nn.rnn_cell.RNNCell):
    state_size = output_size = 2

    def __init__(self, step):
        super().__init__()
        self.step, self.dense, self.inner = step, tf.layers.Dense(2), tf.nn.rnn_cell.GRUCell(2)

    def call(self, inputs, state):
        state = tf.tanh(self.step(self, inputs, state))
        return state, state


def embedded(ids):
    return tf.nn.embedding_lookup(tf.get_variable("table", [5, 2]), ids[:, 0])


def cells():
    return tf.nn.rnn_cell


FLOAT_CELLS = {
    "lstm": lambda: cells().LSTMCell(2),
    "stack with dropout": lambda: cells().DropoutWrapper(cells().MultiRNNCell([cells().GRUCell(2)]), 0.9, seed=1),
    "matmul": lambda: Custom(lambda _, x, h: h + tf.matmul(x, tf.get_variable("w", [1, 2]))),
    "weights of the inputs' type": lambda: Custom(lambda _, x, h: h + x @ tf.get_variable("w", [1, 2], x.dtype)),
    "new layers": lambda: Custom(lambda _, x, h: tf.layers.dense(h, 2) + tf.layers.dense(x, 2)),
    "own layer": lambda: Custom(lambda cell, x, h: h + cell.dense(x)),
    "own cell": lambda: Custom(lambda cell, x, h: cell.inner(x, h)[0]),
}


def steps(inputs):
    parts = [tf.unstack(part, axis=1) for part in tf.nest.flatten(inputs)]
    return [tf.nest.pack_sequence_as(inputs, step) for step in zip(*parts, strict=True)]


RUNNERS = {
    "dynamic": lambda make, x, dtype: tf.nn.dynamic_rnn(make(), x, dtype=dtype),
    "static": lambda make, x, dtype: tf.nn.static_rnn(make(), steps(x), dtype=dtype),
    "dynamic both ways": lambda make, x, dtype: tf.nn.bidirectional_dynamic_rnn(make(), make(), x, dtype=dtype),
    "static both ways": lambda make, x, dtype: tf.nn.static_bidirectional_rnn(make(), make(), steps(x), dtype=dtype),
}


def outcome(runner, make_cell, prepare, dtype=tf.float32):
    """The variables and results of an RNN over `prepare` of an iterator's integer batch."""
    with tf.Graph().as_default(), tf.Session() as session:
        batch = tf.data.Dataset.from_tensors(COUNTS).make_one_shot_iterator().get_next()
        results = RUNNERS[runner](make_cell, prepare(batch), dtype)
        for variable in tf.global_variables():
            variable.load(np.random.RandomState(1).uniform(-1, 1, variable.shape.as_list()))
        values = tf.nest.flatten(session.run(results))
        assert batch.dtype == tf.int64
        return [(v.name, v.dtype.name) for v in tf.global_variables()], [value.tolist() for value in values]


@pytest.mark.parametrize("cell", FLOAT_CELLS)
@pytest.mark.parametrize("runner", ["dynamic", "static"])
def test_integers_give_what_floats_give(runner, cell):
    assert outcome(runner, FLOAT_CELLS[cell], lambda x: x) == outcome(runner, FLOAT_CELLS[cell], tf.to_float)


@pytest.mark.parametrize("version", ["0.12", "1.15"])
@pytest.mark.parametrize("runner", RUNNERS)
def test_they_take_the_rnns_float_type(runner, version):
    tfcompat_legacy.set_version(version)
    make = FLOAT_CELLS["lstm"]
    assert outcome(runner, make, lambda x: x, tf.float64) == outcome(runner, make, tf.to_double, tf.float64)


@pytest.mark.parametrize("runner", ["dynamic", "static"])
def test_nested_inputs_keep_their_ids(runner):
    def make():
        return Custom(lambda cell, x, h: embedded(x[0]) + cell.inner(x[1], h)[0])

    mixed = outcome(runner, make, lambda x: (x, x))
    assert mixed == outcome(runner, make, lambda x: (x, tf.to_float(x)))


def test_a_cells_own_error_comes_through(session):
    with pytest.raises(ValueError, match="Dimensions must be equal"):
        tf.nn.dynamic_rnn(Custom(lambda _, x, h: tf.matmul(x, tf.ones([7, 2]))), tf.constant(COUNTS), dtype=tf.float32)


@pytest.mark.parametrize(
    ("shape", "cause", "remedy"),
    [
        ([None, 5, None], "dimension 2 of the inputs", "set_shape([None, 5, depth])"),
        ([4, None, 3, None], "dimension 3 of the inputs", "set_shape([4, None, 3, depth])"),
        (None, "whole shape is unknown", "set_shape([None, None, depth])"),
    ],
)
def test_the_error_names_the_unknown_dimension(session, shape, cause, remedy):
    with pytest.raises(ValueError, match=r"^Input size \(depth of inputs\) must be accessible") as error:
        tf.nn.dynamic_rnn(cells().GRUCell(2), tf.placeholder(tf.float32, shape), dtype=tf.float32)
    assert cause in str(error.value) and remedy in str(error.value) and "is not the cause" in str(error.value)


def test_also_for_a_static_rnn(session):
    with pytest.raises(ValueError, match=r"dimension 1 .*inputs\.set_shape\(\[None, depth"):
        tf.nn.static_rnn(cells().GRUCell(2), [tf.placeholder(tf.float32, [None, None])], dtype=tf.float32)
