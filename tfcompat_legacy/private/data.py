"""Private names of tf.data."""

from tfcompat_legacy.private import lazy_names

_DATASETS = "tensorflow.python.data.ops.dataset_ops:"
NAMES = {
    "DatasetV1Adapter": _DATASETS + "DatasetV1Adapter",
    "DatasetV2": _DATASETS + "DatasetV2",
    "nest": "tensorflow.python.data.util.nest:",
}
__getattr__ = lazy_names(globals(), NAMES)
