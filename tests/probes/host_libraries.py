"""NumPy, SciPy, scikit-learn, pandas and the standard library, in the versions that old TensorFlow ran with."""

import collections
import inspect
import json
import pickle
import random
import time

import numpy as np
import tensorflow as tf
from probing import JPEG, array, probe, raises


def typed(value):
    return [str(np.asarray(value).dtype), value]


def set_element():
    row = np.zeros(2)
    row[0] = np.array([3.0])
    row.itemset(1, 4)
    return row


def star_import():
    space = {}
    exec("from numpy import *", dict(globals()), space)
    return [name in space for name in ("max", "round", "int", "sum", "Inf", "zeros", "mat")]


class Activation(object):
    apply = np.tanh


F32 = array(3)
RAGGED = [[1], [2, 3]]
NUMPY = {
    "aliases": lambda: [np.int is int, np.float("2"), np.bool is bool, np.Inf > 1, np.NINF < 0, np.product([2, 3])],
    "functions": lambda: [np.asscalar(F32[:1]), np.asfarray([1]), np.in1d([[1, 2]], [2]), np.trapz(F32), np.alen(F32)],
    "cast": lambda: typed(np.cast["float32"]([1])),
    "tostring": lambda: [np.fromstring(F32.tostring(), np.float32), np.uint8(65).tostring(), F32.ptp()],
    "fromstring": lambda: [np.fromstring("1 2", int, sep=" "), np.fromstring(b"ab", np.uint8).flags.writeable],
    "one element": lambda: [float(F32[:1]), int(np.array([[2.5]])), "%.2f" % F32[:1],
                            set_element(), raises(float, F32)],
    "scalar gives way": lambda: [
        typed(value)
        for scale in (np.sqrt(2), -2 * np.log(3) ** 2, np.mean([1.0, 2.0]), 1 / np.sqrt(np.sqrt(2) + np.sqrt(3)))
        for value in (F32 / scale, scale - F32, np.multiply(F32, scale), np.arange(2) * scale, scale)
    ],
    "still a float64": lambda: [np.sqrt(2).astype(int), np.sqrt(4) == 2, json.dumps(np.sqrt(4)), str([np.sqrt(4)]),
                                {2.0: 1}[np.sqrt(4)], tf.constant(np.sqrt(2)).dtype.name, tf.ones([]) * np.sqrt(4),
                                np.sqrt(4) * tf.ones([])],
    "narrow scalars": lambda: [
        typed(value)
        for value in (np.uint8(200) + 100, 0 - np.uint8(1), np.int32(2**30) * 4, F32[0] * 2.0, F32 / (F32.std() + 1e-8),
                      np.uint8(3) + np.uint8(4), np.uint8(3) / 2, 2 ** np.uint8(9), F32[0] * F32[1], F32[0] * F32)
    ],
    "rounding": lambda: [typed(np.ceil(3)), typed(np.floor(np.arange(2))), typed(np.floor(F32))],
    "ragged": lambda: [np.array(RAGGED), np.asarray(RAGGED).shape, np.shape(RAGGED), np.random.permutation(RAGGED),
                       np.vstack([[F32, 1], [F32, 2]]).shape, raises(np.array, RAGGED, np.float32)],
    "iterators": lambda: [np.vstack(F32 * n for n in (1, 2)), np.hstack({1: F32}.values()), np.sum(n for n in (1, 2))],
    "arguments": lambda: [np.linspace(0, 1, 3.0), np.array([1], copy=False), np.reshape(F32, newshape=(3, 1)),
                          np.percentile(F32, 40, interpolation="lower"), np.histogram(F32, 2, normed=True)[0]],
    "as functions": lambda: [Activation().apply(1.0), pickle.loads(pickle.dumps(np.sqrt))(4), np.power.outer([2], [3]),
                             pickle.loads(pickle.dumps(np.array))([1]), np.mean.__name__],
    "star import": star_import,
    "tensors": lambda: [np.sum([tf.constant(1.0), tf.constant(2.0)]), np.sum([tf.ones([2]), tf.zeros([2])]),
                        np.square(tf.constant(3.0)), np.array([tf.ones([2])] * 3).shape,
                        int(np.prod(tf.ones([2, 3]).get_shape()))],
}  # fmt: skip


@probe("1.4", cases=NUMPY)
def numpy_1(case):
    return case()


