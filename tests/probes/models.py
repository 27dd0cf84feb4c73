"""The helpers in tensorflow.models.rnn."""

import random

import tensorflow as tf
from probing import initialize, probe, run, variables


def write(name, text):
    with open(name, "wb") as file:
        file.write(text)


def read(name):
    with open(name, "rb") as file:
        return file.read()


@probe("0.12")
def treebank():
    from tensorflow.models.rnn.ptb import reader

    write("ptb.train.txt", b" b a c a \n d b a \n e f \n")
    write("ptb.valid.txt", b" a z b \n")
    write("ptb.test.txt", b" f\ne \n")
    data = reader.ptb_raw_data(".")
    batch, coordinator = reader.ptb_producer(data[0], 2, 2), tf.train.Coordinator()
    threads = tf.train.start_queue_runners(coord=coordinator)
    batches = [run(batch) for _ in range(3)]
    coordinator.request_stop()
    coordinator.join(threads)
    return data, batches


@probe("0.12")
def translation_files():
    from tensorflow.models.rnn.translate import data_utils

    for stem in ("giga-fren.release2.fixed", "newstest2013"):
        write(stem + ".en", b"oak,oak,oak, oak 12 oak\n\n34 (elm\n")
        write(stem + ".fr", b"orme orme orme\nch\xc3\xaane ch\xc3\xaane if\n")
    return [(path, read(path)) for path in data_utils.prepare_wmt_data(".", 7, 6)]


@probe("0.12", cases={"training": False, "decoding": True})
def translation_model(forward_only):
    from tensorflow.models.rnn.translate.seq2seq_model import Seq2SeqModel

    options = {"num_samples": 3 if forward_only else 0, "forward_only": forward_only, "use_lstm": forward_only}
    model = Seq2SeqModel(6, 6, [(2, 3)], 2, 1 + forward_only, 0.1, 2, 0.5, 0.9, **options)
    initialize()
    random.seed(0)
    batch = model.get_batch([[([4], [5])]], 0)
    results = [model.step(tf.get_default_session(), *batch, bucket_id=0, forward_only=forward_only) for _ in range(2)]
    return variables(), batch, results[0][2] if forward_only else results  # a sampled loss is random
