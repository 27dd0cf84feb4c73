"""tf.contrib.lookup: TensorFlow's own tables, with the arguments that they took there."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._exports import export
from tfcompat_legacy.private import contrib_misc as private
from tfcompat_legacy.runtime import target

_tables = private.lookup_ops
export(globals(), {
    __name__: """
        HashTable MutableDenseHashTable MutableHashTable index_table_from_tensor index_to_string
        index_to_string_table_from_tensor string_to_index string_to_index_table_from_file
        string_to_index_table_from_tensor""",
    private.__name__: "BaseSaverBuilder",
    _tables.__name__: """
        FastHashSpec HasherSpec IdTableWithHashBuckets InitializableLookupTableBase KeyValueTensorInitializer
        LookupInterface StrongHashSpec TableInitializerBase TextFileIdTableInitializer TextFileIndex
        TextFileInitializer TextFileStringTableInitializer index_table_from_file index_to_string_table_from_file""",
})  # fmt: skip


class _Shared:
    """Makes a table under the `shared_name` that it was given, so that other sessions reach the same one."""

    _wanted_name: str | None = None
    _shared_name: str | None

    def _create_resource(self) -> Any:
        if self._wanted_name or not tf.executing_eagerly():
            self._shared_name = self._wanted_name
        return super()._create_resource()  # type: ignore[misc]


class HashTable(_Shared, _tables.HashTable):  # type: ignore[name-defined]
    """A table that is filled once, by its initializer."""

    def __init__(self, initializer: Any, default_value: Any, shared_name: str | None = None,
                 name: str | None = None) -> None:  # fmt: skip
        self._wanted_name = shared_name
        super().__init__(initializer, default_value, name=name)


def _by_name(leading: list[str], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """A mutable table's last arguments. `shared_name` stood before `name` until 1.13."""
    names = [*leading, *(["shared_name"] if target.within("-1.13") else []), "name", "checkpoint"]
    if len(args) > len(names):
        raise TypeError(f"Too many positional arguments: the last ones are {', '.join(names)}.")
    return dict(**dict(zip(names, args, strict=False)), **kwargs)


class MutableHashTable(_Shared, _tables.MutableHashTable):  # type: ignore[name-defined]
    """A table that takes insertions, and is saved in checkpoints."""

    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, *args: Any, **kwargs: Any) -> None:
        options = _by_name([], args, kwargs)
        self._wanted_name = options.pop("shared_name", None)
        super().__init__(key_dtype, value_dtype, default_value, **options)


class MutableDenseHashTable(_Shared, _tables.DenseHashTable):  # type: ignore[name-defined]
    """A mutable table with open addressing. Before 1.13 it could not remove keys, and had no `deleted_key`."""

    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, empty_key: Any, *args: Any,
                 **kwargs: Any) -> None:  # fmt: skip
        options = _by_name([*(["deleted_key"] if target.within("1.13-") else []), "initial_num_buckets"], args, kwargs)
        self._wanted_name = options.pop("shared_name", None)
        if "deleted_key" not in options:
            unlikely = "\0deleted\0" if key_dtype == tf.string else np.array(key_dtype.min + 12345, key_dtype.name)
            options["deleted_key"] = tf.fill(tf.shape(tf.convert_to_tensor(empty_key, key_dtype)), unlikely)
        super().__init__(key_dtype, value_dtype, default_value, empty_key, **options)


def index_table_from_tensor(mapping: Any, num_oov_buckets: int = 0, default_value: int = -1,
                            hasher_spec: Any = _tables.FastHashSpec, dtype: Any = tf.string,
                            name: str | None = None) -> Any:  # fmt: skip
    """A table from each item of `mapping` to its position."""
    return _tables.index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, dtype, name)


def index_to_string_table_from_tensor(mapping: Any, default_value: Any = "UNK", name: str | None = None) -> Any:
    """A table from positions to the items of `mapping`."""
    return _tables.index_to_string_table_from_tensor(mapping, default_value, name)


def string_to_index_table_from_tensor(mapping: Any, num_oov_buckets: int = 0, default_value: int = -1,
                                      hasher_spec: Any = _tables.FastHashSpec,
                                      name: str | None = None) -> Any:  # fmt: skip
    return index_table_from_tensor(mapping, num_oov_buckets, default_value, hasher_spec, name=name)


def string_to_index_table_from_file(vocabulary_file: Any = None, num_oov_buckets: int = 0,
                                    vocab_size: int | None = None, default_value: int = -1,
                                    hasher_spec: Any = _tables.FastHashSpec,
                                    name: str | None = None) -> Any:  # fmt: skip
    return _tables.index_table_from_file(
        vocabulary_file, num_oov_buckets, vocab_size, default_value, hasher_spec, name=name
    )


def string_to_index(tensor: Any, mapping: Any, default_value: int = -1, name: str | None = None) -> Any:
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(tensor: Any, mapping: Any, default_value: Any = "UNK", name: str | None = None) -> Any:
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)
