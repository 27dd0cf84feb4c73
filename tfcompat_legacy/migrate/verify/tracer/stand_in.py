"""What `import tfcompat_legacy` gives on real old TensorFlow: the public names, which have nothing to do there."""


class LegacyWarning(UserWarning):
    pass


class StrictError(Exception):
    pass


ArgumentOrderWarning = DeviceWarning = LateImportWarning = VersionGuessWarning = LegacyWarning


def set_version(version):
    # type: (str) -> None
    pass


def treat_as_legacy(*packages):
    # type: (*str) -> None
    pass


def get_version():
    # type: () -> str
    return ".".join(__import__("tensorflow").__version__.split(".")[:2])
