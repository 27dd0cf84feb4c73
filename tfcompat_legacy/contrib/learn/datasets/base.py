"""Small tables from CSV files."""

from __future__ import annotations

import csv
import io
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.restored.download import download
from tfcompat_legacy.restored.mnist import Datasets

__all__ = [
    "Dataset", "Datasets", "load_boston", "load_csv_with_header", "load_csv_without_header", "load_iris",
    "maybe_download",
]  # fmt: skip


class Dataset(NamedTuple):
    data: Any
    target: Any


def _rows(filename: str) -> list[list[str]]:
    with tf.io.gfile.GFile(os.fspath(filename), "rb") as file:
        return [row for row in csv.reader(io.StringIO(file.read().decode("utf-8-sig"), newline="")) if row]


def _table(filename: str, rows: list[list[str]], target_dtype: Any, features_dtype: Any, target_column: int) -> Dataset:
    try:
        target = np.array([row.pop(target_column) for row in rows], target_dtype)
        return Dataset(np.array(rows, features_dtype), target)
    except (ValueError, IndexError) as error:
        raise ValueError(f"{filename} is not a comma-separated table of the given types: {error}") from error


def load_csv_without_header(filename: str, target_dtype: Any, features_dtype: Any, target_column: int = -1) -> Dataset:
    return _table(filename, _rows(filename), target_dtype, features_dtype, target_column)


def load_csv_with_header(filename: str, target_dtype: Any, features_dtype: Any, target_column: int = -1) -> Dataset:
    """The first line starts with the numbers of rows and of features. Rows that the file lacks are zeros."""
    header, *rows = _rows(filename) or [[]]
    if len(header) < 2 or not all(cell.strip().isdigit() for cell in header[:2]):
        raise ValueError(f"{filename} must start with its numbers of rows and features, as in 120,4, not {header}")
    count, width = map(int, header[:2])
    data, target = _table(filename, rows, target_dtype, features_dtype, target_column)
    if len(data) > count or data.shape[1:] != (width,):
        raise ValueError(f"{filename} announces {count} rows of {width} features, but holds {data.shape}")
    missing = count - len(data)
    if missing:
        tf.logging.warning("%s holds %d rows fewer than its first line says. They are zeros.", filename, missing)
    return Dataset(np.pad(data, [(0, missing), (0, 0)]), np.pad(target, (0, missing)))


def load_iris(data_path: str | None = None) -> Dataset:
    if data_path is not None:
        return load_csv_with_header(data_path, int, float)
    try:
        from sklearn import datasets
    except ImportError as error:
        raise ImportError("The iris table comes from scikit-learn: install it, or give data_path.") from error
    data, target = datasets.load_iris(return_X_y=True)
    data[[34, 37]] = data[9]  # TensorFlow had the UCI copy, in which these two rows repeat the tenth
    return Dataset(data, target)


def load_boston(data_path: str | None = None) -> Dataset:
    if data_path is None:
        raise FileNotFoundError(
            "The Boston housing table is not included. Give data_path: the file is "
            "contrib/learn/python/learn/datasets/data/boston_house_prices.csv in any TensorFlow 1.x package."
        )
    return load_csv_with_header(data_path, float, float)


def maybe_download(filename: str, work_directory: str, source_url: str) -> str:
    """The path of `filename` in `work_directory`. If it is not there, it is fetched, whole or not at all."""
    path = os.path.join(work_directory, filename)
    if not os.path.exists(path):
        download(source_url, Path(path))
        print("Successfully downloaded", filename, os.path.getsize(path), "bytes.")
    return path
