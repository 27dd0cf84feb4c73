"""The fast paths. `TFCOMPAT_FAST=0` leaves them all out; docs/speed.md describes them."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, nullcontext


def is_on() -> bool:
    setting = os.environ.get("TFCOMPAT_FAST") or "1"
    if setting not in ("0", "1"):
        raise ValueError(f"TFCOMPAT_FAST must be 0 or 1, not {setting!r}")
    return setting == "1"


def loading_tensorflow() -> AbstractContextManager[None]:
    """The context in which to import TensorFlow."""
    if not is_on():
        return nullcontext()
    from tfcompat_legacy.fast.startup import quick_import

    return quick_import()


def install() -> None:
    """Patch TensorFlow, which is loaded."""
    if is_on():
        from tfcompat_legacy.fast import calls, hidden
        from tfcompat_legacy.fast.rnn import gradients, recording

        for part in (calls, hidden, recording, gradients):
            part.install()
