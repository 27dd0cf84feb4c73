"""What `fix` makes of each rule, and that the result builds the same graph."""

import numpy as np
import pytest
import tensorflow as tf
from static_support import TF, findings, fixed, fixed_line
from support import ROOT, python

import tfcompat_legacy
from tfcompat_legacy.migrate.report import names as report
from tfcompat_legacy.migrate.static import plain, routes
from tfcompat_legacy.runtime import history, overlay, table
from tfcompat_legacy.runtime.versions import parse_version

pytestmark = pytest.mark.filterwarnings("ignore")
HEAD = TF + "import numpy as np\n"

SAME_GRAPH = [
    ("0.12", "tf.neg(tf.sub(tf.mul(x, y), x))", "tf.negative(tf.subtract(tf.multiply(x, y), x))"),
    ("0.12", "tf.pack(tf.unpack(x), 1)", "tf.stack(tf.unstack(x), 1)"),
    ("0.12", "tf.select(x > y, t=x, e=y)", "tf.where(x > y, x=x, y=y)"),
    ("0.12", "tf.batch_matmul(x, y, False, True)", "tf.matmul(x, y, adjoint_a=False, adjoint_b=True)"),
    ("0.12", "tf.concat(1, [x, tf.concat(-1, (y, x))])", "tf.concat([x, tf.concat((y, x), -1)], 1)"),
    ("0.12", "tf.concat(tf.rank(x) - 1, [-x, y])", "tf.concat(axis=tf.rank(x) - 1, values=[-x, y])"),
    ("1.15", "tf.concat(concat_dim=0, values=[x, y])", "tf.concat(axis=0, values=[x, y])"),
    ("0.12", "tf.split(1, 3, x, 'parts')", "tf.split(x, 3, 1, name='parts')"),
    ("0.12", "tf.split(1, 6 / 2, -x)", "tf.split(axis=1, num_or_size_splits=6 / 2, value=-x)"),
    ("0.12", "tf.split_v(x, size_splits=[1, 2], split_dim=1)", "tf.split(x, num_or_size_splits=[1, 2], axis=1)"),
    ("0.12", "tf.reverse(x, [False, True])", "tf.reverse(x, [1])"),
    ("0.12", "tf.nn.softmax_cross_entropy_with_logits(x, y)",
     "tf.nn.softmax_cross_entropy_with_logits(logits=x, labels=y)"),
    ("1.4", "tf.nn.sigmoid_cross_entropy_with_logits(None, x, y)",
     "tf.nn.sigmoid_cross_entropy_with_logits(labels=x, logits=y)"),
    ("0.12", "tf.nn.weighted_cross_entropy_with_logits(x, y, 2.0)",
     "tf.nn.weighted_cross_entropy_with_logits(logits=x, targets=y, pos_weight=2.0)"),
    ("0.12", "tf.nn.log_poisson_loss(x, y)", "tf.nn.log_poisson_loss(log_input=x, targets=y)"),
    ("0.12", "tf.get_variable('w', [2, 3])",
     "tf.get_variable('w', [2, 3], initializer=tf.uniform_unit_scaling_initializer())"),
    ("0.12", "tf.ones_initializer([2])", "tf.ones([2])"),
    ("0.12", "tf.scalar_summary('cost', x[0, 0])", "tf.summary.scalar('cost', x[0, 0])"),
    ("1.4", "tf.get_variable('w', [4, 3], initializer=tf.contrib.layers.xavier_initializer(True, 7))",
     "tf.get_variable('w', [4, 3], initializer=tf.glorot_uniform_initializer(seed=7))"),
    ("1.4", "tf.matmul(x, y, True, False, False, False, False, False, 'product')",
     "tf.matmul(x, y, True, False, False, False, False, False, name='product')"),
    ("1.4", "tf.nn.dynamic_rnn(tf.contrib.rnn.GRUCell(2), x[None], dtype=tf.float32)",
     "tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), x[None], dtype=tf.float32)"),
    ("1.4", "tf.contrib.data.Dataset.range(3).make_one_shot_iterator().get_next()",
     "tf.data.Dataset.range(3).make_one_shot_iterator().get_next()"),
    ("1.15", "tf.constant(np.asscalar(np.product(np.ones(2, np.int)) + np.Inf))",
     "tf.constant((np.prod(np.ones(2, int)) + np.inf).item())"),
]  # fmt: skip


def value_of(code):
    """The expression's value under the shim, and the number of ops, on which a graph's seed depends."""
    with tf.Graph().as_default() as graph, tf.Session() as session:
        tf.set_random_seed(1)
        x, y = (tf.constant(values, tf.float32) for values in np.random.RandomState(0).randn(2, 2, 3))
        space = {"x": x, "y": y}
        exec(f"{HEAD}result = {code}", globals() | space, space)
        session.run(tf.global_variables_initializer())
        return tf.nest.flatten(session.run(space["result"])), len(graph.get_operations())


