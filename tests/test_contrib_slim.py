"""contrib.layers, slim, framework, losses and metrics: what the probes cannot compare with old TensorFlow."""

import pickle
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import python

import tfcompat_legacy
from tfcompat_legacy.runtime import history, overlay, target
from tfcompat_legacy.runtime.notices import VersionGuessWarning
from tfcompat_legacy.runtime.versions import parse_version

PACKAGES = tuple(f"tf.contrib.{package}." for package in ("layers", "slim", "framework", "losses", "metrics"))


@pytest.fixture
def tf(session):
    import tensorflow

    return tensorflow


def exists(name):
    try:
        overlay.resolve(name)
    except AttributeError:
        return False
    return True


@pytest.mark.parametrize("version", ["0.12", "1.4", "1.15"])
def test_public_names_resolve(tf, version):
    tfcompat_legacy.set_version(version)
    names = [name for name in history.names() if name.startswith(PACKAGES) and ".python." not in name]
    missing = [name for name in names if target.current() in history.span(name) and not exists(name)]
    assert {name.rpartition(".")[2] for name in missing} <= {"DataFrameColumn", "InputLayer", "make_all"}


def test_only_what_is_touched_loads_and_the_installed_library_is_left_alone():
    program = """
import sys, tfcompat_legacy, tensorflow as tf
import tensorflow.contrib.slim as slim
slim.xavier_initializer()
print([name.partition("tf_slim.")[2] for name in sys.modules if "tf_slim.layers" in name], "tf_slim" in sys.modules)
"""
    assert python("-c", program).stdout.strip() == "['layers', 'layers.initializers'] False"


def test_deep_imports_give_the_same_objects(tf):
    from tensorflow.contrib.framework.python.ops import variables
    from tensorflow.contrib.layers.python import layers as flat
    from tensorflow.contrib.layers.python.layers import initializers, layers, utils
    from tensorflow.contrib.losses.python.metric_learning.metric_loss_ops import pairwise_distance
    from tensorflow.contrib.slim.nets import resnet_v1
    from tensorflow.contrib.slim.python.slim.nets.resnet_v1 import resnet_v1_50

    slim = tf.contrib.slim
    assert flat.conv2d is layers.conv2d is slim.layers.conv2d is slim.conv2d
    assert initializers.xavier_initializer is slim.xavier_initializer
    assert utils.smart_cond is slim.utils.smart_cond
    assert variables.model_variable is slim.model_variable
    assert resnet_v1.resnet_v1_50 is resnet_v1_50
    assert layers._build_variable_getter is slim.layers._build_variable_getter
    assert pairwise_distance(tf.constant([[0.0, 0.0], [3.0, 4.0]])).eval()[0, 1] == pytest.approx(5)


@pytest.mark.parametrize("version", ["1.0", "1.15"])
def test_layers_can_be_pickled(tf, version):
    tfcompat_legacy.set_version(version)
    for layer in (tf.contrib.slim.batch_norm, tf.contrib.slim.conv2d):
        assert pickle.loads(pickle.dumps(layer)) is layer


def test_numpy_integer_sizes_a_layer(tf):
    assert tf.contrib.layers.fully_connected(tf.ones([2, 3]), np.prod([2, 2])).shape.as_list() == [2, 4]


def test_guessed_version_warns_unless_the_scope_settles_fusing(tf):
    target.choose(parse_version("1.15"), frozenset({parse_version("1.3")}))
    slim = tf.contrib.slim
    with warnings.catch_warnings(), slim.arg_scope([slim.batch_norm], fused=False):
        warnings.simplefilter("error", VersionGuessWarning)
        slim.batch_norm(tf.ones([2, 3]))
    with pytest.warns(VersionGuessWarning, match="contrib-batch-norm-unfused"):
        slim.batch_norm(tf.ones([2, 3]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda tf, slim: slim.embed_sequence([1]), ValueError, "vocab_size and embed_dim"),
        (lambda tf, slim: slim.sparse_feature_cross([[1]]), TypeError, "list of tensors"),
        (lambda tf, slim: slim.scattered_embedding_lookup([tf.ones(1), tf.ones(3)], [1], 2), ValueError, "evenly"),
        (lambda tf, slim: slim.scattered_embedding_lookup(tf.ones(3), [1], 0), ValueError, "must be positive"),
        (lambda tf, slim: slim.multi_class_target(1), ValueError, "two classes or more"),
        (lambda tf, slim: slim.losses.log_loss(1, 1, weight=1, weights=1), TypeError, "both weights and weight"),
        (lambda tf, slim: slim.no_such_layer, AttributeError, "no_such_layer"),
    ],
)
def test_bad_input_names_the_cause(tf, call, error, message):
    with pytest.raises(error, match=message):
        call(tf, tf.contrib.slim)


def test_print_op_labels_what_it_prints(tf, capfd):
    sparse = tf.SparseTensor([[1]], [7], [3])
    assert tf.contrib.framework.print_op(sparse, [tf.constant([False, True])], "here").eval().values == [7]
    printed = capfd.readouterr().err
    assert "here[Type: SparseTensor (int32)][Shape:][3]" in printed
    assert "[First True in Boolean tensor at:][1]" in printed


def first_hash(numbers, buckets):
    """The hash of the oldest crosses, in Python's integers."""
    state = 0xDECAFCAFFE
    for number in numbers:
        signed = state - (state >> 63 << 64)
        state = (state ^ (number + 0x9E3779B97F4A7800 + (state << 10) + (signed >> 4))) % 2**64
    return state % (buckets or 2**63 - 1)


@settings(max_examples=15)
@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=3), st.integers(0, 2**40))
def test_first_cross_hash_wraps_around(numbers, buckets):
    import tensorflow as tf

    with tf.Graph().as_default(), tf.Session() as session:
        columns = [tf.constant([[number]], tf.int64) for number in numbers]
        crossed = session.run(tf.contrib.slim.sparse_feature_cross(columns, True, buckets))
    assert crossed.values.tolist() == [first_hash(numbers, buckets)]
