"""tf.contrib.lookup: TensorFlow's own tables, with the arguments that they took there."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._exports import export
from tfcompat_legacy.private import contrib_misc as private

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


class MutableHashTable(_Shared, _tables.MutableHashTable):  # type: ignore[name-defined]
    """A table that takes insertions, and is saved in checkpoints."""

    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, name: str = "MutableHashTable",
                 checkpoint: bool = True, shared_name: str | None = None) -> None:  # fmt: skip
        self._wanted_name = shared_name
        super().__init__(key_dtype, value_dtype, default_value, name, checkpoint)


class MutableDenseHashTable(_Shared, _tables.DenseHashTable):  # type: ignore[name-defined]
    """A mutable table with open addressing. Before 1.13 it could not remove keys, and had no `deleted_key`."""

    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any, empty_key: Any, deleted_key: Any = None,
                 initial_num_buckets: int | None = None, name: str = "MutableDenseHashTable", checkpoint: bool = True,
                 shared_name: str | None = None) -> None:  # fmt: skip
        self._wanted_name = shared_name
        if deleted_key is None:
            empty_key = tf.convert_to_tensor(empty_key, key_dtype)
            unlikely = "\0deleted\0" if key_dtype == tf.string else np.array(key_dtype.min + 12345, key_dtype.name)
            deleted_key = tf.fill(tf.shape(empty_key), unlikely)
        super().__init__(key_dtype, value_dtype, default_value, empty_key, deleted_key, initial_num_buckets, name,
                         checkpoint)  # fmt: skip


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
