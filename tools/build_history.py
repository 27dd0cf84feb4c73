"""Rebuild tfcompat_legacy/data/history.tsv from real old TensorFlow.

usage: python tools/build_history.py ORACLES

ORACLES/VERSION/bin/python must exist for every release in tfcompat_legacy.runtime.versions.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

from tfcompat_legacy.runtime.history import HISTORY_FILE
from tfcompat_legacy.runtime.versions import RELEASES, Version, runs

Snapshot = dict[str, list]


def snapshot(oracles: Path, release: Version) -> Snapshot:
    python = oracles / release.full / "bin" / "python"
    command = [python, "-W", "ignore", Path(__file__).with_name("snapshot_api.py")]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])


def homes(snapshots: dict[Version, Snapshot]) -> dict[str, str]:
    """For each alias, the main name of its object in the last release that had the alias."""
    born: dict[str, Version] = {}
    for release, api in snapshots.items():
        for name in api:
            born.setdefault(name, release)

    def rank(name: str) -> tuple:
        parts = name.split(".")
        return "python" in parts, "contrib" in parts, "slim" in parts, "keras" in parts, born[name], len(parts), name

    home = {}
    for api in snapshots.values():
        names_of: dict[int, list[str]] = {}
        for name, (identity, _) in api.items():
            names_of.setdefault(identity or -len(names_of), []).append(name)
        for names in names_of.values():
            for name in names:
                # Keras has since made its own copies of what it shared with TensorFlow.
                kin = [n for n in names if n.startswith("tf.keras.")] if name.startswith("tf.keras.") else names
                home[name] = min(kin, key=rank)

    def was_another_function(name: str, main: str) -> bool:
        is_core = "python" not in name.split(".") and not name.startswith(("tf.contrib.", "tf.keras."))
        return is_core and any(
            api[name][1] != api[main][1] for api in snapshots.values() if name in api and main in api
        )

    return {name: main for name, main in home.items() if name != main and not was_another_function(name, main)}


def main() -> None:
    oracles = Path(sys.argv[1])
    with ThreadPoolExecutor(2) as pool:
        seen = dict(zip(RELEASES, pool.map(lambda release: snapshot(oracles, release), RELEASES), strict=True))
    snapshots = {release: {name: row for name, row in api.items() if row} for release, api in seen.items()}
    home = homes(snapshots)
    lines = []
    for name in sorted(set().union(*snapshots.values())):
        present = [release for release in RELEASES if name in seen[release]]
        row = [name, ",".join(f"{first}-{last}" for first, last in runs(present)), home.get(name, "")]
        if name not in home and any(snapshots[release][name][1] is not None for release in present):
            for parameters, releases in groupby(present, lambda release, name=name: snapshots[release][name][1]):
                row.append(f"{next(releases)}:{'?' if parameters is None else ','.join(parameters)}")
        lines.append("\t".join(row) + "\n")
    HISTORY_FILE.write_text("".join(lines), "ascii", newline="\n")


if __name__ == "__main__":
    main()
