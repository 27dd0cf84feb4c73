"""TensorFlow's fused LSTM kernels, and the variables that they take."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from tfcompat_legacy.contrib.rnn.base import zero_bias
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.versions import span_of

NO_CLIP, EARLY_CLIP = -1.0, 3.0  # the kernels clipped the memory by default up to 1.3
_INPUTS = ("x", "cs_prev", "h_prev", "w", "wci", "wcf", "wco", "b")
_OUTPUTS = ("i", "cs", "f", "o", "ci", "co", "h")


def clip_limit(cell_clip: float | None) -> float:
    if cell_clip is not None:
        return cell_clip
    return EARLY_CLIP if target.decide(span_of("-1.3"), "Whether a block LSTM clips its memory") else NO_CLIP


def _names(compatible: bool) -> list[str]:
    """Of the kernel, the bias, and the write, forget and read peepholes."""
    if target.within("-0.12"):
        return ["W_0", "B", "W_I_diag", "W_F_diag", "W_O_diag"] if compatible else ["W", "b", "wci", "wcf", "wco"]
    return [*(("weights", "biases") if target.within("-1.1") else ("kernel", "bias")), *(f"w_{g}_diag" for g in "ifo")]


def kernel_arguments(kernel: Any, bias: Any, peepholes: dict[str, Any] | None = None) -> dict[str, Any]:
    unused = dict.fromkeys(("wci", "wcf", "wco"), tf.zeros([bias.shape.as_list()[0] // 4], bias.dtype.base_dtype))
    return {"w": kernel, "b": bias, "use_peephole": bool(peepholes), **(peepholes or unused)}


def lstm_variables(
    input_size: int, units: int, dtype: Any, use_peephole: bool, compatible: bool = True
) -> dict[str, Any]:
    """The target's variables, as the kernels' keyword arguments."""
    kernel_name, bias_name, *peephole_names = _names(compatible)
    kernel = tf.get_variable(kernel_name, [input_size + units, 4 * units], dtype)
    bias = zero_bias(bias_name, 4 * units, dtype)
    names = dict(zip("ifo", peephole_names, strict=True))
    order = "" if not use_peephole else "iof" if target.within("-1.4") else "ifo"
    return kernel_arguments(kernel, bias, {f"wc{gate}": tf.get_variable(names[gate], [units], dtype) for gate in order})


def lstm_over_time(inputs: Any, memory: Any, output: Any, lengths: Any, **arguments: Any) -> tuple[Any, Any]:
    """The memory and the output after each step of time-major inputs, up to the longest length."""
    steps = tf.shape(inputs)[0] if lengths is None else tf.reduce_max(lengths)
    results = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.cast(steps, tf.int64), x=inputs, cs_prev=memory, h_prev=output, **arguments
    )
    return results.cs, results.h


def within_lengths(first: Any, history: Any, lengths: Any) -> tuple[Any, Any]:
    """The outputs, with zeros past each length, and the state there. `first` and `history` are (memory, output)."""
    if lengths is None:
        return history[1], [steps[-1] for steps in history]
    lengths = tf.cast(lengths, tf.int32)
    ends = tf.stack([lengths, tf.range(tf.size(lengths))], 1)
    last = [tf.gather_nd(tf.concat([[start], steps], 0), ends) for start, steps in zip(first, history, strict=True)]
    inside = tf.transpose(tf.sequence_mask(lengths, tf.shape(history[1])[0], history[1].dtype))
    return history[1] * inside[..., None], last


def _one_step_gradient(op: Any, *gradients: Any) -> tuple[Any, ...]:
    """LSTMBlockCellGrad goes back as far as the gates. The rest is the gradient of their affine map."""
    given = dict(zip(_INPUTS, op.inputs, strict=True)) | dict(zip(_OUTPUTS[:-1], op.outputs[:-1], strict=True))
    to_memory, to_gates, *to_peepholes = tf.raw_ops.LSTMBlockCellGrad(
        **given, cs_grad=gradients[1], h_grad=gradients[-1], use_peephole=op.get_attr("use_peephole")
    )
    operands = [given["x"], given["h_prev"]]
    widths = [tf.shape(operand)[1] for operand in operands]
    to_input, to_output = tf.split(tf.matmul(to_gates, given["w"], transpose_b=True), widths, 1)
    to_kernel = tf.matmul(tf.concat(operands, 1), to_gates, transpose_a=True)
    return to_input, to_memory, to_output, to_kernel, *to_peepholes, tf.reduce_sum(to_gates, 0)


with suppress(KeyError):  # where TensorFlow has a gradient of its own
    tf.RegisterGradient("LSTMBlockCell")(_one_step_gradient)
