"""Resident memory over a million steps, and over thousands of different fetches, under the recipe and the shim.

usage: python benchmarks/memory.py (recipe | shim)
"""

import resource
import sys
from pathlib import Path

import workloads


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def report(label, step, calls):
    """The growth after the first fifth of the calls, in which caches fill."""
    for index in range(calls):
        if index == calls // 5:
            start = resident()
        step(index)
    print(f"{label}: {resident() - start:+.1f} MB", flush=True)


def main(peer):
    workloads.load(peer)
    tf = workloads.tf
    for name, calls in (("regression", 1_000_000), ("LSTM 8", 20_000)):
        with tf.Graph().as_default():
            step = workloads.WORKLOADS[name][1]()
            report(f"{calls} steps of {name}", lambda _, step=step: step(), calls)
    x = tf.placeholder(tf.float32)
    products, session = [x * factor for factor in range(80)], tf.Session()
    pairs = [[first, second] for index, first in enumerate(products) for second in products[:index]]
    report(f"{len(pairs)} different fetches", lambda index: session.run(pairs[index], {x: 1}), len(pairs))


if __name__ == "__main__":
    main(*sys.argv[1:])
