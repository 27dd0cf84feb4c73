"""The expected values are those of the same calls on real 1.4.1 and 1.15.5, where those did not raise."""

import argparse
import copy
import pickle
import sys

import pytest
import tensorflow as tf
from absl import flags as absl_flags

import tfcompat_legacy
from tfcompat_legacy.restored import argparse_flags
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.versions import RELEASES, Version

older_or_unsure = pytest.mark.parametrize("version", ["1.4", "unsure"])


@pytest.fixture
def command_line(monkeypatch, version):
    """Sets the arguments, and gives tf.app.flags with no flag of the program defined."""
    monkeypatch.setattr(argparse_flags, "_global_parser", argparse.ArgumentParser())
    argparse_flags.FLAGS.__init__()
    target.choose(Version(1, 15), frozenset(RELEASES)) if version == "unsure" else tfcompat_legacy.set_version(version)
    before = {name: absl_flags.FLAGS[name] for name in absl_flags.FLAGS}
    absl_flags.FLAGS.unparse_flags()
    yield lambda *arguments: monkeypatch.setattr(sys, "argv", ["train.py", *arguments]) or tf.app.flags
    for name in list(absl_flags.FLAGS):
        if absl_flags.FLAGS[name] is not before.get(name):
            delattr(absl_flags.FLAGS, name)
            if name in before:
                absl_flags.FLAGS[name] = before[name]
    absl_flags.FLAGS.mark_as_parsed()


@older_or_unsure
def test_lenient_habits(command_line):
    flags = command_line("-f", "kernel.json", "--rate", "0.5", "--train", "False", "--noshuffle")
    flags.DEFINE_float(flag_name="rate", default_value=0.1, docstring="in %")
    flags.DEFINE_string("log_dir", "runs", "")
    flags.DEFINE_integer("sizes", [2, 3], "")
    flags.DEFINE_bool("train", True, "")
    flags.DEFINE_boolean("shuffle", True, "")
    values = flags.FLAGS
    assert (values.rate, values.log_dir, values.sizes, values.train, values.shuffle) == (
        0.5,
        "runs",
        [2, 3],
        False,
        False,
    )
    values.extra = 7
    assert values.extra == 7 and not hasattr(values, "never_defined")
    assert values._parse_flags() == ["-f", "kernel.json"]


@pytest.mark.parametrize("version", ["1.4"])
def test_the_values_are_a_plain_dict_that_pickles(command_line):
    flags = command_line("--steps=3")
    flags.DEFINE_integer("steps", 1, "")
    flags.FLAGS._parse_flags()
    assert getattr(flags.FLAGS, "__flags") == {"steps": 3}
    assert pickle.loads(pickle.dumps(flags.FLAGS)).steps == copy.deepcopy(flags.FLAGS).steps == 3


@pytest.mark.parametrize("version", ["1.4"])
def test_a_required_flag(command_line):
    flags = command_line()
    flags.DEFINE_string("data", None, "")
    flags.mark_flag_as_required("data")
    with pytest.raises(AttributeError, match="--data must be specified"):
        flags.FLAGS._parse_flags()


@pytest.mark.parametrize("version", ["1.15"])
def test_from_1_5_they_are_absls(command_line):
    flags = command_line("--steps=3", "--train", "False")
    flags.DEFINE_integer("steps", 1, "")
    flags.DEFINE_bool("train", False, "")
    assert (flags.FLAGS.steps, flags.FLAGS.train, absl_flags.FLAGS.steps) == (3, True, 3)
    assert getattr(flags.FLAGS, "__flags")["steps"].value == flags.FLAGS.flag_values_dict()["steps"] == 3
    assert "steps" in flags.FLAGS and flags.FLAGS.find_module_defining_flag("steps") == __name__
    with pytest.raises(absl_flags.UnrecognizedFlagError):
        flags.FLAGS(["train.py", "--stpes=3"])


@pytest.mark.parametrize("version", ["1.4", "1.15"])
def test_app_run(command_line):
    flags = command_line("--steps", "3", "file.txt", "--other")
    flags.DEFINE_integer("steps", 1, "")
    with pytest.raises(SystemExit) as stop:
        tf.app.run(lambda argv: (flags.FLAGS.steps, argv))
    assert stop.value.code == (3, ["train.py", "file.txt", "--other"])
