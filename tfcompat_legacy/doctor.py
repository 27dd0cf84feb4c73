"""Show versions and devices, say why a GPU is not used, and compare CPU with GPU."""

from __future__ import annotations

import importlib.metadata
import os
import platform
import shutil
import subprocess
import sys
from typing import Any

from tfcompat_legacy import __version__, examples
from tfcompat_legacy.runtime import activation, target
from tfcompat_legacy.runtime.modern import tf

_PACKAGES = ("tensorflow", "tf_keras", "numpy", "wrapt")


def _installed(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def _driver_report() -> tuple[bool, str]:
    """Whether NVIDIA's driver lists a GPU, and what it said."""
    if shutil.which("nvidia-smi") is None:
        return False, "nvidia-smi is not installed"
    try:
        done = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, errors="replace", timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, f"nvidia-smi failed: {error}"
    said = ((done.stdout + done.stderr).strip().splitlines() or ["nothing"])[0]
    return done.returncode == 0 and said.startswith("GPU"), f"nvidia-smi says {said}"


def why_no_gpu(build: dict[str, Any]) -> str:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is not None and (not visible.strip() or visible.strip().startswith("-")):
        return f"CUDA_VISIBLE_DEVICES={visible!r} hides every GPU. Unset it."
    if not build.get("is_cuda_build"):
        return "this TensorFlow was built without CUDA. Its NVIDIA builds are for Linux and WSL2."
    found, report = _driver_report()
    if not found:
        return f"there is no NVIDIA GPU with a working driver ({report})."
    if _installed("nvidia-cudnn-cu12") is None:
        return f"the driver works ({report}), but CUDA's libraries are missing. Install this package's `gpu` extra."
    hidden = f", that CUDA_VISIBLE_DEVICES={visible!r} names a GPU" if visible else ""
    return (
        f"the driver works ({report}), but TensorFlow could not use it. Check that the driver supports CUDA "
        f"{build.get('cuda_version')}{hidden}, and run with TF_CPP_MAX_VLOG_LEVEL=3 to see which library fails."
    )


def _check(example: Any, compare: bool) -> bool:
    try:
        if compare:
            fault = examples.gpu_difference(example)
        else:
            fault, _ = None, examples.result_of(example, hide_gpus=True)
    except examples.ExampleFailed as error:
        fault = str(error)
    print(f"  {example.stem}: {fault or ('the GPU agrees with the CPU' if compare else 'runs')}", flush=True)
    return fault is None


def examine() -> int:
    """Print the report. Returns 1 if something is broken, and 0 otherwise, with or without a GPU."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    print(f"tfcompat_legacy {__version__} on Python {platform.python_version()} ({sys.platform}, {platform.machine()})")
    versions = {package: _installed(package) for package in _PACKAGES}
    for package, version in versions.items():
        print(f"{package} {version or 'is not installed'}", flush=True)
    lines = {".".join(str(versions[package]).split(".")[:2]) for package in ("tensorflow", "tf_keras")}
    if versions["tensorflow"] and len(lines) > 1:
        print("Problem: tensorflow and tf_keras must be of the same release line.")
        return 1
    try:
        target.set_version("1.15")
        activation.start_tensorflow()
    except ImportError as error:
        print(f"Problem: TensorFlow does not load: {error}")
        return 1

    gpus = tf.config.list_physical_devices("GPU")
    names = [tf.config.experimental.get_device_details(gpu).get("device_name", gpu.name) for gpu in gpus]
    print(f"Devices: CPU ({os.cpu_count()} cores)" + "".join(f", GPU ({name})" for name in names))
    print(f"TF32: {'on' if tf.config.experimental.tensor_float_32_execution_enabled() else 'off'}")
    if gpus:
        print("Each example, on the GPU and on the CPU:")
        agreed = [_check(example, compare=True) for example in examples.files() if not examples.opens_a_port(example)]
        return int(not all(agreed))
    print(f"No GPU is used: {why_no_gpu(tf.sysconfig.get_build_info())}")
    print("So nothing is compared. One example, on the CPU:")
    return int(not _check(min(examples.files(), key=lambda file: file.stat().st_size), compare=False))
