"""RNNs give the same results with the fast paths on and off."""

from contextlib import closing

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from speed_support import assert_close, assert_same_on_and_off, fusing_at_once, in_new_session, outcome, plain

import tfcompat_legacy
from tfcompat_legacy.fast import log
from tfcompat_legacy.fast.rnn import compiled, fusion, layout, loops

STEPS, DEPTH, UNITS = 7, 3, 4


def cells():
    return tf.nn.rnn_cell


def dropping(cell, **options):
    return cells().DropoutWrapper(cell, **{"input_keep_prob": 0.8, "output_keep_prob": 0.7, **options})


CELLS = {
    "rnn": lambda: cells().BasicRNNCell(UNITS, activation=tf.nn.relu),
    "gru": lambda: cells().GRUCell(UNITS),
    "lstm": lambda: cells().BasicLSTMCell(UNITS),
    "joined state": lambda: cells().MultiRNNCell(
        [cells().BasicLSTMCell(UNITS, 0.5, state_is_tuple=False) for _ in range(2)], state_is_tuple=False
    ),
    "all options": lambda: cells().LSTMCell(UNITS, use_peepholes=True, cell_clip=0.5, num_proj=2, proj_clip=0.2),
    "stack": lambda: cells().MultiRNNCell([CELLS["lstm"](), cells().ResidualWrapper(CELLS["gru"]())]),
    "shared": lambda: cells().MultiRNNCell([cells().GRUCell(DEPTH)] * 2),
    "dropout": lambda: cells().MultiRNNCell([dropping(CELLS["lstm"](), state_keep_prob=0.9) for _ in range(2)]),
    "seeded dropout": lambda: dropping(CELLS["gru"](), seed=3),
    "variational": lambda: dropping(CELLS["gru"](), variational_recurrent=True, input_size=DEPTH, dtype=tf.float32),
}


def dynamic(make, x, lengths=None, **options):
    # Iterations that overlap draw their dropout masks in no fixed order.
    return tf.nn.dynamic_rnn(make(), x, lengths, dtype=x.dtype, parallel_iterations=1, **options)


def static(make, x, lengths=None, **options):
    outputs, state = tf.nn.static_rnn(make(), tf.unstack(x, axis=1), dtype=x.dtype, sequence_length=lengths, **options)
    return tf.stack(outputs, 1), state


def dynamic_both_ways(make, x, lengths=None):
    outputs, states = tf.nn.bidirectional_dynamic_rnn(make(), make(), x, lengths, dtype=x.dtype)
    return tf.concat(outputs, 2), states


def static_both_ways(make, x, lengths=None):
    steps = tf.unstack(x, axis=1)
    outputs, *states = tf.nn.static_bidirectional_rnn(make(), make(), steps, dtype=x.dtype, sequence_length=lengths)
    return tf.stack(outputs, 1), states


def by_hand(make, x, lengths=None):
    cell, outputs = make(), []
    state = cell.zero_state(tf.shape(x)[0], x.dtype)
    with tf.variable_scope("rnn", reuse=tf.AUTO_REUSE):
        for time in range(x.shape[1]):
            output, state = cell(x[:, time], state)
            outputs.append(output)
    return tf.stack(outputs, 1), state


def data(rows=5, steps=STEPS, seed=0):
    return np.random.RandomState(seed).randn(rows, steps, DEPTH)


def sequences(steps=STEPS):
    return tf.placeholder(tf.float32, [None, steps, DEPTH], "x")


def loss_of(*results):
    return tf.add_n([tf.reduce_sum(tf.sin(result + 1)) for result in tf.nest.flatten(results)])


def repeated(session, fetches, feeds, times=3):
    session.run(tf.global_variables_initializer())
    return [session.run(fetches, feeds) for _ in range(times)]


def training(run, make, masked=False, rows=(5, 5, 5, 4)):
    def program(session):
        x, lengths = sequences(), tf.placeholder(tf.int32, [None])
        results = run(make, x, lengths if masked else None)
        loss = loss_of(results)
        optimizer = tf.train.GradientDescentOptimizer(0.01)
        gradients = [gradient for gradient, _ in optimizer.compute_gradients(loss, [x, *tf.trainable_variables()])]
        step = optimizer.apply_gradients(zip(gradients[1:], tf.trainable_variables(), strict=True))
        session.run(tf.global_variables_initializer())
        feeds = [{x: data(n, seed=i), lengths: (np.arange(n) * 3 + i) % (STEPS + 1 - i)} for i, n in enumerate(rows)]
        seen = [session.run([results, gradients, step], feed) for feed in feeds]
        return seen, {variable.name: variable.eval() for variable in tf.global_variables()}

    return program