@pytest.mark.parametrize(("version", "old", "new"), SAME_GRAPH, ids=[old for _, old, _ in SAME_GRAPH])
def test_a_rewrite_gives_the_same_result(tmp_path, version, old, new):
    assert fixed_line(tmp_path, old, version, HEAD) == new
    tfcompat_legacy.set_version(version)
    np.testing.assert_equal(value_of(new), value_of(old))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tf.nn.rnn(cell, steps)", 'tf.nn.static_rnn(cell, steps, scope="RNN")'),
        ("tf.SparseTensor(i, v, shape=s)", "tf.SparseTensor(i, v, dense_shape=s)"),
        ("tf.pack(x); run('a/pack_1:0')", "tf.stack(x, name=\"pack\"); run('a/pack_1:0')"),
        ("axis = 1\ntf.concat(axis, parts)", "axis = 1\ntf.concat(parts, axis)"),
        ("i = tf.placeholder(tf.int32)\ntf.nn.nce_loss(w, b, x, i, 5, 9)",
         "i = tf.placeholder(tf.int32)\ntf.nn.nce_loss(w, b, i, x, 5, 9)"),
        ("array.tostring()", "array.tobytes()"),
        ("map(tf.mul, a, b)", "map(tf.multiply, a, b)"),
        ("f'{tf.neg(x)}'", "f'{tf.negative(x)}'"),
        ("tf.concat(  # why\n  1,  # axis\n  [a, b],\n)", "tf.concat(  # why\n  axis=1,  # axis\n  values=[a, b],\n)"),
        ("'é', tf.sub (a,b) # tf.sub", "'é', tf.subtract (a,b) # tf.sub"),
    ],
)  # fmt: skip
def test_rewrites(tmp_path, old, new):
    assert fixed_line(tmp_path, old) == new


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("tf.concat(a, b)", "which argument is the axis"),
        ("tf.nn.softmax_cross_entropy_with_logits(*pair)", "through * or **"),
        ("choose = tf.select", "passed on"),
        ("tf.nn.nce_loss(w, b, x, y, 5, 9)", "their types"),
        ("tf.reverse(x, flags)", "which axes"),
        ("tf.scalar_summary('my loss', x)", "another tag"),
        ("def log(x): tf.scalar_summary('loss', x)", "another tag"),
        ("tf.scalar_summary('loss', tf.abs(x, name='loss'))", "another tag"),
        ("with tf.variable_scope('a', initializer=i): tf.get_variable('w', [1])", "another initializer"),
        ("tf.contrib.layers.xavier_initializer(uniform=False)", "uniform"),
        ("tf.mul = mine; tf.mul(a, b)", "assigns to .mul"),
        ("def f(int): return np.int(3)", "int means something else"),
        ("f'{np.float=}'", "f-string"),
        ("np.float(1)\nnp = other", "something else"),
    ],
)
def test_what_is_not_sure_is_left_and_listed(tmp_path, code, reason):
    assert fixed_line(tmp_path, code, head=HEAD) == code
    left = findings("--tf-version", "0.12", tmp_path)
    assert [finding for finding in left if reason in finding["message"] and finding["status"] == "shim"]


def test_a_rewrite_that_depends_on_a_guessed_version_waits_for_the_version(tmp_path):
    source = TF + "tf.initialize_all_variables()\ntf.nn.log_poisson_loss(a, b)\n"
    assert "log_poisson_loss(a, b)" in fixed(tmp_path, source)
    assert "give --tf-version" in findings(tmp_path)[0]["message"]
    assert "log_poisson_loss(log_input=a, targets=b)" in fixed(tmp_path, source, "--tf-version", "0.12")


