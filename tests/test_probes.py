"""Each probe gives under the shim what it gave on real old TensorFlow. run_probes.py records those values.

PROBE_TOPICS="cells losses" runs only those topics.
"""

import functools
import os

import pytest
import run_probes
from support import assert_same

import tfcompat_legacy

recorded = functools.cache(run_probes.recorded)
CASES = [
    pytest.param(topic, name, version, id=f"{topic}-{name}-{version}")
    for topic in os.environ.get("PROBE_TOPICS", "").split() or run_probes.TOPICS
    for name, versions in run_probes.versions_to_test(topic).items()
    for version in versions
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("topic", "name", "version"), CASES)
def test_matches_old_tensorflow(topic, name, version, tmp_path, monkeypatch):
    import probing

    function, _, tolerance = run_probes.load(topic)[name]
    monkeypatch.chdir(tmp_path)
    tfcompat_legacy.set_version(version)
    assert_same(probing.observe(function), recorded(topic)[name, version], tolerance)
