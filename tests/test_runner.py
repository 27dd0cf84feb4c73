"""`run` acts as `python` does, so most tests here run a program both ways."""

import signal
import subprocess
import sys
import zipfile

import pytest
from support import python, run, write

SHOWS_ITSELF = """
    import pickle, sys
    import sibling

    class Model:
        pass

    print(sys.argv, __file__, __name__, __package__, __spec__ and __spec__.name, sys.path[0], sibling.VALUE)
    print(type(pickle.loads(pickle.dumps(Model()))) is Model, sys.modules["__main__"].Model is Model)
"""


def assert_acts_as_python(*arguments, cwd):
    want, got = (command(*arguments, cwd=cwd, check=False) for command in (python, run))
    assert (got.returncode, got.stdout, got.stderr) == (want.returncode, want.stdout, want.stderr)
    return got


@pytest.mark.parametrize("arguments", [[], ["--tf-version", "x", "-m", "-h", "a b"], ["--", "--x"]])
def test_script(tmp_path, arguments):
    write(tmp_path, {"my code/train.py": SHOWS_ITSELF, "my code/sibling.py": "VALUE = 1"})
    assert "True True" in assert_acts_as_python("my code/train.py", *arguments, cwd=tmp_path).stdout


@pytest.mark.parametrize("module", ["package.train", "package"])
def test_module(tmp_path, module):
    files = {"package/train.py": SHOWS_ITSELF, "package/__main__.py": SHOWS_ITSELF, "package/__init__.py": ""}
    write(tmp_path, {**files, "sibling.py": "VALUE = 1"})
    assert "True True" in assert_acts_as_python("-m", module, "--steps", "3", cwd=tmp_path).stdout


def test_folder_and_zip_file(tmp_path):
    write(tmp_path, {"app/__main__.py": SHOWS_ITSELF, "app/sibling.py": "VALUE = 1"})
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        for file in (tmp_path / "app").iterdir():
            archive.write(file, file.name)
    for program in ("app", "app.zip"):
        assert "True True" in assert_acts_as_python(program, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "source",
    [
        "import sys; sys.exit(3)",
        "import sys; sys.exit('message')",
        "def f():\n    1 // 0\nf()",
        "import broken",
        "import missing_module",
        "def f(:\n",
        "raise KeyboardInterrupt",
        "import atexit; atexit.register(print, 'at exit'); raise OSError",
        "import sys\nsys.excepthook = lambda kind, error, frames: print(frames.tb_next)\nraise OSError",
    ],
)
def test_endings(tmp_path, source):
    write(tmp_path, {"train.py": source, "broken.py": "raise ValueError('in a sibling')"})
    assert assert_acts_as_python("train.py", cwd=tmp_path).returncode != 0


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfprint(ascii('\xc3\xa9'))\r\n",
        b"# coding: latin-1\nprint(ascii('\xe9'))",
        b"print(ascii('\xc3\xa9'))\r",
    ],
)
def test_encodings_and_line_ends(tmp_path, content):
    (tmp_path / "train.py").write_bytes(content)
    assert run("train.py", cwd=tmp_path).stdout == "'\\xe9'\n"


def test_ctrl_c(tmp_path):
    script = write(tmp_path, {"train.py": "import time\nprint('ready', flush=True)\ntime.sleep(60)"})
    command = [sys.executable, "-m", "tfcompat_legacy", "run", script]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        report = process.communicate(timeout=30)[1]
    assert process.returncode == -signal.SIGINT
    assert report.endswith("KeyboardInterrupt\n") and "runner" not in report.replace(str(tmp_path), "")


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_child_processes_are_switched_on_before_they_load_the_script(tmp_path, method):
    source = """
        import multiprocessing, sys
        shim = sys.modules["tfcompat_legacy"]

        def version(_):
            return shim.get_version()

        if __name__ == "__main__":
            with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
                print(pool.map_async(version, [0]).get(60))
    """
    assert run("--tf-version", "1.2", write(tmp_path, {"train.py": source}), method).stdout == "['1.2']\n"


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (["absent.py"], {}, "can't open file 'absent.py'"),
        (["-m", "absent.train"], {}, "No module named absent.train"),
        ([], {}, "needs a script"),
        (["--tf-version", "2.1", "train.py"], {}, "'2.1' is not an old TensorFlow version"),
        (["train.py"], {"TFCOMPAT_VERSION": "latest"}, "TFCOMPAT_VERSION: 'latest' is not"),
    ],
)
def test_bad_commands_get_one_line(tmp_path, arguments, env, message):
    write(tmp_path, {"train.py": "print('ran')"})
    done = run(*arguments, cwd=tmp_path, env=env, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("options", "env", "version"),
    [
        ([], {}, "0.12"),
        ([], {"TFCOMPAT_VERSION": "1.4.0"}, "1.4"),
        (["--tf-version=1.1"], {"TFCOMPAT_VERSION": "1.4"}, "1.1"),
    ],
)
def test_where_the_version_comes_from(tmp_path, options, env, version):
    source = "import tfcompat_legacy\nprint(tfcompat_legacy.get_version())\nunused = lambda: tf.mul(1, 2)"
    done = run(*options, write(tmp_path, {"train.py": source}), env=env)
    assert done.stdout.strip() == version
    assert ("running as TensorFlow 0.12 (train.py:3 uses tf.mul)" in done.stderr) == (version == "0.12")
