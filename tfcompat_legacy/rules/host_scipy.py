"""What SciPy and scikit-learn removed or changed."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import np
from tfcompat_legacy.runtime.table import (
    absent,
    adapts,
    computes,
    fallback,
    if_given,
    locate,
    not_seen,
    provides,
    supply,
)


def _moved(homes: dict[str, str]) -> None:
    """Rows for {old names: locator}."""
    for old, home in homes.items():
        supply(old, home, summary="Moved.", modern=home.replace(":", ".").rstrip("."))


for _name in ("bytescale", "fromimage", "imfilter", "imread", "imresize", "imrotate", "imsave", "imshow", "toimage"):
    supply(f"scipy.misc.{_name} scipy.misc.pilutil.{_name}", f"tfcompat_legacy.host.scipy_images:{_name}",
           summary="Removed. What is not uint8 is stretched to 0..255.", modern="Pillow, or imageio")  # fmt: skip
supply("scipy.ndimage.imread", "tfcompat_legacy.host.scipy_images:ndimage_imread", summary="Removed.", modern="imageio")

_moved({f"scipy.misc.{name}": f"scipy.special:{name}" for name in ("comb", "factorial", "factorial2", "logsumexp")})
_WINDOWS = ("blackman", "blackmanharris", "boxcar", "gaussian", "hamming", "hann", "kaiser", "triang", "tukey")
_moved({f"scipy.signal.{name}": f"scipy.signal.windows:{name}" for name in _WINDOWS})
_moved({
    "scipy.integrate.cumtrapz": "scipy.integrate:cumulative_trapezoid",
    "scipy.integrate.trapz": "scipy.integrate:trapezoid",
    "scipy.linalg.pinv2": "scipy.linalg:pinv",
    "scipy.misc.ascent": "scipy.datasets:ascent",
    "scipy.misc.face": "scipy.datasets:face",
    "scipy.signal.hanning": "scipy.signal.windows:hann",
    "scipy.sparse.linalg.eigen.arpack.eigs": "scipy.sparse.linalg:eigs",
    "scipy.sparse.linalg.eigen.arpack.eigsh": "scipy.sparse.linalg:eigsh",
    "scipy.sparse.linalg.eigen.arpack.ArpackNoConvergence": "scipy.sparse.linalg:ArpackNoConvergence",
    "sklearn.datasets.samples_generator": "sklearn.datasets:",
    "sklearn.externals.joblib": "joblib:",
    "sklearn.externals.six": "six:",
    "sklearn.grid_search.ParameterGrid": "sklearn.model_selection:ParameterGrid",
    "sklearn.grid_search.ParameterSampler": "sklearn.model_selection:ParameterSampler",
    "sklearn.lda.LDA": "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
    "sklearn.manifold.t_sne.TSNE": "sklearn.manifold:TSNE",
    "sklearn.metrics.classification": "sklearn.metrics:",
    "sklearn.metrics.ranking": "sklearn.metrics:",
    "sklearn.preprocessing.data": "sklearn.preprocessing:",
    "sklearn.preprocessing.label": "sklearn.preprocessing:",
})  # fmt: skip


@computes("scipy.misc", modern="", fix=not_seen)
def quiet_misc() -> Any:
    """Imports without a notice that it is deprecated."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        return locate("scipy.misc:")


@fallback("scipy-numpy-names", "scipy", modern="numpy")
def from_numpy(module: str, attribute: str) -> Any:
    """`scipy` offers NumPy's names, such as `scipy.zeros` and `scipy.random`."""
    from tfcompat_legacy.runtime.overlay import resolve

    # These took negative numbers to complex results.
    is_complex = attribute in ("sqrt", "log", "log2", "log10", "power", "arccos", "arcsin", "arctanh")
    return resolve("numpy." + "emath." * is_complex + "random." * (attribute in ("rand", "randn")) + attribute)


@computes("scipy.sparse", modern="toarray()", fix=not_seen)
def sparse_with_old_attributes() -> Any:
    """Matrices have `.A` and `.H`."""
    from tfcompat_legacy.host.attributes import restore

    members = {"A": property(lambda matrix: matrix.toarray()), "H": property(lambda matrix: matrix.conj().T)}
    restore(locate("scipy.sparse:spmatrix"), members)
    return locate("scipy.sparse:")


@adapts("scipy.stats.mode-keepdims", "scipy.stats.mode", modern="keepdims=True")
def mode_with_axis(mode: Callable[..., Any], a: Any, axis: int | None = 0, *args: Any, **kwargs: Any) -> Any:
    """The reduced axis is kept."""
    return mode(np.ravel(a) if axis is None else a, axis or 0, *args, **{"keepdims": True} | kwargs)


@provides("scipy.stats.itemfreq", modern="np.unique(a, return_counts=True)")
def itemfreq(a: Any) -> Any:
    """Removed."""
    return np.transpose(np.unique(a, return_counts=True))


_CLASSES = "tfcompat_legacy.host.sklearn_classes:"
supply("sklearn.cross_validation", "tfcompat_legacy.host.cross_validation:",
       summary="Splitters that take the data's size or labels.", modern="sklearn.model_selection")  # fmt: skip
supply("sklearn.preprocessing.Imputer", _CLASSES + "Imputer", summary="Removed.", modern="sklearn.impute.SimpleImputer")
supply("sklearn.preprocessing.OneHotEncoder", _CLASSES + "OneHotEncoder",
       summary="Takes `n_values` and `sparse`.", modern="categories=, sparse_output=",
       fix=if_given("n_values", "sparse"))  # fmt: skip


def _constructor(module: str, name: str, adapter: str, summary: str, modern: str, fix: Any = not_seen) -> None:
    def adapted() -> Any:
        return locate(_CLASSES + "adapt_constructor")(locate(f"{module}:{name}"), locate(_CLASSES + adapter))

    adapted.__doc__ = summary
    computes(f"{module}.{name}", modern=modern, fix=fix)(functools.cache(adapted))


_constructor("sklearn.manifold", "TSNE", "rename_iterations", "Takes `n_iter`.", "max_iter=", if_given("n_iter"))
for _name in ("KFold", "StratifiedKFold"):
    _constructor("sklearn.model_selection", _name, "drop_unused_seed",
                 "Takes `shuffle` by position, and a seed without it.", "shuffle=True")  # fmt: skip


@computes("sklearn.feature_extraction.text", modern="get_feature_names_out()", fix=not_seen)
def text_with_feature_names() -> Any:
    """Vectorizers have `get_feature_names`."""
    from tfcompat_legacy.host.attributes import restore

    text = locate("sklearn.feature_extraction.text:")
    restore(text.CountVectorizer, {"get_feature_names": lambda self: self.get_feature_names_out().tolist()})
    return text


@provides("sklearn.utils.linear_assignment_.linear_assignment", modern="scipy.optimize.linear_sum_assignment")
def linear_assignment(X: Any) -> Any:
    """Gives a (row, column) pair on each line."""
    return np.transpose(locate("scipy.optimize:linear_sum_assignment")(X))


absent("sklearn.datasets.fetch_mldata", "sklearn.datasets.fetch_openml, as mldata.org is gone")
absent("sklearn.datasets.load_boston", "a copy of that data set, which scikit-learn no longer ships")
absent("sklearn.mixture.GMM", "sklearn.mixture.GaussianMixture")
absent("sklearn.grid_search.GridSearchCV sklearn.grid_search.RandomizedSearchCV",
       "the class in sklearn.model_selection, whose folds and averages differ")  # fmt: skip