@probe("1.4")
def standard_library():
    spec = inspect.getargspec(lambda a, b=1, **c: None)
    return [time.clock() > 0, isinstance([], collections.Sequence), spec, random.sample({1}, 1)]


RGB = (array(5, 6, 3) * 127 + 128).astype(np.uint8)
IMAGES = {
    "resize bytes": lambda misc: [misc.imresize(RGB, [2, 3], how)
                                  for how in ("nearest", "bilinear", "cubic", "lanczos")],
    "resize floats": lambda misc: [misc.imresize(array(5, 6), size) for size in (50, 0.7, (2, 2, 1))],
    "resize as floats": lambda misc: misc.imresize(array(5, 6), (2, 2), mode="F"),
    "channels first": lambda misc: misc.imresize(array(3, 5, 3), (2, 2), "nearest"),
    "rotate": lambda misc: misc.imrotate(array(4, 4), 30),
    "filter": lambda misc: misc.imfilter(array(4, 4), "smooth"),
    "bytescale": lambda misc: [misc.bytescale(F32, -0.5, 0.3, 200, 10), misc.bytescale(np.ones(2)),
                               misc.bytescale(np.arange(-3, 4)), misc.bytescale(array(100, 100)).sum()],
    "toimage": lambda misc: [misc.fromimage(misc.toimage(array(2, 2), cmin=-1, cmax=1, mode=mode)) for mode in "LPI"],
    "save and read": lambda misc: [misc.imsave("a.png", array(3, 2, 3)), misc.imread("a.png"),
                                   misc.imread("a.png", True), misc.imread("a.png", mode="L")],
    "bad shapes": lambda misc: [raises(misc.imsave, "a.png", array(5, 5, 1)), raises(misc.toimage, array(5))],
    "moved": lambda misc: [misc.logsumexp([1.0, 2.0]), misc.comb(4, 2)],
}  # fmt: skip


@probe("1.4", cases=IMAGES)
def scipy_misc(case):
    import scipy.misc

    return case(scipy.misc)


@probe("1.4")
def scipy_names():
    import scipy.sparse
    import scipy.stats
    from scipy.sparse.linalg.eigen.arpack import eigsh

    matrix = scipy.sparse.csr_matrix(np.diag([1.0, 2.0, 3.0]))
    modes = [scipy.stats.mode([1, 1, 2])[0], scipy.stats.mode([[1, 1]], axis=None)[0], scipy.stats.itemfreq([1, 1, 2])]
    return [scipy.zeros(1), scipy.sqrt(-1), scipy.random.rand(), matrix.A, eigsh(matrix, 1)[0], modes]


LABELS = [0, 1, 1, 0, 2, 1, 1, 0, 2, 1, 0, 2, 1]
SPLITS = {
    "KFold": lambda old: old.KFold(7, 3, True),
    "KFold in order": lambda old: old.KFold(5, n_folds=2, random_state=1),
    "StratifiedKFold": lambda old: old.StratifiedKFold(LABELS, 4),
    "StratifiedKFold shuffled": lambda old: old.StratifiedKFold(LABELS, shuffle=True, random_state=1),
    "ShuffleSplit": lambda old: old.ShuffleSplit(7, 2, 0.3, random_state=1),
    "StratifiedShuffleSplit": lambda old: old.StratifiedShuffleSplit(LABELS, 2, 0.3, random_state=1),
    "LabelShuffleSplit": lambda old: old.LabelShuffleSplit(LABELS, 2, random_state=1),
    "LabelKFold": lambda old: old.LabelKFold(LABELS, 2),
    "LeaveOneOut": lambda old: old.LeaveOneOut(2),
    "LeavePOut": lambda old: old.LeavePOut(3, 2),
    "LeaveOneLabelOut": lambda old: old.LeaveOneLabelOut(LABELS[:4]),
    "LeavePLabelOut": lambda old: old.LeavePLabelOut(LABELS[:5], 2),
    "train_test_split": lambda old: old.train_test_split(LABELS, list(range(13)), test_size=0.3, random_state=1),
}


@probe("1.4", cases=SPLITS)
def cross_validation(case):
    from sklearn import cross_validation

    splits = case(cross_validation)
    return [len(splits), list(splits), list(splits)]


