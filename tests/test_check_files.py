"""How `check` and `fix` find, read, report on and write files."""

import codecs
import json
import os
import re
import shutil
import subprocess

import pytest
from static_support import TF, command, findings
from support import ROOT, python, write

from tfcompat_legacy.migrate.static import documents

OLD = TF + "x = tf.concat(1, [a,\n    b])  # é\n"
NEW = (
    "# tfcompat_legacy: tensorflow=0.12\nimport tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()\n"
    "x = tf.concat([a,\n    b], 1)  # é\n"
)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_lines_and_statuses(tmp_path):
    write(
        tmp_path,
        {"a.py": TF + "'é', tf.mul(a, b)\ntf.contrib.layers.flatten\ntf.contrib.tensor_forest.x\n", "b.py": "1\n"},
    )
    status, out, err = command("check", ".", "--skip", "import,graph-mode")
    assert status == 1
    assert [re.sub(r"(?<=[)\w])[:,] .*\[", " [", line.split(": ", 1)[1]) for line in out.splitlines()[1:3]] == [
        "mul tf.mul is now tf.multiply. [fixable]",
        "contrib tf.contrib.layers.flatten [shim]",
    ]
    assert out.startswith("a.py:1:1: tf-version TensorFlow 0.12 (a.py:2 uses tf.mul)")
    assert "\na.py:2:6: mul " in out and re.search(r"a.py:4:1: missing .*ydf.* \[unsupported\]\n", out)
    assert err == "3 findings in 2 files: 1 fixable, 1 handled by the shim, 1 unsupported.\n"
    assert command("check", "b.py") == (0, "", "No findings in 1 file.\n")


def test_json_has_the_version_with_its_evidence(tmp_path):
    write(tmp_path, {"train.py": "import model\n", "model.py": TF + "\ntf.pack(a)\n"})
    result = json.loads(command("check", "--format", "json", ".").out)
    (program,) = result["programs"]
    assert (program["path"], program["version"], program["fits"]) == ("train.py", "0.12", ["0.12"])
    assert program["evidence"] == [
        {"path": "model.py", "cell": None, "line": 3, "column": 1, "message": "uses tf.pack",
         "versions": "up to 0.12", "weight": 1.0}
    ]  # fmt: skip
    assert {"rule": "pack", "status": "fixable", "modern": "tf.stack"}.items() <= result["findings"][-1].items()


def test_neither_imports_tensorflow_nor_runs_the_file(tmp_path):
    write(tmp_path, {"a.py": OLD + "open('ran', 'w')\n"})
    code = "import sys, tfcompat_legacy.cli as c; c.main(['check', '.']); c.main(['fix', '.']); print(*sys.modules)"
    modules = python("-c", code, cwd=tmp_path).stdout.splitlines()[-1].split()
    assert "libcst" in modules and not {"tensorflow", "numpy"} & set(modules) and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("option", "message"),
    [("--only=mull", "did you mean 'mul'"), ("--skip=", "need the id"), ("--tf-version=2.3", "not an old")],
)
def test_a_bad_option_is_one_line(option, message):
    status, out, err = command("check", option, ".")
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.rstrip().encode(),
        lambda text: f"#!/usr/bin/env python\n# coding: latin-1\n{text}".encode("latin-1"),
    ],
    ids=["CRLF", "CR", "BOM", "no last line end", "latin-1"],
)
def test_a_file_stays_as_it_was_saved(tmp_path, save):
    file = tmp_path / "my model.py"
    file.write_bytes(save(OLD))
    file.chmod(0o751)
    (tmp_path / "link.py").symlink_to(file)
    assert command("fix", "link.py").status == 0
    assert file.read_bytes() == save(NEW) and file.stat().st_mode & 0o777 == 0o751
    assert (tmp_path / "link.py").is_symlink() and len(os.listdir(tmp_path)) == 2


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_the_diff_writes_nothing_and_applies(tmp_path):
    file = tmp_path / "my model.py"
    file.write_bytes(OLD.replace("\n", "\r\n").rstrip().encode())
    status, diff, _ = command("fix", "--diff", ".")
    assert status == 1 and b"compat" not in file.read_bytes()
    subprocess.run(["patch", "-p0", "--binary"], input=diff.encode(), check=True, capture_output=True)
    assert file.read_bytes() == NEW.replace("\n", "\r\n").rstrip().encode()