@pytest.mark.parametrize("run", [dynamic, static])
@pytest.mark.parametrize("cell", CELLS)
def test_each_cell_trains_alike(cell, run):
    assert_same_on_and_off(training(run, CELLS[cell]), fused=True)


@pytest.mark.parametrize(
    ("run", "cell", "masked"),
    [
        (dynamic, "dropout", True),
        (static, "stack", True),
        (dynamic_both_ways, "lstm", True),
        (static_both_ways, "lstm", True),
        (by_hand, "lstm", False),
    ],
)
def test_each_way_to_run_a_cell_trains_alike(run, cell, masked):
    assert_same_on_and_off(training(run, CELLS[cell], masked), fused=True)


@pytest.mark.parametrize(("version", "run", "cell"), [("0.12", static, "stack0"), ("1.1", dynamic, "all options")])
def test_cells_of_early_versions(version, run, cell):
    tfcompat_legacy.set_version(version)
    stack = {"stack0": lambda: cells().MultiRNNCell([dropping(CELLS["lstm"]())] * 2)}
    assert_same_on_and_off(training(run, (CELLS | stack)[cell]), fused=True)


@pytest.mark.parametrize("run", [dynamic, static])
def test_a_batch_split_among_cores(run, monkeypatch):
    monkeypatch.setattr(layout, "_WORK_TO_SPLIT", 1)
    monkeypatch.setattr(layout, "_cores", lambda config: 3)
    program = training(run, CELLS["seeded dropout"], masked=run is dynamic, rows=(25, 25, 20, 1))
    assert_same_on_and_off(program, fused=True)


@settings(max_examples=6)
@given(
    layers=st.lists(st.sampled_from(["rnn", "gru", "lstm", "all options", "seeded dropout"]), min_size=1, max_size=2),
    run=st.sampled_from([dynamic, static, by_hand]),
    masked=st.booleans(),
    chosen=st.lists(st.integers(0, 20), min_size=1, max_size=3),
)
def test_generated_graphs(layers, run, masked, chosen):
    """The loss takes any of the outputs and states, so that some variables get no gradient."""

    def program(session):
        x = sequences()
        lengths = tf.constant([3, STEPS, 0, 1, STEPS + 2]) if masked else None
        outputs, state = run(lambda: cells().MultiRNNCell([CELLS[name]() for name in layers]), x, lengths)
        results = [outputs[:, -1], outputs[:, 2], *tf.nest.flatten(state)]
        gradients = tf.gradients(loss_of([results[n % len(results)] for n in chosen]), [x, *tf.trainable_variables()])
        found = [gradient for gradient in gradients if gradient is not None]
        return [gradient is None for gradient in gradients], repeated(session, found, {x: data()}, 2)

    assert_same_on_and_off(program)


def test_lengths_that_vary_are_compiled_for_once():
    def program(session):
        x = tf.placeholder(tf.float32, [None, None, DEPTH])
        results = dynamic(CELLS["lstm"], x, time_major=True)
        gradients = tf.gradients(loss_of(tf.gather(results[0], [0, 0])), tf.trainable_variables())
        session.run(tf.global_variables_initializer())
        return [session.run([results, gradients], {x: data(steps, 2)}) for steps in (9, 1, 30, 17, 9, 32, 33)]

    assert_same_on_and_off(program, fused=True)
    with tf.Graph().as_default(), tf.Session() as session:
        steps = tf.placeholder(tf.int32, [])
        padded = layout.Fitting(layout.Layout(0, 2, 1), steps, 2).split(tf.zeros([steps, 2, 1]))[0]
        assert {len(session.run(padded, {steps: count})) for count in range(1, 129)} == {32, 64, 128}


def test_equal_layers_share_their_code():
    compiled.forward.cache_clear()
    assert_same_on_and_off(training(dynamic_both_ways, CELLS["gru"]), fused=True)
    assert compiled.forward.cache_info().misses == 1


@pytest.mark.parametrize("run", [dynamic, static])
def test_state_is_carried_by_feeding_it(run):
    def program(session):
        x, cell = sequences(), CELLS["lstm"]()
        start = cell.zero_state(5, tf.float32)
        outputs, end = run(lambda: cell, x, initial_state=start)
        to_start = tf.gradients(loss_of(outputs), list(start))
        state, seen = repeated(session, start, {}, 1)[0], []
        for seed in range(3):
            state, *rest = session.run([end, outputs, to_start], {x: data(seed=seed), start: state})
            seen.append([state, rest])
        return seen

    assert_same_on_and_off(program, fused=True)


