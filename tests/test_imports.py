"""Who gets the old namespace, and through which forms of import."""

import copy
import importlib
import importlib.util
import pickle
import sys
from unittest import mock

import pytest
import tensorflow as tf
from support import python, write

import tfcompat_legacy


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("import tensorflow.compat.v1 as x", ""),
        ("from tensorflow.compat import v1 as x", ""),
        ("import tensorflow.contrib.rnn; x = tensorflow", ""),
        ("import tensorflow.contrib.rnn as rnn; x = rnn.GRUCell", "nn.rnn_cell.GRUCell"),
        ("from tensorflow.contrib.rnn import BasicLSTMCell as x", "nn.rnn_cell.BasicLSTMCell"),
        ("from tensorflow.contrib.rnn import *; x = LSTMCell", "nn.rnn_cell.LSTMCell"),
        ("from tensorflow import *; x = concat", "concat"),
        ("from tensorflow.nn import *; x = dynamic_rnn", "nn.dynamic_rnn"),
        ("from tensorflow.compat.v1.train import Saver as x", "train.Saver"),
        ("from tensorflow.python.data import Iterator as x", "data.Iterator"),
        ("from tensorflow.python.ops import rnn_cell; x = rnn_cell.GRUCell", "nn.rnn_cell.GRUCell"),
        ("import tensorflow.python.ops.array_ops as ops; x = ops.split", "split"),
        ("from tensorflow.python.ops.rnn import rnn as x", "nn.static_rnn"),
        ("from tensorflow.python.platform import flags; x = flags.FLAGS", "app.flags.FLAGS"),
        ("from tensorflow.python import placeholder as x", "placeholder"),
        ("from tensorflow.core.framework.graph_pb2 import GraphDef as x", "GraphDef"),
        ("from tensorflow.keras.layers import Dense as x", "keras.layers.Dense"),
        ("import importlib; x = importlib.import_module('tensorflow')", ""),
        ("import importlib; x = importlib.import_module('.rnn', 'tensorflow.contrib').GRUCell", "nn.rnn_cell.GRUCell"),
        ("x = __import__('tensorflow.contrib.rnn')", ""),
        ("import pkgutil; x = pkgutil.resolve_name('tensorflow:Session')", "Session"),
    ],
)
@pytest.mark.parametrize("version", ["0.12", "1.15"])
def test_import_forms(statement, name, version):
    tfcompat_legacy.set_version(version)
    namespace = {}
    exec(statement, namespace)
    assert namespace["x"] is eval(f"tf.{name}".rstrip("."))


def test_find_spec_sees_removed_modules():
    assert importlib.util.find_spec("tensorflow.examples.tutorials") is not None
    assert importlib.util.find_spec("tensorflow.contrib.no_such_package") is None


def test_graph_mode_with_old_variables_control_flow_and_shapes(session):
    variable = tf.Variable([1.0, 2.0])
    tf.cond(variable[0] > 0, lambda: variable, lambda: -variable)
    assert not tf.executing_eagerly()
    assert variable.dtype.name == "float32_ref" and variable.shape[0].value == 2
    assert "Switch" in {op.type for op in session.graph.get_operations()}
    assert tf.keras.layers.Dense.__module__.startswith("tf_keras.")


def test_the_real_module_is_untouched():
    import tensorflow.compat.v2 as modern

    real = sys.modules["tensorflow"]
    assert real.__version__.startswith("2.") and modern.__version__ == real.__version__
    assert not any(hasattr(module, name) for module in (real, modern) for name in ("Session", "mul", "contrib"))
    assert real.compat.v1.concat is real.concat is not tf.concat


@pytest.mark.parametrize(
    ("name", "source", "gets_old"),
    [
        ("modern_library", "import tensorflow as tf\n'''Once this used tf.placeholder.'''", False),
        ("ported_library", "import tensorflow.compat.v1 as tf\nrun = lambda: tf.Session()", False),
        ("old_library", "import tensorflow as tf\nrun = lambda: tf.Session()", True),
        ("opted_in_library", "import tfcompat_legacy\nimport tensorflow as tf", True),
    ],
)
def test_installed_libraries_get_what_they_were_written_for(tmp_path, monkeypatch, name, source, gets_old):
    write(tmp_path, {f"site-packages/{name}/__init__.py": source})
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    assert (importlib.import_module(name).tf is tf) == gets_old


def test_a_library_can_be_declared_old(tmp_path, monkeypatch):
    write(tmp_path, {"site-packages/quiet_library.py": "import tensorflow as tf"})
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    tfcompat_legacy.treat_as_legacy("quiet_library")
    assert importlib.import_module("quiet_library").tf is tf


def test_wrapped_functions_pickle_and_copy():
    tfcompat_legacy.set_version("0.12")
    things = [tf.concat, tf.nn.softmax, tf.nn.dynamic_rnn, tf.mul, tf.nn.rnn_cell.GRUCell, tf.nn]
    assert pickle.loads(pickle.dumps(things)) == copy.deepcopy(things[:-1]) + [tf.nn] == things


