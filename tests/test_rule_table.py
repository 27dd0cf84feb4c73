"""Checks that hold for every row of the table, and for every signature in history.tsv."""

import inspect
import runpy

import pytest
import tensorflow as tf  # noqa: F401
from support import ROOT

import tfcompat_legacy
from tfcompat_legacy.runtime import history, overlay, signatures, table
from tfcompat_legacy.runtime.table import Kind
from tfcompat_legacy.runtime.versions import RELEASES

pytestmark = pytest.mark.filterwarnings("ignore")
NAMED_KINDS = (Kind.ALIAS, Kind.SUPPLY, Kind.ADAPT, Kind.KEYWORDS)


def core_names(release):
    for name in history.names():
        parts = name.split(".")
        if release in history.span(name) and parts[1] not in ("contrib", "python", "examples") and "tpu" not in parts:
            yield name


MISSING = object()


def find(name):
    try:
        return overlay.resolve(name)
    except AttributeError:
        return MISSING


def test_the_reference_page_is_current():
    page = runpy.run_path(str(ROOT / "tools" / "write_docs.py"))["rules_page"]()
    assert (ROOT / "docs" / "rules.md").read_text("utf-8") == page, "run tools/write_docs.py"


def test_every_rule_says_what_it_does():
    assert [rule.id for rule in table.rules() if not rule.summary] == []


def test_every_name_with_a_rule_resolves_in_its_versions():
    by_version = {}
    for name, rules in table.index(*NAMED_KINDS).items():
        for rule in rules if name.startswith("tf.") else ():
            by_version.setdefault(str(max(rule.span)), set()).add(name)
    missing = []
    for version, names in by_version.items():
        tfcompat_legacy.set_version(version)
        missing += [name for name in names if find(name) is MISSING]
    assert missing == []


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_each_name_resolves_or_says_what_to_use(release):
    tfcompat_legacy.set_version(str(release))
    names = list(core_names(release))
    missing = [name for name in names if find(name) is MISSING]
    absent = table.index(Kind.ABSENT)
    assert [name for name in missing if not any(f"{name}.".startswith(f"{known}.") for known in absent)] == []
    assert len(missing) <= len(names) / 100


# Constructors that programs did not call, and options of experimental tools.
LEFT_OUT = {
    "tf.RaggedTensor", "tf.autograph.to_code", "tf.autograph.to_graph", "tf.autograph.experimental.set_loop_options",
    "tf.nn.conv3d_backprop_filter", "tf.train.CheckpointSaverHook",
}  # fmt: skip
READ_THEIR_OWN = {"tf.zeros_initializer", "tf.convert_to_tensor"}


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_every_old_parameter_has_a_home(release):
    tfcompat_legacy.set_version(str(release))
    faults = []
    for name in core_names(release):
        old = [parameter for parameter in history.parameters(name, release) or () if parameter[0] != "*"]
        if any(key in old and new in old for key, new in signatures.renamed_keywords(name).items()):
            continue  # a release that took both names
        thing = find(name)
        if not old or thing is MISSING or name in LEFT_OUT | READ_THEIR_OWN or name.startswith("tf.keras."):
            continue
        skip = int(inspect.isclass(thing))
        function = getattr(thing, "__new__" if issubclass(thing, tuple) else "__init__") if skip else thing
        if not inspect.isfunction(function):
            continue
        translation = signatures.translation(name, function, release, skip)
        for args, kwargs in (([None] * skip + old, {}), ([None] * skip, dict.fromkeys(old))):
            try:
                args, kwargs = translation.apply(tuple(args), kwargs) if translation else (args, kwargs)
                inspect.signature(function).bind_partial(*args, **kwargs)
            except TypeError as error:
                faults.append(f"{name}: {error}")
    assert not faults, "\n".join(faults)
