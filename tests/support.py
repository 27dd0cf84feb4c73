"""Helpers shared by the tests."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

from tfcompat_legacy.examples import difference

ROOT = Path(__file__).parent.parent


def python(*arguments, cwd=None, env=None, check=True, **options):
    """Run this Python as a user would, without the settings that importing the package made."""
    clean = {key: value for key, value in os.environ.items() if not key.startswith(("TFCOMPAT_", "TF_USE_LEGACY"))}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=clean | (env or {}), capture_output=True, text=True, timeout=300, **options
    )
    assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def run(*arguments, **options):
    """`tfcompat-legacy run ARGUMENTS`."""
    return python("-m", "tfcompat_legacy", "run", *arguments, **options)


def write(folder, files):
    """Write {relative path: source} under `folder`. Returns the first file."""
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return folder / next(iter(files))


def assert_same(got, want, tolerance=1e-4):
    """Equal JSON values, with floats compared to a relative `tolerance`."""
    fault = difference(got, want, tolerance)
    assert not fault, fault
