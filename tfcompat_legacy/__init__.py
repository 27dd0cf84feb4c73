"""Run TensorFlow 0.x and 1.x programs on modern TensorFlow. Importing this package switches it on."""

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

__version__ = "0.1.0"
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

_activation.switch_on()
