"""What `verify` makes of planted differences and of chance. The runs take place in this process, under the shim."""

import atexit
import json
import random
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from verify_programs import CHANCE, HEADER, NETWORK, PLANTED, PROGRAMS, REGRESSION, sources

from tfcompat_legacy.migrate.verify import measures, report, runs, verification
from tfcompat_legacy.migrate.verify.tracer import hooks, seeds, store, tracing
from tfcompat_legacy.migrate.verify.tracer.matching import nudged, pair

TOLERANCE = 1e-4
NEED_A_NEW_PROCESS = ("set order", "new generators")


class Stopped(BaseException):
    pass


class InProcess(runs.Workshop):
    """Takes a side's program for its source, and undoes the tracer's patches after each run."""

    def run(self, side, follow=None, nudge=0):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        with pytest.MonkeyPatch.context() as patch, tf.Graph().as_default():
            tracer = self._install(patch, str(folder), self._settings(side, follow) | {"nudge": nudge})
            with suppress(Stopped):
                exec(compile(side.program, "program.py", "exec"), {"__name__": "__main__", "__file__": "program.py"})
            tracer._describe()
        vars(random._inst).pop("_randbelow", None)
        about = json.loads((folder / store.ABOUT).read_text())
        return runs.Trace(side.label, store.Reader(str(folder)), about, about.pop("stopped", "finished"))

    def _install(self, patch, folder, settings):
        wrap = hooks.wrap

        def wrap_for_now(owner, name, around):
            patch.setattr(owner, name, getattr(owner, name))
            wrap(owner, name, around)

        patch.setattr(hooks, "wrap", wrap_for_now)
        patch.setattr(sys, "meta_path", sys.meta_path[:])
        patch.setattr(tempfile, "tempdir", folder)
        patch.setattr(atexit, "register", lambda function, *args: function)
        patch.setattr(tracing.os, "_exit", mock.Mock(side_effect=Stopped))
        patch.setattr(np.random, "RandomState", np.random.RandomState)
        patch.setattr(threading.current_thread(), "_tfcompat_number", 0, raising=False)
        for cls in tf.Session, tf.InteractiveSession:
            for name in "run", *tracing._OTHER_WAYS:
                patch.setattr(cls, name, getattr(cls, name))
        watcher, tracer = hooks.Watcher(settings["locators"]), tracing.Tracer(folder, settings, mock.Mock())
        seeds.pin(watcher)
        tracer.install(watcher)
        watcher.find_spec()
        return tracer


def side(source):
    return runs.Side("a side", sys.executable, source, [], shim=True)


def workshop(folder, calls=1000, size=10**8):
    return InProcess(Path(tempfile.mkdtemp(dir=folder)), runs.Limits(calls, size, 60), show_output=False)


def verify(folder, before, after=None, **limits):
    sides = side(HEADER + before), side(HEADER + (after or before))
    return verification.against_run(workshop(folder, **limits), *sides, TOLERANCE, None)


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    """Verifies an entry of verify_programs against a recording of its program, which is made once."""
    folder = tmp_path_factory.mktemp("recordings")

    def against_recording(name):
        original, candidate = sources(name)
        file = folder / PLANTED.get(name, [name])[0]
        if not file.exists():
            verification.against_run(workshop(folder), side(original), None, TOLERANCE, file)
        return verification.against_recording(workshop(folder), file, side(candidate), TOLERANCE)

    return against_recording


@pytest.mark.parametrize("name", [name for name in PROGRAMS if name not in NEED_A_NEW_PROCESS])
def test_chance_is_no_difference(name, replay):
    data = replay(name)
    assert data["verdict"] == "same", report.as_text(data)
    assert data["compared"]["calls"] == data["reference"]["calls"]
    assert bool(data["random"]) == name.startswith(("unseeded", "shuffled queue")) or name == "estimator"


@pytest.mark.parametrize("name", PLANTED)
def test_planted_difference(name, replay):
    data = replay(name)
    assert data["verdict"] == "different", report.as_text(data)
    assert data["differences"][0]["kind"] == PLANTED[name][3], report.as_text(data)
    json.dumps(data, allow_nan=False)


def test_names_the_first_call_its_line_and_the_size(tmp_path):
    program = "x = tf.placeholder(tf.float32, [2])\ny = tf.add(x, %s, 'y')\n"
    program += "for step in range(4):\n    tf.Session().run(y, {x: [1, step]})\n"
    data = verify(tmp_path, program % "[0., 0.]", program % "[0, 0.5] * tf.to_float(x > 1)")
    assert report.as_text(data).splitlines()[:3] == [
        "program.py:7: call 3: the result y:0 differs by up to 0.5 (relative 0.14), and again in 1 later call",
        "  at [1]: 2 on a side, 2.5 on a side",
        "Compared 4 of 4 calls: 4 results, 0 updates, 4 inputs, 0 variables (16 numbers).",
    ]


