"""Python 2 programs print what they printed on Python 2.7, and Python 3 programs are left alone."""

import builtins
import json
import sys
import traceback
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python2_programs import PROGRAMS, RECORDED, write_program
from support import python, run, write

from tfcompat_legacy import VersionGuessWarning
from tfcompat_legacy.host.python2 import dialect, division, environment, pickles
from tfcompat_legacy.host.python2.loading import ProgramLoader


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Runs a script in this process as `run` does, and gives its globals."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(division, "_warned", False)
    monkeypatch.delenv("TFCOMPAT_PYTHON", raising=False)

    def execute(script):
        namespace = {"__name__": "__main__", "__file__": str(script), "__builtins__": builtins}
        dialect.set_program(str(script))
        exec(ProgramLoader("__main__", str(script)).code_for(namespace, cache=False), namespace)
        return namespace

    yield execute
    dialect.set_program(None)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_python_2_printed(name, execute, tmp_path, capsys):
    execute(write_program(name, tmp_path))
    assert capsys.readouterr().out == json.loads(RECORDED.read_text())[name]


HALF = "half = 7 / 2\n"
OLD = "print 1\nprint 2\n"
# The program, the value of `half`, and whether a warning says that it is a guess.
DECISIONS = {
    "no evidence": ({"main.py": HALF}, 3.5, False),
    "print statements": ({"main.py": OLD + HALF}, 3, False),
    "one xrange": ({"main.py": "xrange(1)\n" + HALF}, 3, True),
    "shebang": ({"main.py": "#!/usr/bin/env python2\n" + HALF}, 3, True),
    "evidence in a module": ({"main.py": "import old\n" + HALF, "old.py": OLD}, 3, False),
    "evidence in the script": ({"main.py": "from new import half\nprint 1\nprint 2\n", "new.py": HALF}, 3, False),
    "stray line among print calls": ({"main.py": "print('a', 1)\nprint 'b'\n" + HALF}, 3.5, True),
    "stray lines and an f-string": ({"main.py": "print 1\nxrange(1)\nprint(f'{1}', end='')\n" + HALF}, 3.5, False),
    "unused function": ({"main.py": "def plot():\n    xrange(1)\n    xrange(2)\n" + HALF}, 3.5, False),
    "six": ({"main.py": "from six.moves import xrange\nxrange(1)\n" + HALF}, 3.5, False),
    "guarded import": ({"main.py": "try:\n    import cPickle\nexcept ImportError:\n    pass\n" + HALF}, 3.5, False),
    "version check": ({"main.py": "import sys\nif sys.version_info[0] < 3:\n    unicode\n" + HALF}, 3.5, False),
    "rounded size": ({"main.py": "n = 7 / 2\nn = int(n)\nrange(n)\nrange(int(7 / 2))\n" + HALF}, 3.5, False),
    "name from a star": ({"main.py": "from a import *\nxrange\n" + HALF, "a.py": "xrange = range"}, 3.5, False),
    "new script, old module": ({"main.py": "import old\nf'{1}'\n" + HALF, "old.py": OLD}, 3.5, False),
    "old module, new script": ({"main.py": "from a import half\nf'{1}'\n", "a.py": OLD + HALF}, 3, False),
    "list in Python 3": ({"main.py": "f'{1}'\nassert {1: 2}.keys()[0] == next(map(abs, [1]))\n" + HALF}, 3.5, False),
    "size in another scope": ({"main.py": HALF + "def cut(half):\n    return range(half)\ncut(1)\n"}, 3.5, False),
    "size before the quotient": ({"main.py": "half = 1\nrange(half)\n" + HALF}, 3.5, False),
    "size in a function": ({"main.py": HALF + "def cut():\n    return range(half + 1)\ncut()\n"}, 3, True),
    "size in Python 3": ({"main.py": HALF + "if not f'{1}':\n    range(half)\n"}, 3.5, False),
    "Python 3.6": ({"main.py": "open(__file__, 'rU').close()\nprint(dict(async=1))\n" + HALF}, 3.5, False),
    "rare syntax": ({"main.py": "mode = 0755\n" + HALF}, 3, True),
}  # fmt: skip


@pytest.mark.parametrize("case", DECISIONS)
def test_decides_on_evidence(case, execute, tmp_path):
    files, half, is_guess = DECISIONS[case]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert execute(write(tmp_path, files))["half"] == half
    assert [warning.category for warning in caught] == [VersionGuessWarning] * is_guess


def test_pin(execute, tmp_path, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_PYTHON", "2")
    assert execute(write(tmp_path, {"a.py": HALF}))["half"] == 3
    monkeypatch.setenv("TFCOMPAT_PYTHON", "3")
    with pytest.raises(SyntaxError):
        execute(write(tmp_path, {"b.py": OLD}))
    done = run(tmp_path / "a.py", env={"TFCOMPAT_PYTHON": "two"}, check=False)
    assert done.returncode == 2 and "use 2 or 3" in done.stderr


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbfprint 1,\r\nword = "\xc3\xa9"\r\nprint 2',
        b'# coding: latin-1\nprint 1,\nword = "\xe9"\nprint 2\n\n  ',
        b'\x0c\nprint 1,  # note\nword = u"\\xe9"\nprint 2 # last',
    ],
)
def test_files_as_people_save_them(content, execute, tmp_path, capsys):
    (tmp_path / "my script.py").write_bytes(content)
    assert execute(tmp_path / "my script.py")["word"] == "é"
    assert capsys.readouterr().out == "1 2\n"