@pytest.mark.parametrize("run", [dynamic, static])
def test_one_rnn_feeds_another(run):
    def encode_and_decode(make, x, _):
        outputs, state = run(make, x, scope="encoder")
        return run(make, outputs[:, :, :DEPTH], initial_state=state, scope="decoder")

    assert_same_on_and_off(training(encode_and_decode, CELLS["lstm"]), fused=True)


@pytest.mark.parametrize("run", [dynamic, static])
def test_resource_variables_embeddings_and_a_fed_keep_probability(run):
    def program(session):
        ids, keep = tf.placeholder(tf.int32, [None, STEPS]), tf.placeholder(tf.float32)
        with tf.variable_scope("model", use_resource=True):
            x = tf.nn.embedding_lookup(tf.get_variable("embedding", [9, DEPTH]), ids)
            loss = loss_of(run(lambda: cells().DropoutWrapper(CELLS["lstm"](), keep, keep), x))
        step = tf.train.AdagradOptimizer(0.1).minimize(loss)
        feeds = {ids: np.arange(2 * STEPS).reshape(2, STEPS) % 9}
        losses = repeated(session, [loss, step], feeds | {keep: 0.5})
        return losses, [session.run(loss, feeds | {keep: kept}) for kept in (1, 0.5, 0.5)]

    assert_same_on_and_off(program, fused=True)


def test_input_from_an_iterator_in_a_monitored_session():
    def program(_):
        x = tf.data.Dataset.from_tensor_slices(data(26).astype("f")).batch(4).make_one_shot_iterator().get_next()
        loss = loss_of(dynamic(CELLS["lstm"], x))
        fetches = [loss, tf.train.AdamOptimizer().minimize(loss)]
        with tf.train.MonitoredSession() as session:
            return [outcome(lambda: session.run(fetches)) for _ in range(8)]

    assert_same_on_and_off(program, fused=True)


def unrolled(cell="lstm", steps=STEPS):
    inputs = [tf.placeholder(tf.float32, [None, DEPTH], f"x{time}") for time in range(steps)]
    outputs, state = tf.nn.static_rnn(CELLS[cell](), inputs, dtype=tf.float32)
    return inputs, outputs, state, dict(zip(inputs, data(steps=steps).swapaxes(0, 1), strict=True))


@pytest.mark.parametrize("name", ["rnn/basic_lstm_cell/Mul_8:0", "rnn/basic_lstm_cell/Tanh_4:0"])
@pytest.mark.parametrize("options", [None, tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE)])
def test_fetching_and_feeding_inside_an_unrolled_rnn(name, options):
    def program(session):
        _, outputs, _, feeds = unrolled()
        loss = loss_of(outputs)
        fetches = [loss, tf.gradients(loss, tf.trainable_variables())]
        fetched = repeated(session, [name, fetches], feeds)
        session.graph.finalize()
        fed = [session.run(fetches, feeds | {name: np.ones([5, UNITS])}, options) for _ in range(3)]
        assert abs(fed[0][0] - fetched[0][1][0]) > 0.01 and session.graph.finalized
        return fetched, fed

    assert_same_on_and_off(program)


def test_feeding_the_outputs_of_a_loop():
    def program(session):
        x = sequences()
        outputs, state = dynamic(CELLS["gru"], x)
        fetches = [state, tf.gradients(loss_of(outputs, state), x)]
        return repeated(session, fetches, {x: data(), outputs: np.ones([5, STEPS, UNITS])})

    assert_same_on_and_off(program)


def test_early_steps_need_no_later_inputs():
    def program(session):
        inputs, outputs, state, feeds = unrolled(steps=10)
        gradients = tf.gradients(loss_of(outputs[6]), inputs)
        assert gradients[7:] == [None] * 3
        early = repeated(session, gradients[:7], {x: feeds[x] for x in inputs[:7]})
        return early, repeated(session, [state, outputs[1], gradients[0]], feeds)

    assert_same_on_and_off(program, fused=True)