def test_rounding_does_not_build_up(tmp_path):
    chaos = PROGRAMS["chaos"]
    assert verify(tmp_path, chaos, chaos.replace("* (1 - state)", "- 3.9 * state * state"))["verdict"] == "same"


def test_a_tie_that_rounding_breaks_is_no_difference(tmp_path):
    program = "x = tf.placeholder(tf.float32, [200])\ntf.Session().run(%s > 0.3, {x: [0.3] + [0.7] * 199})"
    data = verify(tmp_path, program % "x", program % "x * 1.0000002")
    assert data["verdict"] == "same" and data["notes"][0].startswith("Rounding")


def test_randomness_on_one_side_only_is_a_difference(tmp_path):
    program = CHANCE + REGRESSION + "x = tf.placeholder(tf.float32, [None, 4])\nfit(x, feed=lambda: {x: table%s})"
    assert verify(tmp_path, program % "", program % " + chance.rand() / 100")["verdict"] == "different"


def test_randomness_in_the_graph_that_cannot_be_pinned_is_inconclusive(tmp_path):
    data = verify(tmp_path, CHANCE + "tf.Session().run(tf.constant(chance.rand(500), name='noise'))")
    assert data["verdict"] == "inconclusive" and "hides the result noise:0" in data["doubts"][0]


def test_a_race_is_not_called_a_difference(tmp_path):
    program = "w = tf.Variable(1.0)\nsess = tf.Session()\nsess.run(w.initializer)\n"
    program += "sess.run([tf.assign_add(w, 1.0).op, w * %d])"
    data = verify(tmp_path, program % 1, program % 5)
    assert data["verdict"] == "inconclusive" and data["doubts"][0].startswith("A race")


@pytest.mark.parametrize("program", ["tf.constant(1)", "tf.Session().run(tf.Variable(1.0).initializer)"])
def test_comparing_nothing_is_a_failure(program, tmp_path):
    assert verify(tmp_path, program)["verdict"] == "inconclusive"


def test_calls_from_a_pool_are_not_passed_over_in_silence(tmp_path):
    program = "from concurrent.futures import ThreadPoolExecutor\nsess, one = tf.Session(), tf.constant(1.0)\n"
    program += "sess.run(one)\nlist(ThreadPoolExecutor(1).map(lambda _: sess.run(one), range(5)))"
    assert verify(tmp_path, program)["verdict"] == "inconclusive"


@pytest.mark.parametrize(("limit", "option"), [({"calls": 4}, "--calls"), ({"size": 15_000}, "--max-size")])
def test_a_limit_ends_an_endless_training(limit, option, tmp_path):
    data = verify(tmp_path, NETWORK.replace("range(12)", "range(10**9)"), **limit)
    assert data["verdict"] == "same" and option in data["notes"][0]
    assert 2 <= data["compared"]["calls"] <= 6


def test_terminal_escapes_stay_text(tmp_path):
    data = verify(tmp_path, "tf.Session().run(tf.constant('a'))", "tf.Session().run(tf.constant('\\x1b[2J'))")
    data["differences"][0]["file"] = "\x1b[2J.py"
    assert "\x1b" not in report.as_text(data)


NUMBERS = arrays.arrays(st.sampled_from(store.NUMBER_TYPES), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))


@given(NUMBERS | st.lists(st.binary(), max_size=4).map(lambda items: np.array(items, object)))
def test_arrays_come_back_as_they_were(array):
    with tempfile.TemporaryDirectory() as folder:
        entry = {"array": array, "dtype": store.type_of(array), "shape": list(array.shape)}
        store.Writer(folder, 10**6).add({"results": [entry]})
        reader = store.Reader(folder)
        again = reader.array(reader[0]["results"][0])
    np.testing.assert_array_equal(again, array, strict=True)
    assert measures.gap(array, again).largest == 0


@given(arrays.arrays(np.float32, 6, elements=st.floats(-1e6, 1e6, width=32)), st.integers(0, 5))
def test_a_nudge_is_within_the_tolerance_and_a_changed_element_is_not(array, index):
    assert measures.gap(array, nudged(array, 1, "x")).is_within(TOLERANCE)
    changed = array.copy()
    changed[index] += 0.1 * np.abs(array).max() + 1
    gap = measures.gap(array, changed)
    assert not gap.is_within(TOLERANCE) and gap.where == (index,)


def test_a_large_element_does_not_hide_a_small_one():
    assert not measures.gap(np.float32([1e6, 0.01]), np.float32([1e6, 0.011])).is_within(TOLERANCE)


def test_renamed_variables_pair_in_order_unless_that_is_a_guess():
    def entries(*names):
        return [{"name": name, "dtype": "float32", "shape": [len(name)]} for name in names]

    found = pair(entries("a", "b", "same", "xx", "yy"), entries("same", "c", "d", "zz"))
    assert [(first["name"], second["name"]) for first, second in found] == [("a", "c"), ("b", "d"), ("same", "same")]
