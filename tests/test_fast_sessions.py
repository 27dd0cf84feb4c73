"""Session.run does the same with the fast paths on and off."""

import collections
import gc
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from speed_support import assert_same_on_and_off, outcome
from support import python, write

from tfcompat_legacy.fast import cache, plans, probation, threads
from tfcompat_legacy.private import fast as private

HOT = plans.CALLS_BEFORE_TUNING + 3
Pair = collections.namedtuple("Pair", "left right")


@pytest.fixture
def log(monkeypatch, capsys):
    monkeypatch.setenv("TFCOMPAT_FAST_LOG", "1")
    monkeypatch.setattr("tfcompat_legacy.fast.log._last_line", "")
    return lambda: capsys.readouterr().err


OPS = [tf.tanh, tf.negative, tf.nn.softmax, lambda x: tf.transpose(x, [1, 0, 2]), lambda x: x * tf.Variable(0.5)]
OPS += [lambda x: tf.nn.dropout(x, 0.9), lambda x: tf.cond(tf.reduce_sum(x) > 0, lambda: x + 1, lambda: x * 2)]
STRUCTURES = st.recursive(
    st.tuples(st.sampled_from(["tensor", "name", "op"]), st.integers(0, 9)).map(lambda leaf: slice(*leaf)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.builds(Pair, inner, inner)
        | st.dictionaries(st.sampled_from([0, 1, True]), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(OPS), min_size=1, max_size=6), STRUCTURES, st.sets(st.integers(0, 9), max_size=2))
def test_generated_graphs_fetches_and_feeds(ops, structure, fed):
    def program(session):
        tensors = [tf.placeholder(tf.float32, [None, None, 2])]
        for op in ops:
            tensors.append(op(tensors[-1]))

        def pick(leaf):
            tensor = tensors[leaf.stop % len(tensors)]
            return {"tensor": tensor, "name": tensor.name, "op": tensor.op}[leaf.start]

        def fill(item):
            if isinstance(item, dict):
                return {key: fill(value) for key, value in item.items()}
            if isinstance(item, slice):
                return pick(item)
            return Pair(*map(fill, item)) if isinstance(item, Pair) else type(item)(map(fill, item))

        session.run(tf.global_variables_initializer())
        keys, random = {tensors[0], *(tensors[index % len(tensors)] for index in fed)}, np.random.RandomState(0)
        feeds = [{key: random.randn(3, 1 + n % 2, 2) for key in sorted(keys, key=str)} for n in range(HOT)]
        return [repr(type(fill(structure))), *(outcome(lambda f=f: session.run(fill(structure), f)) for f in feeds)]

    assert_same_on_and_off(program)


VALUES = [3, 2**24 + 1, 2**40, 1.5, True, None, "7", b"text", [1, 2], [[1], [2, 3]], [1.5, np.nan], ["a", "é"], {}, ()]
VALUES += [np.float64(2), np.arange(6)[::3], np.arange(2, dtype=">f4"), np.array([300, -1]), range(2), np.zeros([2, 0])]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dtype", ["float32", "int32", "uint8", "bool", "string", "bfloat16", "complex64"])
def test_feeds_are_converted_or_refused_alike(dtype):
    def program(session):
        holders = [tf.placeholder(dtype), tf.placeholder(dtype, [2])]
        pairs = [(x, tf.identity(x)) for x in holders]
        return [repr(outcome(lambda: session.run(y, {x: value}))) for x, y in pairs for value in VALUES]  # noqa: B023

    assert_same_on_and_off(program)


def test_errors():
    def program(session):
        empty = outcome(lambda: session.run([]))
        x, unset = tf.placeholder(tf.float32, [None], "x"), tf.Variable(1.0)
        y, inside = tf.reshape(x, [3]), []
        tf.cond(x[0] > 0, lambda: inside.append(x * 2) or x, lambda: x)
        with tf.Graph().as_default():
            foreign = tf.constant(1.0)
        good, five = {x: [1, 2, 3]}, tf.constant(5)
        for _ in range(HOT):
            session.run([y, five], good)
            session.run(five, {five: 1})
        calls = [(y,), (unset,), ([y, five], {x: [1]}), (None,), ([y, 3], good), ("nothing:0",), (foreign,)]
        calls += [
            (y, {foreign: 1}),
            (y, {x: x}),
            (y, {"x": [1]}),
            (y, {x: [1, 2, 3], "x:0": [4, 5, 6]}),
            (inside, good),
        ]
        calls += [(y, [1]), (y, {(x, five): [[1]]}), (y, good, 3), (np.ones(2),), ({y}, good)]
        seen = [outcome(lambda call=call: session.run(*call)) for call in calls]
        tf.get_static_value(five)
        x.set_shape([4])
        seen += [outcome(lambda: session.run(five, {five: 1})), outcome(lambda: session.run([y, five], good))]
        session.close()
        return [
            empty,
            outcome(lambda: session.run(five)),
            *(item[:2] if "Tensor " in str(item) else item for item in seen),
        ]

    assert "closed Session" in assert_same_on_and_off(program)[1][2]


def test_sparse_tensors_handles_and_partial_runs():
    def program(session):
        sparse, x = tf.sparse_placeholder(tf.float32), tf.placeholder(tf.float32)
        value = tf.SparseTensorValue([[0, 1]], [2.0], [2, 2])
        fetches = {"dense": tf.sparse_tensor_to_dense(sparse), "again": sparse, "new": sparse * 2}
        slices = tf.IndexedSlices(x * 2, tf.constant([0]))
        seen = [session.run([fetches, slices], {sparse: value, x: [1]}) for _ in range(HOT)]
        handle = session.run(tf.get_session_handle(x), {x: 4})
        doubled, tripled = x * 2, x * 3
        partial = session.partial_run_setup([doubled, tripled], [x])
        seen += [session.partial_run(partial, doubled, {x: 1}), session.partial_run(partial, tripled)]
        return seen, session.run(doubled, {x: handle}), session.make_callable(doubled, [x])(5)

    assert_same_on_and_off(program)


def test_options_and_metadata():
    def program(session):
        y, waiting = tf.random_uniform([]) * 0, tf.FIFOQueue(1, tf.float32).dequeue()
        traced, reused = tf.RunMetadata(), tf.RunMetadata()
        for _ in range(HOT):
            session.run(y)
        for metadata in (traced, reused):
            session.run(y, options=tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE), run_metadata=metadata)
        session.run(y, options=tf.RunOptions(), run_metadata=reused)
        late = outcome(lambda: session.run(waiting, options=tf.RunOptions(timeout_in_ms=20)))
        return bool(traced.step_stats.dev_stats), reused.ByteSize(), late[0]

    assert assert_same_on_and_off(program) == (True, 0, "DeadlineExceededError")


