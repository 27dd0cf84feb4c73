"""The files that the helpers of tensorflow.models read and write."""

import gzip
import io
import tarfile

import pytest

from tfcompat_legacy.restored.models import ptb_reader, translation_data

TEXT = " the cat \n a cat , the cat \n"


@pytest.mark.parametrize(
    "saved", [TEXT.encode(), TEXT.replace("\n", "\r\n").encode("utf-8-sig")], ids=["plain", "windows"]
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, saved):
    text, vocabulary, ids = (tmp_path / name for name in ("my text", "vocabulary", "ids"))
    text.write_bytes(saved)
    assert ptb_reader._build_vocab(str(text)) == {"cat": 0, "<eos>": 1, "the": 2, ",": 3, "a": 4}
    translation_data.create_vocabulary(str(vocabulary), str(text), 6)
    translation_data.data_to_token_ids(str(text), str(ids), str(vocabulary))
    assert ids.read_text() == "5 4\n3 4 3 5 4\n"


def test_ptb_iterator_gives_each_word_its_successor():
    batches = [(x.tolist(), y.tolist()) for x, y in ptb_reader.ptb_iterator(range(13), 2, 2)]
    assert batches == [([[0, 1], [6, 7]], [[1, 2], [7, 8]]), ([[2, 3], [8, 9]], [[3, 4], [9, 10]])]
    with pytest.raises(ValueError, match="too short"):
        next(ptb_reader.ptb_iterator(range(4), 2, 2))


def test_an_interrupted_file_is_not_taken_for_finished(tmp_path):
    (tmp_path / "text").write_text(TEXT)
    paths = [str(tmp_path / name) for name in ("text", "ids", "text")]
    with pytest.raises(ZeroDivisionError):
        translation_data.data_to_token_ids(*paths, tokenizer=lambda line: 1 / 0)
    assert not (tmp_path / "ids").exists()


def test_only_the_corpus_is_taken_from_its_archive(tmp_path):
    stem, packed = "giga-fren.release2.fixed", gzip.compress(b"text\n")
    with tarfile.open(tmp_path / "source.tar", "w") as archive:
        for name in (f"{stem}.en.gz", f"{stem}.fr.gz", "other"):
            entry = tarfile.TarInfo(name)
            entry.size = len(packed)
            archive.addfile(entry, io.BytesIO(packed))
    folder = tmp_path / "data"
    translation_data.maybe_download(str(folder), "training-giga-fren.tar", (tmp_path / "source.tar").as_uri())
    assert translation_data.get_wmt_enfr_train_set(str(folder)) == str(folder / stem)
    assert sorted(file.name for file in folder.iterdir()) == [f"{stem}.en", f"{stem}.fr", "training-giga-fren.tar"]
    assert (folder / f"{stem}.fr").read_bytes() == b"text\n"
