"""tf.contrib.training, tf.contrib.lookup and the TensorBoard projector."""

import contextlib
import json
import threading

import numpy as np
import tensorflow as tf
from probing import before, initialize, probe, raises, run, tensor, variables

ERAS = ("0.12", "1.4", "1.15")


def hparams():
    return tf.contrib.training.HParams(rate=0.5, n=2, sizes=[1, 2], on=False, label="a", anything=None)


def outcome(change):
    values = hparams()
    return raises(change, values) or json.dumps(values.values(), sort_keys=True)


@probe("1.3", "1.4", "1.5", "1.15")
def hparams_text():
    texts = ["rate=1e-3,n=-4", "sizes=[3 4, 5],on=1", "on=True,label=x y=z", "label=", "n=1.5", "n=1,n=2", "sizes=3",
             "n=[1]", "on=maybe", "missing=1", "n", "n=1,", "sizes=[]", "label=__import__('os')", ""]  # fmt: skip
    return [outcome(lambda values, text=text: values.parse(text)) for text in texts]


@probe("1.4", "1.5", "1.15")
def hparams_types():
    changes = [("rate", 1), ("n", 1.0), ("n", True), ("on", 1), ("label", 3), ("anything", "x"), ("sizes", [0.5]),
               ("rate", "1"), ("rate", [1.0]), ("missing", 1)]  # fmt: skip
    return [outcome(lambda values, pair=pair: values.set_hparam(*pair)) for pair in changes]


@probe("1.13", "1.15")
def hparams_methods():
    values = hparams()
    values.del_hparam("anything")
    message = values.to_proto()
    copy = tf.contrib.training.HParams(hparam_def=type(message).FromString(message.SerializeToString()))
    errors = [raises(values.add_hparam, "n", 1), raises(values.add_hparam, "e", []), raises(values.get, "n", "x")]
    indexed = tf.contrib.training.parse_values("a[1]=2, b.c=3,a[ 0 ]=4,z=1", {"a": int, "b.c": float}, True)
    stored = [list(bytearray(message.hparam[name].SerializeToString())) for name in sorted(message.hparam)]
    return copy.values(), repr(values), str(tf.contrib.training.HParams(a=1)), errors, indexed, stored


@contextlib.contextmanager
def queues_running():
    initialize()
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(coord=coordinator)
    yield
    coordinator.request_stop()
    coordinator.join(threads, stop_grace_period_secs=10)


def drain(fetches):
    results = []
    with queues_running():
        try:
            while True:
                results.append(run(fetches))
        except tf.errors.OutOfRangeError:
            return results


def counter(limit):
    return tf.cast(tf.Variable(0, trainable=False).count_up_to(limit), tf.int32)


@probe(*ERAS)
def buckets():
    n = counter(9)
    which, batch = tf.contrib.training.bucket(
        {"n": n, "row": tf.range(n)}, n % 2, 2, 2, dynamic_pad=True, keep_input=tf.not_equal(n, 2)
    )
    return batch["row"].get_shape().as_list(), sorted(drain([which, batch["n"], batch["row"]]), key=str)


@probe("1.4", "1.15")
def length_buckets():
    n = counter(7)
    sparse = tf.SparseTensor([[1]], n[None], [3])
    lengths, (rows, sparse) = tf.contrib.training.bucket_by_sequence_length(
        n, [tf.range(n), sparse], [2, 3, 2], [2, 5], dynamic_pad=True, allow_smaller_final_batch=True
    )
    return sorted(drain([lengths, rows, tf.sparse_tensor_to_dense(sparse)]), key=str)


@probe(*ERAS)
def segments_carry_state():
    n = counter(100)
    steps = tf.reshape(tf.range(3 + 2 * n), [-1])
    sequences, context = {"x": steps}, {"n": n}
    if not before("1.4"):
        sequences["sparse"] = tf.SparseTensor([[2, 1]], n[None] + 1, tf.cast(tf.stack([3 + 2 * n, 2]), tf.int64))
    batch = tf.contrib.training.batch_sequences_with_states(
        tf.as_string(n), sequences, context, None, {"sum": tf.constant(0)}, 2, 1, num_threads=1, capacity=1
    )
    total = batch.state("sum") + tf.reduce_sum(batch.sequences["x"], 1)
    fetches = [batch.key, batch.next_key, batch.length, batch.total_length, batch.sequence, batch.sequence_count,
               batch.context["n"], batch.batch_size, total]  # fmt: skip
    fetches += [] if before("1.4") else [batch.sequences["sparse"]]
    fetches.append(batch.save_state("sum", total))
    with queues_running():
        return [run(fetches) for _ in range(5)]


