"""tf.contrib.crf."""

import tensorflow as tf
from probing import array, initialize, probe, run, tensor, variables

TAGS = [[0, 2, 1, 1], [1, 2, 0, 0], [2, 0, 0, 0]]


@probe("0.12", "1.15")
def log_likelihood():
    potentials = tensor(3, 4, 3)
    scores, transitions = tf.contrib.crf.crf_log_likelihood(potentials, tf.constant(TAGS), tf.constant([4, 2, 1]))
    initialize()
    return variables(), run((scores, tf.gradients(scores, [potentials, transitions])))


@probe("1.4", "1.8", "1.9")
def empty_and_overlong_sequences():
    return tf.contrib.crf.crf_log_likelihood(tensor(3, 4, 3), tf.constant(TAGS), tf.constant([9, 0, 3]), tensor(3, 3))[
        0
    ]


@probe("1.15", cases={"several": [4, 2, 0], "one_step": [1, 1, 1]})
def decode(lengths):
    potentials, transitions = tensor(3, max(lengths), 3), tensor(3, 3, seed=1)
    best = tf.contrib.crf.crf_decode(potentials, transitions, tf.constant(lengths))
    return best, tf.contrib.crf.crf_log_norm(potentials, tf.constant(lengths), transitions)


@probe("0.12")
def viterbi():
    return tf.contrib.crf.viterbi_decode(array(5, 3), array(3, 3, seed=1))


@probe("1.15")
def several_tags():
    allowed = tf.one_hot(TAGS, 3) + tf.one_hot([[1] * 4] * 3, 3) > 0
    return tf.contrib.crf.crf_multitag_sequence_score(tensor(3, 4, 3), allowed, tf.constant([4, 2, 1]), tensor(3, 3))
