"""What pandas, matplotlib, Pillow and h5py removed, where old TensorFlow programs commonly used it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import np
from tfcompat_legacy.runtime.table import adapts, computes, if_given, keywords, locate, not_seen, provides, supply


@computes("pandas", modern="to_numpy(), loc, iloc, pd.concat", fix=not_seen)
@functools.cache
def pandas_with_old_methods() -> Any:
    """Frames and series have `as_matrix`, `ix`, `append`, `iteritems`, `get_value` and `set_value`."""
    locate("tfcompat_legacy.host.pandas_methods:restore_methods")()
    return locate("pandas:")


supply("pandas.np", "numpy:", summary="Removed.", modern="numpy")
supply("pandas.datetime", "datetime:datetime", summary="Removed.", modern="datetime.datetime")


@provides("pandas.value_counts", modern="Series.value_counts")
def value_counts(values: Any, *args: Any, **kwargs: Any) -> Any:
    """Removed."""
    return locate("pandas:Series")(values).value_counts(
        **dict(zip(("sort", "ascending"), args, strict=False)), **kwargs
    )


@adapts("pandas.read_csv-options", "pandas.read_csv pandas.read_table", modern="sep=, on_bad_lines=",
        fix=if_given("delim_whitespace", "error_bad_lines", "warn_bad_lines", "squeeze"))  # fmt: skip
def with_old_reader_options(read: Callable[..., Any], filepath_or_buffer: Any, *args: Any, **kwargs: Any) -> Any:
    """Takes `sep` by position, `delim_whitespace`, `error_bad_lines` and `squeeze`."""
    if args:
        (kwargs["sep"],) = args
    if kwargs.pop("delim_whitespace", False):
        kwargs["sep"] = r"\s+"
    warns = kwargs.pop("warn_bad_lines", True)
    if not kwargs.pop("error_bad_lines", True):
        kwargs["on_bad_lines"] = "warn" if warns else "skip"
    squeeze = kwargs.pop("squeeze", False)
    table = read(filepath_or_buffer, **kwargs)
    return table.squeeze("columns") if squeeze else table


@adapts("pandas.get_dummies-dtype", "pandas.get_dummies", modern="dtype=np.uint8",
        fix=lambda call: None if call.given("dtype") else call.adding(dtype='"uint8"'))  # fmt: skip
def with_numeric_dummies(get_dummies: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Gives numbers, and not booleans."""
    return get_dummies(*args, **{"dtype": np.uint8} | kwargs)


for _old, _new in {"ANTIALIAS": "LANCZOS", "CUBIC": "BICUBIC", "LINEAR": "BILINEAR"}.items():
    supply(f"PIL.Image.{_old}", f"PIL.Image:{_new}", summary="Renamed.", modern=f"Image.{_new}")
_PLOTTING = "tfcompat_legacy.host.plotting:"
supply("matplotlib.mlab.normpdf", _PLOTTING + "normpdf", summary="Removed.", modern="scipy.stats.norm.pdf")
supply("matplotlib.cm.get_cmap", "matplotlib.pyplot:get_cmap", summary="Moved.", modern="plt.get_cmap")


@computes("matplotlib", modern='"\\n".join(lines)', fix=not_seen)
def matplotlib_with_old_settings() -> Any:
    """A LaTeX preamble in `rcParams` may be a list of lines."""
    locate(_PLOTTING + "restore_settings")()
    return locate("matplotlib:")


@adapts("matplotlib.use-warn", "matplotlib.use", modern="matplotlib.use(backend)",
        fix=lambda call: call.renaming(warn=None) if "warn" in call.keywords else None)  # fmt: skip
def without_warn(use: Callable[..., Any], *args: Any, warn: bool = True, **kwargs: Any) -> None:
    """Takes `warn`. A late choice of backend now works, so there is nothing to warn of."""
    use(*args, **kwargs)


@computes("matplotlib.pyplot", modern='add_subplot(projection="3d"), density=, "seaborn-v0_8"', fix=not_seen)
def pyplot_with_old_methods() -> Any:
    """`gca` takes a projection and `hist` takes `normed`; there are `tostring_rgb` and the seaborn styles."""
    locate(_PLOTTING + "restore_methods")()
    return locate("matplotlib.pyplot:")


@adapts("matplotlib.subplot-place", "matplotlib.pyplot.subplot", modern="integers")
def with_any_place(subplot: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The place may be given as floats, or as text."""
    return subplot(*locate(_PLOTTING + "whole_numbers")(args), **kwargs)


supply("matplotlib.pyplot.hold", _PLOTTING + "hold", modern="plt.cla()",
       summary="Plots always add to the axes now, so it can only be switched on.")  # fmt: skip
keywords("matplotlib.pyplot.annotate", s="text")
keywords("matplotlib.pyplot.grid", b="visible")


@computes("h5py", modern="dataset[()]", fix=not_seen)
def h5py_with_value() -> Any:
    """Data sets have `.value`."""
    from tfcompat_legacy.host.attributes import restore

    restore(locate("h5py:Dataset"), {"value": property(lambda dataset: dataset[()])})
    return locate("h5py:")
