"""Run a program under the tracer, in a process of its own."""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from tfcompat_legacy.commands import CommandError, describe, progress
from tfcompat_legacy.migrate.verify import files, tracer
from tfcompat_legacy.migrate.verify.tracer import store
from tfcompat_legacy.private import tracing

_POLL_SECONDS = 0.05
_OUTPUT_KEPT = 8000
_CACHES = ("~/.cache", "~/.keras", "~/.matplotlib", "~/.config/matplotlib")
_NOT_FILES = ("/dev", "/proc", "/sys")
CUT_SHORT = ("calls", "size", "hung", "failed")


@dataclass(frozen=True)
class Side:
    """A program, and what it runs on."""

    label: str
    python: str
    program: str
    arguments: list[str]
    is_module: bool = False
    shim: bool = False
    version: str | None = None


@dataclass(frozen=True)
class Limits:
    calls: int
    bytes: int
    seconds: float  # without a call


@dataclass
class Trace:
    label: str
    calls: store.Reader
    about: dict[str, Any]
    ending: str  # finished, failed, hung, or the reason why the tracer stopped it: calls, size, recording
    status: int = 0
    output: str = field(default="", repr=False)


class Workshop:
    """The temporary folder in which the runs of one verification take place."""

    def __init__(self, folder: Path, limits: Limits, show_output: bool) -> None:
        self.folder, self.limits, self._show_output = folder, limits, show_output
        # The shim takes code under a folder of this name for a library, not for a part of the program.
        self._tools = folder / "site-packages"
        source = Path(tracer.__file__).parent
        shutil.copytree(source, self._tools / "tfcompat_tracer", ignore=shutil.ignore_patterns("__pycache__"))
        (self._tools / "launch.py").write_text("from tfcompat_tracer.launch import main\n\nmain()\n")
        (folder / "stand-in").mkdir()
        shutil.copy(source / "stand_in.py", folder / "stand-in" / "tfcompat_legacy.py")

    def run(self, side: Side, follow: Trace | None = None, nudge: int = 0) -> Trace:
        """Trace `side`, in step with `follow` if given. A `nudge` of 1 or -1 disturbs what ought not to matter."""
        run = Path(tempfile.mkdtemp(prefix="run-", dir=self.folder))
        (run / store.CALLS).touch()
        with self._scratch_files() as (place, journal):
            settings = self._settings(side, follow) | {"nudge": nudge, "journal": str(journal)}
            settings["exempt"] = [str(self.folder), str(journal), *_NOT_FILES, *map(os.path.expanduser, _CACHES)]
            (run / "settings.json").write_text(json.dumps(settings))
            command = [side.python, str(self._tools / "launch.py"), str(run), "-m" if side.is_module else "--"]
            command += [side.program, *side.arguments]
            status, output = self._execute(command, place, self._environment(side, nudge), run, side.label)
            output = output.replace(str(place), os.getcwd())
        if not (run / store.ABOUT).exists():
            reason = output.strip().rpartition("\n")[2] or "it does not act as a Python"
            raise CommandError(f"cannot trace a program on {side.python}: {reason}")
        about = json.loads((run / store.ABOUT).read_text())
        ending = about.pop("stopped", None) or ("hung" if status is None else "failed" if status else "finished")
        if ending == "disk":
            raise CommandError(f"no space is left in {self.folder.parent}; set TMPDIR, or lower --max-size")
        return Trace(side.label, store.Reader(str(run)), about, ending, status or 0, output)

    def _settings(self, side: Side, follow: Trace | None) -> dict[str, Any]:
        spare = 2 if follow else 1  # it is the recording that sets the end of a run that follows one
        return {
            "shim": side.shim,
            "locators": tracing.locators(),
            "follow": follow.calls.folder if follow else None,
            "stop_with_recording": bool(follow and follow.ending in CUT_SHORT),
            "max_calls": spare * len(follow.calls) + 100 if follow else self.limits.calls,
            "max_bytes": spare * self.limits.bytes,
        }

    def _environment(self, side: Side, nudge: int) -> dict[str, str]:
        environment = {"MPLBACKEND": "Agg", **os.environ, "PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": str(nudge % 3)}
        if not side.shim:
            environment.pop("TF_USE_LEGACY_KERAS", None)  # importing this package has set it
        if side.version:
            environment["TFCOMPAT_VERSION"] = side.version
        if side.python != sys.executable:
            paths = [str(self.folder / "stand-in"), environment.get("PYTHONPATH", "")]
            environment.update(PYTHONPATH=os.pathsep.join(filter(None, paths)), PYTHONDONTWRITEBYTECODE="1")
        return environment

    @contextmanager
    def _scratch_files(self) -> Iterator[tuple[Path, Path]]:
        """A copy of the working folder, and a folder for the journal, which outlives us if we are killed."""
        root, journal = self.folder / "files", Path(tempfile.mkdtemp(prefix="tfcompat-backup-"))
        try:
            yield files.mirror(Path.cwd(), root, skip=self.folder), journal
        finally:
            with _uninterrupted():
                if errors := files.undo(journal):
                    raise CommandError(f"cannot put back {describe(errors[0])}; the copies are kept in {journal}")
                shutil.rmtree(journal)
            shutil.rmtree(root, ignore_errors=True)

    def _execute(
        self, command: list[str], place: Path, environment: dict[str, str], run: Path, label: str
    ) -> tuple[int | None, str]:
        """The exit status, None if it hung, and the end of the output."""
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        environment["PWD"] = str(place)
        process = subprocess.Popen(command, cwd=place, env=environment, start_new_session=True, **streams)
        tail: deque[int] = deque(maxlen=_OUTPUT_KEPT)
        reader = threading.Thread(target=self._read_output, args=(process.stdout, tail), daemon=True)
        try:
            reader.start()
            for _ in progress(self._calls_made(process, run / store.CALLS), f"{label}: call"):
                pass
            status = process.poll()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # also the children that it leaves behind
            process.wait()
        reader.join(1)
        return status, bytes(tail.copy()).decode(errors="replace")

    def _read_output(self, pipe: IO[bytes], tail: deque[int]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                tail.extend(chunk[-_OUTPUT_KEPT:])
                if self._show_output:
                    sys.stderr.buffer.write(chunk)
                    sys.stderr.flush()

    def _calls_made(self, process: subprocess.Popen[bytes], file: Path) -> Iterator[None]:
        """Yields for each call, until the process ends or goes too long without one."""
        last_call = time.monotonic()
        with file.open("rb") as calls:
            while process.poll() is None and time.monotonic() - last_call < self.limits.seconds:
                time.sleep(_POLL_SECONDS)
                if count := calls.read().count(b"\n"):
                    last_call = time.monotonic()
                    yield from [None] * count


_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def _handling_signals(handler: Any) -> Iterator[None]:
    heeded = [number for number in _ENDING_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handler) for number in heeded if is_main}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


def _uninterrupted() -> Any:
    return _handling_signals(signal.SIG_IGN)


@contextmanager
def workshop(limits: Limits, show_output: bool) -> Iterator[Workshop]:
    """A signal to end unwinds, so that the program is stopped and the user's files are put back."""
    with (
        _handling_signals(lambda number, frame: sys.exit(128 + number)),
        tempfile.TemporaryDirectory(prefix="tfcompat-verify-", ignore_cleanup_errors=True) as folder,
    ):
        yield Workshop(Path(folder).resolve(), limits, show_output)
