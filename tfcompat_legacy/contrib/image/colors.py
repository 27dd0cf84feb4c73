"""Changes hue, saturation and value by one linear map, through the YIQ color space."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]], np.float32)


def adjust_hsv_in_yiq(image: Any, delta_hue: Any = 0, scale_saturation: Any = 1, scale_value: Any = 1,
                      name: str | None = None) -> Any:  # fmt: skip
    """Turn the hue by `delta_hue` radians, and scale saturation and value."""
    with tf.name_scope(name, "adjust_hsv_in_yiq"):
        image = tf.convert_to_tensor(image)
        hue, saturation, value = (tf.cast(x, tf.float32) for x in (delta_hue, scale_saturation, scale_value))
        cos, sin = saturation * tf.cos(hue), saturation * tf.sin(hue)
        change = value * tf.stack([[1.0, 0.0, 0.0], [0.0, cos, -sin], [0.0, sin, cos]])
        in_rgb = tf.constant(np.linalg.inv(_TO_YIQ)) @ change @ _TO_YIQ
        changed = tf.tensordot(tf.image.convert_image_dtype(image, tf.float32), in_rgb, ([-1], [1]))
        return tf.image.convert_image_dtype(changed, image.dtype)


def random_hsv_in_yiq(image: Any, max_delta_hue: float = 0, lower_saturation: float = 1, upper_saturation: float = 1,
                      lower_value: float = 1, upper_value: float = 1, seed: int | None = None) -> Any:  # fmt: skip
    if max_delta_hue < 0 or not 0 <= lower_saturation <= upper_saturation or not 0 <= lower_value <= upper_value:
        raise ValueError("The limits cannot be negative, and a lower limit cannot exceed its upper limit.")
    ranges = (-max_delta_hue, max_delta_hue), (lower_saturation, upper_saturation), (lower_value, upper_value)
    draws: list[Any] = [low if low == high else tf.random_uniform([], low, high, seed=seed) for low, high in ranges]
    return adjust_hsv_in_yiq(image, *draws)
