"""What makes modern TensorFlow act as 1.x did, as a whole."""

from __future__ import annotations

import logging
import re
import warnings

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import not_seen, rename, setup, supply

_OLD_CALL_NOTICE = re.compile(
    r"`(tf\.(layers|nn)|layer|[Mm]odel)\.[\w.()]+` (is deprecated|will be removed)"
    r"|tf\.(variable_)?op_scope\(.* is deprecated"
    r"|From %s: The name %s is deprecated|%s: (Using a concatenated state|The num_unit_shards)"
)


@setup("quiet-deprecations", modern="")
def hide_deprecation_notices() -> None:
    """Notices that an old call is deprecated are hidden."""
    core.deprecation._PRINT_DEPRECATION_WARNINGS = False
    warnings.filterwarnings("ignore", _OLD_CALL_NOTICE.pattern, UserWarning)
    logging.getLogger("tensorflow").addFilter(lambda record: not _OLD_CALL_NOTICE.match(str(record.msg)))


@setup("graph-mode", modern="tf.compat.v1.disable_v2_behavior()")
def use_graph_mode() -> None:
    """Graph mode, reference variables, Switch and Merge control flow, and `Dimension` objects."""
    tf.disable_v2_behavior()


@setup("no-autograph-in-shim", modern="")
def keep_autograph_out() -> None:
    """AutoGraph treats this package as it treats TensorFlow, and does not rewrite it."""
    config = core.autograph_config
    config.CONVERSION_RULES = (config.DoNotConvert("tfcompat_legacy"), *config.CONVERSION_RULES)


@setup("no-autograph", modern="tf.autograph.experimental.do_not_convert")
def convert_only_where_it_was_done() -> None:
    """Before 1.14, AutoGraph did not rewrite the functions given to `Dataset.map`, nor a layer's `call`."""
    context = core.autograph_context
    default = context.control_status_ctx()

    def follow_target() -> None:
        default.status = context.Status.DISABLED if target.within("-1.13") else context.Status.UNSPECIFIED

    follow_target()
    target.on_change.append(follow_target)


rename("tf.compat.v1", "tf")
supply("tf.compat.v2", "tensorflow.compat.v2:", summary="The real TensorFlow 2.", modern="tensorflow", fix=not_seen)
supply("tf.keras", "tf_keras.api._v1.keras:", summary="Keras 2.", modern="tf_keras", fix=not_seen)
supply(
    "tf.layers",
    "tf_keras.api._v1.keras.__internal__.legacy.layers:",
    summary="The layers of Keras 2.",
    modern="tf.compat.v1.layers",
    fix=not_seen,
)
supply(
    "tf.nn.rnn_cell",
    "tf_keras.api._v1.keras.__internal__.legacy.rnn_cell:",
    summary="The cells of Keras 2.",
    modern="tf.compat.v1.nn.rnn_cell",
    fix=not_seen,
)
supply("tf.contrib", "tfcompat_legacy.contrib:", summary="Part of tf.contrib, which TensorFlow 2 dropped.", modern="")
for _package in ("compiler", "core", "python", "tools"):
    supply(f"tf.{_package}", f"tensorflow.{_package}:", summary="TensorFlow's inner modules.", modern="", fix=not_seen)
