"""How far apart two arrays are, and how far apart two streams of random ones."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_SAMPLE = 4096  # elements from which an array's typical size is taken
_OUTLIER = 10  # times the tolerance that a single element may be off
_CHUNK = 1 << 20
_LAST_PLACES = 4  # of a variable, in which its update is lost


@dataclass(frozen=True)
class Gap:
    """Each element's difference is taken relative to its own size plus the array's typical size."""

    largest: float = 0.0
    mean: float = 0.0
    where: tuple[int, ...] = ()

    def is_within(self, tolerance: float, largest: float = 0.0, mean: float = 0.0) -> bool:
        """`largest` and `mean` are allowed whatever the tolerance."""
        return self.largest <= max(min(_OUTLIER * tolerance, 0.5), largest) and self.mean <= max(tolerance, mean)


APART = Gap(1.0, 1.0)


def _typical_size(values: Any) -> float:
    sizes = np.abs(values[:: max(values.size // _SAMPLE, 1) | 1])
    sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
    return float(sizes[(sizes.size - 1) // 2]) if sizes.size else 0.0


def _scores(first: Any, second: Any, typical: float, slack: Any) -> Any:
    error = np.maximum(np.abs(first - second) - slack, 0)
    scores = error / (np.maximum(np.abs(first), np.abs(second)) + typical)
    agree = (first == second) | (error == 0) | (np.isnan(first) & np.isnan(second))
    return np.where(agree, 0.0, np.where(np.isfinite(scores), scores, 1.0))


def gap(first: Any, second: Any, starts: tuple[Any, Any] | None = None) -> Gap:
    """The gap between arrays of one shape and type. With `starts`, it is that between the changes from those."""
    shape, first, second = first.shape, first.ravel(), second.ravel()
    if np.array_equal(first, second):
        return Gap()
    if first.dtype.kind not in "fc":
        unequal = first != second
        return Gap(1.0, float(unequal.mean()), _position(unequal.argmax(), shape))
    precision = np.finfo(first.dtype).eps
    wide = np.result_type(first.dtype, np.float64)
    largest, total, where = 0.0, 0.0, 0
    with np.errstate(all="ignore"):
        origins = [np.nan_to_num(start.ravel(), posinf=0, neginf=0) for start in starts or ()]
        typical = _typical_size(first - origins[0] if origins else first)
        for offset in range(0, first.size, _CHUNK):
            part = slice(offset, offset + _CHUNK)
            ours, theirs = first[part].astype(wide), second[part].astype(wide)
            # A result that is zero but for rounding has no size to be relative to.
            slack = _LAST_PLACES * precision * np.abs(ours) + (np.finfo(first.dtype).tiny if origins else precision)
            if origins:
                ours, theirs = ours - origins[0][part], theirs - origins[1][part]
            scores = _scores(ours, theirs, typical, np.nan_to_num(slack, posinf=0))
            total += float(scores.sum())
            if scores.max() > largest:
                largest, where = float(scores.max()), offset + int(scores.argmax())
    return Gap(largest, total / first.size, _position(where, shape))


def _position(index: Any, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(index, shape)))


@dataclass
class Moments:
    """The mean and deviation of all the numbers in the distinct arrays that one tensor had."""

    count: int = 0
    mean: float = 0.0
    _squares: float = 0.0
    _seen: set[int] = field(default_factory=set)
    shapes: set[tuple[int, ...]] = field(default_factory=set)

    def add(self, array: Any, place: int) -> None:
        self.shapes.add(array.shape)
        if place in self._seen or array.dtype.kind not in "biuf":
            return
        self._seen.add(place)
        values = array[np.isfinite(array)]
        if values.size:
            with np.errstate(all="ignore"):
                shift, count = float(values.mean(dtype=np.float64)) - self.mean, self.count + values.size
                within = float(values.var(dtype=np.float64)) * values.size
            self._squares += within + shift * shift * self.count * values.size / count
            self.mean, self.count = self.mean + shift * values.size / count, count

    @property
    def deviation(self) -> float:
        return math.sqrt(self._squares / self.count) if self.count else 0.0

    def distance(self, other: Moments) -> float:
        return max(abs(self.mean - other.mean), abs(self.deviation - other.deviation))
