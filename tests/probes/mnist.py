"""The tutorials' MNIST reader and network."""

import gzip
import struct

import numpy as np
import tensorflow as tf
from probing import initialize, probe, run, tensor, variables


def write_files(folder="."):
    rng = np.random.RandomState(1)
    for part, count in (("train", 9), ("t10k", 2)):
        with gzip.open("%s/%s-images-idx3-ubyte.gz" % (folder, part), "wb") as out:
            out.write(struct.pack(">4I", 2051, count, 1, 2) + rng.randint(0, 256, count * 2).astype("u1").tobytes())
        with gzip.open("%s/%s-labels-idx1-ubyte.gz" % (folder, part), "wb") as out:
            out.write(struct.pack(">2I", 2049, count) + np.arange(count, dtype="u1").tobytes())


def read(**options):
    from tensorflow.examples.tutorials.mnist import input_data

    write_files()
    tf.set_random_seed(4)  # from 1.2, the reader seeds NumPy with it
    return input_data.read_data_sets(".", validation_size=2, **options)


@probe(cases={"default": {}, "in_order": {"shuffle": False}})
def batches(options):
    train = read().train
    return [train.next_batch(3, **options)[1] for _ in range(6)], train.epochs_completed


@probe(cases={"default": {}, "one_hot": {"one_hot": True}, "raw": {"dtype": tf.uint8, "reshape": False}})
def arrays(options):
    sets = read(**options)
    return [part.num_examples for part in sets], [(array, array.dtype.name) for array in sets.test.next_batch(2)]


@probe()
def seeded():
    return read(seed=3).train.next_batch(7)[1]


@probe()
def fake_data():
    train = read(fake_data=True, one_hot=True).train
    images, labels = train.next_batch(2, fake_data=True)
    return train.num_examples, np.shape(images), labels


@probe()
def network():
    from tensorflow.examples.tutorials.mnist import mnist

    logits, labels = mnist.inference(tensor(2, mnist.IMAGE_PIXELS) / 10, 3, 2), tf.constant([1, 7])
    loss = mnist.loss(logits, labels)
    step = mnist.training(loss, 0.1)
    initialize()
    run(step)
    return variables(), loss, mnist.evaluation(logits, labels)
