"""tensorflow.models.rnn.ptb.reader: the Penn Treebank's text as word ids."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tfcompat_legacy.runtime.modern import np, tf

__all__ = ["_build_vocab", "_file_to_word_ids", "_read_words", "ptb_iterator", "ptb_producer", "ptb_raw_data"]
_TOO_SHORT = "the data is too short for one batch: decrease batch_size or num_steps"


def _read_words(filename: str) -> list[str]:
    """`<eos>` stands for each line's end, and is a word of its own only between spaces, as in the Treebank."""
    with tf.io.gfile.GFile(filename, "rb") as file:
        return file.read().decode("utf-8-sig").replace("\r\n", "\n").replace("\n", "<eos>").split()


def _build_vocab(filename: str) -> dict[str, int]:
    """Ids by falling frequency, and then by spelling."""
    counts = Counter(_read_words(filename))
    return {word: index for index, word in enumerate(sorted(counts, key=lambda word: (-counts[word], word)))}


def _file_to_word_ids(filename: str, word_to_id: Mapping[str, int]) -> list[int]:
    return [word_to_id[word] for word in _read_words(filename) if word in word_to_id]


def ptb_raw_data(data_path: str | None = None) -> tuple[Any, ...]:
    """The training, validation and test ids, and the size of the vocabulary."""
    if data_path is None:
        raise ValueError("data_path must be the folder that holds ptb.train.txt, ptb.valid.txt and ptb.test.txt")
    paths = [os.path.join(data_path, f"ptb.{part}.txt") for part in ("train", "valid", "test")]
    vocabulary = _build_vocab(paths[0])
    return *(_file_to_word_ids(path, vocabulary) for path in paths), len(vocabulary)


def ptb_iterator(raw_data: Any, batch_size: int, num_steps: int) -> Iterator[tuple[Any, Any]]:
    """One epoch of arrays [batch_size, num_steps]: the words, and those that follow them."""
    length = len(raw_data) // batch_size
    if length <= num_steps:
        raise ValueError(_TOO_SHORT)
    rows = np.array(raw_data[: batch_size * length], np.int32).reshape(batch_size, length)
    for start in range(0, length - num_steps, num_steps):
        yield rows[:, start : start + num_steps], rows[:, start + 1 : start + num_steps + 1]


def ptb_producer(raw_data: Any, batch_size: int, num_steps: int, name: str | None = None) -> tuple[Any, Any]:
    """The same batches as tensors, from a queue that repeats them."""
    with tf.name_scope(name, "PTBProducer"):
        words = tf.convert_to_tensor(raw_data, tf.int32, name="raw_data")
        length = tf.size(words) // batch_size
        rows = tf.reshape(words[: batch_size * length], [batch_size, length])
        batches = (length - 1) // num_steps
        with tf.control_dependencies([tf.assert_positive(batches, message=_TOO_SHORT)]):
            batches = tf.identity(batches, name="epoch_size")
        start = tf.train.range_input_producer(batches, shuffle=False).dequeue() * num_steps
        return tf.slice(rows, [0, start], [batch_size, num_steps]), tf.slice(
            rows, [0, start + 1], [batch_size, num_steps]
        )
