# -*- coding: utf-8 -*-
"""tf.contrib.learn apart from its estimators: preprocessing, data sets, input, ops and models."""

import numpy as np
import tensorflow as tf
from probing import array, before, initialize, probe, raises, tensor, variables

ERAS = ("0.12", "1.4", "1.15")
TEXTS = ["the kiln is HOT", "the clay isn't dry, the kiln waits", "a well-made HTTPServer camelCase FooBar", ""]


@probe(*ERAS, cases={"all": 0, "trimmed": 1})
def vocabulary_processor(min_frequency):
    processor = tf.contrib.learn.preprocessing.VocabularyProcessor(6, min_frequency)
    ids = np.array(list(processor.fit_transform(TEXTS)))
    processor.save("vocabulary")
    restored = type(processor).restore("vocabulary")
    return ids, str(ids.dtype), restored.vocabulary_._mapping, list(restored.reverse(restored.transform(["the glaze"])))


@probe(*ERAS)
def vocabulary_limits():
    from tensorflow.contrib.learn.python.learn.preprocessing.categorical_vocabulary import CategoricalVocabulary

    vocabulary = CategoricalVocabulary("?")
    for word, count in zip("abcde", [9, 3, 1, 4, 3]):
        vocabulary.add(word, count)
    vocabulary.trim(1, 9)
    return vocabulary._reverse_mapping, vocabulary.get("new"), raises(CategoricalVocabulary("?", False).reverse, 0)


@probe(*ERAS)
def byte_processor():
    processor = tf.contrib.learn.preprocessing.ByteProcessor(4)
    rows = list(processor.fit_transform([b"abcdef", b"a", b"abc\xc3\xa9"]))
    return rows, list(processor.reverse(rows))


@probe(*ERAS, cases={"own": {}, "shared": {"share": True}, "trimmed": {"min_frequency": 1}})
def categorical_processor(options):
    rows = [["a", "b"], ["b", float("nan")], ["a", "c"], ["d", "c"]]
    processor = tf.contrib.learn.preprocessing.CategoricalProcessor(**options)
    return list(processor.fit_transform(rows)), list(processor.transform([["z", "b"]]))


@probe(*ERAS)
def csv_files():
    from tensorflow.contrib.learn.python.learn.datasets import base

    with open("table.csv", "w") as file:
        file.write("3,2,1\n1,2.5,3\n0,4,5\n")
    with_header = tf.contrib.learn.datasets.base.load_csv_with_header("table.csv", np.int32, np.float32, 0)
    without = base.load_csv_without_header("table.csv", np.int64, np.float64)
    return with_header, without, str(with_header.data.dtype), base.maybe_download("table.csv", ".", "unused")


@probe("1.4")
def iris():
    data, target = tf.contrib.learn.datasets.load_dataset("iris")
    return data.shape, np.arange(150).dot(data), np.arange(150).dot(target)


@probe("1.15", cases={
    "circles": ("circles", {"n_samples": 7, "noise": 0.1, "n_classes": 3}),
    "spirals": ("spirals", {"n_samples": 6, "n_loops": 1.1}),
    "bernoulli": ("spirals", {"n_samples": 6, "n_loops": 1.1, "mode": "bernoulli", "exp_scale": 0.3}),
})  # fmt: skip
def synthetic(case):
    return tf.contrib.learn.datasets.make_dataset(case[0], **case[1])


MODELS = {
    "linear": lambda models: models.linear_regression(tensor(4, 3), tensor(4)),
    "linear_columns": lambda models: models.linear_regression_zero_init(tensor(4, 3), tensor(4, 2)),
    "logistic": lambda models: models.logistic_regression(tensor(2, 3), tf.one_hot([0, 1], 2), [1.0, 3.0]),
    "logistic_zero": lambda models: models.logistic_regression_zero_init(tensor(2, 3), tf.one_hot([0, 1], 2)),
}


@probe("0.12", "1.15", cases=MODELS)
def model(make):
    outputs = make(tf.contrib.learn.models)
    initialize()
    return variables(), outputs


@probe("0.12", "1.15")
def categorical_variable():
    embedded = tf.contrib.learn.ops.categorical_variable(tf.constant([[0, 2]]), 3, 2, "word")
    initialize()
    return variables(), embedded, embedded.get_shape().as_list()


@probe("0.12")
def one_hot_matrix():
    return tf.contrib.learn.ops.one_hot_matrix([[1.0, 0.0]], 2, 3.0)


@probe("0.12", "1.15")
def seq2seq():
    ops, cells = tf.contrib.learn.ops, tf.nn.rnn_cell if before("1.0") else tf.contrib.rnn
    sources, decoder_inputs, targets = ops.seq2seq_inputs(tensor(1, 2, 2), tf.one_hot([[0, 1]], 2), 2, 2)
    outputs, _, sampled, states = ops.rnn_seq2seq(sources, decoder_inputs, cells.GRUCell(2), cells.GRUCell(2))
    initialize()
    return variables(), states, ops.sequence_classifier(outputs, targets, sampled)


def first_batch(batch):
    with tf.train.MonitoredSession() as session:
        return session.run(batch)


@probe("1.4", "1.15")
def input_functions():
    def examples():
        for index in range(3):
            yield {"x": np.full(2, index, np.float32), "y": np.array(index)}

    from tensorflow.contrib.learn.python.learn.learn_io import generator_io

    io = tf.contrib.learn.io
    arrays = io.numpy_input_fn({"x": array(3)}, np.arange(3), 2, shuffle=False)()
    return first_batch([arrays, generator_io.generator_input_fn(examples, "y", 2, shuffle=False)()])


@probe("0.12", "1.15")
def record_files():
    learn = tf.contrib.learn
    with tf.python_io.TFRecordWriter("data.tfrecord") as writer:
        for index in range(3):
            example = tf.train.Example()
            example.features.feature["x"].float_list.value.append(index)
            example.features.feature["ids"].int64_list.value.extend(range(index))
            writer.write(example.SerializeToString())
    with open("lines.txt", "w") as file:
        file.write("a\nb\nc\n")
    spec = {"x": tf.FixedLenFeature([], tf.float32), "ids": tf.VarLenFeature(tf.int64)}
    features = learn.read_batch_record_features("./*.tfrecord", 3, spec, randomize_input=False, num_epochs=1)
    lines = learn.read_batch_examples("./lines.txt", 2, tf.TextLineReader, randomize_input=False, queue_capacity=5)
    return learn.run_n({"lines": lines}, n=2), learn.infer(None, {"x": features["x"], "ids": features["ids"].values})


@probe("1.4")
def pandas_tables():
    import pandas

    io, table = tf.contrib.learn.io, pandas.DataFrame({"a": [1, 2], "b": [0.5, 1.5]})
    batch = first_batch(io.pandas_input_fn(table, table["a"], shuffle=False)())
    refused = raises(io.extract_pandas_data, pandas.DataFrame({"word": ["a"]}))
    return batch, io.extract_pandas_data(table), io.extract_pandas_labels(table[["a"]]), refused
