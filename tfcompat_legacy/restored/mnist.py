"""The MNIST reader of the old tutorials, with the batches that each version gave."""

from __future__ import annotations

import gzip
import math
import os
import struct
import zlib
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from tfcompat_legacy.restored.download import download
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.versions import span_of

__all__ = [
    "DEFAULT_SOURCE_URL", "SOURCE_URL", "DataSet", "Datasets", "dense_to_one_hot", "extract_images",
    "extract_labels", "load_mnist", "read_data_sets",
]  # fmt: skip

_MIRROR = "https://storage.googleapis.com/cvdf-datasets/mnist/"
SOURCE_URL = DEFAULT_SOURCE_URL = _MIRROR  # programs for 1.3 and earlier assign to SOURCE_URL
_SHA256 = {
    "train-images-idx3-ubyte.gz": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels-idx1-ubyte.gz": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images-idx3-ubyte.gz": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels-idx1-ubyte.gz": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}
_FAKE_EXAMPLES = 10000


class Datasets(NamedTuple):
    train: Any
    validation: Any
    test: Any


def _read_idx(file: IO[bytes], rank: int, compressed: bool = True) -> Any:
    """The unsigned bytes of an IDX file, which starts with a magic number and the size of each dimension."""
    print("Extracting", file.name)
    try:
        content = gzip.decompress(file.read()) if compressed else file.read()
        magic, *shape = struct.unpack_from(f">{rank + 1}I", content)
        if magic != 0x800 + rank:
            raise ValueError(f"its magic number is {magic}")
        return np.frombuffer(content, np.uint8, math.prod(shape), 4 * (rank + 1)).reshape(shape)
    except (OSError, EOFError, ValueError, OverflowError, struct.error, zlib.error) as error:
        kind = "image" if rank == 3 else "label"
        message = f"{file.name} is not a whole MNIST {kind} file ({error}). Delete it to have it downloaded again."
        raise ValueError(message) from error


def extract_images(f: IO[bytes]) -> Any:
    return _read_idx(f, 3)[..., np.newaxis]


def extract_labels(f: IO[bytes], one_hot: bool = False, num_classes: int = 10) -> Any:
    labels = _read_idx(f, 1)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def dense_to_one_hot(labels_dense: Any, num_classes: int = 10) -> Any:
    one_hot = np.zeros((len(labels_dense), num_classes))
    one_hot[np.arange(len(labels_dense)), labels_dense.ravel()] = 1
    return one_hot


class DataSet:
    def __init__(
        self,
        images: Any,
        labels: Any,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = "float32",
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        if seed is not None or target.within("1.2-"):  # these releases reseeded NumPy, with or without a seed
            graph_seed, op_seed = tf.get_seed(seed)
            np.random.seed(graph_seed if seed is None else op_seed)
        dtype = tf.as_dtype(dtype).base_dtype
        if dtype not in (tf.uint8, tf.float32):
            raise TypeError(f"images can be uint8 or float32, not {dtype.name}")
        if not fake_data:
            if len(images) != len(labels):
                raise ValueError(f"there are {len(images)} images and {len(labels)} labels")
            if reshape:
                images = images.reshape(len(images), images.shape[1] * images.shape[2])
            if dtype == tf.float32:
                images = images * np.float32(1 / 255) if images.dtype == np.uint8 else np.float32(images) * (1 / 255)
        self.one_hot = one_hot
        self._images, self._labels = images, labels
        self._num_examples = _FAKE_EXAMPLES if fake_data else len(images)
        self._epochs_completed = self._index_in_epoch = 0

    images = property(lambda self: self._images)
    labels = property(lambda self: self._labels)
    num_examples = property(lambda self: self._num_examples)
    epochs_completed = property(lambda self: self._epochs_completed)

    def next_batch(self, batch_size: int, fake_data: bool = False, shuffle: bool | None = None) -> tuple[Any, Any]:
        if fake_data:
            return [[1] * 784] * batch_size, [[1] + [0] * 9 if self.one_hot else 0] * batch_size
        # Before 1.1 there was no `shuffle`: the first epoch was in order, and an epoch's last rows were dropped.
        whole_batches = shuffle is None and target.decide(span_of("-1.0"), "The order of MNIST's batches")
        shuffle = shuffle is None or shuffle
        if shuffle and not whole_batches and self._epochs_completed == self._index_in_epoch == 0:
            self._shuffle()
        left = self._num_examples - self._index_in_epoch
        if batch_size <= left:
            return self._take(batch_size)
        if whole_batches and batch_size > self._num_examples:
            raise ValueError(f"a batch of {batch_size} is larger than the {self._num_examples} examples")
        rest = self._take(left)
        self._epochs_completed += 1
        self._index_in_epoch = 0
        if shuffle:
            self._shuffle()
        if whole_batches:
            return self._take(batch_size)
        images, labels = map(np.concatenate, zip(rest, self._take(batch_size - left), strict=True))
        return images, labels

    def _take(self, count: int) -> tuple[Any, Any]:
        rows = slice(self._index_in_epoch, self._index_in_epoch + count)
        self._index_in_epoch += count
        return self._images[rows], self._labels[rows]

    def _shuffle(self) -> None:
        order = np.random.permutation(self._num_examples)
        self._images, self._labels = self._images[order], self._labels[order]


def _load(folder: str, name: str, rank: int, source_url: str) -> Any:
    path = Path(folder, name)
    if not path.exists() and path.with_suffix("").is_file():  # browsers unpack what they download
        path = path.with_suffix("")
    elif not path.exists():
        if source_url == _MIRROR or "yann.lecun.com/exdb/mnist" in source_url:  # that site no longer serves them
            download((os.environ.get("TFCOMPAT_MNIST_URL") or _MIRROR).rstrip("/") + "/" + name, path, _SHA256[name])
        else:  # another data set in the same format
            download(source_url + name, path)
    with path.open("rb") as file:
        return _read_idx(file, rank, path.suffix == ".gz")


def read_data_sets(
    train_dir: str,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = "float32",
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = None,
) -> Datasets:
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in range(3)))

    def load(part: str) -> tuple[Any, Any]:
        images = _load(train_dir, f"{part}-images-idx3-ubyte.gz", 3, source_url or SOURCE_URL)
        labels = _load(train_dir, f"{part}-labels-idx1-ubyte.gz", 1, source_url or SOURCE_URL)
        return images[..., np.newaxis], dense_to_one_hot(labels) if one_hot else labels

    (images, labels), test = load("train"), load("t10k")
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size must be between 0 and {len(images)}, but is {validation_size}")
    train = images[validation_size:], labels[validation_size:]
    validation = images[:validation_size], labels[:validation_size]
    return Datasets(*(DataSet(*part, dtype=dtype, reshape=reshape, seed=seed) for part in (train, validation, test)))


def load_mnist(train_dir: str = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)
