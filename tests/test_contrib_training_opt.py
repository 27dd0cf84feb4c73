"""What the probes of contrib.training, opt, image and distributions leave out: wide inputs, and bad ones."""

import copy
import pickle

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from tfcompat_legacy.contrib.image import on_host

WORDS = st.text(st.characters(codec="utf-8", exclude_characters=",[", exclude_categories=["Z", "C"]))
VALUES = st.one_of(st.integers(), st.floats(allow_nan=False), st.booleans(), WORDS, st.lists(st.integers(), min_size=1))


@given(st.dictionaries(st.from_regex(r"p[a-z_0-9]{0,2}", fullmatch=True), VALUES))
def test_hparams_read_back_what_they_print(values):
    blank = {name: [0] if isinstance(value, list) else type(value)() for name, value in values.items()}
    hparams = tf.contrib.training.HParams(**values)
    assert tf.contrib.training.HParams(**blank).parse(str(hparams)).values() == values
    assert tf.contrib.training.HParams(**blank).parse_json(hparams.to_json()).values() == values


def test_hparams_can_be_copied_and_pickled():
    hparams = tf.contrib.training.HParams(sizes=[1])
    for twin in copy.deepcopy(hparams), pickle.loads(pickle.dumps(hparams)):
        assert twin.parse("sizes=[2,3]").values() == {"sizes": [2, 3]}
    assert hparams.sizes == [1]


@given(arrays(np.int8, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(0, 1)))
def test_components_of_a_binary_image_are_scipys(image):
    assert (on_host._label(image) == ndimage.label(image)[0]).all()


def test_a_bijector_may_call_its_own_inverse(session):
    class Doubling(tf.contrib.distributions.bijectors.Bijector):
        def _inverse(self, y):
            return y / 2

        def _inverse_log_det_jacobian(self, y):
            return tf.log(self.inverse(y) / y)

    assert session.run(Doubling().inverse_log_det_jacobian(3.0, 0)) == pytest.approx(np.log(0.5))


BAD_CALLS = {
    "Unknown hyperparameter type for b": lambda c: c.training.HParams(a=1).parse("b=1"),
    "hparam 'a' of type 'int' with value '1\\+1'": lambda c: c.training.HParams(a=1).parse("a=1+1"),
    "Pass values by name": lambda c: c.training.HParams({"a": 1}),
    "rising lengths": lambda c: c.training.bucket_by_sequence_length(1, [1], 2, [5, 3]),
    "3 elements for 2 buckets": lambda c: c.training.bucket([1], 0, [1, 2, 3], 2),
    "no variables to optimize": lambda c: c.opt.ScipyOptimizerInterface(tf.constant(1.0)),
    "rank of 2, 3 or 4": lambda c: c.image.rotate([1.0], 0.5),
    "keep_prob must be": lambda c: c.nn.alpha_dropout([1.0], 0),
    "either rate or log_rate": lambda c: c.distributions.Poisson(),
    "size of an event is unknown": lambda c: c.distributions.MultivariateNormalDiag(),
    "scale must be positive": lambda c: c.distributions.HalfNormal(-1.0, validate_args=True).mean().eval(),
    "statistic is undefined": lambda c: c.distributions.Cauchy(0.0, 1.0, allow_nan_stats=False).mean().eval(),
    "Use tf.debugging.enable_check_numerics": lambda c: c.eager.seterr,
}


@pytest.mark.parametrize("message", BAD_CALLS)
def test_errors_name_their_cause(message, session):
    with pytest.raises((ValueError, TypeError, AttributeError, tf.errors.InvalidArgumentError), match=message):
        BAD_CALLS[message](tf.contrib)
