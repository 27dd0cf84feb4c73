"""Private names that the sequence libraries of tf.contrib use."""

from tfcompat_legacy.private import lazy_names

_RNN = "tensorflow.python.ops.rnn:"
_SAVING = "tensorflow.python.training.saving.saveable_object:"
NAMES = {
    "best_effort_input_batch_size": _RNN + "_best_effort_input_batch_size",
    "should_cache": _RNN + "_should_cache",
    "transpose_batch_time": _RNN + "_transpose_batch_time",
    "op_definition": "tensorflow.python.framework.op_def_registry:get",
    "SaveableObject": _SAVING + "SaveableObject",
    "SaveSpec": _SAVING + "SaveSpec",
}
__getattr__ = lazy_names(globals(), NAMES)
