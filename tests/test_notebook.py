"""`%load_ext tfcompat_legacy` in a real kernel."""

import json
import os
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec


@contextmanager
def kernel(folder, **env):
    """Gives a function that runs a cell, and returns its output and the name of its error."""
    manager = KernelManager(transport="ipc", ip=str(folder / "kernel"), connection_file=str(folder / "kernel.json"))
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    clean = {key: value for key, value in os.environ.items() if not key.startswith(("TFCOMPAT_", "TF_USE_LEGACY"))}
    manager.start_kernel(cwd=folder, env=clean | {"IPYTHONDIR": str(folder / "ipython")} | env)
    client = manager.blocking_client()

    def run(code):
        shown = []
        reply = client.execute_interactive(
            code, output_hook=lambda message: shown.append(message["content"]), timeout=300
        )
        out, err = (
            "".join(item["text"] for item in shown if item.get("name") == name) for name in ("stdout", "stderr")
        )
        return SimpleNamespace(out=out.strip(), err=err, error=reply["content"].get("ename"))

    try:
        client.start_channels()
        client.wait_for_ready(300)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nb")  # short, for the path of a socket


FLAGS = """
flags = tf.app.flags
flags.DEFINE_integer("steps", {0}, "")
flags.DEFINE_boolean("train", {1}, "")
print(flags.FLAGS.steps, flags.FLAGS.train)
flags.FLAGS.steps = 99
"""


def test_a_session(folder):
    with kernel(folder) as run:
        assert run("%load_ext tfcompat_legacy").error is None
        assert "running as TensorFlow 1.15" in run("import tensorflow as tf").err
        for version in ("1.15", "0.12"):  # absl's flags, and then argparse's
            assert run(FLAGS.format(1, True)).out == run(FLAGS.format(1, True)).out == "1 True"
            assert run("%reload_ext tfcompat_legacy").error is None
            assert run(FLAGS.format(2, False)).out == "2 False"
            assert run("def main(argv): print(len(argv))\ntf.app.run()").out == "1"
            assert f"running as TensorFlow {version}" in run("%tfcompat_legacy").out
            cell = run("with tf.Session():\n    print(tf.mul(tf.constant(-7) // 2, 1).eval())")
            assert cell.out == "-3"  # as on 0.12
            assert ("0.12 (In[9]:2 uses tf.mul); what earlier cells" in cell.err) == (version == "1.15")

        run("%tfcompat_legacy --tf-version 1.4 --report --strict sub")
        assert "In[18]:2  2      mul   tf.mul  tf.multiply" in run("for _ in 'ab':\n    tf.mul(1, 2)").err
        assert run("print(tf.__version__, tf.pack([1]).shape)").out == "1.4.1 (1,)"
        assert run("tf.sub").error == run("try: tf.sub\nexcept Exception: pass").error == "StrictError"
        assert "did you mean 'sub'" in run("%tfcompat_legacy --strict subb").err
        run("%tfcompat_legacy --no-strict --no-report")
        assert vars(run("x = tf.sub")) == {"out": "", "err": "", "error": None}


def test_the_saved_notebook_and_its_modules_date_the_first_cell(folder):
    (folder / "model.py").write_text("import tensorflow as tf\ntf.pack")
    cells = [{"cell_type": "code", "source": source} for source in ("%load_ext tfcompat_legacy", "import model")]
    (folder / "my work.ipynb").write_text(json.dumps({"cells": cells}))
    with kernel(folder, JPY_SESSION_NAME="projects/my work.ipynb") as run:
        assert "running as TensorFlow 0.12 (model.py:2 uses tf.pack)" in run("%load_ext tfcompat_legacy").err
        assert run("import argparse; print(argparse.ArgumentParser().parse_args())").out == "Namespace()"
