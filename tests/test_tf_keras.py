"""What the probes of tf.keras cannot show: it needs several devices, processes, or h5py on an old release."""

import multiprocessing
import os

import h5py
import numpy as np
import pytest
import tensorflow as tf

import tfcompat_legacy
from tfcompat_legacy.restored.tf_keras import utilities

pytestmark = [pytest.mark.filterwarnings("ignore"), pytest.mark.usefixtures("session")]


def two_outputs():
    inputs = tf.keras.Input((2,))
    layer = tf.keras.layers.Dense(1, name="out")
    return tf.keras.Model(inputs, [layer(inputs), layer(tf.keras.layers.Activation("tanh")(inputs))])


def test_replicas_share_out_a_batch():
    model, batch = two_outputs(), np.random.RandomState(0).randn(7, 2)
    parallel = utilities.replicate(model, ["/cpu:0"] * 3, "/cpu:0")
    np.testing.assert_allclose(parallel.predict(batch), model.predict(batch), atol=1e-6)
    assert len(set(parallel.output_names)) == 2


@pytest.mark.parametrize(("version", "is_one_file"), [("1.8", True), ("1.9", False)])
def test_format_of_weights(version, is_one_file, tmp_path):
    tfcompat_legacy.set_version(version)
    model, other, path = two_outputs(), two_outputs(), str(tmp_path / "weights")
    model.save_weights(path)
    other.load_weights(path)
    assert h5py.is_hdf5(path) is is_one_file
    np.testing.assert_equal(other.get_weights(), model.get_weights())


def test_hdf5_matrix_reads_rows_in_any_order_and_leaves_the_file(tmp_path):
    path = tmp_path / "my rows.h5"
    with h5py.File(path, "w") as file:
        file["x"] = np.arange(6)
    contents = path.read_bytes()
    assert tf.keras.utils.HDF5Matrix(path, "x", 1)[[3, 0, 3]].tolist() == [4, 1, 4]
    assert path.read_bytes() == contents


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Keras's workers are forked")
def test_pools_are_terminated():
    others = set(multiprocessing.active_children())
    pool = tf.keras.utils.GeneratorEnqueuer(iter(()), use_multiprocessing=True)._get_executor_init(1)({})
    assert set(multiprocessing.active_children()) > others
    assert tf.keras.experimental.terminate_keras_multiprocessing_pools() == []
    assert set(multiprocessing.active_children()) == others
    pool.join()


def test_standalone_keras_keeps_its_own_initializers():
    tfcompat_legacy.set_version("1.4")
    assert tf.keras.initializers.RandomNormal().stddev == 1
    import keras

    assert keras.initializers.RandomNormal().stddev == 0.05


def test_policies_that_are_not_provided_say_so():
    with pytest.raises(NotImplementedError, match="mixed_float16"):
        tf.keras.mixed_precision.experimental.Policy("infer_float32_vars")
