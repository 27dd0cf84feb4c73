"""scikit-learn's estimators whose names or parameters changed."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import impute, preprocessing

from tfcompat_legacy.host import attributes
from tfcompat_legacy.runtime import firing


class Imputer(impute.SimpleImputer):
    def __init__(self, missing_values: Any = "NaN", strategy: str = "mean", axis: int = 0, verbose: int = 0,
                 copy: bool = True) -> None:  # fmt: skip
        if axis != 0:
            raise NotImplementedError("Imputer(axis=1) is not provided; impute the transposed array")
        super().__init__(
            missing_values=np.nan if missing_values == "NaN" else missing_values, strategy=strategy, copy=copy
        )
        self.axis, self.verbose = axis, verbose


class OneHotEncoder(preprocessing.OneHotEncoder):
    """Takes `n_values` and `sparse`."""

    def __init__(self, n_values: Any = "auto", categorical_features: Any = "all", dtype: Any = np.float64,
                 sparse: bool = True, handle_unknown: str = "error", categories: Any = "auto", drop: Any = None,
                 sparse_output: bool | None = None) -> None:  # fmt: skip
        if not isinstance(categorical_features, str):
            raise NotImplementedError("categorical_features is not provided; use sklearn.compose.ColumnTransformer")
        if sparse_output is None and not sparse or not isinstance(n_values, str):
            firing.note("sklearn.preprocessing.OneHotEncoder")
        sparse_output = sparse if sparse_output is None else sparse_output
        super().__init__(categories=categories, drop=drop, sparse_output=sparse_output, dtype=dtype,
                         handle_unknown=handle_unknown)  # fmt: skip
        self.n_values, self.categorical_features, self.sparse = n_values, categorical_features, sparse

    def fit(self, X: Any, y: Any = None) -> Any:
        if self.n_values is not None and not isinstance(self.n_values, str):
            self.categories = [np.arange(count) for count in np.broadcast_to(self.n_values, np.shape(X)[1])]
        return super().fit(X, y)


def adapt_constructor(cls: Any, adapt: Callable[[dict[str, Any]], None]) -> Any:
    """Let the old program give `cls` any argument by position, and `adapt` its arguments in place."""
    original = cls.__init__
    names = list(inspect.signature(original).parameters)[1:]

    @functools.wraps(original)
    def construct(self: Any, *args: Any, **kwargs: Any) -> None:
        if not attributes.is_for_old_program() or len(args) > len(names):
            return original(self, *args, **kwargs)
        kwargs = dict(**dict(zip(names, args, strict=False)), **kwargs)
        given = set(kwargs)
        adapt(kwargs)
        if len(args) > 1 or kwargs.keys() != given:
            firing.note(f"sklearn.{cls.__module__.split('.')[1]}.{cls.__name__}")
        return original(self, **kwargs)

    cls.__init__ = construct
    return cls


def drop_unused_seed(arguments: dict[str, Any]) -> None:
    if not arguments.get("shuffle"):
        arguments.pop("random_state", None)


def rename_iterations(arguments: dict[str, Any]) -> None:
    if "n_iter" in arguments:
        arguments["max_iter"] = arguments.pop("n_iter")
