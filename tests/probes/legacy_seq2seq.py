"""tf.contrib.legacy_seq2seq, and tf.nn.seq2seq before it."""

import tensorflow as tf
from cells import home, steps
from contrib_rnn import outcome
from probing import before, probe, run, tensor

ERAS = ("0.12", "1.0", "1.4", "1.15")


def library():
    return tf.nn.seq2seq if before("1.0") else tf.contrib.legacy_seq2seq


def ids(count=2):
    return [tf.constant([step + 1, 3 - step]) for step in range(count)]


def gru():
    return home().GRUCell(2)


def projection():
    return tensor(2, 4, seed=5), tensor(4, seed=6)


def one2many():
    cells = [gru()] if before("1.1") else [gru(), {"a": gru()}]
    arguments = [ids(), {"a": ids()}] + cells + [4, {"a": 5}, 3]
    outputs, states = library().one2many_rnn_seq2seq(*arguments, feed_previous=tf.constant(True))
    return outputs["a"], states["a"]


MODELS = {
    "basic": lambda: library().basic_rnn_seq2seq(steps(1), steps(2), home().BasicLSTMCell(2)),
    "tied": lambda: library().tied_rnn_seq2seq(steps(1), steps(2), home().GRUCell(3), lambda last, i: last * (i + 1)),
    "embedding": lambda: library().embedding_rnn_seq2seq(ids(1), ids(), gru(), 5, 4, 3, feed_previous=True),
    "embedding_tied": lambda: library().embedding_tied_rnn_seq2seq(
        ids(1), ids(), gru(), 4, 3, output_projection=projection(), feed_previous=tf.constant(True)
    ),
    "attention": lambda: library().embedding_attention_seq2seq(ids(), ids(), home().BasicLSTMCell(2), 5, 4, 3),
    "two_heads": lambda: library().attention_decoder(
        steps(2), tensor(2, 2), tensor(2, 3, 4), gru(), 1, num_heads=2, initial_state_attention=True
    ),
    "one2many": one2many,
}


@probe("0.12", "1.15", cases=MODELS)
def model(build):
    return outcome(*build())


@probe("1.0", "1.1", "1.4")
def attention_between():
    return outcome(*MODELS["attention"]())


@probe("1.0")
def buckets_of_one_cell():
    cell, weights = gru(), [tf.constant([1.0, 0.5])] * 2

    def seq2seq(sources, targets):
        return library().embedding_rnn_seq2seq(sources, targets, cell, 4, 4, 2)

    _, losses = library().model_with_buckets(ids(), ids(), ids(), weights, [(1, 1), (2, 2)], seq2seq, None, True)
    return outcome(losses)


@probe(*ERAS)
def losses():
    logits, weights = [tensor(2, 4), tensor(2, 4, seed=1)], [tf.constant([1.0, 0.0]), tf.constant([0.5, 0.0])]
    flags = [(True, True), (True, False), (False, True)]
    return run([library().sequence_loss(logits, ids(), weights, *pair) for pair in flags])


@probe("0.12", "1.0", "1.1", "1.2")
def own_loss_function():
    def by_position(a, b):
        return tf.fill([2], 1.0 if a.dtype.is_integer else 2.0)

    def by_name(logits, labels):
        return by_position(logits, labels)

    function = by_position if before("1.2") else by_name
    return run(library().sequence_loss_by_example([tensor(2, 4)], ids(1), [tf.ones([2])], True, function))
