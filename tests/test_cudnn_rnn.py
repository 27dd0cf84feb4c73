"""The cuDNN layers compute what the compatible cells do, and their checkpoints go both ways."""

import numpy as np
import pytest
import tensorflow as tf

import tfcompat_legacy

INPUTS = np.random.RandomState(0).randn(3, 2, 4).astype(np.float32)
LENGTHS = [3, 2]
CELLS = {
    "LSTM": lambda: tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell(2),
    "GRU": lambda: tf.contrib.cudnn_rnn.CudnnCompatibleGRUCell(2),
    "RNNTanh": lambda: tf.contrib.rnn.BasicRNNCell(2),
    "RNNRelu": lambda: tf.contrib.rnn.BasicRNNCell(2, tf.nn.relu),
}


def from_layer(kind, direction):
    layer = getattr(tf.contrib.cudnn_rnn, f"Cudnn{kind}")(2, 2, direction=direction, name="net")
    outputs, state = layer(tf.constant(INPUTS), sequence_lengths=LENGTHS)
    return [outputs, state[-1][-1]], [layer.saveable]


def from_cells(kind, direction):
    def stack():
        return [CELLS[kind]() for _ in range(2)]

    inputs = tf.constant(INPUTS)
    options = {"sequence_length": LENGTHS, "dtype": tf.float32, "time_major": True}
    with tf.variable_scope("net"):
        if direction == "bidirectional":
            outputs, _, state = tf.contrib.rnn.stack_bidirectional_dynamic_rnn(stack(), stack(), inputs, **options)
        else:
            outputs, state = tf.nn.dynamic_rnn(tf.contrib.rnn.MultiRNNCell(stack()), inputs, **options)
    return [outputs, tf.nest.flatten(state[-1])[0]], None


@pytest.mark.parametrize(
    ("kind", "direction", "writer", "reader"),
    [
        ("LSTM", "bidirectional", from_layer, from_cells),
        ("LSTM", "unidirectional", from_cells, from_layer),
        ("GRU", "unidirectional", from_layer, from_cells),
        ("GRU", "bidirectional", from_cells, from_layer),
        ("RNNTanh", "unidirectional", from_layer, from_cells),
        ("RNNRelu", "unidirectional", from_cells, from_layer),
    ],
)
def test_checkpoints_go_both_ways(kind, direction, writer, reader, tmp_path):
    random = np.random.RandomState(1)
    with tf.Graph().as_default(), tf.Session() as session:
        results, _ = writer(kind, direction)
        session.run([v.assign(random.uniform(-0.5, 1, v.shape.as_list())) for v in tf.global_variables()])
        want = session.run(results)
        path = tf.train.Saver().save(session, str(tmp_path / "model"), write_meta_graph=False)
    with tf.Graph().as_default(), tf.Session() as session:
        results, saveables = reader(kind, direction)
        tf.train.Saver(saveables).restore(session, path)
        for got, wanted in zip(session.run(results), want, strict=True):
            assert np.abs(wanted).max() > 0.01
            np.testing.assert_allclose(got, wanted, atol=1e-5)


def test_a_layer_trains_is_reused_and_resumes(session, tmp_path):
    def network(reuse, **options):
        with tf.variable_scope("model", reuse=reuse):
            return tf.contrib.cudnn_rnn.CudnnLSTM(2, 3, dropout=0.5, seed=1)(tf.constant(INPUTS), **options)[0]

    loss = tf.reduce_sum(tf.square(network(None) - 1))
    outputs = network(True, training=False)
    step = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
    saver, initializer = tf.train.Saver(), tf.global_variables_initializer()
    session.run(initializer)
    before = session.run(outputs)
    assert len({session.run(loss) for _ in range(3)}) == 3  # dropout
    session.run(step)
    trained = session.run(outputs)
    assert trained.mean() > before.mean() + 0.1
    path = saver.save(session, str(tmp_path / "model"), write_meta_graph=False)
    session.run(initializer)
    saver.restore(session, path)
    np.testing.assert_allclose(session.run(outputs), trained, atol=1e-6)


def test_older_class_takes_the_layers_parameters_in_any_layout(session):
    layer = tf.contrib.cudnn_rnn.CudnnLSTM(1, 3, bias_initializer=tf.ones_initializer())
    outputs, (h, c) = layer(tf.transpose(INPUTS, [1, 0, 2]), time_major=False)
    tfcompat_legacy.set_version("1.4")
    model = tf.contrib.cudnn_rnn.CudnnLSTM(1, 3, 4)
    params = model.canonical_to_params(*model.params_to_canonical(layer.kernel))
    start = tf.zeros([1, 2, 3], tf.float64)  # which also takes the path without the fused kernel
    results = model(INPUTS.astype(np.float64), start, start, tf.cast(params, tf.float64), False)
    session.run(layer.kernel.initializer)
    size, got, want = session.run([model.params_size(), results, (outputs, h, c)])
    assert size == 4 * 3 * (4 + 3 + 2)
    for time_major, batch_major in zip(got, want, strict=True):
        np.testing.assert_allclose(time_major.swapaxes(0, 1), batch_major, atol=1e-5)


def test_projections_survive_conversion(session):
    converter = tf.contrib.cudnn_rnn.CudnnParamsFormatConverterLSTM(2, 3, 4, num_proj=2, direction="bidirectional")
    canonical = converter.opaque_to_tf_canonical(tf.range(float(converter.size())))
    again = converter.opaque_to_tf_canonical(
        converter.tf_canonical_to_opaque(canonical[0] + canonical[1], canonical[2])
    )
    assert canonical[2][0].shape.as_list() == [3, 2]
    np.testing.assert_equal(*session.run([again, canonical]))


def test_skipping_the_input_layer_is_refused(session):
    with pytest.raises(NotImplementedError, match="linear_input"):
        tf.contrib.cudnn_rnn.CudnnGRU(1, 4, input_mode="skip_input")(tf.constant(INPUTS))
