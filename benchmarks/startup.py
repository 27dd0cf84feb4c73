"""Start-up time and peak memory of a small script, under the shim and under the official recipe, interleaved.

usage: python benchmarks/startup.py [ROUNDS [STEPS]]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BODY = """
import numpy as np
x = tf.placeholder(tf.float32, [None, 30, 3])
outputs, _ = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(4), x, dtype=tf.float32)
step = tf.train.AdamOptimizer().minimize(tf.reduce_sum(tf.layers.dense(outputs, 1)))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(STEPS):
        sess.run(step, {x: np.ones([2, 30, 3])})
"""
HEADS = {
    "recipe": "import tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()",
    "shim": "import tfcompat_legacy\nimport tensorflow as tf",
}
IMPORT_ALONE = "import time; t = time.perf_counter(); import tfcompat_legacy; print(time.perf_counter() - t)"
INFERENCE = """
import sys, time, tfcompat_legacy.runtime.table as table
from tfcompat_legacy.inference.verdict import infer
table.rules(); t = time.perf_counter(); infer([sys.argv[1]]); print(time.perf_counter() - t)
"""


def measure(script: Path) -> tuple[float, float]:
    """Seconds from start to exit, and peak memory in MB."""
    start = time.perf_counter()
    env = {**os.environ, "TF_USE_LEGACY_KERAS": "1"}
    process = subprocess.Popen([sys.executable, script], env=env, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{script.stem} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def milliseconds(rounds: int, *command: object) -> str:
    runs = (subprocess.check_output([sys.executable, "-c", *map(str, command)]) for _ in range(rounds))
    return spread([1000 * float(output) for output in runs], 0)


def hundred_files(folder: Path) -> Path:
    """A program of 100 modules, each made of three legacy examples."""
    examples = sorted(Path(__file__).parent.parent.glob("legacy_examples/*.py"))
    for index in range(100):
        parts = (examples[(index + offset) % len(examples)].read_text() for offset in range(3))
        (folder / f"part{index}.py").write_text(f"import part{index + 1}\n" + "".join(parts))
    return folder / "part0.py"


def main(rounds: int = 11, steps: int = 1) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, head in HEADS.items():
            (folder / f"{kind}.py").write_text(head + BODY.replace("STEPS", str(steps)))
        runs = [{kind: measure(folder / f"{kind}.py") for kind in HEADS} for _ in range(rounds + 1)][1:]
        for column, (label, digits) in enumerate([("seconds", 2), ("peak MB", 0)]):
            values = {kind: [run[kind][column] for run in runs] for kind in HEADS}
            ratio = statistics.median(values["shim"]) / statistics.median(values["recipe"])
            print(
                f"{label}: " + ", ".join(f"{kind} {spread(values[kind], digits)}" for kind in HEADS), f"= {ratio:.3f}x"
            )
        print("import tfcompat_legacy, ms:", milliseconds(rounds, IMPORT_ALONE))
        print("inference over 100 files, ms:", milliseconds(rounds, INFERENCE, hundred_files(folder)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
