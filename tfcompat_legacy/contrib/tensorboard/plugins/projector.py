"""Writes the settings of TensorBoard's embedding projector. TensorBoard need not be installed."""

from __future__ import annotations

import os
from typing import Any

import tensorflow.compat.v1 as tf
from google.protobuf import text_format

from tfcompat_legacy.restored.messages import Field, message_classes

__all__ = ["PROJECTOR_FILENAME", "EmbeddingInfo", "ProjectorConfig", "SpriteMetadata", "visualize_embeddings"]

PROJECTOR_FILENAME = "projector_config.pbtxt"
SpriteMetadata, EmbeddingInfo, ProjectorConfig = message_classes(
    {
        "SpriteMetadata": [Field(1, "string", "image_path"), Field(2, "uint32", "single_image_dim", repeated=True)],
        "EmbeddingInfo": [
            Field(1, "string", "tensor_name"),
            Field(2, "string", "metadata_path"),
            Field(3, "string", "bookmarks_path"),
            Field(4, "uint32", "tensor_shape", repeated=True),
            Field(5, "SpriteMetadata", "sprite"),
            Field(6, "string", "tensor_path"),
        ],
        "ProjectorConfig": [
            Field(1, "string", "model_checkpoint_path"),
            Field(2, "EmbeddingInfo", "embeddings", repeated=True),
            Field(3, "string", "model_checkpoint_dir"),
        ],
    }
).values()


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Put `config` where TensorBoard finds it, beside the writer's events."""
    folder = summary_writer.get_logdir()
    if folder is None:
        raise ValueError("The summary writer has no logdir to hold the projector's settings.")
    with tf.io.gfile.GFile(os.path.join(folder, PROJECTOR_FILENAME), "w") as file:
        file.write(text_format.MessageToString(config))
