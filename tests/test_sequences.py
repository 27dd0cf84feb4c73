"""The sequence libraries beyond what the probes compare: varied inputs, bad inputs, and dating a program."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from support import write

import tfcompat_legacy
from tfcompat_legacy.inference.verdict import infer
from tfcompat_legacy.runtime import history, overlay
from tfcompat_legacy.runtime.versions import parse_version, span_of

PACKAGES = ("rnn", "seq2seq", "legacy_seq2seq", "crf", "cudnn_rnn")


@pytest.mark.parametrize("version", ["0.12", "1.0", "1.1", "1.4", "1.15"])
def test_every_public_name_resolves(version):
    tfcompat_legacy.set_version(version)
    names = [
        f"{module}.{child}"
        for module in ("tf.nn.seq2seq", *(f"tf.contrib.{package}" for package in PACKAGES))
        for child in history.children(module)
        if parse_version(version) in (history.span(f"{module}.{child}") or ())
    ]
    assert len(names) > 40
    assert all(overlay.resolve(name) is not None for name in names)


@pytest.fixture(scope="module")
def crf():
    with tf.Graph().as_default():
        potentials, transitions = tf.placeholder(tf.float64, [1, None, 3]), tf.placeholder(tf.float64, [3, 3])
        tags, length = tf.placeholder(tf.int64, [1, None]), tf.placeholder(tf.int64, [1])
        likelihood, _ = tf.contrib.crf.crf_log_likelihood(potentials, tags, length, transitions)
        best = tf.contrib.crf.crf_decode(potentials, transitions, length)
        session = tf.Session()
    yield session.make_callable([likelihood, *best], [potentials, transitions, tags, length])
    session.close()


@given(tags=st.lists(st.integers(0, 2), min_size=1, max_size=4), padding=st.integers(0, 2), seed=st.integers(0, 999))
def test_crf_agrees_with_listing_every_path(crf, tags, padding, seed):
    random, length = np.random.RandomState(seed), len(tags)
    potentials, transitions = random.randn(length + padding, 3), random.randn(3, 3)
    scores = {
        path: potentials[range(length), path].sum() + sum(transitions[pair] for pair in itertools.pairwise(path))
        for path in itertools.product(range(3), repeat=length)
    }
    best = max(scores, key=scores.get)
    likelihood, decoded, score = crf([potentials], transitions, [tags + [-1] * padding], [length])
    assert likelihood[0] == pytest.approx(scores[tuple(tags)] - np.logaddexp.reduce(list(scores.values())))
    assert decoded.tolist() == [[*best, *[0] * padding]]
    assert score[0] == pytest.approx(scores[best])
    assert tf.contrib.crf.viterbi_decode(potentials[:length], transitions)[0] == list(best)


def test_one_cell_serves_every_bucket_as_a_layer_too(session):
    legacy, cell, ids = tf.contrib.legacy_seq2seq, tf.contrib.rnn.BasicRNNCell(2), [tf.constant([1])] * 2

    def model(sources, targets):
        return legacy.embedding_rnn_seq2seq(sources, targets, cell, 3, 3, 2)

    _, losses = legacy.model_with_buckets(ids, ids, ids, [tf.ones([1])] * 2, [(1, 1), (2, 2)], model)
    assert sum("basic_rnn_cell/kernel" in variable.name for variable in tf.trainable_variables()) == 2
    assert all(gradient is not None for gradient in tf.gradients(losses[1], tf.trainable_variables()))


@pytest.mark.parametrize("version", ["0.12", "1.0", "1.15"])
@pytest.mark.parametrize("loss", [lambda inputs, labels: inputs[:, 0], lambda targets, outputs: outputs[:, 0]])
def test_a_loss_function_gets_the_labels_where_it_names_them(session, version, loss):
    tfcompat_legacy.set_version(version)
    arguments = [tf.constant([[0.5, 0.0]])], [tf.constant([1])], [tf.ones([1])]
    assert session.run(tf.contrib.legacy_seq2seq.sequence_loss(*arguments, softmax_loss_function=loss)) == 0.5


def attention_cell(units=2):
    attention = tf.contrib.seq2seq.LuongAttention(units, tf.zeros([2, 3, 2]))
    return tf.contrib.seq2seq.AttentionWrapper(tf.contrib.rnn.GRUCell(2), attention)


def step(cell):
    return cell(tf.zeros([2, 2]), cell.zero_state(2, tf.float32))


def untiled_search():
    return tf.contrib.seq2seq.BeamSearchDecoder(tf.contrib.rnn.GRUCell(2), tf.eye(2), [0, 0], 1, tf.zeros([2, 2]), 3)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: attention_cell()(tf.zeros([2, 2]), tf.zeros([2, 2])), "clone"),
        (lambda: attention_cell().zero_state(6, tf.float32), "tile_batch"),
        (lambda: step(attention_cell(5)), "num_units"),
        (untiled_search, "tile_batch"),
        (lambda: step(tf.contrib.rnn.IntersectionRNNCell(3)), "num_in_proj"),
        (lambda: tf.contrib.rnn.stack_bidirectional_rnn([attention_cell()], [], []), "as many cells"),
        (lambda: tf.contrib.seq2seq.sequence_loss(tf.zeros([2, 3]), [[0]], [[1.0]]), "logits must have 3"),
    ],
)
def test_mistakes_are_named(session, mistake, advice):
    with pytest.raises((TypeError, ValueError, tf.errors.InvalidArgumentError), match=advice):
        mistake()


@pytest.mark.parametrize(
    ("code", "versions"),
    [
        ("from tensorflow.models.rnn import rnn_cell", "-0.8"),
        ("from tensorflow.models.rnn.translate import data_utils", "-0.12"),
        ("self.outputs, _ = tf.contrib.seq2seq.dynamic_decode(decoder)", "1.1"),
        ("(logits, ids), state = \\\n    tf.contrib.seq2seq.dynamic_decode(decoder)", "1.1"),
        ("(outputs,\n state,\n lengths) = (tf.contrib.seq2seq.dynamic_decode(decoder))", "1.2-"),
        ("((logits, ids),\n state) = (\n tf.contrib.seq2seq.dynamic_decode(decoder))", "1.1"),
        ("first, second = tf.contrib.seq2seq.dynamic_decode(decoder)[:2]", "1.2-"),
        ("tf.contrib.seq2seq.AttentionWrapperState(a, b, c, d, alignment_history=e)", "1.2-1.5"),
        ("tf.contrib.seq2seq.BeamSearchDecoderState(a, b, c, d)", "1.2-1.11"),
    ],
)
def test_dates_a_program(tmp_path, code, versions):
    program = write(tmp_path, {"main.py": f"import tensorflow as tf\n{code}\n"})
    assert infer([str(program)]).version in span_of(versions)
