"""Infer a notebook's version from its saved file, if the kernel knows it, and from the cells as they are run."""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tfcompat_legacy.commands import escape
from tfcompat_legacy.inference.program import sources
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.inference.verdict import Verdict, infer
from tfcompat_legacy.migrate.static.documents import Document, Refusal
from tfcompat_legacy.runtime import target

_PATH_VARIABLES = ("__session__", "__vsc_ipynb_file__")  # set by Jupyter, and by VS Code


class _Cells(Source):
    """Labelled cells as one source, since an import in one names what the others use."""

    def __init__(self, cells: list[tuple[str, str]]) -> None:
        super().__init__(Path("notebook").absolute(), "\n".join(code for _, code in cells))
        self._places = [f"{label}:{line + 1}" for label, code in cells for line in range(code.count("\n") + 1)]

    def place(self, offset: int) -> str:
        return self._places[self.position(offset)[0] - 1]


class NotebookVersion:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._saved = list(_saved_cells(shell.user_ns))
        history = shell.history_manager.input_hist_raw
        self._run: dict[Hashable, tuple[str, str]] = {code: (f"In[{n}]", code) for n, code in enumerate(history)}
        self._verdict: Verdict | None = None
        self._announced: Verdict | None = None
        self._update()

    def add_cell(self, code: str, cell_id: str | None) -> None:
        """A cell that is run again takes the place of its earlier text."""
        self._run[cell_id or code] = f"In[{len(self._shell.history_manager.input_hist_raw)}]", code
        self._update()

    def describe(self) -> str:
        verdict = None if target.is_pinned() else self._verdict
        return escape(f"tfcompat_legacy: {verdict or f'running as TensorFlow {target.get_version()}'}")

    def _update(self) -> None:
        if target.is_pinned():
            return
        cells = _Cells([*self._saved, *self._run.values()])
        try:
            verdict = infer([cells])
        except ValueError as error:  # in a version comment
            return print(f"tfcompat_legacy: {escape(error)}", file=sys.stderr)
        if self._verdict is None or verdict.pin != self._verdict.pin:
            target.choose(verdict.version, verdict.plausible, verdict.release)
        self._verdict = verdict
        if self._announced or _imports_tensorflow(cells):
            self._announce(verdict)

    def _announce(self, verdict: Verdict) -> None:
        before, self._announced = self._announced, verdict
        if before is None:
            advice = "choose another with %tfcompat_legacy --tf-version"
        elif before.version != verdict.version:
            advice = f"what earlier cells have built is as on {before.version}, until they are run again"
        else:
            return
        print(f"{self.describe()}; {advice}", file=sys.stderr)


def _imports_tensorflow(cells: Source) -> bool:
    modules = (item.module for source in sources([cells]) for item in source.imports)
    return any(module.partition(".")[0] in ("tensorflow", "keras") for module in modules)


def _saved_cells(namespace: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for path in (str(namespace.get(variable, "")) for variable in _PATH_VARIABLES):
        # Some servers give the path from their own root. The kernel starts in the notebook's folder.
        file = path if os.path.isabs(path) else os.path.basename(path)
        with suppress(Refusal):
            for cell in Document(file).cells if file.endswith(".ipynb") else ():
                yield f"cell {cell.number}", cell.code