def test_syntax_error_is_at_its_own_line(execute, tmp_path):
    with pytest.raises(SyntaxError) as error:
        execute(write(tmp_path, {"main.py": "print 1\nprint 2\nx = = 3\n"}))
    assert error.value.lineno == 3


def test_traceback_lines_and_untouched_files(execute, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    old = "def fail((a, b)):\n    print a, \\\n        b\n    raise ValueError, 'no'\n"
    script = write(tmp_path, {"main.py": "import old\nprint 1\nold.fail((1, 2))\n", "old.py": old})
    with pytest.raises(ValueError, match="no") as error:
        execute(script)
    assert [(frame.lineno, frame.line) for frame in traceback.extract_tb(error.tb)[-2:]] == [
        (3, "old.fail((1, 2))"),
        (4, "raise ValueError, 'no'"),
    ]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["main.py", "old.py"]
    assert not hasattr(builtins, "xrange")


def test_python_3_bytecode_is_not_used_for_a_translation(execute, tmp_path):
    import py_compile

    script = write(tmp_path, {"main.py": "from sizes import half\nprint 1\nprint 2\n", "sizes.py": HALF})
    py_compile.compile(tmp_path / "sizes.py")
    assert execute(script)["half"] == 3


def test_pickle_from_python_2():
    """Python 2.7 wrote {"é": np.array([1.0]), "a": 1} with protocol 2."""
    saved = (
        b"\x80\x02}(U\x02\xc3\xa9cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R(K\x01K\x01"
        b"\x85cnumpy\ndtype\nU\x02f8K\x00K\x01\x87R(K\x03U\x01<NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb\x89U\x08"
        b"\x00\x00\x00\x00\x00\x00\xf0?tbU\x01aK\x01u."
    )
    loaded = pickles.loads(saved)
    assert loaded["é"].tolist() == [1.0] and loaded["a"] == 1


def test_tensors_divide_as_they_did(execute, tmp_path, session):
    program = """
        import tensorflow as tf
        print 1
        print 2
        ints, floats = tf.constant([7]), tf.Variable([7.])
        results = [ints / 2, 15 / ints, floats / 2, 14 / floats]
        names = tf.train.BytesList(value=["a"]).value
        size = tf.zeros([7]).get_shape()[0] / 2
        """
    found = execute(write(tmp_path, {"main.py": program}))
    session.run(found["floats"].initializer)
    assert [value.tolist() for value in session.run(found["results"])] == [[3], [2], [3.5], [2.0]]
    assert [result.op.name for result in found["results"]] == ["div", "div_1", "div_2", "div_3"]
    assert found["size"] == 3 and found["names"] == [b"a"]


def test_autograph_does_not_reread_the_source(execute, tmp_path, session):
    files = {
        "main.py": OLD + "import tensorflow as tf, old\nhalves = tf.data.Dataset.range(7, 8).map(old.halve)\n",
        "old.py": "def halve(n):\n    return n / 2\n",
    }
    halves = execute(write(tmp_path, files))["halves"]
    assert session.run(halves.make_one_shot_iterator().get_next()) == 3


@given(st.integers(-(10**9), 10**9))
def test_round_takes_halves_away_from_zero(whole):
    rounded = environment.builtins_for(dialect.Dialect.PYTHON_2).round(whole + 0.5)
    assert rounded == whole + (whole >= 0) and type(rounded) is float


@pytest.mark.parametrize("command", [["main.py"], ["-m", "main"]])
def test_spawned_children(command, tmp_path):
    program = """
        import multiprocessing
        def halve(n):
            return n / 2
        if __name__ == "__main__":
            pool = multiprocessing.get_context("spawn").Pool(1)
            print "halves",
            print pool.map(halve, xrange(6, 8))
        """
    write(tmp_path, {"main.py": program})
    done = run(*command, cwd=tmp_path)
    assert done.stdout == "halves [3, 3]\n"
    assert done.stderr.count("running as Python 2 (main.py:6 has a print statement)") == 1


def test_import_line_translates_local_modules(tmp_path):
    files = {"main.py": "import tfcompat_legacy\nimport old\n", "old.py": "print 7 / 2\nprint xrange(3)[1]\n"}
    assert python(write(tmp_path, files)).stdout == "3\n1\n"


def test_python_3_program_loads_no_translator(tmp_path):
    program = "import sys\nprint([name for name in sys.modules if 'fissix' in name or name.endswith('python2.clues')])"
    assert run(write(tmp_path, {"main.py": program})).stdout == "[]\n"