def test_gradients_by_and_from_the_middle():
    def program(session):
        inputs, outputs, state, feeds = unrolled()
        memory = session.graph.get_tensor_by_name("rnn/basic_lstm_cell/Add_7:0")
        gradients = [
            tf.gradients(loss_of(outputs), outputs[2]),
            tf.gradients(loss_of(outputs), inputs[0], stop_gradients=outputs[3]),
            tf.gradients(loss_of(outputs[1]), inputs[0]),
            tf.gradients(loss_of(state, memory), tf.trainable_variables()),
        ]
        return repeated(session, gradients, feeds, 2)

    assert_same_on_and_off(program)


def test_second_order_gradients():
    def penalized(run):
        def program(session):
            x = sequences()
            (slope,) = tf.gradients(loss_of(run(CELLS["lstm"], x)), x)
            return repeated(session, tf.gradients(loss_of(slope), [x, *tf.trainable_variables()]), {x: data()}, 2)

        return lambda session: outcome(lambda: program(session))

    assert np.abs(assert_same_on_and_off(penalized(static))[1][1]).max() > 0.1
    assert "Second-order" in assert_same_on_and_off(penalized(dynamic))[2]


def test_one_input_and_one_row_of_state_for_all():
    def program(session):
        x, memory = tf.placeholder(tf.float32, [None, DEPTH]), tf.Variable(tf.ones([1, UNITS]))
        start = cells().LSTMStateTuple(memory * 2, tf.zeros([5, UNITS]))
        outputs, _ = tf.nn.static_rnn(CELLS["lstm"](), [x] * STEPS, start)
        return repeated(session, tf.gradients(loss_of(outputs), [x, *tf.trainable_variables()]), {x: data()[:, 0]})

    assert_same_on_and_off(program)


def test_rnns_that_read_their_own_or_each_others_results():
    def program(session):
        x, pair = sequences(), [cells().GRUCell(DEPTH) for _ in range(3)]
        own, first, second = (x[:, 0] * scale for scale in (1, 2, 3))
        firsts, seconds = [], []
        for time in range(STEPS):
            own = pair[0](tf.sin(own), own)[0]
            first = pair[1](seconds[0] if time == 5 else x[:, time], first)[0]
            second = pair[2](firsts[0] if time == 5 else x[:, time], second)[0]
            firsts.append(first)
            seconds.append(second)
        return repeated(session, tf.gradients(loss_of(own, first, second), tf.trainable_variables()), {x: data()})

    assert_same_on_and_off(program)


@pytest.mark.parametrize("run", [dynamic, static])
def test_bad_input_gives_the_same_errors(run):
    def program(session):
        x, lengths = sequences(STEPS if run is static else None), tf.placeholder(tf.int32)
        start = tf.placeholder(tf.float32, [None, UNITS])
        outputs, _ = run(CELLS["gru"], x, lengths, initial_state=start)
        good = {x: data(), lengths: [STEPS] * 5, start: np.ones([5, UNITS])}
        bad = [{start: np.ones([4, UNITS])}, {lengths: [2, 3, 2, 3]}, {x: data(steps=0)}, {x: data() * np.nan}]
        bad.append({x: data(0), lengths: [], start: np.ones([0, UNITS])})
        repeated(session, outputs, good)
        errors = [outcome(lambda change=change: session.run(outputs, good | change)) for change in bad]
        return errors[0], [error[:1] for error in errors], session.run(outputs, good)

    assert "ConcatOp" in assert_same_on_and_off(program, fused=True)[0][2]


def test_checking_numerics_and_a_late_gradient_override():
    def program(session):
        inputs, outputs, _, feeds = unrolled()
        with session.graph.gradient_override_map({"Tanh": "Identity"}):
            gradients = tf.gradients(loss_of(outputs), tf.trainable_variables())
        fetches = [gradients, tf.add_check_numerics_ops()]
        good = repeated(session, fetches, feeds, 2)
        return good, outcome(lambda: session.run(fetches, feeds | {inputs[3]: np.full([5, DEPTH], np.nan)}))[0]

    assert assert_same_on_and_off(program)[1] == "InvalidArgumentError"


def test_an_interactive_session_with_a_timeout_and_colocated_gradients():
    def program(_):
        with tf.device("/cpu:0"):
            x = sequences()
            loss = loss_of(static(CELLS["lstm"], x), dynamic(CELLS["lstm"], x, scope="other"))
        with tf.control_dependencies([tf.Variable(0).assign_add(1)]):
            step = tf.train.AdamOptimizer().minimize(loss, colocate_gradients_with_ops=True, aggregation_method=2)
        with closing(tf.InteractiveSession()) as session:
            tf.global_variables_initializer().run()
            losses = [session.run([loss, step], {x: data()}, tf.RunOptions(timeout_in_ms=10**6)) for _ in range(3)]
            return losses, session.run(tf.trainable_variables())

    assert_same_on_and_off(program, fused=True)


