import re
import subprocess
import warnings

import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels

import tfcompat_legacy
from tfcompat_legacy import DeviceWarning, doctor, examples
from tfcompat_legacy.rules import devices

without_gpu = pytest.mark.skipif(devices.has_gpu(), reason="needs a machine without a GPU")


def test_tf32_is_off():
    assert not tf.config.experimental.tensor_float_32_execution_enabled()


@without_gpu
@pytest.mark.parametrize("device", ["/gpu:0", "/device:GPU:1", lambda op: "/gpu:0"])
def test_a_gpu_pin_runs_with_one_warning(device):
    config = tf.ConfigProto(gpu_options=tf.GPUOptions(per_process_gpu_memory_fraction=0.3, allow_growth=True))
    with tf.Graph().as_default(), tf.Session(config=config) as session, warnings.catch_warnings(record=True) as given:
        warnings.simplefilter("always")
        for _ in range(2):
            with tf.device(device):
                total = tf.reduce_sum(tf.Variable([1.0, 2.0]))
        session.run(tf.global_variables_initializer())
        assert session.run(total) == 3
    assert [(warning.category, warning.filename) for warning in given] == [(DeviceWarning, __file__)]
    assert "GPU" in total.device.upper() and not config.allow_soft_placement


def has_gpu_kernel(op):
    def fits(constraint):
        value = op.get_attr(constraint.name)
        types = value if isinstance(value, list) else [value]
        return all(dtype.as_datatype_enum in constraint.allowed_values.list.type for dtype in types)

    registered = kernels.get_registered_kernels_for_op(op.type).kernel
    return any(k.device_type in ("GPU", "DEFAULT") and all(map(fits, k.constraint)) for k in registered)


def ops_without_gpu_kernel(function):
    with tf.Graph().as_default() as graph, tf.Session():
        function()
        return {op.type for op in graph.get_operations() if not has_gpu_kernel(op)}


def ones(*shape, dtype=tf.float32):
    return tf.placeholder(dtype, shape)


def trained(optimizer, sparse, *args, **kwargs):
    table = tf.Variable(tf.zeros([3, 2]))
    read = tf.gather(table, ones(4, dtype=tf.int32)) if sparse else table
    return getattr(tf.train, optimizer)(0.1, *args, **kwargs).minimize(tf.reduce_sum(read))


def recurrent(cell, dtype=tf.float32):
    outputs, _ = tf.nn.bidirectional_dynamic_rnn(cell(), cell(), ones(2, 3, 4, dtype=dtype), dtype=tf.float32)
    return tf.gradients(outputs[0], tf.trainable_variables())


# Each call that a rule builds from other ops than modern TensorFlow does.
REBUILT = {
    "add": lambda: [
        tf.add(x, x) + x for x in (ones(dtype=dtype) for dtype in (tf.half, tf.float32, tf.float64, tf.int64))
    ],
    "div": lambda: [tf.div(x, x) // x for x in (ones(dtype=tf.int32), ones(dtype=tf.int64), ones())],
    "mod": lambda: tf.mod(ones(dtype=tf.int32), 3) % 2,
    "dropout": lambda: tf.nn.dropout(ones(2), ones()),
    "crop": lambda: tf.image.central_crop(ones(4, 4, 3), 0.5),
    "resize": lambda: tf.image.resize_nearest_neighbor(ones(1, 4, 4, 3), [2, 2], True),
    "multinomial": lambda: tf.multinomial(ones(2, 3), 2, seed=1),
    "initializers": lambda: [tf.orthogonal_initializer()([2, 3]), tf.glorot_normal_initializer()([2, 3])],
    "max_norm": lambda: tf.nn.embedding_lookup(ones(3, 2), ones(2, 2, dtype=tf.int32), max_norm=1.0),
    "pairwise": lambda: tf.losses.mean_pairwise_squared_error(ones(2, 3), ones(2, 3)),
    "mean_iou": lambda: tf.metrics.mean_iou(ones(2, dtype=tf.int32), ones(2, dtype=tf.int32), 3),
    "lstm": lambda: recurrent(lambda: tf.nn.rnn_cell.LSTMCell(2, use_peepholes=True, cell_clip=1.0, num_proj=2)),
    "gru": lambda: recurrent(lambda: tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(2)])),
    **{
        f"{name} {'sparse' * sparse}": lambda name=name, sparse=sparse: trained(f"{name}Optimizer", sparse)
        for name in ("Adadelta", "Adagrad", "Adam", "Ftrl", "ProximalAdagrad", "RMSProp")
        for sparse in (False, True)
    },
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", REBUILT)
def test_no_rule_swaps_in_an_op_without_a_gpu_kernel(name):
    """As 1.15, these calls build what modern TensorFlow builds."""
    if not any(kernel.device_type == "GPU" for kernel in kernels.get_registered_kernels_for_op("MatMul").kernel):
        pytest.skip("this TensorFlow has no GPU kernels to look up")
    modern = ops_without_gpu_kernel(REBUILT[name])
    for version in ("0.12", "1.3"):
        tfcompat_legacy.set_version(version)
        assert ops_without_gpu_kernel(REBUILT[name]) <= modern, version


