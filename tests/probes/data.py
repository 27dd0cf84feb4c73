# ruff: noqa: E501
"""Datasets, iterators and queues under each of their old homes."""

import numpy as np
import tensorflow as tf
from probing import before, expressions, probe, run


def D():
    return tf.contrib.data.Dataset if before("1.4") else tf.data.Dataset


def drain(fetch, feed_dict=None):
    items = []
    try:
        while True:
            items.append(run(fetch, feed_dict))
    except tf.errors.OutOfRangeError:
        return items


def described(dataset):
    """A dataset's types, shapes and elements, through a one-shot iterator."""
    return str(dataset.output_types), repr(dataset.output_shapes), drain(dataset.make_one_shot_iterator().get_next())


def initialized(iterator):
    run(iterator.initializer)
    return drain(iterator.get_next())


def file(name, content):
    with open(name, "wb") as out:
        out.write(content)
    return name


def records():
    with tf.python_io.TFRecordWriter("n.tfrecords") as writer:
        for number in range(3):
            feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[number]))
            writer.write(tf.train.Example(features=tf.train.Features(feature={"n": feature})).SerializeToString())
    return "n.tfrecords"


def number():
    return {"n": tf.FixedLenFeature([], tf.int64)}


def summing():
    return tf.contrib.data.Reducer(lambda _: np.int64(0), lambda total, x: total + x, lambda total: total)


def ragged():
    return D().range(1, 4).map(lambda n: tf.fill([tf.to_int32(n)], n))


def contrib(name, *args, **kwargs):
    return getattr(tf.contrib.data, name)(*args, **kwargs)


@probe()
def string_handles():
    datasets = [D().range(2), D().range(5, 7)]
    handle = tf.placeholder(tf.string, [])
    home = tf.contrib.data if before("1.4") else tf.data
    item = home.Iterator.from_string_handle(handle, datasets[0].output_types, datasets[0].output_shapes).get_next()
    return [drain(item, {handle: run(dataset.make_one_shot_iterator().string_handle())}) for dataset in datasets]


@probe()
def deep_home():
    from tensorflow.python.data import Dataset, Iterator

    dataset = Dataset.range(3).batch(2)
    iterator = Iterator.from_structure(dataset.output_types, dataset.output_shapes)
    run(iterator.make_initializer(dataset))
    return drain(iterator.get_next())


@probe()
def variable_in_map():
    offset = tf.Variable(np.int64(5))
    run(offset.initializer)
    return initialized(D().range(2).map(lambda x: x + offset).make_initializable_iterator())


@probe()
def queue_runners():
    rows = tf.train.slice_input_producer([tf.range(5)], num_epochs=2, shuffle=False)
    batch = tf.train.batch(rows, 4, allow_smaller_final_batch=True)
    run(tf.local_variables_initializer())
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(coord=coordinator)
    batches = drain(batch)
    coordinator.request_stop()
    coordinator.join(threads)
    return batch.get_shape().as_list(), batches


