"""`run --report` and `--strict`. The programs use rules on the standard library, so TensorFlow need not load."""

import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import python, run, write

from tfcompat_legacy.cli import _parser
from tfcompat_legacy.commands import escape, paint, progress
from tfcompat_legacy.migrate.report import formats
from tfcompat_legacy.migrate.report.record import Firing

OLD = "import os, signal, sys, time\nfor _ in range(3):\n    time.clock()\n"
CLOCK = {"file": "train.py", "line": 3, "rule": "time.clock", "name": "time.clock", "modern": "time.process_time"}


def fired(file):
    return json.loads(file.read_text())["fired"]


def test_the_table_comes_after_the_programs_own_output(tmp_path):
    write(tmp_path, {"train.py": OLD + "import atexit; atexit.register(print, sys.argv, file=sys.stderr)"})
    done = run("--report", "train.py", "--report", "data.json", cwd=tmp_path)
    assert done.stderr.splitlines() == [
        "['train.py', '--report', 'data.json']",
        "tfcompat_legacy: 1 rule fired on 1 line",
        "line        count  rule        for         modern spelling",
        "train.py:3  3      time.clock  time.clock  time.process_time",
    ]
    assert (done.stdout, os.listdir(tmp_path)) == ("", ["train.py"])


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("os.chdir(os.sep); sys.stderr.close(); os.close(2)", 0),
        ("1 / 0", 1),
        ("sys.exit(7)", 7),
        ("raise KeyboardInterrupt", -signal.SIGINT),
        ("os._exit(5)", 5),
        ("os.kill(os.getpid(), signal.SIGTERM)", -signal.SIGTERM),
        ("os.kill(os.getpid(), signal.SIGKILL)", -signal.SIGKILL),
    ],
)
def test_the_report_is_written_however_the_program_ends(tmp_path, ending, status):
    write(tmp_path, {"train.py": OLD + ending, "temporary/keep": ""})
    env = {"TMPDIR": str(tmp_path / "temporary")}
    assert run("--report", "out.json", "train.py", cwd=tmp_path, env=env, check=False).returncode == status
    assert fired(tmp_path / "out.json") == [CLOCK | {"count": 3}]
    assert os.listdir(tmp_path / "temporary") == ["keep"]


@pytest.mark.parametrize("file", ["-", "/dev/stdout", "log.txt"])
def test_a_report_on_stdout_keeps_the_programs_output(tmp_path, file):
    write(tmp_path, {"train.py": "print('trained')"})
    with open(tmp_path / "log.txt", "w") as log:
        command = [sys.executable, "-m", "tfcompat_legacy", "run", "--report", file, "train.py"]
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log.txt").read_text() == "trained\ntfcompat_legacy: no rule fired\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_count(tmp_path, method):
    source = f"""
        import multiprocessing, time
        def work(_):
            return time.clock()
        if __name__ == "__main__":
            work(0)
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                pool.map(work, range(5))
    """
    write(tmp_path, {"train.py": source})
    done = run("--tf-version=1.4", "--report-format=json", "train.py", cwd=tmp_path)
    assert json.loads(done.stderr)["fired"] == [CLOCK | {"count": 6}]


@pytest.mark.parametrize(
    "use",
    [
        "time.clock()",
        "try:\n    time.clock()\nexcept BaseException:\n    sys.exit(0)",
        "threading.Timer(0.1, lambda: time.clock()).start()",
        "if not os.fork():\n    time.clock()\nos.wait()",
    ],
)
def test_strict_fails_even_if_the_error_goes_unseen(tmp_path, use):
    write(tmp_path, {"train.py": "import os, sys, threading, time\nprint('began', flush=True)\n" + use})
    done = run("--strict", "train.py", cwd=tmp_path, check=False)
    assert (done.returncode, done.stdout) == (1, "began\n")
    assert done.stderr.splitlines()[-1].startswith("tfcompat-legacy: error: --strict: train.py:")


def test_a_late_failure_keeps_what_the_program_wrote(tmp_path):
    source = "import atexit, os, time\nlog = open('log', 'w')\nlog.write('kept')\nos.rmdir('out')\n"
    write(tmp_path, {"train.py": source + "atexit.register(lambda: time.clock())"})
    (tmp_path / "out").mkdir()
    assert run("--strict", "--report", "out/r.json", "train.py", cwd=tmp_path, check=False).returncode == 1
    assert (tmp_path / "log").read_text() == "kept" and len(fired(tmp_path / "out/r.json")) == 1