def test_what_is_left_is_listed_at_its_new_line(tmp_path):
    write(
        tmp_path, {"a.py": "import tensorflow as tf; tf.contrib.slim\nfrom tensorflow.contrib import rnn\ntf.VERSION\n"}
    )
    left = json.loads(command("fix", "--json", ".").out)["findings"]
    assert [finding["line"] for finding in left] == [finding["line"] for finding in findings(".")] == [2, 3]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.py", TF + "def f(:\n", "bad.py:2:7: it does not parse"),
        ("bad.py", TF + "print tf.mul(a, b)\n", "bad.py:2:1: it is Python 2"),
        ("bad.py", "'é'".encode("latin-1"), "neither UTF-8"),
        ("bad.py", OLD.encode("utf-16"), "neither UTF-8"),
        ("bad.py", "# tfcompat_legacy: tensorflow=3\n", "version comment"),
        ("bad.py", TF + "tf.concat(" * 50_000, "more than 150 brackets"),
        ("bad.py", "a" + "+a" * 1500, "more than 1000 levels"),
        ("bad.py", "f(a, b)" + "+f(a, b)" * 200_000, "more than 1000 levels"),
        ("bad.py", "#" * (documents.LARGEST_CODE + 1), "limit of 10 MB"),
        ("bad.ipynb", '{"cells": [', "not a notebook"),
        ("bad.ipynb", '{"cells": [7]}', "not a notebook"),
        ("bad.ipynb", '{"cells": [{"cell_type": "code", "source": "1\\n)"}]}', "bad.ipynb:2:1: (cell 1) it does not"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_reported_and_untouched_while_the_others_go_on(tmp_path, name, content, message):
    content = content.encode() if isinstance(content, str) else content
    (tmp_path / name).write_bytes(content)
    good = write(tmp_path, {"good.py": OLD})
    status, _, err = command("fix", ".")
    assert status == 2 and message in err
    assert (tmp_path / name).read_bytes() == content and good.read_text("utf-8") == NEW


def test_a_missing_file_is_an_error_and_its_name_stays_text():
    assert command("check", "no\x1b[2J.py")[::2] == (
        2, "tfcompat-legacy: error: no\\x1b[2J.py: No such file or directory\nNo findings in 0 files. 1 error.\n",
    )  # fmt: skip


def test_check_reads_python_2(tmp_path):
    write(tmp_path, {"a.py": TF + "print 'a'\nfor i in xrange(2): tf.mul(a, b)\n"})
    found = [(finding["line"], finding["rule"], finding["status"]) for finding in findings(".") if finding["line"] > 1]
    assert found == [(2, "python2", "shim"), (3, "python2", "shim"), (3, "mul", "shim")]


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    file = write(tmp_path, {"a.py": OLD})
    monkeypatch.setattr(os, "fsync", fail)
    status, _, err = command("fix", ".")
    assert status == 2 and "a.py: No space left" in err and "Fixed 0 findings" in err
    assert file.read_text("utf-8") == OLD and os.listdir(tmp_path) == ["a.py"]


def test_walks_skip_environments_and_what_git_ignores(tmp_path):
    kept = ["project/a.py", "project/env/b.py", "project/out/keep.py"]
    skipped = ["project/any/lib/c.py", "project/build/d.py", "project/out/e.py", "project/f_pb2.py", "project/mine.py"]
    settings = {
        ".git/info/exclude": "mine.py",
        ".gitignore": "build/\r\n*_pb2.py\r\n[\r\n!\r\n",
        "project/out/.gitignore": "*.py\n!keep.py",
        "project/any/pyvenv.cfg": "",
    }
    write(tmp_path, dict.fromkeys(kept + skipped, OLD) | settings)
    (tmp_path / "project" / "loop").symlink_to(tmp_path)
    assert sorted({finding["path"] for finding in findings("project")}) == [os.path.normpath(path) for path in kept]
    assert findings("project/build/d.py")


def notebook(*cells):
    return {"cells": [{"cell_type": kind, "metadata": {"source": 1}, "source": text} for kind, text in cells]}


@pytest.mark.parametrize("style", [{"indent": 1, "ensure_ascii": False}, {}])
def test_a_notebook_changes_only_in_its_code(tmp_path, style):
    def text(imports, *names):
        return json.dumps(
            notebook(
                ("markdown", ["tf.mul é"]),
                ("code", ["%matplotlib inline\n", "!echo it's (\n", *imports]),
                ("code", "%%time\nx = tf.{}(1,\n  2\n  % 3)\n%time tf.{}(1, 2)\ntf.pack?\nz = !ls".format(*names)),
                ("code", ["%%bash\n", "tf.mul("]),
                ("code", ["pip install tensorflow==1.4"]),
            ),
            **style,
        )

    file = tmp_path / "a.ipynb"
    file.write_text(text([TF.strip()], "mul", "sub"), "utf-8")
    assert "\na.ipynb:2:5: mul (cell 3) " in command("check", ".").out
    assert command("fix", ".").status == 0
    assert file.read_text("utf-8") == text([*NEW.splitlines(True)[:2], NEW.splitlines()[2]], "multiply", "subtract")


def test_the_hooks_name_the_commands(tmp_path):
    write(tmp_path, {"a.py": OLD})
    entries = re.findall(r"entry: tfcompat-legacy (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    assert [command(*entry.split(), "a.py").status for entry in [*entries, entries[0]]] == [1, 0, 0]
