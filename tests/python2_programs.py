"""Python 2 programs, and what each prints.

usage: python tests/python2_programs.py PYTHON_2_7      (records tests/python2_programs.json)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from support import write

RECORDED = Path(__file__).with_suffix(".json")

PROGRAMS = {
    "print": r"""
        import sys
        print "a", 1, [2],
        print "b"
        print
        print "%d%%" % 5, \
            "continued"
        print("call")
        print ("%d items") % 3
        print("one"), "two"
        print >>sys.stdout, "chevron", 2
        print >>sys.stdout
        print "ends\n", "starts"
        if 1: print "inline"; print 'second'
        """,
    "syntax": r"""
        def unpack(a, (b, (c, d)), e=(1, 2)):
            "Doc."
            return a + b + c + d
        print unpack(1, (2, (3, 4))), unpack.__doc__, unpack.func_name
        print sorted({1: 3, 2: 1}.items(), key=lambda (k, v): v), (lambda x, (y, z): x + y * z)(1, (2, 3))
        print `1 + 1`, 1 <> 2, 0755, 10L, 0xFFL, 00, 01.5, ur"\d", "C:\users\new".count("u")
        print [x for x in 1, 2]
        try:
            raise KeyError, "gone"
        except (KeyError, IndexError), error:
            pass
        print error.message
        space = {}
        exec "y = 2" in space
        print space["y"]
        def late():
            n = 3
            global n
            from math import *
        late()
        async = n
        print async
        """,
    "tabs": "if 1:\n        a = 7 / 2\n\tif a:\n\t    b = '''x\n\ty'''\n        print repr(b), a\n",
    "division": r"""
        import numpy as np
        print 7 / 2, -7 / 2, 7 / 2., True / 2, 7 // 2
        ints = np.array([7, -7])
        print (ints / 2).tolist(), (ints / 2.).tolist(), (9 / ints).tolist(), ([9, 9] / ints).tolist()
        print np.int64(7) / 2, np.float32(7) / 2, np.sum(ints > 0) / len(ints), (ints / [2, 3]).tolist()
        alias = ints
        ints /= 2
        print alias.tolist()
        class Box(object):
            def __init__(self):
                self.__size = 9
                self.__size /= 2
                print self.__size
            def __div__(self, other):
                return "divided"
        print Box() / 2
        cells, order = [9, 9], iter([0, 1])
        cells[order.next()] /= 2
        grid = np.ones((2, 2))
        grid[:, 0] /= 4
        print cells, grid.tolist()
        """,
    "future_division": """
        from __future__ import division
        print 7 / 2, range(2)
        print 1
        """,
    "only_xrange": """
        from __future__ import print_function
        for i in xrange(2):
            print(i, 7 / 2, map(abs, [-1]))
        """,
    "only_a_size": """
        import sys
        rows = list("abcde")
        half = len(rows) / 2
        sys.stdout.write("".join(rows[:half]))
        """,
    "containers": r"""
        table = {1: "a"}
        print table.keys()[0], table.values() + ["b"], table.items(), table.has_key(1), list(table.iteritems())
        print table.itervalues().next(), list(table.viewkeys())
        for key in table.keys():
            del table[key]
        print range(2) + range(1), zip("ab", "cd")[0], map(None, [1, 2], [3]), filter(str.isdigit, "a1"), xrange(5)[2]
        numbers = [1, 3, 2]
        numbers.sort(lambda a, b: cmp(b, a))
        print numbers, sorted(numbers, cmp=lambda a, b: a - b, key=lambda n: -n), reduce(max, numbers)
        print [i * j for i, j in [(1, 2), (3, 4)] if i], i
        def batches():
            yield 1
            raise StopIteration
        print list(batches())
        """,
    "numbers": """
        import math, random, sys
        print round(2.5), round(-0.5), round(2.675, 2), round(1250, -2), math.ceil(2.5) / 2, math.floor(3) / 2
        print long(3), isinstance(3, (int, long)), sys.maxint > 2 ** 31
        random.seed(3)
        deck = range(9)
        random.shuffle(deck)
        print deck, random.randint(0, 99), random.choice(deck), random.sample(deck, 3), random.randrange(1e3)
        print random.sample(xrange(1000), 3)
        """,
    "classes": """
        class Meta(type):
            tag = "meta"
        class Countdown(object):
            __metaclass__ = Meta
            def __init__(self, n): self.n = n
            def __iter__(self): return self
            def __nonzero__(self): return self.n > 0
            def __cmp__(self, other): return cmp(self.n, other.n)
            def next(self):
                if not self: raise StopIteration
                self.n -= 1
                return self.n
        class Same:
            def __eq__(self, other): return True
            def iteritems(self): return "own"
        print list(Countdown(2)), Countdown.tag, Countdown(1) < Countdown(2), Same().iteritems()
        print Countdown(1) == Countdown(1)
        """,
    "text": r"""
        # coding: utf-8
        import sys, hashlib, csv, struct
        reload(sys)
        sys.setdefaultencoding("utf-8")
        with open("words.txt", "wb") as out:
            out.write("caf\x65 é,1\n")
            out.write(u"ü".encode("utf-8") + ",2\n")
            print >>out, "z,3"
        print [len(line.decode("utf-8")) for line in open("words.txt")]
        print [row[1] for row in csv.reader(open("words.txt", "rb"))]
        print open("words.txt", "rb").readlines()[0].strip().split(",")[0], len(file("words.txt", "rU").readlines())
        with open("words.txt", "rb") as source:
            word = []
            while not word or word[-1] != " ":
                word.append(source.read(1))
            print "".join(word), source.read().split("\n")[1], isinstance(source, file)
        print struct.unpack("B", open("words.txt", "rb").read(1)), hashlib.md5("a").hexdigest(), "a".encode("hex")
        print unicode("é", "utf-8") == u"é", isinstance(u"", unicode), isinstance("", basestring), unichr(65)
        print {"é": 1}[u"é".encode("utf-8")], " ".join([u"é".encode("utf-8"), "b"]), "%s" % u"é".encode("utf-8")
        """,
    "streams": r"""
        import codecs, gzip, os, sys
        from six.moves import cPickle
        with gzip.open("a.gz", "wb") as packed:
            packed.write("a b\n")
            print >>packed, "c"
        print [line.split(" ")[0].strip() for line in gzip.open("a.gz")]
        sys.stdout.write(u"text\n".encode("utf-8"))
        with open("b.txt", "w") as plain:
            codecs.getwriter("utf-8")(plain).write(u"\xe9")
        with os.fdopen(os.open("b.txt", os.O_WRONLY | os.O_APPEND), "a", 0) as unbuffered:
            unbuffered.write("!")
        cPickle.dump(1, open("c.pkl", "w"))
        print os.path.getsize("b.txt"), cPickle.load(open("c.pkl"))
        """,
    "library": r"""
        import cPickle as pickle, Queue, StringIO, ConfigParser, urllib, urllib2, urlparse, string, os.path, __builtin__
        from itertools import izip, imap, chain
        from cStringIO import StringIO as Buffer
        pickle.dump({"a": [1]}, open("saved.pkl", "w"))
        print pickle.load(open("saved.pkl")), pickle.loads(pickle.dumps(2, pickle.HIGHEST_PROTOCOL))
        print list(izip("a", imap(abs, [-1]))), Queue.Queue().empty(), urllib.quote("a b"), urllib2.URLError.__name__
        print urlparse.urlparse("x://y/z").path, string.lowercase[:2], "ab".translate(string.maketrans("a", "c"))
        buffer = StringIO.StringIO()
        buffer.write("text")
        print buffer.getvalue(), Buffer("a\nb").readlines(), os.path.basename("a/b"), __builtin__.range(1)
        open("settings.py", "w").write("print 7 / 2\nprint 'set'\nrate = 1")
        execfile("settings.py")
        print rate
        import imp
        print imp.load_source("by_path", "settings.py").rate
        """,
    "packages": {
        "main.py": "import model\nprint model.size, model.layers.width, model.json.mine\n",
        "model/__init__.py": "import layers, json\nfrom parts.sizes import size\n",
        "model/layers.py": "width = 7 / 2\n",
        "model/json.py": "from __future__ import absolute_import\nimport json\nmine = json.dumps([])\n",
        "model/parts/__init__.py": "",
        "model/parts/sizes.py": "size = 9 / 2\n",
    },
}


def write_program(name, folder):
    program = PROGRAMS[name]
    return write(folder, {"main.py": program} if isinstance(program, str) else program)


def printed_by(python, name):
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-W", "ignore", write_program(name, Path(folder))]
        return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


if __name__ == "__main__":
    printed = {name: printed_by(sys.argv[1], name) for name in PROGRAMS}
    RECORDED.write_text(json.dumps(printed, indent=0) + "\n")
