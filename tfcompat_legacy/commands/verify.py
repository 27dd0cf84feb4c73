"""`verify`: compare a program's numbers with those of real old TensorFlow, of a recording or of its former self."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.commands import CommandError, examples

if TYPE_CHECKING:
    from pathlib import Path

    from tfcompat_legacy.migrate.verify.runs import Side

DEFAULT_CALLS = 1000
STATUSES = {"same": 0, "recorded": 0, "different": 1, "inconclusive": 3}
DESCRIPTION = """\
Run a program on real old TensorFlow and under the shim, from the same weights and inputs, and compare
what Session.run returns and what it does to the variables. Files that the program writes are not kept.
Everything after the script or module goes to the program.

Exit status: 0 the same, 1 different, 2 error, 3 inconclusive (as when nothing was compared)."""


def _positive(kind: type) -> Callable[[str], Any]:
    def positive_number(text: str) -> Any:
        try:
            if 0 < kind(text) < 1e15:
                return kind(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive {'whole ' * (kind is int)}number")

    return positive_number


def add_parser(commands: Any) -> None:
    verify = commands.add_parser(
        "verify",
        help="compare a program's numbers with real old TensorFlow",
        description=DESCRIPTION,
        usage="%(prog)s [OPTION ...] (SCRIPT | -m MODULE) [ARG ...]",
        epilog=examples(
            "verify --against old/bin/python train.py --epochs 1",
            "verify --against old/bin/python --save train.recording train.py",
            "verify --recording train.recording train.py",
            "verify --before original/train.py --no-shim train.py",
        ),
    )
    add = verify.add_argument_group("what to compare with").add_argument
    add("--against", metavar="OLD_PYTHON", help="a Python that has old TensorFlow")
    add("--before", metavar="SCRIPT", help="the program as it was before `fix`; under the shim, unless --against")
    add("--recording", metavar="FILE", help="a run that --save wrote")
    add("--save", metavar="FILE", help="write that run to FILE; given alone, record the program under the shim")
    add = verify.add_argument_group("how to run the program").add_argument
    add("--tf-version", metavar="VERSION", help="the TensorFlow that the shim acts as (default: inferred)")
    add("--no-shim", action="store_true", help="run it with plain python, as a fixed program is")
    add("-m", dest="as_module", action="store_true", help="run a module, as python -m does")
    add = verify.add_argument_group("limits").add_argument
    whole, real = _positive(int), _positive(float)
    add("--calls", metavar="N", type=whole, help=f"stop after N calls (default: {DEFAULT_CALLS})")
    add("--max-size", metavar="MB", type=whole, default=500, help="stop at this size of a run (default: %(default)s)")
    add("--timeout", metavar="SECONDS", type=real, default=600, help="longest wait for a call (default: %(default)s)")
    add("--tolerance", metavar="X", type=real, default=1e-4, help="largest relative difference (default: %(default)s)")
    add = verify.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the report as JSON")
    add("--show-output", action="store_true", help="pass the program's own output on to stderr")
    verify.add_argument("program", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    verify.set_defaults(command=_verify)


def _check_choices(options: argparse.Namespace) -> None:
    from tfcompat_legacy.runtime import target, versions

    if os.name != "posix":
        raise CommandError("verify needs Linux or macOS; on Windows, use WSL")
    if not (options.against or options.before or options.recording or options.save):
        raise CommandError("verify needs --against, --before, --recording or --save, before the script")
    for name in "against", "before", "save", "calls":
        if options.recording and getattr(options, name):
            raise CommandError(f"--recording is a finished run, so it does not go with --{name}")
    if options.tf_version and options.no_shim and (options.against or not options.before):
        raise CommandError("--tf-version is for the shim, and with --no-shim nothing runs under it")
    if options.tolerance >= 0.5:
        raise CommandError("--tolerance is relative, and from 0.5 on it would accept almost anything")
    try:
        versions.parse_version(options.tf_version) if options.tf_version is not None else target.from_environment()
    except ValueError as error:
        raise CommandError(error) from None


def _old_python(name: str) -> str:
    import shutil

    found = shutil.which(os.path.join(name, "bin", "python") if os.path.isdir(name) else name)
    if found is None:
        raise CommandError(f"--against: {name} is no Python that can be run")
    return os.path.abspath(found)  # links stay, as they make a virtual environment


def _script(path: str) -> str:
    """The path by which the script is found in the copy of the working folder."""
    if not os.path.isfile(path):
        raise CommandError(f"can't open file {path!r}: {'not a file' if os.path.exists(path) else 'no such file'}")
    if path.endswith(".ipynb"):
        raise CommandError(f"{path} is a notebook; convert it first, with jupyter nbconvert --to script")
    relative = os.path.relpath(os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)))
    return relative if os.path.isabs(path) and not relative.startswith(os.pardir) else path


def _sides(options: argparse.Namespace) -> tuple[Side, Side | None]:
    from dataclasses import replace

    from tfcompat_legacy.migrate.verify.runs import Side

    program = options.program[1:] if options.program[:1] == ["--"] else options.program
    if not program:
        raise CommandError("verify needs a script, or -m and a module")
    name = program[0] if options.as_module else _script(program[0])
    label = "plain TensorFlow" if options.no_shim else "the shim"
    here = Side(label, sys.executable, name, program[1:], options.as_module, not options.no_shim, options.tf_version)
    reference = here
    if options.before:
        here = replace(here, label=name)
        original = _script(options.before)
        reference = replace(here, label=options.before, program=original, is_module=False, shim=True)
    if options.against:
        reference = replace(reference, label="old TensorFlow", python=_old_python(options.against), shim=False)
    return reference, here if options.against or options.before or options.recording else None


def _place_to_save(name: str) -> Path:
    from pathlib import Path

    from tfcompat_legacy.migrate.verify.recording import is_recording

    path = Path(name)
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_recording(path))):
        raise CommandError(f"--save: {name} exists and is not a recording, so it is not replaced")
    if not os.access(path.resolve().parent, os.W_OK | os.X_OK):
        raise CommandError(f"--save: cannot write in {path.resolve().parent}")
    return path


def _verify(options: argparse.Namespace) -> int:
    import json
    from pathlib import Path

    from tfcompat_legacy.migrate.verify import recording, report, runs, verification

    _check_choices(options)
    save_as = _place_to_save(options.save) if options.save else None
    reference, candidate = _sides(options)
    limits = runs.Limits(options.calls or DEFAULT_CALLS, options.max_size * recording.MEGABYTE, options.timeout)
    with runs.workshop(limits, options.show_output) as workshop:
        if options.recording and candidate:
            data = verification.against_recording(workshop, Path(options.recording), candidate, options.tolerance)
        else:
            data = verification.against_run(workshop, reference, candidate, options.tolerance, save_as)
    print(json.dumps(data, indent=2) if options.json else report.as_text(data))
    return STATUSES[data["verdict"]]
