import warnings

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tfcompat_legacy
from tfcompat_legacy import ArgumentOrderWarning, VersionGuessWarning
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.versions import RELEASES, Version

quietly = pytest.mark.filterwarnings("ignore::tfcompat_legacy.ArgumentOrderWarning")
VALUES = arrays.arrays(
    st.sampled_from([np.int32, np.int64, np.float32]), arrays.array_shapes(max_side=3), elements=st.integers(0, 2)
)
VERSIONS = st.sampled_from(["0.12", "1.15"])
VALUE_FORMS = st.sampled_from(["array", "list", "constant", "unknown shape"])
AXIS_FORMS = st.sampled_from(["int", "numpy", "constant", "placeholder"])


def as_value(form, array, feed):
    if form == "unknown shape":
        feed[tensor := tf.placeholder(array.dtype)] = array
        return tensor
    return {"array": np.asarray, "list": np.ndarray.tolist, "constant": tf.constant}[form](array)


def as_axis(form, axis, feed):
    if form == "placeholder":
        feed[tensor := tf.placeholder(tf.int32, [])] = axis
        return tensor
    return {"int": int, "numpy": np.int32, "constant": tf.constant}[form](axis)


@quietly
@given(VALUES, st.integers(1, 3), VALUE_FORMS, AXIS_FORMS, VERSIONS, st.data())
def test_concat_in_every_spelling_is_numpys(array, count, value_form, axis_form, version, data):
    tfcompat_legacy.set_version(version)
    axis, feed = data.draw(st.integers(-array.ndim, array.ndim - 1)), {}
    parts = [array + index for index in range(count)]
    with tf.Graph().as_default(), tf.Session() as session:
        values, dim = [as_value(value_form, part, feed) for part in parts], as_axis(axis_form, axis, feed)
        calls = [
            tf.concat(dim, values),
            tf.concat(values, dim),
            tf.concat(dim, values=values),
            tf.concat(concat_dim=dim, values=values),
            tf.concat(values, axis=dim),
            tf.concat(values, concat_dim=dim),
        ]
        for result in session.run(calls, feed):
            assert result.tolist() == np.concatenate(parts, axis).tolist()


@quietly
@given(VALUES, st.integers(1, 3), VALUE_FORMS, AXIS_FORMS, VERSIONS, st.data())
def test_split_in_every_spelling_is_numpys(array, count, value_form, axis_form, version, data):
    tfcompat_legacy.set_version(version)
    axis, feed = data.draw(st.integers(-array.ndim, array.ndim - 1)), {}
    whole = np.concatenate([array + index for index in range(count)], axis)
    with tf.Graph().as_default(), tf.Session() as session:
        value, dim = as_value(value_form, whole, feed), as_axis(axis_form, axis, feed)
        calls = [
            tf.split(dim, count, value),
            tf.split(value, count, dim),
            tf.split(dim, count, value=value),
            tf.split(dim, num_split=count, value=value),
            tf.split(split_dim=dim, num_split=count, value=value),
            tf.split(value, count, axis=dim),
            tf.split(value, num_split=count, split_dim=dim),
        ]
        for result in session.run(calls, feed):
            assert [part.tolist() for part in result] == [part.tolist() for part in np.split(whole, count, axis)]


@quietly
@pytest.mark.parametrize("version", ["0.12", "1.15"])
def test_the_version_decides_between_two_integers_of_unknown_shape(session, version):
    tfcompat_legacy.set_version(version)
    value, axis = tf.placeholder(tf.int32), tf.placeholder(tf.int32)
    parts = tf.split(axis, 2, value) if version == "0.12" else tf.split(value, 2, axis)
    assert np.array(session.run(parts, {value: [4, 5], axis: 0})).tolist() == [[4], [5]]


def test_that_is_a_warning_where_the_version_is_a_guess(session):
    target.choose(Version(1, 15), frozenset(RELEASES))
    with pytest.warns(VersionGuessWarning, match="TFCOMPAT_VERSION=0.12"):
        tf.split(tf.placeholder(tf.int32), 2, tf.placeholder(tf.int32))


def test_the_old_order_warns_once_for_each_line(session):
    x = tf.ones([2, 2])
    with warnings.catch_warnings(record=True) as given_warnings:
        warnings.simplefilter("always")
        for _ in range(3):
            tf.concat(0, [x, x])
            tf.concat([x, x], 0)
            tf.concat(1, [x, x])
            tf.split(x, 2, 0)
    assert [(w.category, w.filename) for w in given_warnings] == [(ArgumentOrderWarning, __file__)] * 2
    assert given_warnings[1].lineno - given_warnings[0].lineno == 2
    assert "tf.concat(values, axis)" in str(given_warnings[0].message)


def test_the_line_is_the_users_inside_a_function_that_autograph_rewrites(session):
    def doubled(row):
        return tf.concat(0, [row, row])

    with pytest.warns(ArgumentOrderWarning) as given_warnings:
        tf.data.Dataset.from_tensors([1]).map(doubled)
    warning = given_warnings.pop(ArgumentOrderWarning)
    assert (warning.filename, warning.lineno) == (__file__, doubled.__code__.co_firstlineno + 1)


@pytest.mark.filterwarnings("error::tfcompat_legacy.ArgumentOrderWarning")
def test_as_an_error_it_recurs(session):
    for _ in range(2):
        with pytest.raises(ArgumentOrderWarning):
            tf.split(0, 2, tf.ones([2]))


@quietly
def test_an_argument_given_twice_is_refused(session):
    with pytest.raises(TypeError, match="multiple values"):
        tf.split(0, 2, [1, 2], num_split=2)
