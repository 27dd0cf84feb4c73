"""tensorflow.models, which came with TensorFlow before 1.0."""

from __future__ import annotations

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime.table import absent, evidence, rename, supply

_OURS = "tfcompat_legacy.restored.models."

for _name, _module, _summary in (
    ("ptb.reader", "ptb_reader", "Reads the Penn Treebank."),
    ("translate.data_utils", "translation_data", "Makes vocabularies and token ids."),
    ("translate.seq2seq_model", "translation_model", "The translation tutorial's model."),
):
    supply(f"tf.models.rnn.{_name}", f"{_OURS}{_module}:", summary=_summary, modern="a copy in your own project")
rename("tf.models.rnn.rnn", "tf.python.ops.rnn")
rename("tf.models.rnn.rnn_cell", "tf.nn.rnn_cell")
rename("tf.models.rnn.seq2seq", "tf.nn.seq2seq")
rename("tf.models.rnn.linear.linear", "tf.python.ops.rnn_cell._linear")
absent("tf.models.image tf.models.embedding", "a copy of the tutorial's files in your own project")


@evidence("models-package", "tf.models")
def imports_models(use: Use) -> str:
    """Imports tensorflow.models."""
    return "-0.12"


@evidence("models-rnn-modules", " ".join(f"tf.models.rnn.{name}" for name in ("rnn", "rnn_cell", "seq2seq", "linear")))
def imports_rnn_from_models(use: Use) -> str:
    """Imports the RNN library from tensorflow.models.rnn."""
    return "-0.8"


@evidence("ptb_iterator", "tf.models.rnn.ptb.reader.ptb_iterator")
def iterates_over_treebank(use: Use) -> str:
    """Uses ptb_iterator, which 0.12 no longer had."""
    return "-0.11"
