"""tf.contrib.learn.datasets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tfcompat_legacy.contrib.learn.datasets import synthetic
from tfcompat_legacy.contrib.learn.datasets.base import load_boston, load_iris
from tfcompat_legacy.contrib.learn.datasets.text_datasets import load_dbpedia
from tfcompat_legacy.restored.mnist import load_mnist

__all__ = ["DATASETS", "SYNTHETIC", "load_boston", "load_dataset", "load_iris", "make_dataset"]


DATASETS: dict[str, Callable[..., Any]] = {
    "iris": load_iris,
    "boston": load_boston,
    "mnist": load_mnist,
    "dbpedia": load_dbpedia,
}
SYNTHETIC: dict[str, Callable[..., Any]] = {"circles": synthetic.circles, "spirals": synthetic.spirals}


def _named(name: str, makers: Mapping[str, Callable[..., Any]]) -> Callable[..., Any]:
    if name not in makers:
        raise ValueError(f"There is no data set {name!r}. Choose from {sorted(makers)}.")
    return makers[name]


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Any:
    load = _named(name, DATASETS)
    return load(size, test_with_fake_data) if name == "dbpedia" else load()


def make_dataset(name: str, n_samples: int = 100, noise: float | None = None, seed: int | None = 42, *args: Any,
                 **kwargs: Any) -> Any:  # fmt: skip
    return _named(name, SYNTHETIC)(n_samples, noise, seed, *args, **kwargs)
