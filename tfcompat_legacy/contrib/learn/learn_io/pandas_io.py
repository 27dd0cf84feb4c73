"""Arrays from pandas tables. Anything else passes through."""

from __future__ import annotations

import importlib.util
import sys
from typing import Any

__all__ = ["HAS_DASK", "HAS_PANDAS", "extract_pandas_data", "extract_pandas_labels", "extract_pandas_matrix"]

HAS_PANDAS = importlib.util.find_spec("pandas") is not None
HAS_DASK = False


def _is_table(data: Any) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def _numbers(table: Any) -> Any:
    if others := {name: str(dtype) for name, dtype in table.dtypes.items() if dtype.kind not in "biuf"}:
        raise ValueError(f"Each column must hold ints, floats or bools, but these do not: {others}")
    return table.to_numpy()


def extract_pandas_matrix(data: Any) -> Any:
    return data.to_numpy() if _is_table(data) else data


def extract_pandas_data(data: Any) -> Any:
    return _numbers(data).astype(float) if _is_table(data) else data


def extract_pandas_labels(labels: Any) -> Any:
    if not _is_table(labels):
        return labels
    if len(labels.columns) > 1:
        raise ValueError(f"A table of labels must have one column, not {list(labels.columns)}")
    return _numbers(labels)
