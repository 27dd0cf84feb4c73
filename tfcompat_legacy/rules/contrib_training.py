"""tf.contrib's training, opt, lookup, image, signal and nn: what changed between releases, and inner modules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import absent, adapts, keywords, rename, supply

_OURS = "tfcompat_legacy.contrib."
_PROJECTOR = "tf.contrib.tensorboard.plugins.projector"

for _name, _locator, _modern in (
    ("training.python.training.hparam_pb2", "training.hparam_message:", "JSON"),
    ("opt.python.training.sign_decay", "opt.sign_decay:", "a learning rate schedule"),
    ("lookup.MutableDenseHashTable", "lookup:MutableDenseHashTable", "tf.lookup.experimental.DenseHashTable"),
    ("image.python.ops.distort_image_ops.adjust_hsv_in_yiq", "image:adjust_hsv_in_yiq", "tf.image.adjust_hue"),
    ("image.python.ops.distort_image_ops.random_hsv_in_yiq", "image:random_hsv_in_yiq", "tf.image.random_hue"),
    ("image.python.ops.dense_image_warp._interpolate_bilinear", "image.warps:interpolate_bilinear", "tf.gather_nd"),
):
    supply(f"tf.contrib.{_name}", _OURS + _locator, summary="As it was in tf.contrib.", modern=_modern)
rename(f"{_PROJECTOR}.projector_config_pb2", _PROJECTOR)
rename("tf.contrib.signal.frames", "tf.signal.frame")
keywords("tf.signal.stft", signal="signals")
keywords("tf.nn.conv1d_transpose", value="input", filter="filters", stride="strides")

absent("tf.contrib.training.python_input", "tf.data.Dataset.from_generator")
absent("tf.contrib.training.enqueue_in_queue_dataset tf.contrib.training.prepend_from_queue_and_padded_batch_dataset",
       "tf.contrib.training.batch_sequences_with_states, or a tf.FIFOQueue")  # fmt: skip
absent("tf.contrib.opt.DelayCompensatedGradientDescentOptimizer", "tf.contrib.opt.DropStaleGradientOptimizer")


@adapts("create_train_op-global-step", "tf.contrib.training.create_train_op", versions="-0.12",
        modern="no global_step argument")  # fmt: skip
def count_steps(create: Callable[..., Any], total_loss: Any, optimizer: Any, global_step: Any = None,
                *args: Any, **kwargs: Any) -> Any:  # fmt: skip
    """`global_step=None` means the graph's global step."""
    step = tf.train.get_or_create_global_step() if global_step is None else global_step
    return create(total_loss, optimizer, step, *args, **kwargs)


@adapts("evaluate-some-variables", "tf.contrib.training.evaluate_once tf.contrib.training.evaluate_repeatedly",
        when=lambda *args, **kwargs: "variables_to_restore" in kwargs, modern="a Scaffold with a saver")  # fmt: skip
def restore_some(evaluate: Callable[..., Any], *args: Any, variables_to_restore: Any, **kwargs: Any) -> Any:
    """Takes `variables_to_restore`, and initializes the other variables."""
    kwargs |= zip(("scaffold", "eval_ops", "feed_dict", "final_ops", "final_ops_feed_dict"), args[2:], strict=False)
    scaffold = kwargs.get("scaffold")
    if variables_to_restore and not (scaffold and scaffold.saver):
        saver = tf.train.Saver(variables_to_restore)
        partial = kwargs["scaffold"] = tf.train.Scaffold(saver=saver, copy_from_scaffold=scaffold)
        restore = saver.restore

        def initialize_then_restore(session: Any, path: str) -> None:
            session.run(partial.init_op, partial.init_feed_dict)
            restore(session, path)

        saver.restore = initialize_then_restore
    return evaluate(*args[:2], **kwargs)


@adapts("mel-matrix-precision", "tf.signal.linear_to_mel_weight_matrix", versions="-1.10",
        modern="dtype=tf.float64, then a cast")  # fmt: skip
def in_double_precision(build: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The weights are worked out in float64."""
    kwargs |= zip(("dtype", "name"), args[5:], strict=False)
    dtype, name = kwargs.pop("dtype", tf.float32), kwargs.pop("name", None)
    return tf.cast(build(*args[:5], dtype=tf.float64, **kwargs), dtype, name)