def test_a_graph_that_grows_between_calls():
    def program(session):
        total, seen = tf.Variable(1.0), []
        step = total.assign_add(1)
        session.run(total.initializer)
        for number in range(HOT):
            seen.append([session.run(step), session.run(total * number), outcome(lambda: session.run("late:0"))])
            tf.constant(9, name="late")
        return seen

    assert_same_on_and_off(program)


@pytest.mark.parametrize("size", [64, plans._LARGE_RESULT])
def test_results_share_no_memory(session, size):
    x, total = tf.placeholder(tf.float32, [size]), tf.Variable(tf.zeros([size]))
    fetches = [x, tf.identity(x), tf.reshape(x, [8, -1]), total.assign_add(x), tf.ones([size])]
    session.run(total.initializer)
    fed = np.ones(size + 64, "float32")
    fed = fed[-fed.ctypes.data % 256 // 4 :][:size]  # TensorFlow uses an aligned array in place
    results = [result for _ in range(HOT) for result in session.run(fetches, {x: fed})]
    for index, result in enumerate(results):
        assert not any(np.shares_memory(result, other) for other in [fed, *results[:index]])
        result[...] = -1
    assert session.run(fetches, {x: fed})[3][0] == HOT + 1 and (fed == 1).all()


@pytest.mark.parametrize("use_resource", [False, True])
def test_a_feed_that_changes_later(use_resource):
    def program(session):
        x, stored = tf.placeholder(tf.float32, [64]), tf.Variable(tf.zeros([64]), use_resource=use_resource)
        fed = np.ones(128, "float32")
        fed = fed[-fed.ctypes.data % 256 // 4 :][:64]
        session.run(stored.assign(x).op, {x: fed})
        fed[:] = 2
        return session.run(stored)

    assert_same_on_and_off(program)


@pytest.mark.parametrize("fetch_element", [False, True])
def test_iterators_give_each_element_once(fetch_element, log):
    def program(session):
        data = tf.data.Dataset.range(4 * HOT).batch(2, drop_remainder=True).map(lambda pair: (pair, pair[0]))
        iterator, handle = data.make_initializable_iterator(), tf.placeholder(tf.string, [])
        pair, first = tf.data.Iterator.from_string_handle(handle, data.output_types, data.output_shapes).get_next()
        # The optimizer knows this shape, and keeps the op before it only as a control input.
        fetches = [pair, first] if fetch_element else [first * 2, tf.shape(tf.reshape(pair, [2, 1]))]
        feeds, seen = {handle: session.run(iterator.string_handle())}, []
        for _ in range(2):
            session.run(iterator.initializer)
            seen += [outcome(lambda: session.run(fetches, feeds)) for _ in range(2 * HOT + 1)]
        return seen

    assert assert_same_on_and_off(program)[-1][:2] == ("OutOfRangeError", "IteratorGetNext")
    assert "small enough" in log()


def test_monitored_training_and_eval():
    def program(_):
        x, weight = tf.placeholder(tf.float32), tf.Variable(1.0)
        loss = tf.square(weight * x - 3)
        step = tf.train.GradientDescentOptimizer(0.1).minimize(loss, tf.train.get_or_create_global_step())
        hooks = [tf.train.StopAtStepHook(last_step=HOT), tf.train.NanTensorHook(loss)]
        with tf.train.MonitoredTrainingSession(hooks=hooks) as session:
            while not session.should_stop():
                last = session.run([loss, step], {x: 1})
        return last, tf.square(x).eval({x: 3})

    assert_same_on_and_off(program)


def test_threads_share_a_session_and_close_wakes_them(session):
    x, queue = tf.placeholder(tf.int32, []), tf.FIFOQueue(1, tf.int32, [[]])
    products, take = [x * factor for factor in range(3)], queue.dequeue()
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda n: session.run(products[n % 3], {x: n}), range(600))
        assert list(results) == [n * (n % 3) for n in range(600)]
        waiting = pool.submit(session.run, take)
        session.run(queue.enqueue(1))
        assert waiting.result() == 1
        waiting = pool.submit(session.run, take)
        session.run(products[0], {x: 0})
        session.close()
        assert isinstance(waiting.exception(60), tf.errors.CancelledError | RuntimeError)


def test_ops_that_block_or_call_python_stay_in_the_pool(session, log):
    area = tf.contrib.staging.StagingArea([tf.int32], [[]])
    fetches = [area.get(), area.put([tf.constant(3)])]
    thread = tf.py_func(lambda: np.int64(threading.get_ident()), [], tf.int64)
    for _ in range(HOT):
        assert session.run(fetches)[0] == [3] and session.run(thread) != threading.get_ident()
    assert "PyFunc" in log()


def test_size_decides_the_threading(session, log):
    x = tf.placeholder(tf.float32, [None, 300])
    small, large = (tf.matmul(x, tf.ones([300, 300])) for _ in range(2))
    session.run(small, {x: np.ones([2, 300])})
    assert "small enough" in log()
    session.run(large, {x: np.ones([900, 300])})
    assert "it is large" in log()
    sizes = [2] * HOT + [900] * 2 * HOT + [2]
    assert [session.run(small, {x: np.ones([rows, 300])}).shape[0] for rows in sizes] == sizes
    assert "it is large" in log()


def test_a_misjudged_step_is_raced_against_the_pool(session, log, monkeypatch):
    monkeypatch.setattr(plans, "_SLOW_SECONDS", 0)
    monkeypatch.setattr(plans, "_PATIENCE", 0)
    count = tf.Variable(0)
    step = count.assign_add(1)
    session.run(count.initializer)
    assert [session.run(step) for _ in range(50)] == list(range(1, 51))
    assert "slower than expected" in log()


@pytest.mark.parametrize(("tuned", "rival", "winner"), [(1, 0, "tuned"), (3, 2.9, "tuned"), (3, 1, "rival")])
def test_a_rival_must_be_clearly_faster(tuned, rival, winner, monkeypatch):
    clock = [0]
    monkeypatch.setattr(probation, "time", SimpleNamespace(perf_counter=lambda: clock[0]))

    def taking(seconds, name):
        return lambda session, values: clock.insert(0, clock[0] + seconds) or name

    trial = probation.Probation("", taking(tuned, "tuned"), 2, lambda _: taking(rival, "rival"), 50)
    for _ in range(40):
        last = (trial.winner or trial)(None, [])
    assert trial.winner and last == winner


def test_with_a_gpu_the_threading_is_tensorflows(session, log, monkeypatch):
    monkeypatch.setattr(threads, "has_gpu", lambda: True)
    assert session.run(tf.constant(1) + 1) == 2
    assert "there is a GPU" in log()


def test_tensorflow_exports_its_thread_limit():
    assert private.thread_limiter() is not None


def test_the_cache_is_bounded(session, monkeypatch):
    monkeypatch.setattr(cache, "MAX_PLANS", 5)
    monkeypatch.setattr(cache, "MAX_CALLS", 5)
    monkeypatch.setattr(cache, "MAX_DROPPED", 20)
    constants, own = [tf.constant(number) for number in range(40)], cache.cache_of(session)
    for _ in range(HOT):
        session.run(constants[0])
    training, *_ = own._plans.values()
    assert [session.run(constant) for constant in constants * 2] == [*range(40)] * 2
    assert (len(own._plans), len(own.calls), len(own._dropped)) == (5, 5, 20)
    assert training in own._plans.values()


def test_steps_leave_nothing_behind():
    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [None])
        y, session = x + 1, tf.Session()
    tracemalloc.start()
    marks = []
    for steps in (3000, 5000):
        for step in range(steps):
            session.run(y, {x: np.ones(1 + step % 7, "float32")})
        marks.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert marks[1] - marks[0] < 20_000
    gone = weakref.ref(session)
    gc.disable()
    try:
        del session
        assert gone() is None
    finally:
        gc.enable()


