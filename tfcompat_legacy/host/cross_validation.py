"""sklearn.cross_validation, whose splitters took the data's size or labels and were iterated directly."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import model_selection
from sklearn.base import is_classifier
from sklearn.model_selection import train_test_split
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import type_of_target

__all__ = [
    "KFold", "LabelKFold", "LabelShuffleSplit", "LeaveOneLabelOut", "LeaveOneOut", "LeavePLabelOut", "LeavePOut",
    "PredefinedSplit", "ShuffleSplit", "StratifiedKFold", "StratifiedShuffleSplit", "check_cv", "cross_val_predict",
    "cross_val_score", "train_test_split",
]  # fmt: skip


class _Splits:
    """A modern splitter, bound to its data."""

    def __init__(self, splitter: Any, n: int, y: Any = None, groups: Any = None) -> None:
        self.n, self._splitter, self._data = n, splitter, (np.zeros(n), y, groups)

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self._splitter.split(*self._data))

    def __len__(self) -> int:
        return self._splitter.get_n_splits(*self._data)


class PredefinedSplit(_Splits):
    def __init__(self, test_fold: Any) -> None:
        super().__init__(model_selection.PredefinedSplit(test_fold), len(test_fold))


def _deal_folds(n: int, n_folds: int, shuffle: bool, random_state: Any) -> Any:
    """The fold of each of n rows."""
    splitter = model_selection.KFold(n_folds, shuffle=shuffle, random_state=random_state if shuffle else None)
    folds = np.empty(n, int)
    for fold, (_, test) in enumerate(splitter.split(folds)):
        folds[test] = fold
    return folds


class KFold(PredefinedSplit):
    """Shuffles once, so that each pass gives the same folds."""

    def __init__(self, n: int, n_folds: int = 3, shuffle: bool = False, random_state: Any = None) -> None:
        super().__init__(_deal_folds(n, n_folds, shuffle, random_state))
        self.n_folds = n_folds


class StratifiedKFold(PredefinedSplit):
    """Deals each class out on its own, which gives other folds than today's StratifiedKFold."""

    def __init__(self, y: Any, n_folds: int = 3, shuffle: bool = False, random_state: Any = None) -> None:
        if np.ndim(y) != 1:
            raise ValueError(f"y must hold one label for each row, not have shape {np.shape(y)}")
        _, classes, counts = np.unique(y, return_inverse=True, return_counts=True)
        if counts.max() < n_folds:
            raise ValueError(f"no class has as many rows as there are folds ({n_folds})")
        state, self.test_folds = check_random_state(random_state), np.empty(len(classes), int)
        for index, count in enumerate(counts):
            self.test_folds[classes == index] = _deal_folds(max(count, n_folds), n_folds, shuffle, state)[:count]
        super().__init__(self.test_folds)
        self.n_folds, self.y = n_folds, np.asarray(y)


class LabelKFold(_Splits):
    def __init__(self, labels: Any, n_folds: int = 3) -> None:
        super().__init__(model_selection.GroupKFold(n_folds), len(labels), groups=labels)


class LeaveOneOut(_Splits):
    def __init__(self, n: int) -> None:
        super().__init__(model_selection.LeaveOneOut(), n)


class LeavePOut(_Splits):
    def __init__(self, n: int, p: int) -> None:
        super().__init__(model_selection.LeavePOut(p), n)


class LeaveOneLabelOut(_Splits):
    def __init__(self, labels: Any) -> None:
        super().__init__(model_selection.LeaveOneGroupOut(), len(labels), groups=labels)


class LeavePLabelOut(_Splits):
    def __init__(self, labels: Any, p: int) -> None:
        super().__init__(model_selection.LeavePGroupsOut(p), len(labels), groups=labels)


class ShuffleSplit(_Splits):
    def __init__(self, n: int, n_iter: int = 10, test_size: Any = 0.1, train_size: Any = None,
                 random_state: Any = None) -> None:  # fmt: skip
        sizes = {"test_size": test_size, "train_size": train_size}
        super().__init__(model_selection.ShuffleSplit(n_iter, random_state=random_state, **sizes), n)


class StratifiedShuffleSplit(_Splits):
    def __init__(self, y: Any, n_iter: int = 10, test_size: Any = 0.1, train_size: Any = None,
                 random_state: Any = None) -> None:  # fmt: skip
        sizes = {"test_size": test_size, "train_size": train_size}
        super().__init__(model_selection.StratifiedShuffleSplit(n_iter, random_state=random_state, **sizes), len(y), y)


class LabelShuffleSplit(_Splits):
    def __init__(self, labels: Any, n_iter: int = 5, test_size: Any = 0.2, train_size: Any = None,
                 random_state: Any = None) -> None:  # fmt: skip
        sizes = {"test_size": test_size, "train_size": train_size}
        splitter = model_selection.GroupShuffleSplit(n_iter, random_state=random_state, **sizes)
        super().__init__(splitter, len(labels), groups=labels)


def check_cv(cv: Any, X: Any = None, y: Any = None, classifier: bool = False) -> Any:
    if cv is not None and not isinstance(cv, int | np.integer):
        return cv
    if classifier and y is not None and type_of_target(y) in ("binary", "multiclass"):
        return StratifiedKFold(np.ravel(y), cv or 3)
    return KFold(X.shape[0] if hasattr(X, "shape") else len(X), cv or 3)


def cross_val_score(estimator: Any, X: Any, y: Any = None, scoring: Any = None, cv: Any = None, n_jobs: int = 1,
                    verbose: int = 0, fit_params: Any = None, pre_dispatch: Any = "2*n_jobs") -> Any:  # fmt: skip
    return model_selection.cross_val_score(
        estimator, X, y, scoring=scoring, cv=check_cv(cv, X, y, is_classifier(estimator)), n_jobs=n_jobs,
        verbose=verbose, params=fit_params, pre_dispatch=pre_dispatch, error_score="raise",
    )  # fmt: skip


def cross_val_predict(estimator: Any, X: Any, y: Any = None, cv: Any = None, n_jobs: int = 1, verbose: int = 0,
                      fit_params: Any = None, pre_dispatch: Any = "2*n_jobs") -> Any:  # fmt: skip
    return model_selection.cross_val_predict(
        estimator, X, y, cv=check_cv(cv, X, y, is_classifier(estimator)), n_jobs=n_jobs, verbose=verbose,
        params=fit_params, pre_dispatch=pre_dispatch,
    )  # fmt: skip
