"""Match the names of RNN variables across their generations: up to 0.12, 1.0 and 1.1, and from 1.2."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

_PROJECTING = "(?:embedding|input_projection|output_projection)_wrapper"
_LSTM = r"(lstm(?:_fused)?_cell(?:_\d+)?)"
_SCOPES = {
    "RNN": "rnn",
    "BiRNN": "bidirectional_rnn",
    "StackRNN": "stack_bidirectional_rnn",
    "FW": "fw",
    "BW": "bw",
    "MultiRNNCell": "multi_rnn_cell",
    "BasicRNNCell": "basic_rnn_cell",
    "GRUCell": "gru_cell",
    "GRUBlockCell": "gru_cell",
    "Gates": "gates",
    "Candidate": "candidate",
    "BasicLSTMCell": "basic_lstm_cell",
    "LSTMCell": "lstm_cell",
    "LSTMBlockCell": "lstm_cell",
    "LSTMBlockFusedCell": "lstm_fused_cell",
    "lstm_block_wrapper": "lstm_fused_cell",
    "LayerNormBasicLSTMCell": "layer_norm_basic_lstm_cell",
    "EmbeddingWrapper": "embedding_wrapper",
    "InputProjectionWrapper": "input_projection_wrapper",
    "OutputProjectionWrapper": "output_projection_wrapper",
    "AttentionCellWrapper": "attention_cell_wrapper",
    "Attention": "attention",
    "AttnOutputProjection": "attn_output_projection",
    "AttnW": "attn_w",
    "AttnV": "attn_v",
}
# Applied in order. Each pattern matches whole parts of a name, so slots and averages keep their endings.
_REWRITES = [
    (re.compile(f"(?<![^/])(?:{pattern})(?![^/])"), replacement)
    for pattern, replacement in (
        (r"([^/]+)_([FB]W)", r"\1/\2"),
        (rf"({'|'.join(_SCOPES)})(_\d+)?", lambda match: _SCOPES[match[1]] + (match[2] or "")),
        (r"(?:Cell|Layer)(\d+)", r"cell_\1"),
        (r"(cell_\d+)/bidirectional_rnn", r"\1"),
        (r"(?:[Ll]inear/)?weights|Linear/Matrix", "kernel"),
        (r"(?:[Ll]inear/)?biases|Linear/Bias", "bias"),
        (rf"{_LSTM}/W(?:_0)?", r"\1/kernel"),
        (rf"{_LSTM}/[Bb]", r"\1/bias"),
        (rf"{_LSTM}/W_P_0", r"\1/projection/kernel"),
        (rf"{_LSTM}/(?:W_([FIO])_diag|wc([fio]))", lambda match: f"{match[1]}/w_{(match[2] or match[3]).lower()}_diag"),
        # From 1.2 a wrapped cell's variables are inside the wrapper's scope, and before that beside it.
        (rf"(?:{_PROJECTING}/)+(?!(?:kernel|bias|embedding)(?![^/]))([^/]+)", r"\1"),
    )
]
_RECURRENT = re.compile(r"rnn|cell|lstm|gru|attention|seq2seq|_wrapper|linear/(matrix|bias)", re.IGNORECASE)
_LAYER = re.compile(r"(?<=multi_rnn_cell/cell_)\d+")


class UncertainNameError(ValueError):
    """A checkpoint's keys cannot be matched to the graph's variables with certainty."""


def common_form(name: str) -> str:
    """A form that a variable's name shares with its names in the other generations."""
    for pattern, replacement in _REWRITES:
        name = pattern.sub(replacement, name)  # type: ignore[call-overload]
    return name


def _by_common_form(names: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in sorted(names):
        groups[common_form(name)].append(name)
    return groups


def match(wanted: Collection[str], stored: Collection[str], in_graph: Iterable[str] = ()) -> dict[str, str]:
    """The `stored` key of each `wanted` name that is stored as another generation named it.

    `in_graph` names the graph's other variables, which are not being restored.
    """
    missing = _by_common_form(set(wanted).difference(stored))
    if not missing:
        return {}
    unclaimed = _by_common_form(set(stored).difference(wanted))
    keys = {}
    for form, names in missing.items():
        candidates = unclaimed.get(form)
        if not candidates or not any(map(_RECURRENT.search, names + candidates)):
            continue
        if len(names) > 1 or len(candidates) > 1:
            raise UncertainNameError(
                f"The checkpoint has no key {' or '.join(names)}, and it is not certain which old name stands for "
                f"which variable. Candidates: {', '.join(candidates)}. Choose with tf.train.Saver({{key: variable}})."
            )
        keys[names[0]] = candidates[0]
    if keys:
        _check_layers(keys, unclaimed, {*map(common_form, {*wanted, *in_graph})})
    return keys


def _check_layers(keys: dict[str, str], unclaimed: dict[str, list[str]], built: set[str]) -> None:
    """`MultiRNNCell([cell] * n)` had variables for each layer up to 1.0, and from 1.2 shares the first layer's."""
    stacks = {_LAYER.sub("", common_form(name)): name for name in keys}
    for form, candidates in unclaimed.items():
        if form not in built and (name := stacks.get(_LAYER.sub("", form))):
            raise UncertainNameError(
                f"The checkpoint has variables for more layers than the graph. Candidates for {name}: "
                f"{', '.join([keys[name], *candidates])}. If the program stacks one cell object several times, set "
                "TFCOMPAT_VERSION to the version that wrote the checkpoint. Otherwise choose with "
                "tf.train.Saver({key: variable})."
            )