def test_mock_patches_and_restores():
    from tensorflow.python.ops import array_ops

    real = sys.modules["tensorflow.python.ops.array_ops"]
    before = real.concat, real.zeros, array_ops.concat, tf.Session
    with mock.patch("tensorflow.Session", 1), mock.patch.multiple(array_ops, concat=2, zeros=3):
        assert (tf.Session, array_ops.concat, array_ops.zeros, real.zeros) == (1, 2, 3, 3)
    assert (real.concat, real.zeros, array_ops.concat, tf.Session) == before


@pytest.mark.parametrize(
    ("statement", "error", "message"),
    [
        ("tf.contrib.gan", AttributeError, "was in TensorFlow 1.4 to 1.14.*Use the tensorflow-gan package"),
        ("import tensorflow.contrib.kfac.utils", ModuleNotFoundError, "Use the kfac package"),
        ("from tensorflow.contrib import tensor_forest", ImportError, "was in TensorFlow up to 1.15.*Use the ydf"),
        ("tf.sdca", AttributeError, "was in TensorFlow up to 1.1,.*Use tf.train.sdca_optimizer"),
        ("tf.nn.never_there", AttributeError, "module 'tensorflow.nn' has no attribute 'never_there'"),
        ("import tensorflow.never_there", ModuleNotFoundError, "No module named 'tensorflow.never_there'"),
    ],
)
def test_a_missing_name_says_why(statement, error, message):
    with pytest.raises(error, match=message):
        exec(statement)


@pytest.mark.parametrize("text", ["2.0", "1.16", "0.13", "one", "", "1.4.x.y", "1,4"])
def test_what_is_no_version_is_refused(text):
    with pytest.raises(ValueError, match="not an old TensorFlow version"):
        tfcompat_legacy.set_version(text)


def test_a_float_is_refused_since_it_cannot_tell_1_1_from_1_10():
    with pytest.raises(TypeError, match='such as "1.10"'):
        tfcompat_legacy.set_version(1.10)


@pytest.mark.parametrize(("text", "release"), [("0.12", "0.12.1"), ("1.4.0", "1.4.0"), ("1.x", "1.15.5")])
def test_the_version_text(text, release):
    tfcompat_legacy.set_version(text)
    assert tf.__version__ == tf.VERSION == release
    assert tf.__version__ > "0.9.0" and (tf.__version__ >= "1.4") == (text != "0.12")


def test_the_import_loads_nothing_heavy_and_can_be_repeated():
    script = """if True:
        import builtins, importlib, sys
        import tfcompat_legacy
        hooks = builtins.__import__, len(sys.meta_path)
        importlib.reload(tfcompat_legacy)
        assert hooks == (builtins.__import__, len(sys.meta_path))
        print(sorted({"tensorflow", "numpy", "wrapt", "tfcompat_legacy.runtime.table"} & set(sys.modules)))
        from tfcompat_legacy.runtime import table
        print(len(table.rules()) > 100, sorted({"tensorflow", "numpy"} & set(sys.modules)))
    """
    assert python("-c", script).stdout == "[]\nTrue []\n"


def test_installed_but_not_imported_it_does_nothing(tmp_path):
    write(tmp_path, {"test_it.py": "import sys\ndef test_it():\n    assert 'tfcompat_legacy' not in sys.modules"})
    assert "1 passed" in python("-m", "pytest", "-q", cwd=tmp_path).stdout


def test_eager_execution_and_real_warnings_still_work(tmp_path):
    source = """
        import tfcompat_legacy
        import tensorflow as tf
        tf.enable_eager_execution()
        print(tf.mul(2, 3).numpy(), tf.config.experimental.tensor_float_32_execution_enabled())
        tf.to_float(1), tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.GRUCell(1)])
        tf.logging.warning("a real warning")
    """
    done = python(write(tmp_path, {"train.py": source}), env={"TFCOMPAT_TF32": "1", "TFCOMPAT_VERSION": "1.15"})
    assert done.stdout == "6 True\n"
    assert "a real warning" in done.stderr and "deprecated" not in done.stderr


def test_imported_late_it_mends_modules_and_names_the_rest(tmp_path):
    source = """
        import tensorflow as tf
        from importlib import import_module
        from tensorflow import keras, nn, concat
        from tensorflow.keras import layers
        import model
        import tfcompat_legacy

        assert model.tf is tf is import_module("tensorflow") and nn is tf.nn
        assert keras.layers.Dense is layers.Dense is tf.keras.layers.Dense
        outputs, _ = nn.dynamic_rnn(nn.rnn_cell.GRUCell(2), tf.layers.dense(tf.ones([1, 2, 3]), 2), dtype=tf.float32)
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            print(session.run(outputs).shape, layers.Dense.__module__.split(".")[0])
    """
    done = python(write(tmp_path, {"train.py": source, "model.py": "import tensorflow as tf"}))
    assert done.stdout == "(1, 2, 2) tf_keras\n"
    assert "train.py:6: LateImportWarning" in done.stderr and "__main__ keeps TensorFlow 2's concat." in done.stderr


def test_pickles_that_name_moved_modules_load():
    import numpy as np

    with pytest.MonkeyPatch.context() as patch:
        patch.delitem(sys.modules, "numpy.core.multiarray", raising=False)
        assert pickle.loads(b"cnumpy.core.multiarray\nndarray\n.") is np.ndarray
    assert pickle.loads(b"ctensorflow.examples.tutorials.mnist.input_data\nDataSet\n.").__name__ == "DataSet"
