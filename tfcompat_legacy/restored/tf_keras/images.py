"""The geometry of tf.keras.preprocessing.image, in which `tx` moves rows. Modern Keras swaps the axes."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import np


def flip_axis(x: Any, axis: int) -> Any:
    return np.flip(x, axis)


def _resample(image: Any, matrix: Any, channel_axis: int, **options: Any) -> Any:
    """`matrix` maps each output pixel to the place in the input that it copies."""
    from scipy import ndimage

    channels = np.moveaxis(image, channel_axis, 0)
    return np.stack(
        [ndimage.affine_transform(c, matrix[:2, :2], matrix[:2, 2], **options) for c in channels], channel_axis
    )


def apply_transform(x: Any, transform_matrix: Any, channel_axis: int = 0, fill_mode: str = "nearest",
                    cval: float = 0.0) -> Any:  # fmt: skip
    order = 0 if target.within("-1.7") else 1
    return _resample(x, transform_matrix, channel_axis, order=order, mode=fill_mode, cval=cval)


def apply_affine_transform(x: Any, theta: float = 0, tx: float = 0, ty: float = 0, shear: float = 0, zx: float = 1,
                           zy: float = 1, row_axis: int = 0, col_axis: int = 1, channel_axis: int = 2,
                           fill_mode: str = "nearest", cval: float = 0.0, order: int = 1) -> Any:  # fmt: skip
    if (theta, tx, ty, shear, zx, zy) == (0, 0, 0, 0, 1, 1):
        return x
    turn, slant = np.deg2rad([theta, shear])
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear = rotation @ [[zx, -zy * np.sin(slant)], [0, zy * np.cos(slant)]]
    centre = np.array([x.shape[row_axis], x.shape[col_axis]]) / 2 + 0.5
    matrix = np.column_stack([linear, centre - linear @ centre + rotation @ [tx, ty]])
    order = 0 if target.within("-1.7") else order
    return _resample(x, matrix, channel_axis, order=order, mode=fill_mode, cval=cval)
