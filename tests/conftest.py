import os

import pytest
from hypothesis import settings

import tfcompat_legacy

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
pytest.register_assert_rewrite("support", "speed_support")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
tfcompat_legacy.set_version("1.15")


@pytest.fixture(autouse=True)
def newest_version():
    """Each test starts as 1.15, whatever the one before chose."""
    from tfcompat_legacy.runtime import notices

    yield
    notices._given.clear()
    tfcompat_legacy.set_version("1.15")


@pytest.fixture
def session():
    """A new graph and its default session."""
    import tensorflow as tf

    with tf.Graph().as_default(), tf.Session() as default:
        yield default
