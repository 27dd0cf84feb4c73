"""GPUs: their precision, and their absence."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.notices import DeviceWarning, warn_once
from tfcompat_legacy.runtime.table import patches, setup


@setup("true-float32", modern="tf.config.experimental.enable_tensor_float_32_execution(False)")
def turn_tf32_off() -> None:
    """float32 products keep all their bits on a GPU, unless `TFCOMPAT_TF32=1`."""
    tf.config.experimental.enable_tensor_float_32_execution(os.environ.get("TFCOMPAT_TF32") == "1")


@functools.cache
def has_gpu() -> bool:
    return bool(tf.config.list_physical_devices("GPU"))


@patches(
    "soft-placement",
    f"{core.LOCATOR}BaseSession.__init__",
    everyone=True,
    modern="ConfigProto(allow_soft_placement=True)",
    silent=True,
)
def place_softly(
    construct: Callable[..., None], session: Any, target: Any = "", graph: Any = None, config: Any = None
) -> None:
    """On a machine without a GPU, ops that are pinned to one run on the CPU."""
    if not has_gpu() and (config is None or isinstance(config, tf.ConfigProto)):
        given, config = config, tf.ConfigProto()
        config.CopyFrom(core.context().config if given is None else given)
        config.allow_soft_placement = True
    construct(session, target, graph, config)


def _note(device: Any) -> Any:
    name = device.to_string() if isinstance(device, tf.DeviceSpec) else device
    if isinstance(name, str) and "gpu:" in name.lower() and "job:" not in name and not has_gpu():
        warn_once(
            DeviceWarning,
            "This program places ops on a GPU, and TensorFlow sees none, so they run on the CPU. "
            "`tfcompat-legacy doctor` says why.",
        )
    return device


@patches("missing-gpu", "tf.Graph.device", everyone=True, modern="", silent=True)
def warn_of_missing_gpu(device: Callable[..., Any], graph: Any, device_name_or_function: Any) -> Any:
    """Pinning ops to a GPU that is not there gives one warning."""
    choose = device_name_or_function
    if callable(choose) and not isinstance(choose, core.MergeDevice):
        return device(graph, functools.wraps(choose)(lambda op: _note(choose(op))))
    return device(graph, _note(choose))