expressions(
    """
described(D().from_tensor_slices((np.arange(5), np.ones([5, 2], np.float32))).batch(2))
described(D().range(5).batch(2, drop_remainder=True))
described(D().range(5).apply(contrib("batch_and_drop_remainder", 2)))
described(D().zip((D().range(2), D().range(3, 6))).repeat(2).skip(1).take(2))
described(D().range(2).concatenate(D().range(1)).filter(lambda x: x < 1).flat_map(D().from_tensors))
described(D().from_generator(lambda: iter([[1], [2, 3]]), tf.int32, tf.TensorShape([None])))
described(D().from_tensor_slices([np.arange(2), np.arange(2, 4)]))[2]
described(tf.contrib.data.Dataset.zip([D().range(2), D().range(2)]))[2]
described(tf.contrib.data.Dataset.range(3).map(lambda x: x * 2, num_threads=2, output_buffer_size=2).enumerate(1))
described(tf.contrib.data.Dataset.range(3).map(lambda x: x * 2, 2, 5).batch(2).unbatch())
described(tf.contrib.data.Dataset.range(6).group_by_window(lambda x: x % 2, lambda _, rows: rows.batch(2), 2))[2][:2]
described(tf.contrib.data.Dataset.from_tensor_slices([1.0, np.nan]).map(lambda x: tf.check_numerics(x, "")).ignore_errors())
described(tf.contrib.data.Dataset.from_tensor_slices([[1], [2]]).dense_to_sparse_batch(2, [3]))[2]
initialized(tf.contrib.data.Iterator.from_dataset(D().range(2)))
run(D().range(2).make_initializable_iterator().dispose_op())
described(contrib("TextLineDataset", file("a b.txt", b"one\\r\\n\\ntwo")))
described(contrib("FixedLengthRecordDataset", file("a", b"hAABB"), 2, 1))
described(contrib("TFRecordDataset", records()).map(lambda record: tf.parse_single_example(record, number())["n"]))
drain(tf.contrib.data.read_batch_features(records(), 2, number(), tf.contrib.data.TFRecordDataset if before("1.4") else tf.data.TFRecordDataset, randomize_input=False, num_epochs=1))
before("1.7") and sorted(described(D().list_files([file("a", b""), file("b", b""), "?"][-1]))[2])
described(D().range(6).shuffle(6, seed=3))[2]
described(D().range(4).shuffle(4, seed=3).repeat(2))[2]
described(D().range(23).shuffle(5, seed=1).repeat(3))
described(D().zip((ragged(), D().range(3).map(tf.as_string))).shuffle(2, seed=7).repeat(2))
described(tf.data.Dataset.range(7).shuffle(4, 2, False).repeat(2))[2]
[initialized(iterator) for iterator in [D().range(5).shuffle(3, seed=2).repeat(2).make_initializable_iterator()] * 2]
described(D().range(0).shuffle(3, seed=2))
described(ragged().padded_batch(2, [None]))
described(ragged().apply(contrib("padded_batch_and_drop_remainder", 2, [None], np.int64(9))))
described(ragged().apply(contrib("bucket_by_sequence_length", tf.size, [2], [2, 2])))[2]
described(D().range(5).apply(contrib("map_and_batch", lambda x: x * x, 2)))[2][:2]
described(D().range(6).apply(contrib("sliding_window_batch", 3, 2)))[2][:2]
described(D().zip((D().range(5), D().range(5))).apply(contrib("sliding_window_batch", 2, window_shift=1, window_stride=2)))
described(ragged().take(1).apply(contrib("assert_element_shape", tf.TensorShape([1]))))
described(D().range(3).apply(contrib("scan", np.int64(0), lambda total, x: (total + x, total + x))).apply(contrib("enumerate_dataset")))
described(D().range(2).apply(contrib("parallel_interleave", lambda x: D().range(x + 1), 2)))
sorted(described(D().range(2).apply(contrib("sloppy_interleave", lambda x: D().range(x + 1), 2, 1)))[2])
described(D().range(4).apply(contrib("group_by_window", lambda x: x % 2, lambda _, rows: rows.batch(2), 2)).apply(contrib("unbatch")))
described(D().range(3).repeat(2).apply(contrib("unique")).apply(contrib("ignore_errors")))
described(D().range(3).apply(contrib("group_by_reducer", lambda x: x * 0, summing())))
[contrib("reduce_dataset", D().range(4), summing()), contrib("get_single_element", D().range(3, 4))]
described(contrib("Counter", 3, 2).take(2))
described(contrib("RandomDataset", 1).take(2))
described(contrib("CsvDataset", file("a.csv", b"1,2.5\\n"), [tf.int32, tf.float32]))
described(contrib("choose_from_datasets", [D().range(2), D().range(5, 7)], D().range(2).repeat(2)))
described(contrib("sample_from_datasets", [D().range(2), D().range(5, 7)], [1.0, 0.0], 1).take(2))
sorted(described(D().range(3).apply(contrib("shuffle_and_repeat", 3, 2, 1)))[2])
described(tf.data.TFRecordDataset(records()).batch(3).apply(contrib("parse_example_dataset", number())))
described(contrib("make_batched_features_dataset", records(), 2, number(), num_epochs=1, shuffle=False))[2]
described(contrib("make_csv_dataset", file("a.csv", b"a,b\\n1,x\\n"), 1, num_epochs=1))[2]
described(D().from_tensor_slices([0, 1, 0, 1]).apply(contrib("rejection_resample", lambda x: x, [0.5, 0.5], [0.5, 0.5])))[2]
initialized(contrib("rejection_resample", D().from_tensor_slices([0, 1]), lambda x: x, [0.5, 0.5], [0.5, 0.5]).make_initializable_iterator())
""",
    globals(),
)
