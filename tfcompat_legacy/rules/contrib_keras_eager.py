"""tf.contrib.keras and tf.contrib.eager, which moved into TensorFlow itself."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime.table import absent, fallback, rename

rename("tf.contrib.keras.api.keras", "tf.keras")
rename("tf.contrib.keras.python.keras", "tf.python.keras")


@fallback("contrib-keras", "tf.contrib.keras", modern="tf.keras")
def in_keras(module: str, name: str) -> Any:
    """Keras's first place in TensorFlow."""
    from tfcompat_legacy.runtime import overlay

    return overlay.resolve(f"tf.keras.{name}")


rename("tf.contrib.eager.python.tfe", "tf.contrib.eager")
rename("tf.contrib.summary.summary", "tf.contrib.summary")


def _not_provided(package: str, names: str, advice: str) -> None:
    absent(" ".join(f"tf.contrib.{package}.{name}" for name in names.split()), advice)


_not_provided("eager", "ExecutionCallback add_execution_callback clear_execution_callbacks errstate inf_callback "
              "inf_nan_callback nan_callback seterr", "tf.debugging.enable_check_numerics")  # fmt: skip
_not_provided("eager", "CheckpointableSaver", "tf.train.Checkpoint")
_not_provided("eager", "IsolateTest", "tf.test.TestCase")
_not_provided("eager", "enable_remote_eager_execution", "tf.config.experimental_connect_to_cluster")
_not_provided("summary", "create_db_writer", "tf.contrib.summary.create_file_writer")
_not_provided("checkpoint", "NumpyState split_dependency", "a subclass of tf.train.experimental.PythonState")
_not_provided("checkpoint", "dot_graph_from_checkpoint", "tf.contrib.checkpoint.object_metadata")
