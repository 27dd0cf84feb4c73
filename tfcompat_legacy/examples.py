"""Run the legacy examples, and compare their results on CPU and GPU."""

from __future__ import annotations

import importlib.metadata
import json
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from tfcompat_legacy.runtime.target import ENVIRONMENT_VARIABLE

TOLERANCE = 1e-3


class ExampleFailed(Exception):
    pass


def files() -> list[Path]:
    """The examples of a checkout, or those that were installed with the package."""
    checkout = Path(__file__).parent.parent / "legacy_examples"
    if checkout.is_dir():
        return sorted(checkout.glob("*.py"))
    installed = importlib.metadata.files("tfcompat_legacy") or []
    return sorted(Path(f.locate()).resolve() for f in installed if f.match("legacy_examples/*.py"))


def opens_a_port(example: Path) -> bool:
    """A train.Server takes orders from any machine that can reach it, so nothing starts one unasked."""
    return "train.Server(" in example.read_text("utf-8")


def result_of(example: Path, *, hide_gpus: bool) -> Any:
    env = {key: value for key, value in os.environ.items() if key != ENVIRONMENT_VARIABLE}
    if hide_gpus:
        env["CUDA_VISIBLE_DEVICES"] = "-1"
    done = subprocess.run([sys.executable, example], env=env, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ExampleFailed((done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1])
    return json.loads(done.stdout.splitlines()[-1])


def gpu_difference(example: Path) -> str | None:
    return difference(result_of(example, hide_gpus=False), result_of(example, hide_gpus=True), TOLERANCE)


def difference(got: Any, want: Any, tolerance: float, where: str = "result") -> str | None:
    """The first place where two JSON values differ, with floats compared to a relative `tolerance`."""
    if isinstance(got, dict) and isinstance(want, dict) and got.keys() == want.keys():
        parts = [(got[key], want[key], f"{where}.{key}") for key in want]
    elif isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        parts = [(a, b, f"{where}[{index}]") for index, (a, b) in enumerate(zip(got, want, strict=True))]
    else:
        same = type(got) is type(want) and got == want
        if isinstance(got, float) and isinstance(want, float):
            both_nan = math.isnan(got) and math.isnan(want)
            same = both_nan or math.isclose(got, want, rel_tol=tolerance, abs_tol=tolerance / 10)
        return None if same else f"{where} is {got!r}, not {want!r}"
    return next(filter(None, (difference(a, b, tolerance, place) for a, b, place in parts)), None)
