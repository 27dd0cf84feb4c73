"""Where the source fits several versions, a call whose numbers depend on the choice says so."""

import warnings

import pytest
import run_probes
import tensorflow as tf
from support import assert_same

import tfcompat_legacy
from tfcompat_legacy import VersionGuessWarning
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.versions import RELEASES, parse_version

DEPEND_ON_THE_VERSION = {
    "default initializer": lambda: tf.get_variable("w", [2]),
    "integer division": lambda: tf.constant(-7) // 2,
    "repeated cell": lambda: tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2)] * 2),
    "loss order": lambda: tf.nn.weighted_cross_entropy_with_logits(tf.ones([2]), tf.ones([2]), 2.0),
    "adadelta": lambda: tf.train.AdadeltaOptimizer().minimize(tf.Variable(1.0) ** 2),
}


def guess(version):
    target.choose(parse_version(version), frozenset(RELEASES))


def guess_warnings(function):
    with warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        function()
    return [warning for warning in given if warning.category is VersionGuessWarning]


@pytest.mark.parametrize("version", ["0.12", "1.15"])
@pytest.mark.parametrize("call", DEPEND_ON_THE_VERSION)
def test_warns_at_the_call_with_the_way_to_pin_it(session, call, version):
    guess(version)
    (warning,) = guess_warnings(DEPEND_ON_THE_VERSION[call])
    assert warning.filename == __file__ and f"TFCOMPAT_VERSION={version} " in str(warning.message)


@pytest.mark.parametrize("call", DEPEND_ON_THE_VERSION)
def test_not_when_pinned(session, call):
    tfcompat_legacy.set_version("0.12")
    assert guess_warnings(DEPEND_ON_THE_VERSION[call]) == []


def test_nor_for_calls_that_every_version_agrees_on(session):
    guess("1.15")
    weights = tf.get_variable("w", initializer=[1.0, 2.0])
    assert guess_warnings(lambda: tf.train.AdamOptimizer().minimize(tf.reduce_sum(weights / 2 + weights))) == []


@pytest.mark.filterwarnings("ignore")
def test_slots_under_reuse_are_those_of_0_12_whatever_the_guess():
    name = "slots_while_reusing[adam]"
    function = run_probes.load("training")[name][0]
    import probing

    guess("1.15")
    assert_same(probing.observe(function), run_probes.recorded("training")[name, "0.12"])
