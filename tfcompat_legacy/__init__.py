"""Run TensorFlow 0.x and 1.x programs on modern TensorFlow. Importing this package switches it on.

PYTEST_DONT_REWRITE, so that pytest does not mind if it was imported before it is named as a plugin.
"""

from tfcompat_legacy.runtime import activation as _activation
from tfcompat_legacy.runtime.callers import treat_as_legacy
from tfcompat_legacy.runtime.firing import StrictError
from tfcompat_legacy.runtime.notices import (
    ArgumentOrderWarning,
    DeviceWarning,
    LateImportWarning,
    LegacyWarning,
    VersionGuessWarning,
)
from tfcompat_legacy.runtime.target import get_version, set_version

__version__ = "0.2.0"
__all__ = [
    "ArgumentOrderWarning",
    "DeviceWarning",
    "LateImportWarning",
    "LegacyWarning",
    "StrictError",
    "VersionGuessWarning",
    "get_version",
    "set_version",
    "treat_as_legacy",
]

pytest_plugins = ["tfcompat_legacy.integrations.pytest_plugin"]  # read by `pytest -p tfcompat_legacy`


def load_ipython_extension(shell: object) -> None:
    """Called by `%load_ext tfcompat_legacy`."""
    from tfcompat_legacy.integrations import notebook

    notebook.load(shell)


_activation.switch_on()
