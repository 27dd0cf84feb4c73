"""Record what real old TensorFlow gives for the probes, as tests/probes/recorded/TOPIC.json.

usage: python tests/run_probes.py ORACLES [TOPIC...]

ORACLES/1.4.1/bin/python and its like are the old interpreters (see docs/development.md).
"""

import glob
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile

FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "probes")
TOPICS = sorted({name[:-3] for name in os.listdir(FOLDER) if name.endswith(".py")} - {"probing"})


def load(topic):
    """A topic's probes: name -> (function, versions, tolerance)."""
    if FOLDER not in sys.path:
        sys.path.append(FOLDER)
    importlib.import_module(topic)
    return importlib.import_module("probing").PROBES[topic]


def recorded(topic):
    """A topic's recorded results, by probe name and version."""
    with open(os.path.join(FOLDER, "recorded", topic + ".json")) as file:
        rows = json.load(file)
    return {(name, version): result for name, versions, result in rows for version in versions.split()}


def versions_to_test(topic):
    """For each probe, the versions that it names, or else the first and last to give each result."""
    with open(os.path.join(FOLDER, "recorded", topic + ".json")) as file:
        rows = json.load(file)
    ends = {}
    for name, versions, _ in rows:
        ends.setdefault(name, []).extend(sorted({versions.split()[0], versions.split()[-1]}))
    return {name: versions or ends[name] for name, (_, versions, _) in load(topic).items()}


def observe_here(topic, version, output):
    """Runs on the old interpreter. Writes the versions that the topic wants, and this version's results."""
    probes, probing, results = load(topic), importlib.import_module("probing"), {}
    for name, (function, versions, _) in probes.items():
        if version in (versions or probing.RELEASES):
            os.chdir(tempfile.mkdtemp(dir=os.path.dirname(output)))
            sys.stderr.write("probe %s on %s\n" % (name, version))
            try:
                results[name] = json.loads(json.dumps(probing.observe(function)))
            except Exception:
                if versions:
                    raise
    wanted = {v for _, versions, _ in probes.values() for v in versions or probing.RELEASES}
    tolerances = {name: tolerance for name, (_, versions, tolerance) in probes.items() if not versions}
    with open(output, "w") as file:
        json.dump({"wanted": sorted(wanted), "results": results, "open": tolerances}, file)


def observe_on(oracles, topic, version):
    (python,) = glob.glob(os.path.join(os.path.abspath(oracles), version + ".*", "bin", "python"))
    scratch = tempfile.mkdtemp()
    try:
        output = os.path.join(scratch, "results.json")
        command = [python, "-B", "-W", "ignore", os.path.abspath(__file__), "--here", topic, version, output]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        if done.returncode:
            sys.exit(done.stdout[done.stdout.rfind("\nprobe ") + 1 :][-6000:])
        with open(output) as file:
            return json.load(file)
    finally:
        shutil.rmtree(scratch)


def record(oracles, topic):
    from tfcompat_legacy.examples import difference

    newest = observe_on(oracles, topic, "1.15")
    rows = {}  # name -> [[versions, result], ...]
    for version in sorted(newest["wanted"], key=lambda text: [int(n) for n in text.split(".")]):
        for name, result in (newest if version == "1.15" else observe_on(oracles, topic, version))["results"].items():
            tolerance = newest["open"].get(name, 0) / 10
            same = [row for row in rows.setdefault(name, []) if not difference(result, row[1], tolerance)]
            if same:
                same[0][0].append(version)
            else:
                rows[name].append([[version], result])
    if set(newest["open"]) - set(rows):
        sys.exit("no release ran %s" % sorted(set(newest["open"]) - set(rows)))
    lines = [
        json.dumps([name, " ".join(versions), result], sort_keys=True)
        for name in sorted(rows)
        for versions, result in rows[name]
    ]
    with open(os.path.join(FOLDER, "recorded", topic + ".json"), "w") as file:
        file.write("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--here":
        observe_here(*sys.argv[2:])
    else:
        for chosen in sys.argv[2:] or TOPICS:
            record(sys.argv[1], chosen)
