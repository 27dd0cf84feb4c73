"""What `verify` wraps inside the program. The tracer cannot import this, so it is handed `locators()`."""

from tfcompat_legacy.private import lazy_names

_FILES = "tensorflow.python.lib.io._pywrap_file_io:"
_OLD_FILES = ("tensorflow.python.pywrap_tensorflow:", "tensorflow_core.python.pywrap_tensorflow:")  # 1.15 has both
_FILE_FUNCTIONS = {
    "write": ["CreateDir", "RecursivelyCreateDir"],
    "remove": ["DeleteFile", "DeleteRecursively"],
    "copy": ["CopyFile"],
    "move": ["RenameFile"],
}
_MODERN = {
    "session": ["tensorflow.python.client.session:Session", "tensorflow.python.client.session:InteractiveSession"],
    "get_seed": ["tensorflow.python.framework.random_seed:get_seed"],
    "shuffle": ["tensorflow.python.data.ops.dataset_ops:DatasetV2.shuffle"],
    "while_loop": ["tensorflow.python.ops.control_flow_ops:WhileContext.BuildLoop"],
    "prefix": ["tensorflow.python.client._pywrap_events_writer:EventsWriter"],
    "writer": ["tensorflow.python.lib.io.tf_record:TFRecordWriter.__init__"],
    "opener": ["tensorflow.python.lib.io.file_io:FileIO.__init__", "h5py._hl.files:File.__init__"],
    **{subject: [_FILES + name for name in names] for subject, names in _FILE_FUNCTIONS.items()},
}
_OLD = {
    "shuffle": [
        "tensorflow.python.data.ops.dataset_ops:Dataset.shuffle",
        "tensorflow.contrib.data.python.ops.dataset_ops:Dataset.shuffle",
    ],
    "prefix": [module + "EventsWriter" for module in _OLD_FILES],
    **{
        subject: [module + name for module in _OLD_FILES for name in names]
        for subject, names in _FILE_FUNCTIONS.items()
    },
}
NAMES = {locator.partition(":")[2].replace(".", "_"): locator for each in _MODERN.values() for locator in each}
__getattr__ = lazy_names(globals(), NAMES)


def locators() -> dict[str, list[str]]:
    """For each subject, where the releases from 0.12 on keep it."""
    return {subject: modern + _OLD.get(subject, []) for subject, modern in _MODERN.items()}
