"""Download a file so that it appears whole and checked, or not at all."""

from __future__ import annotations

import hashlib
import http.client
import os
import sys
import tempfile
import urllib.request
from pathlib import Path

_CHUNK_BYTES = 1 << 16
_TIMEOUT_SECONDS = 60
_BAR_WIDTH = 30


class DownloadError(OSError):
    pass


def download(url: str, destination: Path, sha256: str | None = None) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".download-") as folder:
        partial = Path(folder, destination.name)
        try:
            digest = _fetch(url, partial)
            if sha256 not in (None, digest):
                raise OSError(f"its SHA-256 checksum is {digest}, not {sha256}")
        except (OSError, http.client.HTTPException) as error:
            advice = f"Try again, or put the file at {destination} yourself"
            raise DownloadError(f"could not download {url}: {error}. {advice}.") from error
        os.replace(partial, destination)


def _fetch(url: str, file: Path) -> str:
    digest, done, shown = hashlib.sha256(), 0, -1
    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, file.open("wb") as out:
        total = int(response.headers.get("Content-Length") or 0)
        while chunk := response.read(_CHUNK_BYTES):
            out.write(chunk)
            digest.update(chunk)
            done += len(chunk)
            filled = _BAR_WIDTH * done // total if total else 0
            if filled != shown:
                shown = filled
                bar = ("#" * filled).ljust(_BAR_WIDTH)
                print(f"\rDownloading {file.name} [{bar}] {done / 1e6:.1f} MB", end="", file=sys.stderr, flush=True)
        print(file=sys.stderr)
    if done < total:
        raise OSError(f"the connection closed after {done} of {total} bytes")
    return digest.hexdigest()