@pytest.mark.parametrize(
    "code",
    [
        "def f(tf): return tf.mul(a, b)",
        "lambda tf: tf.mul",
        "[tf.mul for tf in others]",
        "def f():\n    import other as tf\n    return tf.mul",
        "def f():\n    for tf in others:\n        def g(): return tf.mul",
        "def f():\n    with other() as tf: tf.mul",
        "other.tf.mul, 'tf.mul'",
    ],
)
def test_a_shadowed_name_is_not_tensorflow(tmp_path, code):
    assert fixed_line(tmp_path, code) == code
    assert findings(tmp_path) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import tensorflow\ntensorflow.mul", "import tensorflow.compat.v1 as tensorflow\ntensorflow.multiply"),
        ("import os, tensorflow as T  # both\nnn = T.nn\nnn.rnn(c, x, scope='a')",
         "import os, tensorflow.compat.v1 as T  # both\nnn = T.nn\nnn.static_rnn(c, x, scope='a')"),
        ("from tensorflow import concat as cat, mul\ncat(1, [mul(a, b)])",
         "from tensorflow.compat.v1 import concat as cat, multiply as mul\ncat([mul(a, b)], 1)"),
        ("from tensorflow.contrib import rnn\nrnn.static_rnn(c, x, scope='a')",
         "import tensorflow.compat.v1 as tf\ntf.nn.static_rnn(c, x, scope='a')"),
        (TF + "from tensorflow import (select,  # old\n    abs)\nselect(c, a, b)",
         "import tensorflow.compat.v1 as tf\n# old\nfrom tensorflow.compat.v1 import (abs)\ntf.where(c, a, b)"),
        ("def f():\n    global tf\n    import tensorflow as tf\ndef g(): tf.mul",
         "def f():\n    global tf\n    import tensorflow.compat.v1 as tf\ndef g(): tf.multiply"),
        ("from collections import Mapping, deque",
         "from collections import deque\nfrom collections.abc import Mapping"),
        ("import fractions\nfractions.gcd(a, b)", "import math\nimport fractions\nmath.gcd(a, b)"),
        ("if x: from sklearn.externals import joblib, six", "if x: import joblib; import six"),
    ],
)  # fmt: skip
def test_imports_and_their_aliases(tmp_path, old, new):
    result = fixed(tmp_path, old + "\n", "--tf-version", "0.12", "--skip", "graph-mode")
    assert result.removeprefix("# tfcompat_legacy: tensorflow=0.12\n") == new + "\n"


def test_a_rule_on_tensorflows_insides_is_found_where_the_source_shows_it(tmp_path):
    code = "tf.train.AdadeltaOptimizer()\ntf.layers.batch_normalization(x, epsilon=1e-5)"
    assert fixed_line(tmp_path, code, "1.4") == code
    assert [finding["rule"] for finding in findings(tmp_path)] == ["adadelta-order", "batch-norm-epsilon"]
    assert [finding["rule"] for finding in findings("--tf-version", "1.15", tmp_path)] == ["batch-norm-epsilon"]


def test_only_and_skip(tmp_path):
    source = TF + "tf.mul(tf.sub(a, b), tf.neg(c))\n"
    assert fixed(tmp_path, source, "--only", "mul,neg") == TF + "tf.multiply(tf.sub(a, b), tf.negative(c))\n"
    assert fixed(tmp_path, source, "--skip", "su*", "--skip", "mul").endswith("tf.mul(tf.sub(a, b), tf.negative(c))\n")


def test_a_fixed_program_is_clean_passes_strict_and_runs_without_the_shim(tmp_path):
    old = (ROOT / "tests" / "migration_example.py").read_text("utf-8")
    fixed(tmp_path, old)
    assert findings(tmp_path) == []
    # As TensorFlow 0.12.1 prints it: ORACLES/0.12.1/bin/python tests/migration_example.py
    recorded = "0.4481\n"
    assert python(tmp_path / "script.py").stdout == recorded
    assert python("-m", "tfcompat_legacy", "run", "--strict", tmp_path / "script.py").stdout == recorded


def test_each_rename_leads_to_what_plain_tensorflow_has():
    names = (name for old in table.index(table.Kind.ALIAS) for name in routes.spellings(old, parse_version("1.15")))
    goals = [name for name in names if plain.has(name) and not routes.is_inner(name)]
    assert len(goals) > 30 and all(table.locate(goal) is not None for goal in goals)


@pytest.mark.skipif(not table.locate("tf.__version__").startswith("2.22."), reason="plain.tsv was read off 2.22")
def test_findings_agree_with_the_runtime_on_the_public_names_of_1_4():
    """If this fails after a change to contrib/, run tools/build_plain_names.py."""
    version, wrong = parse_version("1.4"), []
    tfcompat_legacy.set_version("1.4")
    for whole in history.names():
        if version not in history.span(whole) or ".python." in whole or len(routes.spellings(whole, version)) > 2:
            continue
        name, _ = routes.known_part("tf", whole.split(".")[1:])
        steps = routes.steps(name, version)
        try:
            overlay.resolve(name)
        except AttributeError:
            agrees = any(step.is_unsupported for step in steps)
        else:
            cause = report.cause_of(name)
            agrees = not any(step.is_unsupported for step in steps) and (
                cause is None or cause.id in [step.rule.id for step in steps]
            )
        wrong += [name] * (not agrees)
    assert wrong == []
