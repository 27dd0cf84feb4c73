"""The legacy examples, with no version given, print what real old TensorFlow printed (record_examples.py)."""

import json

import pytest
from record_examples import EXAMPLES, RECORDED
from support import assert_same, python

from tfcompat_legacy import examples

FILES = sorted(EXAMPLES.glob("*.py"))
each_example = pytest.mark.parametrize("example", FILES, ids=lambda file: file.stem)


@each_example
def test_matches_old_tensorflow(example, tmp_path):
    done = python(example, cwd=tmp_path)
    want = json.loads((RECORDED / f"{example.stem}.json").read_text())
    assert_same(json.loads(done.stdout.splitlines()[-1]), want, 1e-3)
    assert "deprecated" not in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.gpu
@each_example
def test_gpu_matches_cpu(example):
    import tensorflow as tf

    if not tf.config.list_physical_devices("GPU"):
        pytest.skip("needs a GPU")
    assert examples.gpu_difference(example) is None


def test_the_package_finds_them():
    assert [file.name for file in examples.files()] == [file.name for file in FILES]
