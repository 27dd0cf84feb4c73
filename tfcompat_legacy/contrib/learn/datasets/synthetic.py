"""Points on curves in the plane, one curve a class. Like the originals, these seed NumPy's global generator."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfcompat_legacy.contrib.learn.datasets.base import Dataset

__all__ = ["circles", "spirals"]


def _points(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)


def _shuffled(curves: Sequence[np.ndarray], spare: np.ndarray, noise: float | None) -> Dataset:
    """`spare` holds the points left over from an even split, which join class 0."""
    points = np.concatenate([*curves, spare])
    classes = np.repeat(np.array([*range(len(curves)), 0], np.int32), [*map(len, curves), len(spare)])
    order = np.random.permutation(len(points))
    if noise is not None:
        points += np.random.normal(scale=noise, size=points.shape)
    return Dataset(points[order], classes[order])


def circles(n_samples: int = 100, noise: float | None = None, seed: int | None = None, factor: float = 0.8,
            n_classes: int = 2) -> Dataset:  # fmt: skip
    if seed is not None:
        np.random.seed(seed)
    each, spare = divmod(n_samples, n_classes)
    curves = [_points(factor**ring, np.linspace(0, 2 * np.pi, each)) for ring in range(n_classes)]
    first, second = 2 * np.pi * np.random.rand(2, spare)
    return _shuffled(curves, np.stack([np.cos(first), np.sin(second)], axis=1), noise)


def spirals(n_samples: int = 100, noise: float | None = None, seed: int | None = None, mode: str = "archimedes",
            n_loops: float = 2, exp_scale: float = 0.1) -> Dataset:  # fmt: skip
    radii = {"archimedes": lambda angle: angle, "bernoulli": lambda angle: np.exp(exp_scale * angle), "fermat": np.sqrt}
    if mode not in radii:
        raise ValueError(f"There is no spiral {mode!r}. Choose from {sorted(radii)}.")
    if seed is not None:
        np.random.seed(seed)

    def arm(angle: np.ndarray, turn: float) -> np.ndarray:
        points = _points(radii[mode](angle), angle + turn)  # type: ignore[operator]
        return points / np.abs(points).max(axis=0, initial=0)

    angle = np.linspace(0, 2 * np.pi * n_loops, n_samples // 2)
    return _shuffled([arm(angle, 0), arm(angle, np.pi)], arm(2 * np.pi * np.random.rand(n_samples % 2), 0), noise)
