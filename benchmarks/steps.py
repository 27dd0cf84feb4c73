"""Time each workload on real TensorFlow 1.15, the official recipe and the shim, taking turns.

usage: python benchmarks/steps.py OLD_PYTHON [--rounds N] [--chart FILE] [PATTERN]
"""

import argparse
import itertools
import json
import math
import re
import statistics
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import workloads

PEERS = ("1.15", "recipe", "shim")
ORDERS = itertools.cycle(itertools.permutations(PEERS))  # the last to start is slowest to get its memory
TURN_SECONDS = 0.15
TARGETS = {
    workloads.SMALL: 2.5,
    workloads.SMALL_RNN: 5,
    workloads.LARGE_RNN: 2,
    workloads.UNROLLED: 5,
    workloads.LARGE: 0.95,
}


def read(process):
    line = process.stdout.readline()
    if not line:
        sys.exit(f"this failed: {subprocess.list2cmdline(process.args)}")
    return json.loads(line)


def one_process_each(name, old_python, turns):
    """Each peer's reports. They start one after another, and then take turns, so that all meet the same noise."""
    reports, processes = {}, {}
    with ExitStack() as running:
        for peer in next(ORDERS):
            command = [old_python if peer == "1.15" else sys.executable, workloads.__file__, peer, name]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            processes[peer] = running.enter_context(subprocess.Popen(command, text=True, **pipes))
            reports[peer] = [read(processes[peer])]
            if not turns:
                processes[peer].communicate()
        for _ in range(turns):
            for peer, process in processes.items():
                print(TURN_SECONDS, file=process.stdin, flush=True)
                reports[peer].append(read(process))
    return reports


def measure(name, old_python, rounds):
    """The values of each quantity, by peer."""
    is_set_up = workloads.WORKLOADS[name][0] == workloads.UNROLLED
    runs = [one_process_each(name, old_python, 0 if is_set_up else 2 * rounds) for _ in range(rounds**is_set_up)]
    values = {}
    for run in runs:
        for peer, reports in run.items():
            for report in reports:
                for quantity, value in report.items():
                    values.setdefault(quantity, {}).setdefault(peer, []).append(value)
    values["time"] = values["set_up" if is_set_up else "step"]
    return values


def speed_up(times):
    medians = {peer: statistics.median(values) for peer, values in times.items()}
    return min(medians["1.15"], medians["recipe"]) / medians["shim"]


def with_spread(values, scale=1):
    """The median, and half the range."""
    middle = statistics.median(values)
    return f"{float(f'{scale * middle:.3g}'):g} ±{(max(values) - min(values)) / 2 / middle:.0%}"


def row(name, values):
    set_up, warm = ({peer: statistics.median(values[key][peer]) for peer in PEERS} for key in ("set_up", "warm"))
    memory = {peer: max(peaks) for peer, peaks in values["memory"].items()} if "memory" in values else None
    losses = [values["loss"][peer][0] for peer in PEERS]
    tolerance = 1e-2 if "dropout" in name else 1e-3  # TensorFlow draws a loop's masks in no fixed order
    cells = [
        name,
        *(with_spread(values["time"][peer], 1000) for peer in PEERS),
        f"**{speed_up(values['time']):.2f}**",
        " / ".join(f"{set_up[peer]:.2f}" for peer in PEERS),
        " / ".join(f"{warm[peer]:.1f}" for peer in PEERS),
        f"{memory['shim'] / memory['recipe']:.2f}" if memory else "",
        "yes" if all(math.isclose(loss, losses[0], rel_tol=tolerance) for loss in losses) else f"NO: {losses}",
    ]
    return "| " + " | ".join(cells) + " |"


def draw(ratios, file):
    import matplotlib

    matplotlib.use("svg")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(8, 0.24 * len(ratios) + 1.2), layout="constrained")
    for group, target in TARGETS.items():
        names = [name for name in ratios if workloads.WORKLOADS[name][0] == group]
        axes.barh(names, [ratios[name] for name in names], label=group)
        for name in names:
            axes.text(max(ratios[name], target) + 0.3, name, f"{ratios[name]:.1f}", va="center")
        axes.scatter([target] * len(names), names, marker="|", color="black", s=150, zorder=3)
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set(xlabel="Times as fast as the faster of TensorFlow 1.15.5 and the recipe (| is the target)")
    axes.margins(x=0.08, y=0.01)
    axes.invert_yaxis()
    axes.legend(loc="lower right")
    figure.savefig(file, metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("old_python", help="a Python with TensorFlow 1.15")
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the names or groups to run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_args()

    print(
        "| Workload | 1.15.5, ms | Recipe, ms | Shim, ms | Speed-up | Set-up, s | Warmed up, s | Memory | Same loss |"
    )
    print("|---" * 9 + "|")
    ratios, agree = {}, True
    for name, (group, _) in workloads.WORKLOADS.items():
        if re.search(options.pattern, f"{group}: {name}"):
            values = measure(name, options.old_python, options.rounds)
            ratios[name], line = speed_up(values["time"]), row(name, values)
            agree &= "NO: " not in line
            print(line, flush=True)

    print("\n| Work | Target | Geometric mean | Least | Most |\n" + "|---" * 5 + "|")
    groups = {group: [ratios[n] for n in ratios if workloads.WORKLOADS[n][0] == group] for group in TARGETS}
    groups["All step times"] = [ratio for group in TARGETS if group != workloads.UNROLLED for ratio in groups[group]]
    for group, own in groups.items():
        if own:
            figures = TARGETS.get(group, 2), statistics.geometric_mean(own), min(own), max(own)
            print(f"| {group} | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |")
    if options.chart:
        draw(ratios, options.chart)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
