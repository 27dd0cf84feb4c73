"""What matplotlib 1 and 2 accepted. A plot that fails usually takes the training run with it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np

from tfcompat_legacy.host import attributes
from tfcompat_legacy.runtime import firing

_PREAMBLES = ("pgf.preamble", "text.latex.preamble")
_NOW_ALWAYS_ON = "text.latex.unicode"
_SCALE = {"base": "basex basey", "subs": "subsx subsy", "nonpositive": "nonposx nonposy",
          "linthresh": "linthreshx linthreshy"}  # fmt: skip
_RENAMED_KEYWORDS = {  # by method of Axes: each parameter, and its old names
    "annotate": {"text": "s"},
    "grid": {"visible": "b"},
    **dict.fromkeys(("semilogx", "semilogy", "set_xscale", "set_yscale"), _SCALE),
}


def _for_old_program(cls: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Route the old program's calls of a method, direct or through pyplot, to the decorated function."""

    def install(adapter: Callable[..., Any]) -> None:
        method = getattr(cls, name)

        @functools.wraps(method)
        def dispatch(*args: Any, **kwargs: Any) -> Any:
            is_old = attributes.is_for_old_program("matplotlib", "collections.abc", "_collections_abc")
            if is_old and firing.watcher is not None:
                rule_id = "matplotlib" if cls is matplotlib.RcParams else "matplotlib.pyplot"
                return firing.watcher.adapt(rule_id, f"{cls.__name__}.{name}", adapter, method, (args, kwargs))
            return adapter(method, *args, **kwargs) if is_old else method(*args, **kwargs)

        setattr(cls, name, dispatch)

    return install


@functools.cache
def restore_settings() -> None:
    @_for_old_program(matplotlib.RcParams, "__setitem__")
    def set_setting(set_item: Callable[..., None], settings: Any, key: str, value: Any) -> None:
        if key != _NOW_ALWAYS_ON:
            set_item(settings, key, "\n".join(value) if key in _PREAMBLES and isinstance(value, list) else value)


@functools.cache
def restore_methods() -> None:
    from matplotlib import axes, backend_bases, figure, legend, rcsetup, style
    from matplotlib.backends import backend_agg

    @_for_old_program(figure.FigureBase, "gca")
    def gca(current_axes: Callable[..., Any], self: Any, **kwargs: Any) -> Any:
        fits = not kwargs or self.axes and current_axes(self).name == kwargs.get("projection", "rectilinear")
        return current_axes(self) if fits else self.add_subplot(**kwargs)

    @_for_old_program(figure.FigureBase, "add_subplot")
    def add_subplot(add: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
        return add(self, *whole_numbers(args), **kwargs)

    @_for_old_program(axes.Axes, "hist")
    def hist(draw: Callable[..., Any], *args: Any, normed: Any = False, **kwargs: Any) -> Any:
        return draw(*args, **kwargs | {"density": bool(normed or kwargs.get("density"))})

    for name, renamed in _RENAMED_KEYWORDS.items():
        _for_old_program(axes.Axes, name)(functools.partial(_with_new_keywords, renamed))

    @_for_old_program(axes.Axes, "set_adjustable")
    def set_adjustable(set_it: Callable[..., Any], self: Any, adjustable: str, share: bool = False) -> Any:
        return set_it(self, adjustable.removesuffix("-forced"), share)

    attributes.restore(
        axes.Axes,
        {
            "change_geometry": _change_geometry,
            "hold": lambda self, b=None: hold(b),
            "set_axis_bgcolor": axes.Axes.set_facecolor,
            "set_color_cycle": lambda self, clist: self.set_prop_cycle(clist and rcsetup.cycler(color=clist)),
        },
    )
    attributes.restore(legend.Legend, {"draggable": _draggable})
    attributes.restore(
        backend_agg.FigureCanvasAgg,
        {"tostring_rgb": lambda canvas: np.asarray(canvas.buffer_rgba())[..., :3].tobytes()},
    )
    attributes.restore(
        backend_bases.FigureCanvasBase,
        {"set_window_title": lambda canvas, title: canvas.manager.set_window_title(title)},
    )
    seaborn = {name: settings for name, settings in style.library.items() if name.startswith("seaborn-v0_8")}
    style.library.update({name.replace("-v0_8", ""): settings for name, settings in seaborn.items()})


def _with_new_keywords(renamed: dict[str, str], method: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    new_names = {old: new for new, olds in renamed.items() for old in olds.split()}
    return method(*args, **{new_names.get(key, key): value for key, value in kwargs.items()})


def _change_geometry(subplot: Any, numrows: int, numcols: int, num: int) -> None:
    subplot.set_subplotspec(subplot.figure.add_gridspec(numrows, numcols)[num - 1])


def _draggable(legend: Any, state: bool | None = None, use_blit: bool = False, update: str = "loc") -> Any:
    return legend.set_draggable(not legend.get_draggable() if state is None else state, use_blit, update)


def hold(b: bool | None = None) -> None:
    if not b:
        raise NotImplementedError("matplotlib can no longer turn hold off; call plt.cla() before each plot")


def whole_numbers(place: tuple[Any, ...]) -> list[Any]:
    """A subplot's place, which could be given as floats or as text such as "221"."""
    return [int(part) if isinstance(part, float | str) else part for part in place]


def normpdf(x: Any, mu: float, sigma: float) -> Any:
    return np.exp(-0.5 * ((np.asarray(x) - mu) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
