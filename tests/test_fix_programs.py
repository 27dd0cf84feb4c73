"""`fix` keeps each program's version, and leaves TensorFlow 2 programs alone."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from static_support import TF, command, findings, fixed
from support import write

from tfcompat_legacy.inference.verdict import infer

EVIDENCE = [
    "tf.Session()", "tf.pack(a)", "tf.concat(1, [a, b])", "tf.concat([a, b], 1)", "tf.initialize_all_variables()",
    "tf.nn.softmax_cross_entropy_with_logits(labels=a, logits=b)", "tf.contrib.rnn.MultiRNNCell([cell] * 2)",
    "tf.contrib.data.Dataset", "tf.layers.dense(a, 1)", "tf.inv(a)", "assert tf.__version__ == '1.4.0'", "tf.abs(a)",
]  # fmt: skip
FILES = 4


def versions(folder):
    return {file.name: infer([str(file)]).pin for file in folder.glob("*.py")}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.py")}


@settings(max_examples=120)
@given(
    st.lists(st.lists(st.sampled_from(EVIDENCE), max_size=3), min_size=FILES, max_size=FILES),
    st.lists(st.sets(st.integers(0, FILES - 1), max_size=2), min_size=FILES, max_size=FILES),
    st.sets(st.integers(0, FILES - 1), min_size=1),
)
def test_every_file_runs_as_the_same_version_whichever_are_fixed(lines, imports, chosen):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(FILES):
            code = [*(f"import part{other}" for other in imports[number]), *lines[number]]
            (folder / f"part{number}.py").write_text(TF * bool(lines[number]) + "\n".join(code) + "\n")
        before = versions(folder)
        paths = [folder / f"part{number}.py" for number in chosen]
        assert command("fix", *paths).status == 0
        assert versions(folder) == before
        once = contents(folder)
        command("fix", *paths)
        assert contents(folder) == once
        assert all(b"tfcompat_legacy" not in once[f"part{n}.py"] for n in range(FILES) if n not in chosen)


def test_the_comment_is_added_only_where_the_version_would_change(tmp_path):
    assert fixed(tmp_path, TF + "tf.mul(a, b)\n").startswith("# tfcompat_legacy: tensorflow=0.12\n")
    assert "tfcompat_legacy" not in fixed(tmp_path, TF + "tf.mul(a, tf.sub(a, b))\n", "--only", "mul")
    assert fixed(tmp_path, "import numpy as np\nnp.Inf\n") == "import numpy as np\nnp.inf\n"


def test_a_guess_stays_a_guess(tmp_path):
    assert fixed(tmp_path, TF + "tf.Session(); tf.data\n").startswith("# tfcompat_legacy: tensorflow=1.15 fits=")
    assert len(infer([str(tmp_path / "script.py")]).plausible) > 1


def test_a_given_version_replaces_the_comment(tmp_path):
    source = "# tfcompat_legacy: tensorflow=1.15 fits=1.0-1.15\n" + TF + "tf.Session()\n"
    assert fixed(tmp_path, source, "--tf-version", "1.4.0").startswith("# tfcompat_legacy: tensorflow=1.4.0\nimport")
    assert infer([str(tmp_path / "script.py")]).release == "1.4.0"


def test_a_comment_inside_text_is_no_comment(tmp_path):
    script = write(tmp_path, {"a.py": TF + "tf.pack('# tfcompat_legacy: tensorflow=1.4')"})
    assert str(infer([str(script)]).version) == "0.12"


def test_a_module_is_fixed_for_the_version_of_the_program_that_imports_it(tmp_path):
    files = {"model.py": TF + "tf.nn.log_poisson_loss(a, b)\n", "train.py": TF + "import model\ntf.pack(a)\n"}
    model = write(tmp_path, files)
    command("fix", model)
    assert "log_poisson_loss(log_input=a, targets=b)" in model.read_text()
    assert (tmp_path / "train.py").read_text() == files["train.py"]


def test_an_import_that_another_file_borrows_stays(tmp_path):
    files = {
        "ops.py": TF + "from tensorflow.contrib import rnn\nrnn.static_rnn\n",
        "a.py": "from ops import *\nrnn.X\n",
    }
    ops = write(tmp_path, files)
    command("fix", tmp_path)
    assert "from tensorflow.contrib import rnn\n" in ops.read_text()


@pytest.mark.parametrize(
    "code",
    [
        "tf.abs(x)",
        "tf.nn.sigmoid_cross_entropy_with_logits(labels, logits).numpy()",
        "tf.keras.layers.Dense(3)",
        "tf.compat.v1.Session(); tf.estimator.Estimator",
        "tf.random.set_seed(1); tf.estimator.Estimator",
    ],
)
def test_a_program_that_may_be_for_tensorflow_2_is_clean(tmp_path, code):
    assert fixed(tmp_path, TF + code) == TF + code
    assert command("check", tmp_path).status == 0


def test_a_tensorflow_2_program_with_a_stale_name_is_not_put_into_graph_mode(tmp_path):
    result = fixed(tmp_path, TF + "with tf.GradientTape(): tf.mul(a, tf.log(b))\n")
    assert "tf.multiply" in result and "compat.v1" not in result
    assert "looks like TensorFlow 2" in findings(tmp_path)[0]["message"]


def test_a_file_that_a_tensorflow_2_program_shares_keeps_its_import(tmp_path):
    uses = {"old.py": "tf.Session()", "new.py": "tf.abs(x).numpy()"}
    files = {"shared.py": TF + "tf.abs\n", **{name: f"{TF}import shared\n{code}\n" for name, code in uses.items()}}
    write(tmp_path, files)
    command("fix", tmp_path)
    assert [name for name in files if (tmp_path / name).read_text() != files[name]] == ["old.py"]


def test_graph_mode_is_set_once_where_the_program_goes_eager(tmp_path):
    files = {"main.py": TF + "tf.enable_eager_execution()\nimport model\n", "model.py": TF + "tf.log(x)\n"}
    write(tmp_path, files)
    command("fix", tmp_path)
    assert "tf.disable_v2_behavior()\ntf.enable_eager_execution()" in (tmp_path / "main.py").read_text()
    assert "disable_v2_behavior" not in (tmp_path / "model.py").read_text()
    assert findings(tmp_path) == []


def test_keras_2_is_chosen_above_the_import(tmp_path):
    result = fixed(tmp_path, '"""Doc."""\ndef f():\n    os.sep\n    import tensorflow as tf\n    tf.layers.dense\n')
    assert result.split("\n")[2:] == [
        "import os", 'os.environ["TF_USE_LEGACY_KERAS"] = "1"', "def f():", "    os.sep",
        "    import tensorflow.compat.v1 as tf", "    tf.disable_v2_behavior()", "    tf.layers.dense", "",
    ]  # fmt: skip


def test_a_program_that_runs_as_python_2_goes_on_doing_so(tmp_path):
    source = "import collections\nfor i in xrange(3): collections.Mapping\n"
    assert fixed(tmp_path, source) == source
