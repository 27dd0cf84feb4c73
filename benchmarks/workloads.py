"""Old-style models, one step at a time. This file runs on TensorFlow 1.15, under the recipe and under the shim.

usage: python workloads.py PEER NAME. It prints its set-up time and its loss after a fixed number of steps. Then, for
each number of seconds on its input, it prints the median time of a step over that long.
"""

import functools
import itertools
import json
import os
import resource
import statistics
import sys
import time

SMALL, SMALL_RNN, LARGE_RNN, UNROLLED, LARGE = (
    "Small steps",
    "Small LSTM and GRU",
    "Large, stacked and bidirectional RNNs",
    "Building and starting an unrolled RNN",
    "Large dense and convolutional networks",
)
LENGTHS = (40, 23, 57, 31)
tf = np = None


def load(peer):
    global tf, np
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    if peer == "shim":
        import tfcompat_legacy

        tfcompat_legacy.set_version("1.15")
    if peer == "recipe":
        import tensorflow.compat.v1 as tf

        tf.disable_v2_behavior()
    else:
        import tensorflow as tf
    import numpy as np


def fixed_weights(shape, dtype=None, partition_info=None):
    limit = (3 / np.prod(shape[:-1])) ** 0.5
    return np.random.uniform(-limit, limit, shape).astype("float32")


def dense(*sizes):
    def model(x):
        for size in sizes[:-1]:
            x = tf.layers.dense(x, size, tf.nn.relu)
        return tf.layers.dense(x, sizes[-1])

    return model


def convolutional(x):
    for filters in (32, 64):
        x = tf.layers.max_pooling2d(tf.layers.conv2d(x, filters, 5, padding="same", activation=tf.nn.relu), 2, 2)
    return dense(512, 10)(tf.layers.flatten(x))


def recurrent(kind, units, layers=1, run="dynamic", masked=False, dropout=False):
    def cell():
        made = [getattr(tf.nn.rnn_cell, kind + "Cell")(units) for _ in range(layers)]
        if dropout:
            made = [tf.nn.rnn_cell.DropoutWrapper(one, output_keep_prob=0.8, seed=1) for one in made]
        return made[0] if layers == 1 else tf.nn.rnn_cell.MultiRNNCell(made)

    def model(x):
        steps = tf.shape(x)[1]
        options = {"dtype": tf.float32, "sequence_length": steps - tf.range(tf.shape(x)[0]) % 8 if masked else None}
        if run == "static":
            features = tf.nn.static_rnn(cell(), tf.unstack(x, axis=1), **options)[0][-1]
        elif run == "both":
            features = tf.reduce_mean(tf.concat(tf.nn.bidirectional_dynamic_rnn(cell(), cell(), x, **options)[0], 2), 1)
        else:
            features = tf.reduce_mean(tf.nn.dynamic_rnn(cell(), x, **options)[0], 1)
        return tf.layers.dense(features, 4)

    return model


def build(model, shape, train=True, call="run", feed="dict", optimizer="Adam"):
    """A function that takes one step and returns a loss. A None in `shape` is a length that varies."""
    np.random.seed(0)
    shapes = [[length if size is None else size for size in shape] for length in LENGTHS]
    batches = [np.random.randn(*sizes).astype("float32") for sizes in shapes]
    if feed == "iterator":
        x = tf.data.Dataset.from_tensor_slices(np.stack(batches)).repeat().make_one_shot_iterator().get_next()
        feeds = itertools.repeat(None)
    else:
        x = tf.placeholder(tf.float32, [None, *shape[1:]])
        feeds = itertools.cycle([{x: batch} for batch in batches])
    with tf.variable_scope("model", initializer=fixed_weights):
        outputs = model(x)
    loss = tf.reduce_mean(tf.square(outputs - tf.reshape(x, [tf.shape(x)[0], -1])[:, :1])) if train else None
    fetches = [loss, getattr(tf.train, optimizer + "Optimizer")(1e-4).minimize(loss)] if train else [outputs]
    if call == "monitored":
        session = tf.train.MonitoredSession()
    else:
        session = tf.Session()
        session.run(tf.global_variables_initializer())
    if call == "eval":
        return lambda: outputs.eval(next(feeds), session)
    return lambda: session.run(fetches, next(feeds))[0]


def workload(group, *args, **options):
    return group, functools.partial(build, *args, **options)