@probe("1.4", "1.15")
def state_saver_by_hand():
    training = tf.contrib.training
    saver = training.SequenceQueueingStateSaver(1, 2, 3, "key", {"x": tf.range(4)}, {}, {"s": tf.constant(1.0)})
    batch = saver.next_batch
    step = [batch.sequences["x"], batch.length, batch.state("s"), batch.save_state("s", batch.state("s") * 2)]
    run(saver.prefetch_op)
    return isinstance(batch, training.NextQueuedSequenceBatch), run(step), run(step)


@probe("1.4", "1.15")
def gradient_helpers():
    training, pairs = tf.contrib.training, [(tensor(3), tf.Variable(tensor(3), name="w"))]
    summaries = [summary.op.name for summary in training.add_gradients_summaries(pairs)]
    return summaries, training.clip_gradient_norms_fn(0.1)(pairs)[0][0], training.get_or_create_eval_step().op.name


@probe(*ERAS)
def samplers():
    ids = tf.range(6)
    even, _ = tf.contrib.training.rejection_sample(
        [ids, ids], lambda row: tf.cast(1 - row[0] % 2, tf.float32), 4, enqueue_many=True, runtime_checks=True
    )
    (rows,), labels = tf.contrib.training.stratified_sample([ids], ids % 3, [0.0, 1.0, 0.0], 4, enqueue_many=True)
    with queues_running():
        return variables(), run([even, rows, labels])


@probe(*ERAS)
def resampling():
    rows = tf.contrib.training.resample_at_rate([tf.range(3)], tf.constant([0.0, 2.0, 3.0]), seed=3)
    _, rates = tf.contrib.training.weighted_resample([tf.range(2)], tf.constant([1.0, 3.0]), 60.0, seed=1)
    initialize()
    return [] if before("1.4") else rows, [np.unique(run(rates)) for _ in range(2)]


@probe("1.4", "1.15")
def placement():
    training = tf.contrib.training
    ops = [tf.Variable(tf.zeros([size])).op for size in (5, 1, 2, 9, 1)]
    greedy = training.GreedyLoadBalancingStrategy(2, training.byte_size_load_fn)
    return [[int(choose(op)) for op in ops] for choose in (greedy, training.RandomStrategy(5, 2))]


@probe(*ERAS)
def train_then_evaluate():
    training = tf.contrib.training
    with tf.Graph().as_default():
        weight = tf.Variable(tensor(3), name="w")
        loss = tf.reduce_sum(tf.square(tf.gather(weight, [0, 2]) - 2))
        step = training.create_train_op(
            loss, tf.train.MomentumOptimizer(0.1, 0.5), summarize_gradients=not before("1.0"),
            transform_grads_fn=lambda gs: training.multiply_gradients(training.clip_gradient_norms(gs, 1), {"w": 2}),
        )  # fmt: skip
        names = variables(), [summary.op.name for summary in tf.get_collection("summaries")]
        last = training.train(step, "run", hooks=[tf.train.StopAtStepHook(3)])
    results = []
    for evaluate, source, extra in (
        (training.evaluate_once, training.wait_for_new_checkpoint("run", None), {}),
        (training.evaluate_repeatedly, "run", {"max_number_of_evaluations": 1}),
    ):
        with tf.Graph().as_default():
            weight = tf.Variable(tf.zeros([3]), name="w")
            tf.summary.scalar("first", weight[0])
            if before("1.0"):
                extra["variables_to_restore"] = [weight]
                tf.Variable(1, name="not_saved")
            hooks = [training.StopAfterNEvalsHook(2), training.SummaryAtEndHook("evaluation")]
            results.append(evaluate(source, eval_ops=tf.no_op(), final_ops=[weight + 0], hooks=hooks, **extra))
    return names, last, results, list(training.checkpoints_iterator("run", timeout=0))


@probe("1.4", "1.15")
def feeding_runner():
    queue, value, items = tf.FIFOQueue(9, tf.int32), tf.placeholder(tf.int32), [3, 2, 1]

    def feed():
        if not items:
            raise tf.errors.OutOfRangeError(None, None, "done")
        return {value: items.pop()}

    tf.train.add_queue_runner(tf.contrib.training.FeedingQueueRunner(queue, [queue.enqueue(value)], feed_fns=[feed]))
    return drain(queue.dequeue())


