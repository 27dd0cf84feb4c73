"""The legacy examples, with no version given, print what real old TensorFlow printed (record_examples.py)."""

import json

import pytest
from record_examples import EXAMPLES, RECORDED
from support import assert_same, python

from tfcompat_legacy import examples

FILES = sorted(EXAMPLES.glob("*.py"))
# Moves into a network namespace of its own, brings its loopback interface up, and runs a script.
ISOLATE = """
import ctypes, fcntl, os, socket, struct, sys
NEW_USER, NEW_NETWORK, SET_FLAGS, UP = 0x10000000, 0x40000000, 0x8914, 1
if sys.platform != "linux" or ctypes.CDLL(None).unshare(NEW_NETWORK | NEW_USER * (os.geteuid() != 0)):
    sys.exit(77)
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sh22x", b"lo", UP))
os.execv(sys.executable, [sys.executable, sys.argv[1]])
"""


def without_network(example, folder):
    done = python("-c", ISOLATE, example, cwd=folder, check=False)
    if done.returncode == 77:
        pytest.skip("needs a network namespace, since the example's servers listen on every interface")
    assert done.returncode == 0, done.stderr[-4000:]
    return done


@pytest.mark.parametrize("example", FILES, ids=lambda file: file.stem)
def test_matches_old_tensorflow(example, tmp_path):
    done = without_network(example, tmp_path) if examples.opens_a_port(example) else python(example, cwd=tmp_path)
    want = json.loads((RECORDED / f"{example.stem}.json").read_text())
    assert_same(json.loads(done.stdout.splitlines()[-1]), want, 1e-3)
    assert "deprecated" not in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.gpu
@pytest.mark.parametrize("example", [f for f in FILES if not examples.opens_a_port(f)], ids=lambda file: file.stem)
def test_gpu_matches_cpu(example):
    import tensorflow as tf

    if not tf.config.list_physical_devices("GPU"):
        pytest.skip("needs a GPU")
    assert examples.gpu_difference(example) is None


def test_the_package_finds_them():
    assert [file.name for file in examples.files()] == [file.name for file in FILES]
