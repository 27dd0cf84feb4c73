"""Downloads, against a server on loopback."""

import gzip
import hashlib
import http.server
import threading
from functools import partial

import pytest
import run_probes
from tensorflow.examples.tutorials.mnist import input_data

from tfcompat_legacy.restored import mnist

FIRST_FILE = "train-images-idx3-ubyte.gz"


class Mirror(http.server.SimpleHTTPRequestHandler):
    def copyfile(self, source, output):
        self.server.requests.append(self.path)
        output.write(source.read(self.server.bytes_before_cut))

    def log_message(self, *args):
        pass


@pytest.fixture
def mirror(tmp_path_factory, monkeypatch):
    run_probes.load("mnist")
    from mnist import write_files

    folder = tmp_path_factory.mktemp("mirror")
    write_files(folder)
    with http.server.HTTPServer(("127.0.0.1", 0), partial(Mirror, directory=folder)) as server:
        server.requests, server.bytes_before_cut, server.folder = [], -1, folder
        server.url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("TFCOMPAT_MNIST_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for file in folder.iterdir():
            monkeypatch.setitem(mnist._SHA256, file.name, hashlib.sha256(file.read_bytes()).hexdigest())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def read(folder, **options):
    return input_data.read_data_sets(str(folder), validation_size=2, **options)


def test_downloads_once_with_a_progress_bar(mirror, tmp_path, capsys):
    folder = tmp_path / "new folder" / "data"
    assert [read(folder).train.num_examples for _ in range(2)] == [7, 7]
    assert len(mirror.requests) == len(list(folder.iterdir())) == 4
    assert f"{FIRST_FILE} [{'#' * 30}]" in capsys.readouterr().err


def test_a_cut_off_download_leaves_nothing_and_can_be_retried(mirror, tmp_path):
    mirror.bytes_before_cut = 20
    with pytest.raises(OSError, match="closed after 20 of"):
        read(tmp_path)
    assert list(tmp_path.iterdir()) == []
    mirror.bytes_before_cut = -1
    assert read(tmp_path).test.num_examples == 2


@pytest.mark.parametrize(
    ("damage", "cause"), [(lambda f: f.write_bytes(b"<html>"), "checksum"), (lambda f: f.unlink(), "404")]
)
def test_a_bad_download_leaves_nothing(mirror, tmp_path, damage, cause):
    damage(mirror.folder / FIRST_FILE)
    with pytest.raises(OSError, match=f"{cause}.*put the file at"):
        read(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_another_source_is_another_data_set(mirror, tmp_path, monkeypatch):
    monkeypatch.setitem(mnist._SHA256, FIRST_FILE, "not this file's")
    assert read(tmp_path / "by argument", source_url=mirror.url).train.num_examples == 7
    monkeypatch.setattr(input_data, "SOURCE_URL", mirror.url)
    assert read(tmp_path / "by assignment").train.num_examples == 7


def test_unpacked_files_are_used(mirror, tmp_path):
    for file in mirror.folder.iterdir():
        (tmp_path / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    assert read(tmp_path).test.images.tolist() == read(mirror.folder).test.images.tolist()
    assert mirror.requests == []


@pytest.mark.parametrize("damage", [lambda b: b[:30], lambda b: b"", lambda b: gzip.compress(gzip.decompress(b)[:-1])])
def test_a_damaged_file_is_named_and_kept(mirror, damage):
    file = mirror.folder / FIRST_FILE
    file.write_bytes(damaged := damage(file.read_bytes()))
    with pytest.raises(ValueError, match=f"{FIRST_FILE} is not a whole MNIST image file"):
        read(mirror.folder)
    assert file.read_bytes() == damaged


def test_the_default_mirror_is_https():
    assert input_data.DEFAULT_SOURCE_URL.startswith("https://")