WORKLOADS = {
    "regression": workload(SMALL, dense(1), [16, 3], optimizer="GradientDescent"),
    "regression, iterator": workload(SMALL, dense(1), [16, 3], feed="iterator", optimizer="GradientDescent"),
    "4-64-64-2": workload(SMALL, dense(64, 64, 2), [32, 4]),
    "4-64-64-2, MonitoredSession": workload(SMALL, dense(64, 64, 2), [32, 4], call="monitored"),
    "4-64-64-2, one row": workload(SMALL, dense(64, 64, 2), [1, 4], train=False),
    "784-10, one row, eval": workload(SMALL, dense(10), [1, 784], train=False, call="eval"),
    "LSTM 8": workload(SMALL_RNN, recurrent("BasicLSTM", 8), [2, 30, 1]),
    "LSTM 32": workload(SMALL_RNN, recurrent("LSTM", 32), [16, 100, 16]),
    "LSTM 32, inference": workload(SMALL_RNN, recurrent("LSTM", 32), [1, 50, 16], train=False),
    "LSTM 16, unrolled": workload(SMALL_RNN, recurrent("BasicLSTM", 16, run="static"), [8, 40, 4]),
    "GRU 16, iterator": workload(SMALL_RNN, recurrent("GRU", 16), [8, 40, 4], feed="iterator"),
    "GRU 24, varying lengths": workload(SMALL_RNN, recurrent("GRU", 24, masked=True), [8, None, 8]),
    "GRU 16, inference, eval": workload(SMALL_RNN, recurrent("GRU", 16), [4, 40, 4], train=False, call="eval"),
    "LSTM 128": workload(LARGE_RNN, recurrent("BasicLSTM", 128), [128, 28, 28]),
    "LSTM 128, unrolled": workload(LARGE_RNN, recurrent("BasicLSTM", 128, run="static"), [128, 28, 28]),
    "LSTM 2x200, dropout": workload(LARGE_RNN, recurrent("BasicLSTM", 200, 2, dropout=True), [20, 35, 200]),
    "LSTM 2x650": workload(LARGE_RNN, recurrent("BasicLSTM", 650, 2), [20, 35, 650]),
    "LSTM 512": workload(LARGE_RNN, recurrent("LSTM", 512), [64, 50, 256]),
    "LSTM 256, inference": workload(LARGE_RNN, recurrent("LSTM", 256), [32, 50, 128], train=False),
    "GRU 128, bidirectional": workload(LARGE_RNN, recurrent("GRU", 128, run="both", masked=True), [32, 60, 100]),
    "LSTM, 28 steps": workload(UNROLLED, recurrent("BasicLSTM", 128, run="static"), [32, 28, 28]),
    "LSTM, 200 steps": workload(UNROLLED, recurrent("BasicLSTM", 32, run="static"), [16, 200, 16]),
    "2 GRUs, 50 steps, lengths": workload(UNROLLED, recurrent("GRU", 64, 2, "static", masked=True), [16, 50, 16]),
    "784-256-256-10": workload(LARGE, dense(256, 256, 10), [128, 784]),
    "1024-1024-1024-10": workload(LARGE, dense(1024, 1024, 10), [256, 1024]),
    "convolutional": workload(LARGE, convolutional, [64, 28, 28, 1]),
    "convolutional, inference": workload(LARGE, convolutional, [64, 28, 28, 1], train=False),
}
WARM_UP_STEPS = {SMALL: 500, SMALL_RNN: 200, LARGE_RNN: 12, UNROLLED: 0, LARGE: 30}


def median_step(step, seconds):
    times, end = [], time.perf_counter() + seconds
    while not times or time.perf_counter() < end:
        start = time.perf_counter()
        for _ in LENGTHS:  # a step on each batch
            step()
        times.append((time.perf_counter() - start) / len(LENGTHS))
    return statistics.median(times)


def main(peer, name):
    load(peer)
    group, make_step = WORKLOADS[name]
    start = time.perf_counter()
    step = make_step()
    result = step()
    set_up = time.perf_counter() - start
    for _ in range(WARM_UP_STEPS[group]):
        result = step()
    warm = time.perf_counter() - start
    print(json.dumps({"set_up": set_up, "warm": warm, "loss": float(np.mean(np.square(result)))}), flush=True)
    for line in sys.stdin:
        seconds = median_step(step, float(line))
        print(json.dumps({"step": seconds, "memory": resource.getrusage(0).ru_maxrss / 1024}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
