import importlib
import pkgutil
import re

import pytest
from support import ROOT

from tfcompat_legacy import private

AREAS = [importlib.import_module(f"{private.__name__}.{area.name}") for area in pkgutil.iter_modules(private.__path__)]


@pytest.mark.parametrize(
    ("area", "name"), [pytest.param(area, name, id=locator) for area in AREAS for name, locator in area.NAMES.items()]
)
def test_tensorflow_still_has(area, name):
    import tensorflow  # noqa: F401

    assert getattr(area, name) is not None


def test_private_modules_are_imported_nowhere_else():
    private_import = re.compile(r"^\s*(from|import) (tensorflow\.python|tf_keras\.src)\b", re.MULTILINE)
    files = (ROOT / "tfcompat_legacy").rglob("*.py")
    assert [file.name for file in files if private_import.search(file.read_text("utf-8"))] == []