SCRIPT = """
    log = open("log.txt", "w")
    import gc, sys
    import tfcompat_legacy
    import tensorflow as tf
    def keeps_the_globals_in_a_cycle(): pass
    log.write("never closed")
    print(tf.Session.run.__code__.co_filename.endswith("calls.py"), "pandas" in sys.modules, gc.isenabled())
    import numpy as np, scipy.sparse
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=[2], kernel_initializer="ones")])
    turned = tf.keras.preprocessing.image.apply_affine_transform(np.ones([3, 3, 1]), theta=90, row_axis=0, col_axis=1)
    print(model.predict(scipy.sparse.csr_matrix([[1.0, 2.0]])).item(), turned.sum())
"""


@pytest.mark.parametrize(("setting", "first_line"), [("", "True False True"), ("0", "False True True")])
def test_the_switch_and_the_quick_import(tmp_path, setting, first_line):
    done = python(write(tmp_path, {"main.py": SCRIPT}), cwd=tmp_path, env={"TFCOMPAT_FAST": setting})
    assert done.stdout.splitlines() == [first_line, "3.0 9.0"]
    assert (tmp_path / "log.txt").read_text() == "never closed"


def test_a_bad_switch_is_refused():
    done = python("-c", "import tfcompat_legacy, tensorflow", env={"TFCOMPAT_FAST": "off"}, check=False)
    assert "TFCOMPAT_FAST must be 0 or 1, not 'off'" in done.stderr
