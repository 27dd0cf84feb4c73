"""`verify` as users run it: recordings, programs that fail, and the user's files.

A Python "with old TensorFlow" is this one under another name, with programs that use tf.compat.v1 or no TensorFlow.
"""

import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, write

import tfcompat_legacy
from tfcompat_legacy import cli
from tfcompat_legacy.commands import CommandError
from tfcompat_legacy.migrate.verify import files, recording
from tfcompat_legacy.migrate.verify.tracer import stand_in

FIXTURE = ROOT / "tests" / "verify_recordings" / "format_1.recording"
PROGRAM = FIXTURE.with_suffix(".py").read_text()
LIMIT = 10**7


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def old_python(tmp_path):
    python = write(tmp_path, {"old/bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'})
    python.chmod(0o755)
    return python


@pytest.fixture
def verify(project, capsys):
    def command(*arguments):
        status = cli.main(["verify", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return command


def contents(folder):
    return {
        str(path): os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def test_a_format_1_recording_from_real_old_tensorflow_still_serves(verify, project):
    status, output = verify("--json", "--recording", FIXTURE, write(project, {"train.py": PROGRAM}))
    data = json.loads(output)
    assert (status, data["verdict"], data["reference"]["tensorflow"]) == (0, "same", "1.4.1")
    assert data["compared"] == {"calls": 5, "numbers": 155, "inputs": 6, "variables": 5, "results": 5, "updates": 15}
    assert [each["tensor"] for each in data["random"]] == ["noise:0"]


def test_a_fixed_program_with_swapped_arguments_and_no_shim(verify, project):
    fixed = PROGRAM.replace(
        "import tensorflow as tf\n\n", "import tensorflow.compat.v1 as tf\n\ntf.disable_v2_behavior()\n"
    )
    fixed = fixed.replace("labels=y, logits=logits", "labels=logits, logits=y")
    write(project, {"train.py": fixed + "import sys\nassert 'tfcompat_legacy' not in sys.modules\nsys.exit(7)"})
    status, output = verify("--recording", FIXTURE, "--no-shim", "--json", "train.py")
    first, *_, last = json.loads(output)["differences"]
    assert (status, first["file"], first["line"], first["call"], first["tensor"]) == (1, "train.py", 21, 2, "loss:0")
    assert last["message"] == "After the last call, plain TensorFlow fails with exit status 7."


def test_checkpoints_are_neither_resumed_from_nor_kept(verify, project, old_python, tmp_path):
    source = """
        import tfcompat_legacy
        import sys
        import tensorflow.compat.v1 as tf
        tf.disable_v2_behavior()
        count = tf.Variable(0.0)
        for folder in sys.argv[1:]:
            saver, sess = tf.train.Saver(), tf.Session()
            sess.run(count.initializer)
            if tf.train.latest_checkpoint(folder):
                saver.restore(sess, tf.train.latest_checkpoint(folder))
            sess.run(tf.assign_add(count, 1.0))
            tf.gfile.MakeDirs(folder)
            saver.save(sess, folder + "/model")
            tf.summary.FileWriter(folder).close()
        tf.gfile.Remove(folder + "/notes")
    """
    write(project, {"train.py": source, "../kept/notes": "mine", "../kept/model.index": "mine"})
    before = contents(tmp_path)
    status, output = verify("--against", old_python, "train.py", "inside", tmp_path / "new" / "one", tmp_path / "kept")
    assert status == 0 and "Compared 6 of 6 calls" in output, output
    assert contents(tmp_path) == before


VANDAL = """
    import io, os, pathlib, shutil, sys, time
    assert open("../outside/log").read() == open("data/rows").read() == "mine"
    for folder in "data", sys.argv[1]:
        open(folder + "/log", "a").write("more")
        pathlib.Path(folder, "rows").write_text("other")
        os.makedirs(folder + "/made/deep")
        os.rename(folder + "/tree", folder + "/made/tree")
        shutil.rmtree(folder + "/made")
        os.remove(folder + "/link")
        os.mkdir(folder + "/link")
        io.FileIO(folder + "/link/raw", "w").close()
        os.rename(folder + "/link", folder + "/tree")
        io.FileIO(folder + "/raw", "w").close()
    print("done")
"""


@pytest.fixture
def vandal(project, tmp_path):
    for folder in project / "data", tmp_path / "outside":
        write(folder, {"log": "mine", "rows": "mine", "tree/branch/leaf": "mine"})
        (folder / "link").symlink_to("tree")
    return write(project, {"vandal.py": VANDAL})


@pytest.mark.parametrize("budget", ["MOST_BYTES_COPIED", "MOST_ENTRIES_COPIED", None])
def test_files_are_as_they_were(budget, verify, vandal, old_python, tmp_path, monkeypatch):
    if budget:  # what is not copied is a link to the user's own
        monkeypatch.setattr(files, budget, 3)
    before = contents(tmp_path)
    status, output = verify("--show-output", "--against", old_python, vandal, tmp_path / "outside")
    assert status == 3 and "makes no Session.run call" in output and "done" in output
    assert contents(tmp_path) == before


def test_files_are_put_back_when_verify_is_ended(vandal, old_python, tmp_path):
    vandal.write_text(vandal.read_text() + "time.sleep(600)")
    before = contents(tmp_path)
    command = ["verify", "--show-output", "--against", old_python, vandal, tmp_path / "outside"]
    with subprocess.Popen([sys.executable, "-m", "tfcompat_legacy", *command], stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"done\n"
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("raise ValueError('boom')", 1, "train.py:17: call 1: Before this call, the shim fails with exit status 1."),
        ("import time; time.sleep(600)", 1, "Before this call, the shim hangs."),
        ("pass", 1, "Only the recording makes this call."),
    ],
)
def test_a_program_that_does_not_get_there(source, status, message, verify, project):
    write(project, {"train.py": source})
    got = verify("--timeout", 1 if "sleep" in source else 300, "--recording", FIXTURE, "train.py")
    assert got[0] == status and message.removeprefix("train") in got[1]


def test_a_failed_reference_is_shown_and_replaces_no_recording(verify, project, old_python):
    write(project, {"train.py": "import tensorflow_of_old"})
    (project / "saved").write_bytes(FIXTURE.read_bytes())
    status, output = verify("--against", old_python.parent.parent, "--save", "saved", "train.py")
    assert status == 3 and "No module named 'tensorflow_of_old'" in output
    assert (project / "saved").read_bytes() == FIXTURE.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train.py", "needs --against"),
        ("--against nowhere train.py", "nowhere is no Python"),
        ("--against true train.py", "does not act as a Python"),
        ("--save out", "needs a script"),
        ("--save out other.py", "no such file"),
        ("--save train.py train.py", "is not a recording, so it is not replaced"),
        ("--save no/out train.py", "cannot write in"),
        ("--save out --tf-version 7 train.py", "7"),
        ("--recording out train.py", "out: No such file"),
        ("--recording train.py train.py", "train.py is not a recording"),
        ("--recording out --calls 3 train.py", "does not go with --calls"),
    ],
)
def test_bad_usage(arguments, message, verify, project):
    write(project, {"train.py": "pass"})
    status, output = verify(*arguments.split())
    assert status == 2 and message in output and output.count("\n") == 1


def test_the_stand_in_has_every_public_name():
    assert set(tfcompat_legacy.__all__) <= set(vars(stand_in))


def edited(path, **changes):
    with zipfile.ZipFile(FIXTURE) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, changes.get(name.partition(".")[0], bytes)(source.read(name)))
    return path


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"manifest": lambda data: data.replace(b'"format": 1', b'"format": 2')}, "has format 2"),
        ({"manifest": lambda data: b"[" * 100_000}, "is damaged"),
        ({"arrays": lambda data: data[:-1]}, "is damaged: call 5"),
        ({"arrays": lambda data: bytes(LIMIT + 1)}, "raise --max-size"),
        ({"calls": lambda data: data.replace(b"float32", b"object")}, "is damaged: call 1"),
        ({"calls": lambda data: data.replace(b"[3,2]", b"[3000000000,2000000000]")}, "is damaged: call 1"),
        ({"calls": lambda data: data.partition(b"\n")[2]}, "the number of calls"),
        ({"variation": lambda data: b'["x", 1, [NaN, 0]]\n'}, "is damaged: variation"),
    ],
)
def test_a_bad_recording_is_refused(changes, message, tmp_path):
    with pytest.raises(CommandError, match=message):
        recording.load(edited(tmp_path / "bad", **changes), tmp_path / "opened", LIMIT)


