"""`doctor`: look at this installation."""

from __future__ import annotations

import argparse
from typing import Any


def add_parser(commands: Any) -> None:
    summary = "show versions and devices, and compare CPU with GPU"
    commands.add_parser("doctor", help=summary, description=summary[0].upper() + summary[1:] + ".").set_defaults(
        command=_doctor
    )


def _doctor(options: argparse.Namespace) -> int:
    from tfcompat_legacy.doctor import examine

    return examine()