@pytest.mark.filterwarnings("ignore")
def test_nor_do_the_restored_names_and_dropout():
    if not tf.test.is_built_with_cuda():
        pytest.skip("this TensorFlow has no GPU kernels to look up")

    def calls():
        x = ones(2, 2, 2)
        tf.batch_matmul(tf.select(x > 0, x, tf.neg(x)), tf.pack(tf.unpack(tf.reverse(x, [True, False, False]))))
        REBUILT["dropout"](), REBUILT["add"](), tf.concat(0, tf.split(0, 2, x))

    assert ops_without_gpu_kernel(calls) == set()


@pytest.mark.parametrize(
    ("visible", "cuda", "driver", "libraries", "reason"),
    [
        ("-1", True, "GPU 0: A", "9", "hides every GPU"),
        (None, False, "GPU 0: A", "9", "built without CUDA"),
        (None, True, "NVIDIA-SMI has failed", "9", "no NVIDIA GPU with a working driver"),
        (None, True, "GPU 0: A", None, "Install this package's `gpu` extra"),
        ("3", True, "GPU 0: A", "9", "supports CUDA 12.5, that CUDA_VISIBLE_DEVICES='3' names a GPU"),
    ],
)
def test_doctor_says_why_no_gpu_is_used(monkeypatch, visible, cuda, driver, libraries, reason):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.setattr(doctor.shutil, "which", lambda name: name)
    monkeypatch.setattr(doctor.subprocess, "run", lambda *a, **k: subprocess.CompletedProcess(a, 0, driver, ""))
    monkeypatch.setattr(doctor, "_installed", lambda package: libraries)
    assert reason in doctor.why_no_gpu({"is_cuda_build": cuda, "cuda_version": "12.5"})


def test_doctor_reports_a_gpu_that_disagrees(monkeypatch, capsys):
    """With a stand-in for the GPU."""
    monkeypatch.setattr(doctor.tf.config, "list_physical_devices", lambda kind: [tf.DeviceSpec()])
    monkeypatch.setattr(tf.DeviceSpec, "name", "/GPU:0", raising=False)
    monkeypatch.setattr(doctor.tf.config.experimental, "get_device_details", lambda gpu: {"device_name": "Stand-in"})
    monkeypatch.setattr(
        examples, "result_of", lambda file, hide_gpus: {"loss": 1.0 if hide_gpus or file.stem != "iterators" else 1.01}
    )
    assert doctor.examine() == 1
    report = capsys.readouterr().out
    assert re.search(r"tensorflow 2\..*GPU \(Stand-in\)", report, re.DOTALL)
    assert "iterators: result.loss is 1.01, not 1.0" in report and "batch_shapes: the GPU agrees" in report
