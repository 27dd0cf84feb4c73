"""What pandas, matplotlib, Pillow and h5py removed, where old TensorFlow programs commonly used it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import np
from tfcompat_legacy.runtime.table import adapts, computes, locate, provides, supply


@computes("pandas", modern="to_numpy(), loc, iloc, pd.concat")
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


@adapts("pandas.read_csv-options", "pandas.read_csv pandas.read_table", modern="sep=, on_bad_lines=")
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


@adapts("pandas.get_dummies-dtype", "pandas.get_dummies", modern="dtype=np.uint8")
def with_numeric_dummies(get_dummies: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Gives numbers, and not booleans."""
    return get_dummies(*args, **{"dtype": np.uint8} | kwargs)


for _old, _new in {"ANTIALIAS": "LANCZOS", "CUBIC": "BICUBIC", "LINEAR": "BILINEAR"}.items():
    supply(f"PIL.Image.{_old}", f"PIL.Image:{_new}", summary="Renamed.", modern=f"Image.{_new}")
supply("matplotlib.cm.get_cmap", "matplotlib.pyplot:get_cmap", summary="Moved.", modern="plt.get_cmap")


@adapts("matplotlib.hist-normed", "matplotlib.pyplot.hist", modern="density=")
def with_normed(hist: Callable[..., Any], *args: Any, normed: Any = False, **kwargs: Any) -> Any:
    """Takes `normed`."""
    return hist(*args, **{"density": bool(normed)} | kwargs)


@adapts("matplotlib.use-warn", "matplotlib.use", modern="matplotlib.use(backend)")
def without_warn(use: Callable[..., Any], *args: Any, warn: bool = True, **kwargs: Any) -> None:
    """Takes `warn`. A late choice of backend now works, so there is nothing to warn of."""
    use(*args, **kwargs)


@computes("matplotlib.pyplot", modern='fig.add_subplot(projection="3d"), canvas.buffer_rgba()')
@functools.cache
def pyplot_with_old_methods() -> Any:
    """`Figure.gca` takes a projection, and a canvas has `tostring_rgb` and `set_window_title`."""
    from tfcompat_legacy.host import attributes

    figure = locate("matplotlib.figure:FigureBase")
    current_axes = figure.gca

    def gca(self: Any, **kwargs: Any) -> Any:
        if not kwargs or not attributes.is_for_old_program():
            return current_axes(self, **kwargs)
        fits = self.axes and current_axes(self).name == kwargs.get("projection", "rectilinear")
        return current_axes(self) if fits else self.add_subplot(**kwargs)

    figure.gca = gca
    pixels = {"tostring_rgb": lambda canvas: np.asarray(canvas.buffer_rgba())[..., :3].tobytes()}
    attributes.restore(locate("matplotlib.backends.backend_agg:FigureCanvasAgg"), pixels)
    title = {"set_window_title": lambda canvas, title: canvas.manager.set_window_title(title)}
    attributes.restore(locate("matplotlib.backend_bases:FigureCanvasBase"), title)
    return locate("matplotlib.pyplot:")


@computes("h5py", modern="dataset[()]")
def h5py_with_value() -> Any:
    """Data sets have `.value`."""
    from tfcompat_legacy.host.attributes import restore

    restore(locate("h5py:Dataset"), {"value": property(lambda dataset: dataset[()])})
    return locate("h5py:")
