"""The DBpedia titles and abstracts, from a local copy."""

from __future__ import annotations

import os

import numpy as np

from tfcompat_legacy.contrib.learn.datasets.base import Dataset, Datasets, load_csv_without_header

__all__ = ["load_dbpedia"]

_SMALL_STRIDE = 1000


def load_dbpedia(size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    if test_with_fake_data:
        raise NotImplementedError("The few sample rows that test_with_fake_data loaded are not included.")
    folder = os.path.join(os.getenv("TF_EXP_BASE_DIR", ""), "dbpedia_data", "dbpedia_csv")

    def load(name: str) -> Dataset:
        path = os.path.join(folder, name)
        if not os.path.exists(path):
            raise FileNotFoundError(f"{path} is missing: unpack dbpedia_csv.tar.gz into {os.path.dirname(folder)}.")
        stride = _SMALL_STRIDE if size == "small" else 1
        return Dataset(*(part[::stride].copy() for part in load_csv_without_header(path, np.int32, object, 0)))

    return Datasets(load("train.csv"), None, load("test.csv"))