@given(st.sampled_from(["zip", "manifest", "calls", "variation"]), st.floats(0, 1), st.sampled_from(b'019-"a]\0\xff'))
def test_a_changed_byte_is_refused_or_harmless(tmp_path_factory, part, position, byte):
    def change(data):
        index = int(position * (len(data) - 1))
        return data[:index] + bytes([byte]) + data[index + 1 :]

    folder = tmp_path_factory.mktemp("damaged")
    path = edited(folder / "file", **{part: change})
    if part == "zip":
        path.write_bytes(change(path.read_bytes()))
    try:
        opened = recording.load(path, folder / "opened", LIMIT)
    except CommandError as error:
        assert str(path) in str(error)
    else:
        calls = opened.trace.calls
        assert all(calls.array(entry).shape == tuple(entry["shape"]) for call in calls for entry in call["after"])


def test_a_failed_save_leaves_the_old_recording(tmp_path):
    opened = recording.load(FIXTURE, tmp_path / "opened", LIMIT)
    (tmp_path / "out").mkdir()
    recording.save(opened, tmp_path / "out" / "saved")
    assert recording.load(tmp_path / "out" / "saved", tmp_path / "again", LIMIT).variation == opened.variation
    before = contents(tmp_path / "out")
    (tmp_path / "opened" / "arrays.bin").unlink()
    with pytest.raises(OSError):
        recording.save(opened, tmp_path / "out" / "saved")
    assert contents(tmp_path / "out") == before
