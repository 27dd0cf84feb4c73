"""tf.contrib.seq2seq."""

import tensorflow as tf
from contrib_rnn import outcome
from probing import before, initialize, probe, run, tensor, variables

LENGTHS = [3, 2]


def library():
    return tf.contrib.seq2seq


def dense(units):
    from tensorflow.python.layers.core import Dense

    return Dense(units)


def training_helper():
    return library().TrainingHelper(tensor(2, 3, 2), LENGTHS)


def decode(cell, helper, output_layer=None, **options):
    decoder = library().BasicDecoder(cell, helper, cell.zero_state(2, tf.float32), output_layer)
    return library().dynamic_decode(decoder, **options)


@probe("1.1", "1.15")
def training():
    results = decode(tf.contrib.rnn.BasicLSTMCell(2), training_helper(), dense(3), impute_finished=True)
    return outcome(results[0].rnn_output, (results[0].sample_id, results[1:]))


def custom_helper():
    return library().CustomHelper(
        lambda: (tf.constant([False, False]), tensor(2, 4)),
        lambda time, outputs, state: tf.fill([2], time),
        lambda time, outputs, state, sample_ids: (sample_ids >= [0, 1], outputs, state),
    )


def helper_subclass():
    class Doubling(library().GreedyEmbeddingHelper):
        def next_inputs(self, time, outputs, state, sample_ids, name=None):
            return tf.equal(sample_ids, self._end_token), 2 * self._embedding_fn(sample_ids), state

    return Doubling(tensor(4, 2), [0, 1], 3)


HELPERS = {
    "greedy": lambda: library().GreedyEmbeddingHelper(tensor(4, 2), [0, 3], 1),
    "sampling": lambda: library().SampleEmbeddingHelper(tensor(4, 2), [0, 3], 1, softmax_temperature=2.0, seed=3),
    "scheduled_symbols": lambda: library().ScheduledEmbeddingTrainingHelper(
        tensor(2, 3, 2), LENGTHS, tensor(4, 2), 0.5, seed=1, scheduling_seed=2
    ),
    "scheduled_outputs": lambda: library().ScheduledOutputTrainingHelper(
        tensor(2, 3, 2), LENGTHS, 0.6, False, 4, lambda rows: rows[:, :2], tensor(2, 3, 1, seed=2)
    ),
    "inference": lambda: library().InferenceHelper(
        tf.sin, [4], tf.float32, tensor(2, 4), lambda sample: sample[:, 0] > 5, lambda sample: -sample
    ),
    "custom": custom_helper,
    "subclass": helper_subclass,
}


@probe("1.15", cases=HELPERS)
def helper(make_helper):
    results = decode(tf.contrib.rnn.BasicRNNCell(4), make_helper(), maximum_iterations=3, parallel_iterations=1)
    initialize()
    return run(results)


def mechanism(name, **options):
    return getattr(library(), name)(2, tensor(2, 4, 3, seed=3), [4, 2], **options)


def own_mechanism():
    from tensorflow.contrib.seq2seq.python.ops.attention_wrapper import _bahdanau_score

    class Cumulative(library().BahdanauAttention):
        def align(self, query, previous):
            return self._probability_fn(_bahdanau_score(self.query_layer(query), self.keys, True) - previous, previous)

        if before("1.6"):

            def __call__(self, query, previous_alignments):
                return self.align(query, previous_alignments)
        else:

            def __call__(self, query, state):
                alignments = self.align(query, state)
                return alignments, alignments + state

    return Cumulative(2, tensor(2, 4, 3), [4, 2])


def attended(attention, **options):
    cell = library().AttentionWrapper(tf.contrib.rnn.BasicRNNCell(2), attention, alignment_history=True, **options)
    outputs, state, _ = decode(cell, training_helper())
    histories = state.alignment_history if isinstance(attention, list) else [state.alignment_history]
    return state._fields, outcome(outputs.rnn_output, [history.stack()[-1] for history in histories])


@probe("1.2", "1.15")
def bahdanau():
    return attended(mechanism("BahdanauAttention", normalize=True), attention_layer_size=3)


@probe("1.4")
def several_mechanisms():
    both = [mechanism("LuongAttention", scale=True), mechanism("BahdanauAttention", probability_fn=library().hardmax)]
    cell = library().AttentionWrapper(tf.contrib.rnn.BasicRNNCell(2), both, [2, 1], initial_cell_state=tensor(2, 2))
    outputs, state, _ = decode(cell, training_helper())
    initialize()
    return variables(), run((outputs, state.alignments))


@probe("1.15")
def given_attention_layer():
    luong = mechanism("LuongAttention", scale=True, score_mask_value=0.0)
    return attended([luong], attention_layer=[dense(3)], cell_input_fn=lambda x, attention: x + attention[:, :2])


@probe("1.5", "1.13")
def mechanism_subclass():
    return attended(own_mechanism(), output_attention=False)


