"""Time `check` and `fix` against `tf_upgrade_v2`, and on ten times as much code.

usage: python benchmarks/migration.py FOLDER [--lines N] [--repeats N]

FOLDER holds old projects, one to a subfolder. Whole projects are taken in the order of their names until there are
N lines of Python. The larger tree is ten copies of that one. Each figure is the median wall time of a whole command.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pasta

COPIES = 10


def suits_upgrader(file: Path) -> bool:
    """tf_upgrade_v2 gives up the whole tree at a file that is not UTF-8, or that its parser cannot annotate."""
    try:
        pasta.parse(file.read_text("utf-8"))
    except SyntaxError:  # it reports these, and goes on
        return True
    except Exception:
        return False
    return True


def gather(folder: Path, tree: Path, wanted: int) -> tuple[int, int]:
    """Copy projects' scripts to `tree`. Returns the numbers of files and lines."""
    files = lines = 0
    for project in sorted(folder.iterdir()):
        if lines >= wanted:
            break
        for file in filter(suits_upgrader, sorted(project.rglob("*.py"))):
            copy = tree / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            files, lines = files + 1, lines + file.read_bytes().count(b"\n")
    return files, lines


def seconds(command: list[str], tree: Path, repeats: int) -> float:
    """Each run gets a fresh copy of the tree, as `tree` in its current folder."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(tree, Path(scratch, "tree"))
            start = time.perf_counter()
            done = subprocess.run(command, cwd=scratch, capture_output=True)
            times.append(time.perf_counter() - start)
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if done.returncode and not last_line.startswith("Fixed") and " finding" not in last_line:
            sys.exit(f"{' '.join(command)} did not finish: {last_line}")
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    upgrade = [str(Path(sys.executable).with_name("tf_upgrade_v2")), "--intree", "tree", "--outtree", "upgraded"]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        files, lines = gather(options.folder, small, options.lines)
        if lines < options.lines:
            sys.exit(f"the projects in {options.folder} have only {lines} lines")
        for copy in range(COPIES):
            shutil.copytree(small, large / str(copy))
        theirs = seconds(upgrade, small, options.repeats)
        print(f"{lines} lines in {files} files\ntf_upgrade_v2 {theirs:6.1f} s", flush=True)
        for name in ("check", "fix"):
            command = [sys.executable, "-m", "tfcompat_legacy", name, "tree"]
            once, tenfold = seconds(command, small, options.repeats), seconds(command, large, 1)
            print(
                f"{name:13} {once:6.1f} s, {once / theirs:.2f} of tf_upgrade_v2; "
                f"{tenfold:.1f} s on {COPIES} times the lines, {tenfold / once:.1f} times as long",
                flush=True,
            )


if __name__ == "__main__":
    main()