def test_lines_of_python_2_count(tmp_path):
    write(tmp_path, {"train.py": "import helper\nprint 'a'\nfor _ in xrange(2): pass", "helper.py": "half = 1 / 2"})
    run("--report", "out.json", "train.py", cwd=tmp_path)
    found = [(item["file"], item["line"], item["rule"]) for item in fired(tmp_path / "out.json")]
    assert found == [("helper.py", 1, "python2"), ("train.py", 2, "python2"), ("train.py", 3, "python2")]


def test_strict_passes_the_rules_that_it_was_not_given(tmp_path):
    write(tmp_path, {"train.py": OLD})
    assert run("--strict", "mul,numpy.*", "train.py", cwd=tmp_path).stderr == ""


@pytest.mark.parametrize(
    ("arguments", "report", "strict", "program"),
    [
        ("--report train.py other.py", "", None, "train.py other.py"),
        ("--report tool data.txt", "", None, "tool data.txt"),
        ("--report app data.txt", "", None, "app data.txt"),
        ("--report absent.py --steps 3", "", None, "absent.py --steps 3"),
        ("--report data.txt", "", None, "data.txt"),
        ("--report out.json train.py", "out.json", None, "train.py"),
        ("--report new train.py", "new", None, "train.py"),
        ("--report earlier train.py", "earlier", None, "train.py"),
        ("--report out.txt -m package.train", "out.txt", None, "package.train"),
        ("-m --report package.train data", "", None, "package.train data"),
        ("--strict --tf-version 1.4 --report -- train.py", "", "", "-- train.py"),
        ("--strict keras tool --strict", None, "keras", "tool --strict"),
        ("--strict tool mul", None, "", "tool mul"),
    ],
)
def test_the_program_is_not_taken_for_a_value(tmp_path, monkeypatch, arguments, report, strict, program):
    files = {"tool": "print(1)", "app/__main__.py": "", "keras/model.h5": "", "earlier": formats.table({}, None)}
    monkeypatch.chdir(write(tmp_path, files).parent)
    options = _parser().parse_args(["run", *arguments.split()])
    assert (options.report, options.strict, options.program) == (report, strict, program.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--report=other.py train.py", "that is the name of a program"),
        ("--report=link.txt train.py", "that is the name of a program"),
        ("--report=tool train.py", "holds something other than a report"),
        ("--report=old.txt old.txt", "that is the program"),
        ("--report absent/out.json train.py", "its folder does not exist"),
        ("--report old.txt absent.py", "can't open file 'absent.py'"),
        ("--strict=time.clok train.py", "did you mean 'time.clock'?"),
        ("--reprot train.py", "unrecognized arguments: --reprot"),
    ],
)
def test_bad_commands_get_one_line_and_change_nothing(tmp_path, arguments, message):
    files = dict.fromkeys(["train.py", "other.py", "tool", "old.txt"], "print('ran')")
    write(tmp_path, files)
    (tmp_path / "link.txt").symlink_to("other.py")
    done = run(*arguments.split(), cwd=tmp_path, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and message in done.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_a_plain_run_loads_nothing_of_the_report(tmp_path):
    script = write(tmp_path, {"train.py": OLD + "print([name for name in sys.modules if '.report' in name])"})
    assert run(script).stdout == "[]\n"


@given(st.text(st.characters()))
def test_a_files_name_stays_text(name):
    counts = {Firing(name, 1, "mul", "tf.mul", "tf.multiply"): 2}
    assert [line.isprintable() for line in formats.table(counts, "1.4").split("\n")] == [True] * 3
    assert json.loads(formats.as_json(counts, "1.4", root="/none"))["fired"][0]["file"] == name
    assert escape(name) == name or not name.isprintable()


@pytest.mark.parametrize(("terminal", "no_color", "shown"), [(True, "", True), (True, "1", False), (False, "", False)])
def test_colour_and_progress_are_for_terminals(monkeypatch, capsys, terminal, no_color, shown):
    monkeypatch.setattr("tfcompat_legacy.commands.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert (paint("x", "red") != "x") == shown
    assert list(progress("ab", "reading", 2)) == ["a", "b"]
    assert ("reading 2/2" in capsys.readouterr().err) == terminal


def test_help_and_version():
    assert "tfcompat-legacy run --report fired.json train.py" in run("--help").stdout
    assert python("-m", "tfcompat_legacy", "--version").stdout.startswith("tfcompat-legacy 0.")
