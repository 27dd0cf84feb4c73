"""What `check` and `fix` share: from the command line to the findings of each file."""

from __future__ import annotations

import argparse
import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tfcompat_legacy.commands import CommandError, progress
from tfcompat_legacy.inference.pins import Pin
from tfcompat_legacy.migrate.report.record import forbidden_rules
from tfcompat_legacy.migrate.static.analysis import Analysis, Failure, analyse, load
from tfcompat_legacy.migrate.static.documents import Document
from tfcompat_legacy.migrate.static.files import find_files
from tfcompat_legacy.migrate.static.programs import Programs
from tfcompat_legacy.runtime import target


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Syntax trees are many small objects, and scanning them over and over would take most of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _chooser(only: list[str], skip: list[str]) -> Callable[[str], bool]:
    if any(not text.replace(",", " ").split() for text in [*only, *skip]):
        raise ValueError("--only and --skip need the id of a rule")
    chosen, skipped = ({id for text in texts for id in forbidden_rules(text)} for texts in (only, skip))
    return lambda id: id not in skipped and (not chosen or id in chosen)


class Survey:
    def __init__(self, options: argparse.Namespace) -> None:
        try:
            is_chosen = _chooser(options.only, options.skip)
            version = target.from_environment() or None if options.tf_version is None else options.tf_version
            given = None if version is None else Pin.of(version.strip())
        except ValueError as error:
            raise CommandError(str(error)) from None
        self.failures: list[Failure] = []
        self.analyses: list[Analysis] = []
        files = find_files(options.paths, self._note_folder)
        documents: list[Document] = []
        for loaded in progress(map(load, files), "reading", len(files)):
            self.failures.append(loaded) if isinstance(loaded, Failure) else documents.append(loaded)
        self.programs = Programs(documents, given)
        settings = self.programs.settings()
        results = (analyse(document, settings[document.path], is_chosen) for document in documents)
        for result in progress(results, "checking", len(documents)):
            self.failures.append(result) if isinstance(result, Failure) else self.analyses.append(result)

    def _note_folder(self, error: OSError) -> None:
        self.failures.append(Failure(os.fspath(error.filename), error.strerror or str(error)))
