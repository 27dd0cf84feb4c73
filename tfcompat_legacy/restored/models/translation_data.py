"""tensorflow.models.rnn.translate.data_utils: vocabularies and token ids. Words are bytes.

An existing output file is taken as finished, so each is written under another name and then renamed.
"""

from __future__ import annotations

import codecs
import gzip
import os
import re
import shutil
import tarfile
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tfcompat_legacy.runtime.modern import tf

__all__ = [
    "EOS_ID", "GO_ID", "PAD_ID", "UNK_ID", "_DIGIT_RE", "_EOS", "_GO", "_PAD", "_START_VOCAB", "_UNK", "_WORD_SPLIT",
    "basic_tokenizer", "create_vocabulary", "data_to_token_ids", "get_wmt_enfr_dev_set", "get_wmt_enfr_train_set",
    "gunzip_file", "initialize_vocabulary", "maybe_download", "prepare_wmt_data", "sentence_to_token_ids",
]  # fmt: skip

_START_VOCAB = [b"_PAD", b"_GO", b"_EOS", b"_UNK"]
_PAD, _GO, _EOS, _UNK = _START_VOCAB
PAD_ID, GO_ID, EOS_ID, UNK_ID = range(4)
_WORD_SPLIT = re.compile(rb"""([.,!?"':;)(])""")
_DIGIT_RE = re.compile(rb"\d")
_WMT = "https://www.statmt.org/"
_LANGUAGES = ("en", "fr")

Tokenizer = Callable[[Any], list[Any]] | None


@contextmanager
def _writing(path: str) -> Iterator[Any]:
    with tf.io.gfile.GFile(unfinished := f"{path}.unfinished", "wb") as file:
        file.write(b"")  # a GFile is only created by its first write
        yield file
    tf.io.gfile.rename(unfinished, path, overwrite=True)


def _lines(path: str) -> Iterator[bytes]:
    with tf.io.gfile.GFile(path, "rb") as file:
        for index, line in enumerate(file):
            yield line if index else line.removeprefix(codecs.BOM_UTF8)


def basic_tokenizer(sentence: bytes | str) -> list[bytes]:
    """Split at white space, and make each punctuation mark a word."""
    return _WORD_SPLIT.sub(rb" \1 ", tf.compat.as_bytes(sentence)).split()


def _words(sentence: bytes | str, tokenizer: Tokenizer, normalize_digits: bool) -> list[bytes]:
    words = [tf.compat.as_bytes(word) for word in (tokenizer or basic_tokenizer)(sentence)]
    return [_DIGIT_RE.sub(b"0", word) for word in words] if normalize_digits else words


def create_vocabulary(
    vocabulary_path: str,
    data_path: str,
    max_vocabulary_size: int,
    tokenizer: Tokenizer = None,
    normalize_digits: bool = True,
) -> None:
    """Write the special words and then the commonest ones, one a line, unless the file exists."""
    if tf.io.gfile.exists(vocabulary_path):
        return
    counts = Counter(word for line in _lines(data_path) for word in _words(line, tokenizer, normalize_digits))
    words = _START_VOCAB + [word for word, _ in counts.most_common(max_vocabulary_size)]
    with _writing(vocabulary_path) as file:
        file.write(b"".join(word + b"\n" for word in words[:max_vocabulary_size]))


def initialize_vocabulary(vocabulary_path: str) -> tuple[dict[bytes, int], list[bytes]]:
    """The ids by word, and the words by id."""
    if not tf.io.gfile.exists(vocabulary_path):
        raise ValueError(f"there is no vocabulary file at {vocabulary_path}")
    words = [line.strip() for line in _lines(vocabulary_path)]
    return {word: index for index, word in enumerate(words)}, words


def sentence_to_token_ids(
    sentence: bytes | str, vocabulary: Mapping[bytes, int], tokenizer: Tokenizer = None, normalize_digits: bool = True
) -> list[int]:
    return [vocabulary.get(word, UNK_ID) for word in _words(sentence, tokenizer, normalize_digits)]


def data_to_token_ids(
    data_path: str, target_path: str, vocabulary_path: str, tokenizer: Tokenizer = None, normalize_digits: bool = True
) -> None:
    """Write each line's ids, unless the file exists."""
    if tf.io.gfile.exists(target_path):
        return
    vocabulary, _ = initialize_vocabulary(vocabulary_path)
    with _writing(target_path) as file:
        for line in _lines(data_path):
            ids = sentence_to_token_ids(line, vocabulary, tokenizer, normalize_digits)
            file.write(" ".join(map(str, ids)) + "\n")


def maybe_download(directory: str, filename: str, url: str) -> str:
    """The path of the file, which is fetched if it is not there."""
    path = os.path.join(directory, filename)
    if not os.path.exists(path):
        os.makedirs(directory, exist_ok=True)
        print(f"Downloading {url} to {path}")
        with urllib.request.urlopen(url, timeout=60) as response, _writing(path) as file:
            shutil.copyfileobj(response, file)
            if missing := getattr(response, "length", None):
                raise OSError(f"the download of {url} ended {missing} bytes early")
    return path


def gunzip_file(gz_path: Any, new_path: str) -> None:
    with gzip.open(gz_path) as packed, _writing(new_path) as file:
        shutil.copyfileobj(packed, file)


def _corpus(directory: str, name: str, archive_path: str, member: str) -> str:
    """The common start of the two languages' paths. Only their own files are taken from the archive."""
    stem = os.path.join(directory, name)
    for language in _LANGUAGES:
        if not os.path.exists(path := f"{stem}.{language}"):
            with tarfile.open(maybe_download(directory, archive_path.split("/")[-1], _WMT + archive_path)) as archive:
                wanted = member.format(f"{name}.{language}")
                entry = next((entry for entry in archive if entry.name.removeprefix("./") == wanted), None)
                if entry is None or (source := archive.extractfile(entry)) is None:
                    raise ValueError(f"{archive.name!r} does not hold the file {wanted}")
                if wanted.endswith(".gz"):
                    gunzip_file(source, path)
                else:
                    with _writing(path) as file:
                        shutil.copyfileobj(source, file)
    return stem


def get_wmt_enfr_train_set(directory: str) -> str:
    return _corpus(directory, "giga-fren.release2.fixed", "wmt10/training-giga-fren.tar", "{}.gz")


def get_wmt_enfr_dev_set(directory: str) -> str:
    return _corpus(directory, "newstest2013", "wmt15/dev-v2.tgz", "dev/{}")


def prepare_wmt_data(
    data_dir: str, en_vocabulary_size: int, fr_vocabulary_size: int, tokenizer: Tokenizer = None
) -> tuple[str, ...]:
    """The paths of the training ids, the development ids and the vocabularies, each in English and then French."""
    train, development = get_wmt_enfr_train_set(data_dir), get_wmt_enfr_dev_set(data_dir)
    paths = []
    for language, size in zip(_LANGUAGES, (en_vocabulary_size, fr_vocabulary_size), strict=True):
        vocabulary = os.path.join(data_dir, f"vocab{size}.{language}")
        create_vocabulary(vocabulary, f"{train}.{language}", size, tokenizer)
        ids = {stem: f"{stem}.ids{size}.{language}" for stem in (train, development)}
        for stem, path in ids.items():
            data_to_token_ids(f"{stem}.{language}", path, vocabulary, tokenizer)
        paths.append([*ids.values(), vocabulary])
    return tuple(path for pair in zip(*paths, strict=True) for path in pair)