@probe("1.15")
def monotonic():
    return attended(mechanism("BahdanauMonotonicAttention", score_bias_init=-1.0))


@probe("1.4", "1.15")
def monotonic_modes():
    results = []
    for mode in ("recursive", "parallel", "hard"):
        attention = mechanism("LuongMonotonicAttention", mode=mode, sigmoid_noise=0.5, sigmoid_noise_seed=1)
        results.append(attention(tensor(2, 2), attention.initial_alignments(2, tf.float32)))
    initialize()
    return variables(), run(results)


@probe("1.1", cases={"luong": "LuongAttention", "bahdanau": "BahdanauAttention"})
def dynamic_attention(name):
    cell = library().DynamicAttentionWrapper(tf.contrib.rnn.BasicRNNCell(2), mechanism(name), 3)
    return outcome(decode(cell, training_helper())[0].rnn_output)


@probe("1.1", cases={"luong": "LuongAttention", "bahdanau": "BahdanauAttention"})
def normalized_scores(name):
    return outcome(mechanism(name, normalize=True, attention_r_initializer=0.5)(tensor(2, 2)))


def beam_search(history=False, start=None, **options):
    memory = library().tile_batch(3 * tensor(2, 4, 3), 3)
    attention = library().LuongAttention(4, memory, library().tile_batch(tf.constant([4, 2]), 3))
    cell = library().AttentionWrapper(tf.contrib.rnn.BasicRNNCell(4), attention, alignment_history=history)
    start, state = [0, 2] if start is None else start, cell.zero_state(6, tf.float32)
    decoder = library().BeamSearchDecoder(cell, 3 * tensor(5, 2), start, 1, state, 3, dense(5), **options)
    results = library().dynamic_decode(decoder, maximum_iterations=5)
    initialize()
    return results


@probe("1.2", "1.4", "1.5", "1.8", "1.15")
def beams():
    outputs, state, lengths = beam_search(length_penalty_weight=2.0)
    return variables(), run((outputs, state[1:], lengths, state.cell_state.attention[0])), state.lengths.dtype.name


@probe("1.15")
def beams_with_coverage_and_history():
    start = tf.placeholder_with_default([0, 2], [None])
    outputs, state, _ = beam_search(True, start, coverage_penalty_weight=0.1)
    return run((outputs, state.cell_state.alignment_history[:, :, 0], state.accumulated_attention_probs[0]))


@probe("1.8", "1.15")
def history_of_known_shape():
    return isinstance(beam_search(True)[1].cell_state.alignment_history, tf.TensorArray)


@probe("1.4", "1.15")
def gather_tree():
    ids, parents = (
        [[[1, 2], [3, 4]], [[5, 6], [7, 8]], [[9, 1], [2, 3]]],
        [[[0, 0]] * 2, [[1, 0]] * 2, [[1, 1], [0, 1]]],
    )
    return library().gather_tree(ids, parents, *([[[3, 1], [0, 2]]] if before("1.5") else [[3, 2], 4]))


@probe("1.0", "1.15")
def sequence_loss():
    arguments = tensor(2, 3, 4), tf.constant([[0, 1, 2], [3, 0, 1]]), tf.constant([[1, 0.5, 0], [2, 0, 0]])
    flags = [(True, True), (True, False), (False, True), (False, False)]
    if not before("1.14"):
        flags += [(False, False, True, True), (False, False, True, False), (True, False, False, True)]
    return run([library().sequence_loss(*(arguments + chosen)) for chosen in flags])


@probe("1.0", "1.1")
def own_loss_function():
    def loss(a, b):
        return tf.fill([2], 1.0 if a.dtype.is_integer else 2.0)

    return library().sequence_loss(tensor(1, 2, 3), tf.constant([[0, 1]]), tf.ones([1, 2]), True, True, loss)


@probe("1.0", cases={"plain": None, "bahdanau": "bahdanau", "luong": "luong"})
def decoder_functions(option):
    cell, start = tf.contrib.rnn.BasicRNNCell(2), [tensor(2, 2)]
    train, infer = library().simple_decoder_fn_train, library().simple_decoder_fn_inference
    with tf.variable_scope("model") as scope:
        if option:
            train, infer = library().attention_decoder_fn_train, library().attention_decoder_fn_inference
            start += library().prepare_attention(tensor(2, 4, 2), option, 2)
        trained = library().dynamic_rnn_decoder(cell, train(*start), tensor(2, 3, 3), LENGTHS)
        scope.reuse_variables()
        arguments = [lambda output: tf.matmul(output, tensor(2, 4))] + start + [tensor(4, 3), 0, 1, 2, 4]
        inferred = library().dynamic_rnn_decoder(cell, infer(*arguments))
    return outcome(trained[0], (trained[1], inferred[:2])), trained[2]


@probe("0.12")
def reserved_names():
    return library().layers.rnn_decoder(1), library().layers.rnn_decoder_attention(), library().loss.seq2seq_loss(a=1)