@probe("1.4")
def sklearn_names():
    from sklearn import model_selection, neighbors, preprocessing
    from sklearn.cross_validation import cross_val_predict, cross_val_score
    from sklearn.externals import joblib
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.manifold import TSNE
    from sklearn.utils.linear_assignment_ import linear_assignment

    model = neighbors.KNeighborsClassifier(1)
    return [
        cross_val_score(model, array(13, 2), LABELS),
        cross_val_predict(model, array(13, 2), LABELS, 2),
        preprocessing.Imputer().fit_transform([[1.0], [np.nan], [2.0]]),
        preprocessing.OneHotEncoder(3, sparse=False).fit_transform([[0], [2]]),
        list(model_selection.KFold(2, False, 1).split(LABELS[:4])),
        TfidfVectorizer().fit(["bb aa"]).get_feature_names(),
        linear_assignment(array(2, 3)),
        [hasattr(joblib, "dump"), type(TSNE(n_components=2, n_iter=250)).__name__],
    ]


@probe("1.4")
def pandas_methods():
    import pandas as pd

    frame = pd.DataFrame([[1, 2.0, 3], [4, None, 6], [7, 8.0, 9]], columns=["a", "b", "c"])
    frame.ix[0, 2] = 5
    frame.set_value(2, "a", 0)
    with open("table.txt", "w") as file:
        file.write("a  b\n1 2\n")
    return [
        [frame.as_matrix(["c", "a"]), frame["a"].as_matrix(), frame.get_value(0, "c"), dict(frame["a"].iteritems())],
        [frame.ix[:1, :2].values, frame.ix[1, "c"], frame.ix[frame.a > 0, [0, -1]].values, frame.ix[0].ix[1]],
        [frame.append({"a": 1}, ignore_index=True).values, frame.append(frame).shape, frame.a.append(frame.c).values],
        [frame.fillna(method="ffill").values, frame.drop("b", 1).values, typed(pd.get_dummies(frame.a).values)],
        [pd.read_csv("table.txt", delim_whitespace=True).values, pd.value_counts([1, 1, 2]).values],
    ]


@probe("1.4")
def pandas_chained_writes():
    import pandas as pd

    frame = pd.DataFrame({"a": [1.0, None], "b": [3, 4]})
    frame["a"].fillna(2, inplace=True)
    frame.b[frame.a > 1] = 5
    frame["b"].replace(3, 6, inplace=True)
    apart = frame["a"].copy()
    apart[0] = 7
    return frame.values


@probe("1.4")
def old_pickle():
    return pickle.loads(b"cnumpy.core.multiarray\n_reconstruct\n.").__name__


@probe("1.4")
def plots_and_images():
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt
    from mpl_toolkits.mplot3d import Axes3D
    from PIL import Image

    figure = plt.figure(figsize=(1, 1), dpi=10)
    figure.canvas.draw()
    pixels = len(figure.canvas.tostring_rgb())
    is_3d = isinstance(figure.gca(projection="3d"), Axes3D)
    with matplotlib.rc_context():
        matplotlib.rcParams.update({"pgf.preamble": ["a", "b"]})
        plt.style.use("seaborn-dark")
        plt.subplot(2.0, 1, 1).figure.add_subplot("212")
        counts = plt.hist([1, 2], 2, density=True)[0]
    plt.close(figure)
    return [pixels, is_3d, counts, np.array(Image.fromarray(RGB).resize((2, 1), Image.ANTIALIAS))]


@probe("0.12")
def axes_and_legends():
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots()
    axes.hold(True)
    axes.set_color_cycle(["red", "blue"])
    colors = [plt.semilogy([1, 2], basey=2, nonposy="clip", label="loss")[0].get_color() for _ in range(3)]
    axes.set_xscale("log", basex=3)
    axes.set_adjustable("box-forced")
    axes.change_geometry(2, 2, 4)
    plt.grid(b=True)
    axes.grid(b=False, axis="x")
    legend = axes.legend()
    dragged = [legend.draggable(state) is not None for state in (True, None, None, False)]
    notes = [annotate(s="best", xy=(1, 1)).get_text() for annotate in (plt.annotate, axes.annotate)]
    bases = [float(axis.get_transform().base) for axis in (axes.xaxis, axes.yaxis)]
    plt.close(figure)
    return colors, dragged, notes, bases, axes.get_position(original=True).bounds


@probe("1.4")
def jpeg_pixels():
    import scipy.misc

    for name, content in (("whole file.jpg", JPEG), ("cut.jpg", JPEG[:-12])):
        with open(name, "wb") as out:
            out.write(content)
    return scipy.misc.imread("whole file.jpg"), bool(raises(scipy.misc.imread, "cut.jpg"))
