"""Image functions whose rounding or arguments changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, clue
from tfcompat_legacy.runtime.versions import span_of

_NEAREST = 1


def _nearest_below(images: Any, size: Any) -> Any:
    images = tf.convert_to_tensor(images)
    rank, size = images.shape.ndims or 4, tf.to_int32(size)
    for axis, new in zip((rank - 3, rank - 2), tf.unstack(size, 2), strict=True):
        old = tf.shape(images)[axis]
        scale = tf.to_float(old - 1) / tf.to_float(tf.maximum(new - 1, 1))
        picks = tf.minimum(tf.to_int32(tf.to_float(tf.range(new)) * scale), old - 1)
        images = tf.gather(images, picks, axis=axis)
    if (known := tf.get_static_value(size)) is not None:
        images.set_shape([None] * (rank - 3) + [*known, None])
    return images


@adapts(
    "nearest-rounding",
    "tf.image.resize_nearest_neighbor",
    versions="-1.1",
    changes_numbers=True,
    modern="",
    when=lambda images, size, align_corners=False, *args, **kwargs: bool(align_corners),
    fix=lambda call: call.leave() if "align_corners" in call.keywords or len(call.positional) > 2 else None,
)
def resize_rounding_down(_: Any, images: Any, size: Any, align_corners: bool, name: str | None = None) -> Any:
    """With `align_corners`, a position is rounded down, not to the nearest pixel."""
    return tf.identity(_nearest_below(images, size), name or "ResizeNearestNeighbor")


def _is_aligned_nearest(images: Any, size: Any, method: int = 0, align_corners: bool = False, **kwargs: Any) -> bool:
    return method == _NEAREST and align_corners


@adapts(
    "resize-rounding",
    "tf.image.resize_images",
    versions="-1.1",
    changes_numbers=True,
    modern="",
    when=lambda *args, **kwargs: len(args) < 5 and _is_aligned_nearest(*args, **kwargs),
)
def resize_images_rounding_down(_: Any, images: Any, size: Any, method: int, align_corners: bool) -> Any:
    """The same for `resize_images`."""
    return _nearest_below(images, size)


def _has_two_sizes(*args: Any, **kwargs: Any) -> bool:
    is_scalar = (
        len(args) > 1 and not isinstance(args[1], list | tuple) and tf.convert_to_tensor(args[1]).shape.ndims == 0
    )
    return is_scalar or "new_height" in kwargs


@adapts(
    "resize-two-sizes",
    "tf.image.resize_images",
    when=_has_two_sizes,
    modern="resize_images(images, [h, w])",
    fix=lambda call: (
        call.leave() if "new_height" in call.keywords or any(map(call.is_integer, call.positional[1:2])) else None
    ),
)
def resize_by_height_and_width(
    resize: Callable[..., Any], images: Any, new_height: Any, new_width: Any = None, *args: Any, **kwargs: Any
) -> Any:
    """Before 0.11 it takes the height and the width as two arguments."""
    if new_width is None:
        raise ValueError("resize_images needs a size of two numbers, [new_height, new_width]")
    return resize(images, [new_height, new_width], *args, **kwargs)


clue(
    "tf.image.resize_images",
    "Gives resize_images the height and width apart.",
    "-0.10",
    when=lambda use: "new_height" in use.keywords or len(use.args) > 2 and use.args[1].isdigit(),
)


@adapts(
    "central-crop",
    "tf.image.central_crop",
    versions="-1.3",
    changes_numbers=True,
    modern="",
    when=lambda image, central_fraction: 0 < central_fraction < 1,
    seen="tf.image.central_crop",
)
def crop_by_whole_divisor(_: Callable[..., Any], image: Any, central_fraction: float) -> Any:
    """The margin is the size divided by a whole number, so it can be far from the fraction asked for."""
    image = tf.convert_to_tensor(image)
    size = tf.shape(image)[:2]
    margin = size // int(1 / ((1 - central_fraction) / 2))
    cropped = tf.slice(image, tf.concat([margin, [0]], 0), tf.concat([size - 2 * margin, [-1]], 0))
    cropped.set_shape([None, None, image.shape.with_rank(3)[2]])
    return cropped


@adapts(
    "jpeg-accuracy",
    "tf.image.decode_jpeg",
    versions="-0.12",
    changes_numbers=True,
    modern='dct_method="INTEGER_ACCURATE"',
    fix=lambda call: None if call.given("dct_method", 6) else call.adding(dct_method='"INTEGER_ACCURATE"'),
)
def decode_accurately(decode: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """JPEGs are decoded with the accurate DCT, not the fast one."""
    return decode(*args, **({"dct_method": "INTEGER_ACCURATE"} if len(args) < 7 else {}) | kwargs)


def _has_integer_pixels_on_1_15(image: Any) -> bool:
    """Only where 1.15 is certain: it alone did this, and the result is of no use."""
    return bool(tf.convert_to_tensor(image).dtype.is_integer) and not target.may_be_within(span_of("-1.14"))


@adapts(
    "standardize-integers",
    "tf.image.per_image_standardization",
    versions="1.15",
    when=_has_integer_pixels_on_1_15,
    modern="a cast to float first",
)
def standardize_in_own_type(standardize: Callable[..., Any], image: Any) -> Any:
    """An integer image comes back in its own type, clipped."""
    image = tf.convert_to_tensor(image)
    standard = standardize(tf.image.convert_image_dtype(image, tf.float32))
    return tf.image.convert_image_dtype(standard, image.dtype, saturate=True)