class Louder(tf.nn.rnn_cell.GRUCell):
    def call(self, inputs, state):
        return super().call(2 * inputs, state)


class Around:
    """A cell of the program's own, which calls a stock one."""

    state_size = output_size = UNITS

    def __init__(self):
        self.cell = cells().GRUCell(UNITS)
        self.zero_state = self.cell.zero_state

    def __call__(self, inputs, state):
        output, state = self.cell(inputs, state)
        return 2 * output, state


def overridden(make, x, lengths):
    with tf.get_default_graph().gradient_override_map({"Tanh": "Identity"}):
        return static(make, x, lengths)


def after_an_op(make, x, lengths):
    with tf.control_dependencies([tf.assert_rank(x, 3), tf.no_op()]):
        return dynamic(make, x, lengths)


def in_a_cond(make, x, lengths):
    return tf.cond(tf.size(x) > 0, lambda: static(make, x, lengths)[0], lambda: tf.zeros([1, STEPS, UNITS]))


@pytest.mark.parametrize(
    ("run", "make", "reason"),
    [
        (dynamic, lambda: Louder(UNITS), "Louder is not a stock cell"),
        (static, lambda: cells().MultiRNNCell([Louder(UNITS)]), "Louder is not a stock cell"),
        (dynamic, Around, "Around is not a stock cell"),
        (static, Around, "Around is not a stock cell"),
        (dynamic, lambda: cells().GRUCell(UNITS, lambda h: h - tf.reduce_mean(h, 0)), "it has a Mean op"),
        (dynamic, lambda: cells().LSTMCell(UNITS, num_unit_shards=2), "sharded"),
        (static, CELLS["seeded dropout"], "both sequence_length and dropout"),
        (lambda make, x, lengths: dynamic(make, tf.to_double(x)), CELLS["gru"], "float64"),
        (overridden, CELLS["gru"], "gradient is overridden"),
        (after_an_op, CELLS["gru"], "control dependencies"),
        (in_a_cond, CELLS["gru"], "own cond"),
    ],
)
def test_what_is_not_covered_runs_plainly_and_says_why(run, make, reason, monkeypatch, capsys):
    monkeypatch.setenv("TFCOMPAT_FAST_LOG", "1")
    monkeypatch.setattr("tfcompat_legacy.fast.log._last_line", "")
    assert_same_on_and_off(training(run, make, masked=True, rows=(5, 5)), fused=False)
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("run", [dynamic, static])
def test_a_fault_in_a_fast_path_leaves_the_plain_one(run, monkeypatch):
    with plain():
        want = in_new_session(training(run, CELLS["gru"]))
    monkeypatch.setattr(loops, "backward", lambda *args: 1 / 0)
    compiled.backward.cache_clear()
    with pytest.raises(AssertionError, match="ZeroDivisionError"), fusing_at_once():
        got = in_new_session(training(run, CELLS["gru"]))
    assert_close(got, want)


def test_with_a_gpu_nothing_is_compiled_for_the_cpu(monkeypatch):
    monkeypatch.setattr("tfcompat_legacy.fast.rnn.recording.has_gpu", lambda: True)
    with fusing_at_once() as fused:
        graph = in_new_session(lambda session: training(static, CELLS["gru"])(session) and session.graph)
    assert not fused and "Enter" not in {op.type for op in graph.get_operations()}


def test_a_step_that_runs_twice_compiles_nothing():
    compiled.forward.cache_clear()
    in_new_session(training(dynamic, CELLS["lstm"], rows=(5, 5)))
    assert compiled.forward.cache_info().misses == 0


def test_many_short_sessions_stop_compiling(monkeypatch):
    monkeypatch.setattr(fusion.Fusion, "credit", 0.65)  # for two
    monkeypatch.setattr(fusion, "SECONDS_BEFORE_FUSING", 0)
    notes = []
    monkeypatch.setattr(log, "note", notes.append)
    with tf.Graph().as_default():
        x = sequences()
        outputs, _ = dynamic(CELLS["lstm"], x)
        for _ in range(5):
            with tf.Session() as session:
                repeated(session, outputs, {x: data()})
    assert sum(note.endswith("compiled") for note in notes) == 2
