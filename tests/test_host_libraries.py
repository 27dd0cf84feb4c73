"""What the probes cannot show: refusals, and that libraries see none of the restored names."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfcompat_legacy.runtime import overlay, table

# Their packages are not among the tests' dependencies, or fetch data.
OPTIONAL = ("yaml.", "scipy.misc.ascent", "scipy.misc.face")
SUPPLIED = sorted(
    name
    for rule in table.rules()
    if rule.topic.startswith("host_") and rule.kind in (table.Kind.SUPPLY, table.Kind.ALIAS, table.Kind.ADAPT)
    for name in rule.names
    if not name.startswith(OPTIONAL)
)


def as_library(expression):
    return eval(
        expression, {"__name__": "library", "__file__": "/site-packages/library.py", "np": sys.modules["numpy"]}
    )


def test_every_row_resolves():
    assert len(SUPPLIED) > 200
    assert [name for name in SUPPLIED if overlay.resolve(name) is None] == []


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="NumPy still has some of these")
@pytest.mark.filterwarnings("ignore:overflow")
def test_libraries_keep_numpy_2():
    assert as_library("[hasattr(np, 'Inf'), hasattr(np.zeros(1), 'tostring'), np.uint8(200) + 100]") == [
        False,
        False,
        44,
    ]
    with pytest.raises(TypeError):
        as_library("float(np.zeros(1))")
    with pytest.raises(TypeError, match="immutable"):
        np.ndarray.anything = 1


@pytest.mark.parametrize("name", ["rows.npy", "rows.npz"])
def test_load_refuses_pickles_unless_asked(name, tmp_path, monkeypatch):
    def read(**options):
        loaded = np.load(tmp_path / name, **options)
        return (loaded if name == "rows.npy" else loaded["arr_0"]).tolist()

    (np.save if name == "rows.npy" else np.savez)(tmp_path / name, [[1], [2, 3]])
    with pytest.raises(ValueError, match="TFCOMPAT_ALLOW_PICKLE=1"):
        read()
    assert read(allow_pickle=True) == [[1], [2, 3]]
    monkeypatch.setenv("TFCOMPAT_ALLOW_PICKLE", "1")
    assert read() == [[1], [2, 3]]
    with pytest.raises(ValueError, match="pickled"):
        read(allow_pickle=False)


@given(st.sampled_from(["uint8", "int8", "int16", "uint32"]), st.integers(0, 127), st.integers(-(10**6), 10**6))
def test_narrow_scalars_do_not_wrap_around(dtype, small, number):
    scalar = np.dtype(dtype).type(small)
    assert [scalar + number, number - scalar, scalar * number] == [small + number, number - small, small * number]


def test_removed_names_say_what_to_use():
    with pytest.raises(ImportError, match="fetch_openml"):
        from sklearn.datasets import fetch_mldata  # noqa: F401
    with pytest.raises(ImportError, match="Concatenate"):
        from keras.layers import Merge  # noqa: F401


def test_tf_keras_keeps_its_own_meaning(session):
    import keras
    import tensorflow as tf

    assert keras.layers.Conv2D(1, 3, 2).kernel_size == (3, 2)
    assert tf.keras.layers.Conv2D(1, 3, 2).strides == (2, 2)


def test_empty_arrays_do_not_show_memory_that_was_freed():
    empty = overlay.resolve("numpy.empty")
    for shape in (7, (500, 100)):
        np.ones(shape, np.float32)  # leaves a block of the same size for the next array
        assert not empty(shape, dtype=np.float32).any()
    assert empty(2, object).tolist() == [None, None]
    assert empty((2, 3), int, "F").flags.f_contiguous
