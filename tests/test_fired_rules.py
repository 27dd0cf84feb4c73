"""A rule fires where plain tf.compat.v1 would refuse a line or run it otherwise, and nowhere else."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest
import tensorflow.compat.v1 as tf

import tfcompat_legacy
from tfcompat_legacy.migrate.report import causes
from tfcompat_legacy.migrate.report.record import Record, forbidden_rules
from tfcompat_legacy.migrate.report.watcher import watch
from tfcompat_legacy.runtime import firing, table, wrapping

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def record():
    watch(record := Record())
    with tf.Graph().as_default():
        yield record
    watch(None)


def run(record, code, version="1.15"):
    """The counts, by line and rule, after running `code` as a file of the program."""
    tfcompat_legacy.set_version(version)
    x = tf.placeholder(tf.float32, [2, 4])
    namespace = {"__name__": "model", "__file__": "model.py", "tf": tf, "np": np, "x": x, "importlib": importlib}
    exec(compile(code, "model.py", "exec"), namespace)
    assert all(item.file == "model.py" for item in record.counts)
    return {(item.line, item.rule): count for item, count in record.counts.items()}


# The version, the rule, an old line, and the same in modern spelling.
MIGRATIONS = [
    ("0.12", "mul", "tf.mul(x, x)", "tf.multiply(x, x)"),
    ("0.12", "pack", "tf.pack([x, x])", "tf.stack([x, x])"),
    ("0.12", "concat", "tf.concat(1, [x, x])", "tf.concat([x, x], 1)"),
    ("0.12", "split", "tf.split(1, 2, x)", "tf.split(x, 2, 1)"),
    ("0.12", "reverse", "tf.reverse(x, [False, True])", "tf.reverse(x, [1])"),
    ("0.12", "nn.sigmoid_cross_entropy_with_logits", "tf.nn.sigmoid_cross_entropy_with_logits(x, x)",
     "tf.nn.sigmoid_cross_entropy_with_logits(logits=x, labels=x)"),
    ("0.12", "nn.weighted_cross_entropy_with_logits", "tf.nn.weighted_cross_entropy_with_logits(x, x, 2)",
     "tf.nn.weighted_cross_entropy_with_logits(logits=x, labels=x, pos_weight=2)"),
    ("0.12", "SparseTensor-keywords", "tf.SparseTensor([[0]], [1], shape=[3])", "tf.SparseTensor([[0]], [1], [3])"),
    ("0.12", "default-initializer", "tf.get_variable('w', [2])",
     "tf.get_variable('v', [2], initializer=tf.uniform_unit_scaling_initializer())"),
    ("0.12", "integer-div-operator", "tf.constant(7) // 2", "x // 2"),
    ("0.12", "jpeg-accuracy", "tf.image.decode_jpeg(b'')", "tf.image.decode_jpeg(b'', dct_method='INTEGER_ACCURATE')"),
    ("0.12", "initializer-as-tensor", "tf.zeros_initializer([2])", "tf.zeros_initializer()"),
    ("0.12", "removed-methods", "tf.TensorArray(tf.float32, 2).unpack(x)", "tf.TensorArray(tf.float32, 2).unstack(x)"),
    ("0.12", "slots-outside-scopes", "tf.get_variable_scope().reuse_variables(); optimizer(1, 0.9).minimize(w)",
     "w, optimizer = tf.Variable(1.0), tf.train.MomentumOptimizer; optimizer(1, 0.9).minimize(w)"),
    ("1.4", "add-operator", "with x.graph.gradient_override_map({'Add': 'Sub'}): x + x", "x + x"),
    ("1.1", "nn.rnn_cell.GRUCell", "tf.nn.rnn_cell.GRUCell(2)", "tf.nn.rnn_cell.LSTMStateTuple(x, x)"),
    ("1.2", "old-signature", "tf.argmax(x, 1); tf.arg_max(x, 1, 'best')", "tf.reduce_sum(x, 1, True, 'sum')"),
    ("1.4", "dataset-map-threads", "tf.data.Dataset.range(2).map(abs, num_threads=2)",
     "tf.data.Dataset.range(2).map(abs, num_parallel_calls=2)"),
    ("1.15", "moved-name", "tf.contrib.rnn.GRUCell(2)", "tf.nn.rnn_cell.GRUCell(2)"),
    ("1.15", "contrib", "tf.contrib.layers.fully_connected(x, 2)", "tf.layers.dense(x, 2)"),
    ("1.15", "contrib", "import tensorflow.contrib.slim as slim", "import tensorflow.compat.v1.nn as nn"),
    ("1.15", "contrib", "from tensorflow.contrib import rnn", "from tensorflow.python.ops import math_ops"),
    ("1.15", "contrib", "importlib.import_module('tensorflow.contrib')", "from tensorflow.keras import layers"),
    ("1.15", "moved-name", "from tensorflow.python.layers.normalization import BatchNormalization",
     "tf.layers.BatchNormalization"),
    ("1.15", "import", "import tensorflow", "import tensorflow.compat.v1"),
    ("1.15", "keras.layers", "from keras.layers import Dense", "tf.keras.layers.Dense(2)(x)"),
    ("1.15", "zip-of-list", "d = tf.data.Dataset.range(2); d.zip([d, d])",
     "d = tf.data.Dataset.range(2); d.zip((d, d))"),
    ("1.15", "cond-sequences", "tf.cond(x[0, 0] > 0, lambda: [x, x], lambda: (x, x))",
     "tf.cond(x[0, 0] > 0, lambda: [x, x], lambda: [x, x])"),
    ("1.15", "text-features", "tf.train.BytesList(value=['a'])", "tf.train.BytesList(value=(b'a',))"),
    ("1.15", "keras-methods", "tf.keras.layers.Dense(2).apply(x)", "tf.layers.dense(x, 2)"),
    ("1.15", "float-sizes", "tf.TensorShape([4 / 2])", "tf.TensorShape([4 // 2])"),
    ("1.15", "numpy.float", "np.float(1)", "np.float32(np.sum(np.array([1])))"),
    ("1.15", "numpy.linspace-float-count", "np.linspace(0, 1, 5.0)", "np.linspace(0, 1, num=5); np.linspace(0, 1)"),
    ("1.15", "numpy.histogram-normed", "np.histogram([1], normed=True)", "np.histogram([1]); np.reshape([1], (1,))"),
    ("1.15", "numpy.product", "from numpy import *; product([2])", "from numpy import prod; prod([2])"),
    ("1.15", "numpy-arrays", "np.ones(1).tostring()", "np.ones(1).tobytes()"),
    ("1.15", "numpy", "np.uint8(200) + 100", "np.uint8(100) + 100, np.float32(1) / 3"),
    ("1.15", "numpy.array", "np.array([[1], [1, 2]])", "np.array([[1], [1, 2]], dtype=object)"),
    ("1.15", "numpy.vstack", "np.vstack(iter([[1]]))", "np.vstack([[1]])"),
    ("1.15", "pandas", "pd.DataFrame([1]).as_matrix()", "import pandas as pd; pd.DataFrame([1]).fillna(0).to_numpy()"),
    ("1.15", "matplotlib.pyplot", "axes.hist([1], normed=True)",
     "from matplotlib import figure, pyplot; axes = figure.Figure().add_subplot(111); axes.hist([1]); axes.grid(True)"),
    ("1.15", "sklearn.model_selection.KFold", "KFold(2, True)",
     "from sklearn.model_selection import KFold; KFold(2, shuffle=True)"),
    ("1.15", "lenient-flags", "flags.DEFINE_integer('loose', [1], ''); del flags.FLAGS.loose",
     "flags = tf.app.flags; flags.DEFINE_integer('tidy', 1, ''); del flags.FLAGS.tidy"),
    ("1.15", "collections.Mapping", "from collections import Mapping", "from collections import OrderedDict"),
]  # fmt: skip


@pytest.mark.parametrize(("version", "rule", "old", "modern"), MIGRATIONS, ids=[row[2] for row in MIGRATIONS])
def test_the_old_line_fires_and_the_modern_one_does_not(record, version, rule, old, modern):
    assert run(record, f"{modern}\n{old}", version) == {(2, rule): 1}


def test_a_migrated_program_fires_nothing(record, tmp_path):
    code = f"""if True:
        tf.disable_v2_behavior()
        with tf.device("/gpu:0"):
            hidden = tf.nn.dropout(tf.layers.batch_normalization(tf.add(x, x) + 1), rate=0.5)
        outputs, _ = tf.nn.dynamic_rnn(
            tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(2)]), hidden[:, None], dtype=tf.float32
        )
        tf.keras.layers.LSTM(2)(outputs)
        step = tf.train.AdamOptimizer().minimize(tf.reduce_mean(outputs))
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            session.run(step, {{x: np.ones((2, 4))}})
            saver = tf.train.Saver()
            path = saver.save(session, {str(tmp_path / "model")!r})
            saver.restore(session, path)
        tf.train.init_from_checkpoint(path, {{"batch_normalization/": "batch_normalization/"}})
        with tf.Graph().as_default():
            tf.train.import_meta_graph(path + ".meta")
        str(tf.__version__), dir(tf), tf.app.flags.FLAGS, tf.compat.v1.float32
    """
    assert run(record, code) == {}


def test_integer_inputs_fire_unless_the_cell_takes_them_as_ids(record):
    code = """if True:
        class Embedding(tf.nn.rnn_cell.GRUCell):
            def __call__(self, ids, state):
                return super().__call__(tf.gather(x, ids[:, 0]), state)
        tf.nn.static_rnn(Embedding(2), [tf.constant([[1]])], dtype=tf.float32, scope="ids")
        tf.nn.static_rnn(tf.nn.rnn_cell.GRUCell(2), [tf.constant([[1]])], dtype=tf.float32)
    """
    assert run(record, code) == {(6, "rnn-integer-inputs"): 1}


def test_each_use_counts_even_of_a_name_that_was_resolved_before(record):
    watch(None)
    tf.mul  # noqa: B018
    watch(record)
    assert run(record, "for _ in range(3):\n    tf.mul(x, x)\ntf.mul") == {(2, "mul"): 3, (3, "mul"): 1}


def test_a_firing_says_what_was_used_and_what_to_write(record):
    run(record, "tf.contrib.rnn.GRUCell\ntf.sub")
    assert [str(item) for item in record.counts] == [
        "model.py:1: moved-name fired for tf.contrib.rnn.GRUCell; the modern spelling is tf.nn.rnn_cell.GRUCell",
        "model.py:2: sub fired for tf.sub; the modern spelling is tf.subtract",
    ]


def test_a_line_that_autograph_rewrote_keeps_its_number(record):
    def double(value):
        return tf.mul(value, 2)

    tf.data.Dataset.range(2).map(double)
    assert [(item.file, item.line) for item in record.counts] == [(__file__, double.__code__.co_firstlineno + 1)]


@pytest.mark.parametrize(("uses", "fires"), [("tf.compat.v1.Session, tf.float32", False), ("tf.float32", True),
                                             ("tf.compat.v1.Session, tf.placeholder", True)])  # fmt: skip
def test_importing_tensorflow_2_for_its_compat_module(record, tmp_path, uses, fires):
    (file := tmp_path / "model.py").write_text(f"import tensorflow as tf\n{uses}")
    exec(compile(file.read_text(), file, "exec"), {"__file__": str(file)})
    assert [item.rule for item in record.counts] == ["import"] * fires


def test_strict_raises_for_the_chosen_rules_alone(record):
    record.forbidden = forbidden_rules("sub, numpy.*")
    with pytest.raises(tfcompat_legacy.StrictError, match="model.py:2: sub fired"):
        run(record, "tf.mul\nhasattr(tf, 'sub')")
    assert [item.rule for item in record.take_refused()] == ["sub"] and not record.take_refused()
    assert "numpy.float" in record.forbidden


@pytest.mark.parametrize(("wrong", "right"), [("concta", "concat"), ("tf.mul", "mul"), ("mul,pyton2", "python2")])
def test_an_unknown_rule_gets_a_suggestion(wrong, right):
    with pytest.raises(ValueError, match=f"there is no rule .* did you mean '{right}'"):
        forbidden_rules(wrong)


def test_speed_ups_never_fire(record):
    rule = table.index(table.Kind.ADAPT)["tf.mod"][0]._replace(topic="speed", gated=False, changes_numbers=False)
    faster = wrapping.through([rule._replace(action=lambda _, value: value + 1)], abs, "tf.abs")
    assert faster(1) == 2 and not record.counts


def test_every_note_names_a_rule():

    sources = "".join(file.read_text("utf-8") for file in Path(tfcompat_legacy.__file__).parent.rglob("*.py"))
    noted = set(re.findall(r'firing\.(?:note\(|restore, )"([^"]+)"', sources))
    assert len(noted) > 20 and noted <= causes.by_id().keys()


def test_with_recording_off_a_name_is_a_plain_attribute_again(record):
    tf.mul  # noqa: B018
    assert "mul" not in vars(tf)
    watch(None)
    assert tf.mul is vars(tf)["mul"] and firing.watcher is None
