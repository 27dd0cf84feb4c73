"""`pytest -p tfcompat_legacy`, on small suites in the old style."""

import json

import pytest
from support import python, write

FLAGGED = """
    import tensorflow as tf
    tf.app.flags.DEFINE_integer("steps", {0}, "")
    class FlagTest(tf.test.TestCase):
        def testOwnDefault(self):
            self.assertEqual(tf.app.flags.FLAGS.steps, {0})
"""
SUITE = {
    "model.py": "import tensorflow as tf\ndef double(x):\n    return tf.mul(x, 2)",
    "model_test.py": """
        import tensorflow as tf
        import model
        class ModelTest(tf.test.TestCase):
            def testDouble(self):
                with self.test_session():
                    self.assertAllEqual(model.double(tf.constant(-7) // 2).eval(), -6)  # as on 0.12
            def testLayersAreQuiet(self):
                getattr(tf, "layers").dense(tf.ones([1, 1]), 1)
                self.create_tempdir()
        if __name__ == "__main__":
            tf.test.main()
    """,
    "python2_test.py": "def test_division():\n    print 'old'\n    assert 7 / 2 == 3\n    print 'older'",
    "first_test.py": FLAGGED.format(1),
    "second_test.py": FLAGGED.format(2),
}
NO_TENSORFLOW = """
    import time, pytest
    def test_old():
        time.clock()
    def test_swallows():
        with pytest.raises(Exception):
            time.clock() / 0
    def test_new():
        time.process_time()
"""


def run_pytest(folder, *arguments, env=None):
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **(env or {})}
    return python("-m", "pytest", "-p", "no:cacheprovider", *arguments, cwd=folder, env=env, check=False)


def test_an_old_suite_runs_unchanged(tmp_path):
    write(tmp_path, SUITE)
    done = run_pytest(tmp_path, "-p", "tfcompat_legacy", "--tfcompat-report", "fired.json")
    assert "running as TensorFlow 0.12 (model.py:3 uses tf.mul)" in done.stdout
    assert (done.returncode, "5 passed, 3 skipped" in done.stdout) == (0, True), done.stdout
    assert "deprecated" not in done.stdout
    fired = json.loads((tmp_path / "fired.json").read_text())["fired"]
    assert {("model.py", 3, "mul"), ("model_test.py", 6, "integer-div-operator")} <= {
        (item["file"], item["line"], item["rule"]) for item in fired
    }


def test_workers_agree_on_the_version_and_add_up_their_counts(tmp_path):
    source = """
        import time, pytest, tfcompat_legacy
        unused = lambda: tf.mul
        @pytest.mark.parametrize("case", range(6))
        def test_old(case):
            assert time.clock() and tfcompat_legacy.get_version() == "0.12"
    """
    write(tmp_path, {"test_old.py": source, "pytest.ini": "[pytest]\naddopts = -p tfcompat_legacy"})
    done = run_pytest(tmp_path, "-p", "xdist.plugin", "-n", "2")
    assert "6 passed" in done.stdout and "time.clock  6      1      test_old.py:5" in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("arguments", "setting", "outcome"),
    [
        (["--tfcompat-strict", "test_old.py"], "", "2 failed, 1 passed"),
        ([], "tfcompat_strict_rules = time.*", "2 failed, 1 passed"),
        (["--tfcompat-strict-rules", "mul"], "tfcompat_strict = true", "3 passed"),
    ],
)
def test_strict(tmp_path, arguments, setting, outcome):
    write(tmp_path, {"test_old.py": NO_TENSORFLOW, "pytest.ini": f"[pytest]\n{setting}"})
    assert outcome in run_pytest(tmp_path, "-p", "tfcompat_legacy", *arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "env", "version"),
    [([], {}, "1.2"), ([], {"TFCOMPAT_VERSION": "1.3"}, "1.3"),
     (["--tfcompat-version=1.4"], {"TFCOMPAT_VERSION": "1.3"}, "1.4")],
)  # fmt: skip
def test_a_conftest_can_name_the_plugin(tmp_path, arguments, env, version):
    files = {
        "conftest.py": "pytest_plugins = ['tfcompat_legacy']",
        "pytest.ini": "[pytest]\ntfcompat_version = 1.2",
        "test_old.py": f"import tfcompat_legacy\ndef test(): assert tfcompat_legacy.get_version() == '{version}'",
    }
    write(tmp_path, files)
    assert "1 passed in" in run_pytest(tmp_path, *arguments, env=env).stdout


@pytest.mark.parametrize(
    ("option", "message"),
    [("--tfcompat-version=2.1", "is not an old TensorFlow version"), ("--tfcompat-strict-rules=mull", "did you mean")],
)
def test_bad_options(tmp_path, option, message):
    done = run_pytest(tmp_path, "-p", "tfcompat_legacy", option)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and message in done.stderr and "Traceback" not in done.stderr


def test_a_version_that_toml_would_read_as_a_number_is_refused(tmp_path):
    write(tmp_path, {"pyproject.toml": "[tool.pytest.ini_options]\ntfcompat_version = 1.10"})
    assert "write tfcompat_version in quotes" in run_pytest(tmp_path, "-p", "tfcompat_legacy").stderr


def test_it_is_opt_in(tmp_path):
    write(tmp_path, {"test_new.py": "import sys\ndef test(): assert 'tfcompat_legacy' not in sys.modules"})
    assert "1 passed" in run_pytest(tmp_path, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": ""}).stdout
