"""Turn text and categories into ids."""

from __future__ import annotations

import collections
import itertools
import math
import pickle
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.learn_io.pandas_io import extract_pandas_matrix as setup_processor_data_feeder

__all__ = [
    "TOKENIZER_RE", "ByteProcessor", "CategoricalProcessor", "CategoricalVocabulary", "VocabularyProcessor",
    "setup_processor_data_feeder", "tokenizer",
]  # fmt: skip

# An acronym, one hump of a CamelCase word, or a word with its apostrophes and hyphens.
TOKENIZER_RE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|['\w-]+")


def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    return (TOKENIZER_RE.findall(document) for document in iterator)


class CategoricalVocabulary:
    """Numbers categories from 1 as they come. The attributes keep their old names: pickles and programs use them."""

    def __init__(self, unknown_token: Hashable = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token = unknown_token
        self._support_reverse = support_reverse
        self._freq: dict[Any, int] = collections.defaultdict(int)
        self._freeze = False
        self._number([])

    def _number(self, categories: Iterable[Hashable]) -> None:
        self._reverse_mapping = [self._unknown_token, *categories]
        self._mapping = {category: index for index, category in enumerate(self._reverse_mapping)}

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Hashable) -> int:
        """The id of `category`. A new one gets the next id, or 0 once the vocabulary is frozen."""
        if not self._freeze and category not in self._mapping:
            self._mapping[category] = len(self._mapping)
            if self._support_reverse:
                self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: Hashable, count: int = 1) -> None:
        if self.get(category) > 0:
            self._freq[category] = self._freq.get(category, 0) + count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep the categories whose counts lie strictly between the limits, and number them by falling count."""
        counts, limit = self._freq, max_frequency if max_frequency > 0 else math.inf
        kept = [category for category, count in counts.items() if min_frequency < count < limit]
        kept.sort(key=lambda category: (-counts[category], isinstance(category, str), category))
        self._number(kept)
        self._freq = {category: counts[category] for category in kept}

    def reverse(self, class_id: int) -> Any:
        if not self._support_reverse:
            raise ValueError("This vocabulary cannot look up ids: it was made with support_reverse=False.")
        return self._reverse_mapping[class_id]


def _finish(vocabulary: CategoricalVocabulary, min_frequency: int) -> None:
    if min_frequency > 0:
        vocabulary.trim(min_frequency)
    vocabulary.freeze()


def _padded(ids: Iterable[int], length: int, dtype: type) -> np.ndarray:
    return np.fromiter(itertools.chain(ids, itertools.repeat(0)), dtype, length)


class VocabularyProcessor:
    """Maps documents to rows of word ids, cut or padded with 0 to one length."""

    def __init__(self, max_document_length: int, min_frequency: int = 0, vocabulary: Any = None,
                 tokenizer_fn: Callable[..., Any] | None = None) -> None:  # fmt: skip
        self.max_document_length = max_document_length
        self.min_frequency = min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[Any], unused_y: Any = None) -> VocabularyProcessor:
        for token in itertools.chain.from_iterable(self._tokenizer(raw_documents)):
            self.vocabulary_.add(token)
        _finish(self.vocabulary_, self.min_frequency)
        return self

    def fit_transform(self, raw_documents: Iterable[Any], unused_y: Any = None) -> Iterator[np.ndarray]:
        self.fit(raw_documents)
        return self.transform(raw_documents)

    def transform(self, raw_documents: Iterable[Any]) -> Iterator[np.ndarray]:
        for tokens in self._tokenizer(raw_documents):
            yield _padded(map(self.vocabulary_.get, tokens), self.max_document_length, np.int64)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, ids)) for ids in documents)

    def save(self, filename: str) -> None:
        data = pickle.dumps(self)  # first, so that a tokenizer that cannot be pickled costs no earlier file
        with tf.io.gfile.GFile(filename, "wb") as file:
            file.write(data)

    @classmethod
    def restore(cls, filename: str) -> VocabularyProcessor:
        """Load what `save` wrote, here or on old TensorFlow."""
        from tfcompat_legacy.contrib.learn.saved_vocabulary import load_processor

        return load_processor(filename)


class ByteProcessor:
    """Maps documents to rows of their UTF-8 bytes."""

    def __init__(self, max_document_length: int) -> None:
        self.max_document_length = max_document_length

    def fit(self, x: Iterable[str | bytes]) -> None:
        """There is nothing to learn."""

    def transform(self, x: Iterable[str | bytes]) -> Iterator[np.ndarray]:
        return (_padded(tf.compat.as_bytes(document), self.max_document_length, np.uint8) for document in x)

    def fit_transform(self, x: Iterable[str | bytes]) -> Iterator[np.ndarray]:
        return self.transform(x)

    def reverse(self, x: Iterable[np.ndarray]) -> Iterator[str]:
        """A row that is not UTF-8, as when it was cut inside a character, gives ""."""
        for row in x:
            try:
                yield row.astype(np.uint8).tobytes().rstrip(b"\0").decode()
            except UnicodeDecodeError:
                yield ""


def _is_missing(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


class CategoricalProcessor:
    """Maps each column of a table to ids, with 0 for missing and unknown values."""

    def __init__(self, min_frequency: int = 0, share: bool = False, vocabularies: Any = None) -> None:
        self.min_frequency = min_frequency
        self.share = share
        self.vocabularies_ = vocabularies

    def freeze(self, freeze: bool = True) -> None:
        if self.vocabularies_ is None:
            raise ValueError("This CategoricalProcessor has no vocabularies yet: fit it on at least one row.")
        for vocabulary in self.vocabularies_:
            vocabulary.freeze(freeze)

    def fit(self, x: Any, unused_y: Any = None) -> CategoricalProcessor:
        shared = CategoricalVocabulary()
        for row in setup_processor_data_feeder(x):
            if self.vocabularies_ is None:
                self.vocabularies_ = [shared if self.share else CategoricalVocabulary() for _ in row]
            for column, value in enumerate(row):
                if not _is_missing(value):
                    self.vocabularies_[column].add(value)
        for vocabulary in self.vocabularies_ or ():
            _finish(vocabulary, self.min_frequency)
        return self

    def fit_transform(self, x: Any, unused_y: Any = None) -> Iterator[np.ndarray]:
        return self.fit(x).transform(x)

    def transform(self, x: Any) -> Iterator[np.ndarray]:
        self.freeze()
        for row in setup_processor_data_feeder(x):
            yield np.array([self.vocabularies_[column].get(value) for column, value in enumerate(row)], np.int64)
