"""Both sequence-to-sequence libraries: their older homes and classes, and what dates a program that uses them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime import firing
from tfcompat_legacy.runtime.table import evidence, keywords, patches, provides, rename, supply

_OURS = "tfcompat_legacy.contrib.seq2seq."
_PUBLIC = "tf.contrib.seq2seq."
_DEEP = "tf.contrib.seq2seq.python.ops."
_LEGACY = "tfcompat_legacy.contrib.legacy_seq2seq."

for _name in (
    "attention_decoder", "basic_rnn_seq2seq", "embedding_attention_decoder", "embedding_attention_seq2seq",
    "embedding_rnn_decoder", "embedding_rnn_seq2seq", "embedding_tied_rnn_seq2seq", "model_with_buckets",
    "rnn_decoder", "sequence_loss", "sequence_loss_by_example", "tied_rnn_seq2seq",
):  # fmt: skip
    rename(f"tf.nn.seq2seq.{_name}", f"tf.contrib.legacy_seq2seq.{_name}")
for _name, _versions in (("tf.nn.seq2seq", None), ("tf.contrib.legacy_seq2seq", "-1.0")):
    supply(f"{_name}.one2many_rnn_seq2seq", f"{_LEGACY}models:one2many_with_one_cell", versions=_versions,
           summary="Takes one cell for all sides.", modern="enc_cell and dec_cells_dict")  # fmt: skip
rename("tf.nn.seq2seq.linear tf.contrib.legacy_seq2seq.python.ops.seq2seq.linear", "tf.python.ops.rnn_cell._linear")
rename("tf.contrib.legacy_seq2seq.python.ops.seq2seq.Linear", "tf.python.ops.rnn_cell._Linear")
supply("tf.nn.seq2seq.zip", "builtins:zip", summary="Python 3's zip.", modern="zip")
supply(
    "tf.nn.seq2seq._extract_argmax_and_embed tf.python.ops.seq2seq._extract_argmax_and_embed "
    "tf.contrib.legacy_seq2seq.python.ops.seq2seq._extract_argmax_and_embed",
    f"{_LEGACY}decoders:greedy_loop_function",
    summary="The loop function of greedy decoding.",
    modern="",
)

for _name, _locator, _versions, _summary in (
    ("LuongAttention", "dynamic_attention:LuongAttention", "1.1", "Gives scores, and its keys have a bias."),
    ("BahdanauAttention", "dynamic_attention:BahdanauAttention", "1.1", "Gives scores, and its layers have biases."),
    ("AttentionWrapperState", "attention_wrapper:EarlyAttentionWrapperState", "-1.5", "Has no `attention_state`."),
    ("BeamSearchDecoderState", "beam_search:EarlyBeamSearchDecoderState", "-1.11", "Has four fields."),
    ("gather_tree", "beams:gather_tree_by_length", "-1.4", "Takes each beam's length, and pads with -1."),
):
    supply(_PUBLIC + _name, _OURS + _locator, versions=_versions, summary=_summary, modern="")
keywords(f"{_PUBLIC}ScheduledOutputTrainingHelper", next_input_layer="next_inputs_fn")

# What programs import to write their own mechanisms, helpers and decoders.
for _name, _locator in {
    "attention_wrapper._BaseAttentionMechanism": _OURS + "attention:BaseAttentionMechanism",
    "attention_wrapper._BaseMonotonicAttentionMechanism": _OURS + "monotonic:BaseMonotonicAttentionMechanism",
    "attention_wrapper._bahdanau_score": _OURS + "attention:bahdanau_score",
    "attention_wrapper._compute_attention": _OURS + "attention_wrapper:compute_attention",
    "attention_wrapper._luong_score": _OURS + "attention:luong_score",
    "attention_wrapper._maybe_mask_score": _OURS + "attention:mask_scores",
    "attention_wrapper._monotonic_probability_fn": _OURS + "monotonic:monotonic_probabilities",
    "attention_wrapper._prepare_memory": _OURS + "attention:prepare_memory",
    "attention_wrapper._zero_state_tensors": "tfcompat_legacy.private.rnn:zero_state_tensors",
    "beam_search_decoder.gather_tree_from_array": _OURS + "beams:gather_tree_from_array",
    "decoder._transpose_batch_time": "tfcompat_legacy.private.sequences:transpose_batch_time",
    "helper._transpose_batch_time": "tfcompat_legacy.private.sequences:transpose_batch_time",
    "helper._unstack_ta": _OURS + "helpers:unstack_steps",
}.items():
    supply(_DEEP + _name, _locator, summary="A part of the library that subclasses use.", modern="")


@provides(f"{_PUBLIC}layers.rnn_decoder {_PUBLIC}layers.rnn_decoder_attention {_PUBLIC}loss.seq2seq_loss", modern="")
def reserved_name(*args: Any, **kwargs: Any) -> None:
    """Takes anything and returns None, which is all that it did in 0.12."""


@patches("dense-layer-scope", "tf.layers.Dense.__init__", versions="1.1", everyone=True, modern="")
def bind_scope_at_once(construct: Callable[..., None], layer: Any, *args: Any, **kwargs: Any) -> None:
    """A `Dense` object, such as a decoder's output layer, takes its scope where it is made, not where it is called."""
    construct(layer, *args, **kwargs)
    firing.note("dense-layer-scope")
    layer._set_scope(None)


_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
_ASSIGNMENT = re.compile(rf"\n[ \t]*((?:[\w., ]|{_BRACKETED})+)=[\s(]*\Z")
_WHOLE_RESULT = re.compile(r"[\s\\]*\((?:[^()]|" + _BRACKETED + r")*\)(?![ \t]*[\[.,])")


def _unpacked(use: Use) -> int | None:
    """How many names the call's whole result is unpacked into."""
    code = use.source.code
    assignment = _ASSIGNMENT.search(code[max(use.start - 300, 0) : use.start].replace("\\\n", " "))
    if assignment is None or not _WHOLE_RESULT.match(code, use.end):
        return None
    names = assignment[1].strip()
    names = names[1:-1] if re.fullmatch(_BRACKETED, names) else names
    return re.sub(_BRACKETED, "_", names).strip().rstrip(",").count(",") + 1


@evidence("dynamic_decode-results", f"{_PUBLIC}dynamic_decode")
def unpacks_decoding(use: Use) -> str | None:
    """Unpacks as many results as dynamic_decode gave."""
    return {2: "1.1", 3: "1.2-"}.get(_unpacked(use) or 0)


@evidence("compute_attention-results", f"{_DEEP}attention_wrapper._compute_attention")
def unpacks_attention(use: Use) -> str | None:
    """Unpacks as many results as _compute_attention gave."""
    return {2: "1.3-1.5", 3: "1.6-"}.get(_unpacked(use) or 0)


def _gives_fields(use: Use, count: int, older: str, newer: str) -> str | None:
    return {count: older, count + 1: newer}.get(len(use.args) + len(use.keywords))


@evidence("attention-state-fields", f"{_PUBLIC}AttentionWrapperState")
def makes_attention_state(use: Use) -> str | None:
    """Fills as many fields as AttentionWrapperState had."""
    return _gives_fields(use, 5, "1.2-1.5", "1.6-")


@evidence("beam-state-fields", f"{_PUBLIC}BeamSearchDecoderState")
def makes_beam_state(use: Use) -> str | None:
    """Fills as many fields as BeamSearchDecoderState had."""
    return _gives_fields(use, 4, "1.2-1.11", "1.12-")
