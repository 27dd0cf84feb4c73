"""What the probes cannot show of tf.contrib.learn and tf.estimator: old files, bad input, and every name."""

import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from tensorflow.contrib import learn
from tensorflow.contrib.learn.python.learn.datasets import base

from tfcompat_legacy.contrib.learn.learn_io.data_feeder import Feeder
from tfcompat_legacy.runtime import history, overlay

Processor = learn.preprocessing.VocabularyProcessor
# Each was saved by that release, fitted on ["the café the kiln", "the kiln café"].
OLD_VOCABULARIES = Path(__file__).parent / "saved_vocabularies"


@pytest.mark.parametrize("release", ["0.12", "1.15"])
@pytest.mark.parametrize("load", [Processor.restore, lambda path: pickle.loads(Path(path).read_bytes())])
def test_old_vocabulary_loads(release, load):
    processor = load(str(OLD_VOCABULARIES / release))
    assert isinstance(processor, Processor)
    assert next(processor.transform(["kiln café clay"])).tolist() == [3, 2, 0, 0]


def by_commas(documents):
    return (document.split(",") for document in documents)


class OwnProcessor(Processor):
    pass


def test_restores_the_programs_tokenizer_and_subclass(tmp_path):
    OwnProcessor(3, tokenizer_fn=by_commas).fit(np.array(["a b,c"])).save(str(tmp_path / "my words"))
    restored = Processor.restore(str(tmp_path / "my words"))
    assert type(restored) is OwnProcessor
    assert next(restored.transform(["c,a b"])).tolist() == [2, 1, 0]


def make_folder(path):
    os.mkdir(path)


@pytest.mark.parametrize("function", [os.mkdir, make_folder])
def test_restore_calls_nothing_that_the_file_names(function, tmp_path):
    class Call:
        def __reduce__(self):
            return function, (str(tmp_path / "made"),)

    (tmp_path / "vocabulary").write_bytes(pickle.dumps(Call()))
    with pytest.raises(pickle.UnpicklingError, match="Cannot restore a VocabularyProcessor"):
        Processor.restore(str(tmp_path / "vocabulary"))
    assert not (tmp_path / "made").exists()


def test_failed_save_keeps_the_earlier_file(tmp_path):
    path = str(tmp_path / "vocabulary")
    Processor(2).save(path)
    with pytest.raises((pickle.PicklingError, AttributeError)):
        Processor(3, tokenizer_fn=lambda documents: documents).save(path)
    assert Processor.restore(path).max_document_length == 2


@given(st.lists(st.lists(st.sampled_from(["a", "b", "it's", "é"]), max_size=5), min_size=1), st.integers(1, 6))
def test_reverse_gives_back_the_words(documents, length):
    processor = Processor(length)
    texts = processor.reverse(processor.fit_transform([" ".join(words) for words in documents]))
    assert [text.split() for text in texts] == [(words + ["<UNK>"] * length)[:length] for words in documents]


@given(rows=st.integers(1, 20), batch_size=st.none() | st.integers(1, 25), training=st.booleans())
def test_a_pass_feeds_each_row_once_with_its_label(rows, batch_size, training):
    feeder = Feeder(np.arange(rows), -np.arange(rows), batch_size, training)
    with tf.Graph().as_default():
        x, y = feeder.input_fn()
    feeds = [feeder.feed_fn() for _ in range(0, rows, batch_size or rows)]
    assert all((feed[x][:, 0] == -feed[y]).all() for feed in feeds)
    assert sorted(np.concatenate([feed[x][:, 0] for feed in feeds])) == list(range(rows))


@pytest.mark.parametrize(
    "text", [b"2,1\n1.5,0\n2,1\n", b"\xef\xbb\xbf2,1\r\n1.5,0\r\n2,1\r\n\r\n", b'2,1,a\r"1.5",0\r2,1']
)
def test_csv_as_people_save_it(text, tmp_path):
    (tmp_path / "my table.csv").write_bytes(text)
    data, target = base.load_csv_with_header(tmp_path / "my table.csv", int, float)
    assert (data.tolist(), target.tolist()) == ([[1.5], [2.0]], [0, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "must start with"),
        (b"length,kind\n1,0\n", "must start with"),
        (b"1,1\n1;0\n", "comma-separated"),
        (b"1,2\n1,0\n", "announces 1 rows of 2"),
        ("1,1\n1,0\n".encode("utf-16"), "utf-8"),
    ],
)
def test_bad_csv(text, message, tmp_path):
    (tmp_path / "table.csv").write_bytes(text)
    with pytest.raises(ValueError, match=message):
        base.load_csv_with_header(tmp_path / "table.csv", int, float)


def test_maybe_download_fetches_once(tmp_path):
    source = tmp_path / "source"
    source.write_text("rows")
    path = base.maybe_download("table", tmp_path / "data", source.as_uri())
    source.unlink()
    assert Path(base.maybe_download("table", tmp_path / "data", source.as_uri())).read_text() == "rows"
    assert os.listdir(tmp_path / "data") == [os.path.basename(path)]


def test_dbpedia_from_a_local_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_EXP_BASE_DIR", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="unpack dbpedia_csv"):
        learn.datasets.load_dataset("dbpedia")
    folder = tmp_path / "dbpedia_data" / "dbpedia_csv"
    folder.mkdir(parents=True)
    for name in ("train.csv", "test.csv"):
        (folder / name).write_text("".join(f'{row},"title","a, b"\n' for row in range(1001)))
    small = learn.datasets.load_dataset("dbpedia").train
    assert (small.target.tolist(), small.data[0].tolist()) == ([0, 1000], ["title", "a, b"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.fit(), "either x or input_fn"),
        (lambda model: model.fit(np.ones(3), np.ones(2)), r"one number of rows.*\[2, 3\]"),
        (lambda model: model.fit(np.ones(3), np.ones(3), steps=1, max_steps=1), "not both"),
        (lambda model: model.fit(np.ones(3), np.ones(3), steps=1), r"\(predictions, loss, train_op\)"),
        (lambda model: model.fit(input_fn=print, batch_size=2), "must be left out"),
        (lambda model: model.predict(np.ones(3)), "Couldn't find trained model"),
    ],
)
def test_bad_estimator_calls(call, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        call(learn.Estimator(lambda features, labels: features, tmp_path))


def test_strategy_across_machines_is_refused(monkeypatch):
    cluster = {"chief": ["localhost:1"], "worker": ["localhost:2"]}
    monkeypatch.setenv("TF_CONFIG", json.dumps({"cluster": cluster, "task": {"type": "chief", "index": 0}}))
    with pytest.raises(NotImplementedError, match="parameter servers"):
        tf.estimator.RunConfig(train_distribute=tf.distribute.OneDeviceStrategy("/cpu:0"))


def test_several_towers_are_refused():
    with pytest.raises(NotImplementedError, match="MirroredStrategy"):
        tf.contrib.estimator.replicate_model_fn(print, devices=["/cpu:0", "/cpu:1"])


def test_every_estimator_name_resolves_but_the_boosted_trees():
    names = [name for name in history.names() if name.startswith(("tf.estimator.", "tf.python.estimator."))]
    missing = [name for name in names if not hasattr(overlay.resolve(name.rpartition(".")[0]), name.split(".")[-1])]
    assert len(names) > 140
    assert {name.split(".")[-1] for name in missing} == {
        "BoostedTreesClassifier",
        "BoostedTreesEstimator",
        "BoostedTreesRegressor",
    }