@probe("0.12")
def feeder_and_tolerator():
    feeder = tf.contrib.training.Feeder([tf.int32], [[]])
    feeder.set_many_fed_tensors([tf.range(3)])
    batch, coordinator, session = feeder.get_many_fed_tensors(5), tf.train.Coordinator(), tf.get_default_session()

    def feed():
        with session.graph.as_default():
            feeder.run_feeding_forever(lambda: session, coordinator)

    thread = threading.Thread(target=feed)
    thread.start()
    fed = feeder.wait_until_feeding(30), run(batch)
    coordinator.request_stop()
    thread.join()
    tolerator = tf.contrib.training.FailureTolerator(3, 0.001, handled_exceptions=[KeyError])

    def fail(error):
        with tolerator.forgive():
            raise error

    return fed, [raises(fail, error) for error in (KeyError, OSError, KeyError, KeyError)]


def initialize_tables():
    run(tf.initialize_all_tables())


@probe("1.1", "1.4", "1.15")
def vocabularies():
    lookup, words, ids = tf.contrib.lookup, tf.constant(["b", "zz", "a"]), tf.constant([1, 7], tf.int64)
    with open("two words.txt", "wb") as file:
        file.write(b"a\r\nb\r\n")
    hashed = lookup.HashTable(lookup.TextFileIdTableInitializer("two words.txt"), -1)
    lines = lookup.TextFileIndex.WHOLE_LINE, lookup.TextFileIndex.LINE_NUMBER
    reader = lookup.TextFileInitializer("two words.txt", tf.string, lines[0], tf.int64, lines[1], name="reader")
    assert isinstance(reader, lookup.TableInitializerBase) and isinstance(lookup.FastHashSpec, lookup.HasherSpec)
    forward = [
        lookup.HashTable(reader, 5),
        lookup.index_table_from_file("two words.txt", 3),
        lookup.string_to_index_table_from_file("two words.txt", default_value=9),
        lookup.index_table_from_tensor(
            mapping=["a", "b"], num_oov_buckets=5, hasher_spec=lookup.StrongHashSpec([1, 2])
        ),
        lookup.string_to_index_table_from_tensor(["b", "a"]),
        lookup.IdTableWithHashBuckets(hashed, 4, lookup.FastHashSpec),
    ]
    backward = [
        lookup.index_to_string_table_from_file("two words.txt"),
        lookup.index_to_string_table_from_tensor(mapping=["x", "y"], default_value="?"),
        lookup.HashTable(lookup.TextFileStringTableInitializer("two words.txt"), "!"),
    ]
    results = [table.lookup(words) for table in forward] + [table.lookup(ids) for table in backward]
    run([table.init for table in forward[:1]])
    initialize_tables()
    return results, forward[0].size()


@probe(*ERAS)
def tables():
    lookup, keys = tf.contrib.lookup, tf.constant([1, 2], tf.int64)
    fixed = lookup.HashTable(lookup.KeyValueTensorInitializer(keys, ["x", "y"]), "", "shared")
    extra = {} if before("1.13") else {"deleted_key": -2}
    mutable = [
        lookup.MutableDenseHashTable(
            tf.int64, tf.float32, [0.0, 1.0], -1, initial_num_buckets=4, name="dense", **extra
        ),
    ]
    mutable += [] if before("1.15") else [lookup.MutableHashTable(tf.int64, tf.float32, [0.0, 1.0], name="sparse")]
    results = [table.lookup(keys + 1) for table in [fixed] + mutable]
    results += [lookup.string_to_index(tf.constant(["b", "c"]), ["a", "b"]), lookup.index_to_string(keys, ["a", "b"])]
    run([table.insert(keys, tensor(2, 2)) for table in mutable])
    initialize_tables()
    saved = tf.train.NewCheckpointReader(tf.train.Saver().save(tf.get_default_session(), "./tables"))
    kinds = isinstance(fixed, lookup.InitializableLookupTableBase), isinstance(mutable[0], lookup.LookupInterface)
    return results, sorted(saved.get_variable_to_shape_map()), kinds


@probe("0.12", "1.4")
def shared_tables():
    first, second = (tf.contrib.lookup.MutableHashTable(tf.string, tf.int64, -1, "one", name) for name in "ab")
    run(first.insert(tf.constant("k"), tf.constant(3, tf.int64)))
    return second.lookup(tf.constant("k"))


@probe(*ERAS)
def projector_settings():
    from tensorflow.contrib.tensorboard.plugins import projector

    config = projector.ProjectorConfig()
    embedding = config.embeddings.add()
    embedding.tensor_name, embedding.metadata_path, embedding.sprite.image_path = "w:0", "words.tsv", "sprite.png"
    embedding.sprite.single_image_dim.extend([28, 28])
    projector.visualize_embeddings(tf.summary.FileWriter("log"), config)
    with open("log/projector_config.pbtxt") as file:
        return file.read()
