"""Time whole programs, from start to exit, on real TensorFlow 1.15, the official recipe and the shim, taking turns.

usage: python benchmarks/programs.py OLD_PYTHON [--rounds N] SCRIPT...

Each script runs in a fresh copy of its folder, which must hold its data.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from steps import PEERS, with_spread

RECIPE = rb"\1import tensorflow.compat.v1 as tf; tf.disable_v2_behavior()"


def run(peer, script, old_python):
    """Seconds and peak MB, or None if the program fails on this peer."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(script.parent, Path(scratch, "program"), symlinks=True))
        for file in folder.rglob("*.py") if peer == "recipe" else ():
            file.write_bytes(re.sub(rb"(?m)^(\s*)import tensorflow as tf\b", RECIPE, file.read_bytes()))
        command = {"1.15": [old_python], "recipe": [sys.executable]}.get(peer)
        command = command or [sys.executable, "-m", "tfcompat_legacy", "run"]
        env = os.environ | {"TF_USE_LEGACY_KERAS": "1", "MPLBACKEND": "Agg"}
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        start = time.perf_counter()
        process = subprocess.Popen([*command, script.name], cwd=folder, env=env, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        return None if status else (time.perf_counter() - start, usage.ru_maxrss / 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("old_python", type=os.path.abspath, help="a Python with TensorFlow 1.15")
    parser.add_argument("scripts", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    print("| Program | 1.15.5, s | Recipe, s | Shim, s | Speed-up | Peak MB |\n" + "|---" * 6 + "|")
    for script in options.scripts:
        runs = {peer: [] for peer in PEERS}
        for _ in range(options.rounds):
            for peer in PEERS:
                if None not in runs[peer]:
                    runs[peer].append(run(peer, script, options.old_python))
        seconds = {peer: [own[0] for own in runs[peer]] for peer in PEERS if None not in runs[peer]}
        medians = {peer: statistics.median(values) for peer, values in seconds.items()}
        shim = medians.pop("shim", None)
        cells = [
            script.name,
            *(with_spread(seconds[peer]) if peer in seconds else "fails" for peer in PEERS),
            f"**{min(medians.values()) / shim:.2f}**" if shim and medians else "",
            " / ".join(f"{max(own[1] for own in runs[peer]):.0f}" if peer in seconds else "-" for peer in PEERS),
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
