"""Record what real old TensorFlow prints for the legacy examples, as tests/recorded_examples/NAME.json.

usage: python tests/record_examples.py ORACLES [NAME...]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "legacy_examples"
RECORDED = Path(__file__).resolve().with_name("recorded_examples")
# No one release ran these two as they stand, so they are recorded with the edit that a user would have made.
EDITS = {
    "split_and_concat": (
        "tf.split(1, 2, tf.matmul(tf.concat(1, [inputs, state]), weights))",
        "tf.split(tf.matmul(tf.concat([inputs, state], 1), weights), 2, 1)",
    ),
    "integer_rnn_inputs": ("BasicLSTMCell(5), counts,", "BasicLSTMCell(5), tf.to_float(counts),"),
}


def record(oracles, name):
    source = (EXAMPLES / f"{name}.py").read_text()
    version = re.match(r"# Written for TensorFlow (\d+\.\d+)", source)[1]
    (python,) = Path(oracles).resolve().glob(f"{version}.*/bin/python")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tfcompat_legacy.py").touch()
        Path(folder, "example.py").write_text(source.replace(*EDITS.get(name, ("", ""))))
        env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        done = subprocess.run([python, "example.py"], cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-4000:])
    (RECORDED / f"{name}.json").write_text(json.dumps(json.loads(done.stdout.splitlines()[-1]), sort_keys=True) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for example in sys.argv[2:] or sorted(file.stem for file in EXAMPLES.glob("*.py")):
        record(sys.argv[1], example)
