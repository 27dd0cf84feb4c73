import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from tfcompat_legacy.inference.verdict import infer
from tfcompat_legacy.runtime.versions import RELEASES

TF = "import tensorflow as tf\n"


def verdict(folder, files):
    return infer([str(write(folder, files))])


@pytest.mark.parametrize(
    ("source", "version"),
    [
        ("tf.Session()", "1.15"),
        ("tf.pack([a, b])", "0.12"),
        ("print 'Python 2', tf.mul(a, b)", "0.12"),
        ("tf.concat(1, [a, b])", "0.12"),
        ("tf.concat(\n    axis,  # of ( features\n    [a, b])", "0.12"),
        ("tf.concat([a, b], 1)", "1.15"),
        ("tf.split(split_dim=0, num_split=2, value=x)", "0.12"),
        ("tf.nn.softmax_cross_entropy_with_logits(f(a=1), y)", "0.12"),
        ("tf.nn.softmax_cross_entropy_with_logits(logits=x, labels=y)", "1.15"),
        ("tf.initialize_all_variables()", "0.12"),
        ("tf.all_variables(); tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=x)", "1.15"),
        ("tf.pack(a); tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=x)", "0.12"),
        ("st = tf.contrib.bayesflow.stochastic_tensor", "1.4"),
        ("tf.initialize_all_variables(); tf.layers.dense(x, 1)", "1.15"),
        ("tf.contrib.rnn.MultiRNNCell([cell] * 2)", "1.0"),
        ("tf.nn.rnn_cell.MultiRNNCell([cell] * 2)", "0.12"),
        ("tf.nn.rnn_cell.MultiRNNCell([cell] * 2); tf.data.Dataset", "1.15"),
        ("tf.contrib.data.Dataset.range(3)", "1.6"),
        ("FLAGS._parse_flags()", "1.4"),
        ("tf.app.flags.DEFINE_integer('limit', np.inf, '')", "1.4"),
        ("from tensorflow.python.ops import rnn as r\nr.rnn(cell, x)", "0.12"),
        ("from tensorflow import (nn,\n    select as choose)", "0.12"),
        ("import tensorflow\ntrain = tensorflow.train\ntrain.SummaryWriter('.')", "0.12"),
        ("import tensorflow.compat.v1 as tf\ntf.mul(tf.pack(a), b)", "0.12"),
        ("tf.image.resize_images(x, 32, 32)", "0.10"),
        ("tf.concat(1, [a]); tf.concat([a], 1); tf.layers.dense(x, 1)", "1.15"),
        # Not evidence:
        ("# tf.mul(a, b)\n'''\ntf.pack(a)\n'''\nx = 'tf.sub'; other.tf.neg(a)", "1.15"),
        ("try:\n    f = tf.pack\nexcept AttributeError:\n    f = tf.stack", "1.15"),
        ("if hasattr(tf, 'mul'):\n    tf.mul(a, b)\nelse:\n    tf.multiply(a, b)", "1.15"),
        ("if tf.__version__ < '1.0':\n    tf.mul(a, b)", "1.15"),
        ("try:\n    tf.mul(a, b)\nexcept tf.errors.OutOfRangeError:\n    pass", "0.12"),
    ],
)
def test_version(tmp_path, source, version):
    assert str(verdict(tmp_path, {"train.py": TF + source}).version) == version


@pytest.mark.parametrize(
    ("guard", "release"),
    [
        ("if tf.__version__ < '1.4.0':\n    raise ImportError('too old: upgrade')", "1.9.0"),
        ("assert float(tf.__version__[:3]) >= 1.2, 'old, sorry'", "1.9.0"),
        ("assert tf.__version__ == '1.4.0'", "1.4.0"),
        ("assert tf.__version__ in ['1.0.0', '1.0.1']", "1.0.1"),
        ("if not tf.VERSION.startswith('0.'):\n    print('no')\n    sys.exit(1)", "0.12.1"),
        ("major, minor = [int(n) for n in tf.__version__.split('.')[:2]]\nassert major == 1 and minor < 3", "1.2.1"),
        ("assert version.LooseVersion(tf.__version__) < LooseVersion('1.11')", "1.10.1"),
        ("assert LooseVersion(tf.__version__) >= LooseVersion('1.0')", "1.15.5"),
    ],
)
def test_the_programs_own_check_passes(tmp_path, guard, release):
    assert verdict(tmp_path, {"train.py": TF + guard}).release == release


def test_reading_a_check_runs_none_of_the_program(tmp_path):
    marker = tmp_path / "ran"
    guard = f"assert open({str(marker)!r}, 'w') and tf.__version__.__class__\nassert __import__('os') < tf.__version__"
    assert str(verdict(tmp_path, {"train.py": TF + guard}).version) == "1.15"
    assert not marker.exists()


@pytest.mark.parametrize(
    "files",
    [
        {"train.py": "import model", "model.py": "from ops import *", "ops.py": "import model\ntf.mul(a, b)"},
        {"train.py": "from net import ops", "net/__init__.py": "", "net/ops.py": "tf.mul(a, b)"},
        {"net/a/train.py": "from ..b import ops", "net/b/ops.py": "tf.mul(a, b)"},
        {"net/train.py": "import net.ops", "net/__init__.py": "", "net/ops.py": "tf.mul(a, b)"},
        {"a/train.py": "import sys\nsys.path.append('../lib')\nimport ops", "lib/ops.py": "tf.mul(a, b)"},
    ],
)
def test_local_modules_are_read(tmp_path, files):
    found = verdict(tmp_path, files)
    assert str(found).startswith("running as TensorFlow 0.12 (ops.py:") and found.reason.endswith("uses tf.mul")


def test_files_that_are_not_imported_are_not(tmp_path):
    assert str(verdict(tmp_path, {"train.py": TF, "old_train.py": "tf.mul(a, b)"}).version) == "1.15"


def test_what_stays_open(tmp_path):
    assert verdict(tmp_path, {"train.py": TF}).plausible == set(RELEASES)
    assert verdict(tmp_path, {"train.py": "tf.initialize_all_variables()"}).plausible == set(RELEASES)
    assert verdict(tmp_path, {"train.py": "tf.data.Dataset"}).plausible == set(RELEASES[5:])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("latin-1"),
    ],
)
def test_encodings_and_line_ends(tmp_path, saved):
    (tmp_path / "a b.py").write_bytes(saved("import tensorflow as T  # é\nT.mul(a, b)\n"))
    assert infer([str(tmp_path / "a b.py")]).reason == "a b.py:2 uses tf.mul"


PIECES = ["tf.concat", "tf.__version__", "import ", "from ", "tensorflow", "try:", "if ", "assert ", "'''", "1", " as "]


@given(st.lists(st.sampled_from([*PIECES, *"()[],.*=:'\"\\#\n\t\0 x"]), max_size=30))
def test_any_text_gets_a_verdict(tmp_path_factory, pieces):
    file = tmp_path_factory.getbasetemp() / "any.py"
    file.write_text("".join(pieces))
    assert infer([str(file)]).version in RELEASES
