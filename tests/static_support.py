"""Run `check` and `fix` in this process."""

import contextlib
import io
import json
import textwrap
from typing import NamedTuple

from tfcompat_legacy import cli

TF = "import tensorflow as tf\n"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True) for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = cli.main([*map(str, arguments)])
    return Outcome(status, *(stream.buffer.getvalue().decode() for stream in (out, err)))


def findings(*arguments):
    return json.loads(command("check", "--json", *arguments).out)["findings"]


def fixed(folder, source, *options):
    """The source after `fix`, which a second run must leave as it is."""
    file = folder / "script.py"
    file.write_text(textwrap.dedent(source).lstrip("\n"), "utf-8")
    assert command("fix", *options, file).status == 0
    assert command("fix", "--diff", *options, file)[:2] == (0, "")
    return file.read_text("utf-8")


def fixed_line(folder, code, version="0.12", head=TF):
    """What becomes of `code` below the imports."""
    marker = "pass  # the code\n"
    return fixed(folder, f"{head}{marker}{code}\n", "--tf-version", version).partition(marker)[2].removesuffix("\n")
