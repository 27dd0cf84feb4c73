"""The image functions of scipy.misc, which SciPy 1.2 and 1.3 removed. They need Pillow, as they did."""

from __future__ import annotations

import os
import threading
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

_RESAMPLING = {
    "nearest": Image.Resampling.NEAREST,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "cubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
}
_jpeglib_lock = threading.Lock()  # its choice of library is global
_MODES_BY_CHANNELS = {3: ("RGB", "YCbCr"), 4: ("RGBA", "CMYK")}


def _stretch(data: Any, cmin: Any, cmax: Any, high: float, low: float) -> Any:
    """Map cmin..cmax, by default the data's own range, onto low..high. float32 stays float32."""
    cmin, cmax = (
        np.asarray(given if given is not None else own()).item() for given, own in ((cmin, data.min), (cmax, data.max))
    )
    if cmax < cmin:
        raise ValueError(f"cmax ({cmax}) is below cmin ({cmin})")
    if data.dtype.kind != "f":
        data = data.astype(np.float64)
    width = float(data.dtype.type(cmax - cmin)) or 1.0
    return (data - cmin) * ((high - low) / width) + low


def bytescale(data: Any, cmin: Any = None, cmax: Any = None, high: float = 255, low: float = 0) -> Any:
    if data.dtype == np.uint8:
        return data
    if not 0 <= low <= high <= 255:
        raise ValueError(f"low and high must be in order between 0 and 255, not {low} and {high}")
    return (_stretch(data, cmin, cmax, high, low).clip(low, high) + 0.5).astype(np.uint8)


def toimage(arr: Any, high: float = 255, low: float = 0, cmin: Any = None, cmax: Any = None, pal: Any = None,
            mode: str | None = None, channel_axis: int | None = None) -> Image.Image:  # fmt: skip
    data = np.asarray(arr)
    if np.iscomplexobj(data):
        raise ValueError("an image cannot hold complex numbers")
    if data.ndim != 2:
        return _colour_image(bytescale(data, cmin, cmax, high, low), mode, channel_axis)
    if mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if mode == "I":
        return Image.fromarray(_stretch(data, cmin, cmax, high, low).astype(np.int32))
    if mode == "1":
        return Image.fromarray(data > high)
    if mode not in (None, "L", "P"):
        raise ValueError(f"mode {mode!r} does not fit a 2-D array")
    image = Image.fromarray(bytescale(data, cmin, cmax, high, low))
    if pal is not None or mode == "P":
        image.putpalette(np.asarray(np.arange(256).repeat(3) if pal is None else pal, np.uint8).tobytes())
    return image


def _colour_image(data: Any, mode: str | None, channel_axis: int | None) -> Image.Image:
    if channel_axis is None:  # the first axis that fits, even where a later one was meant
        channel_axis = next((data.shape.index(count) for count in _MODES_BY_CHANNELS if count in data.shape), 0)
    if data.ndim != 3 or data.shape[channel_axis] not in _MODES_BY_CHANNELS:
        raise ValueError(f"an image is 2-D, or 3-D with 3 or 4 channels; this array has shape {data.shape}")
    data = np.moveaxis(data, channel_axis, 2)
    height, width, channels = data.shape
    if mode not in (None, *_MODES_BY_CHANNELS[channels]):
        raise ValueError(f"mode {mode!r} does not fit {channels} channels")
    return Image.frombytes(mode or _MODES_BY_CHANNELS[channels][0], (width, height), data.tobytes())


def fromimage(im: Image.Image, flatten: bool = False, mode: str | None = None) -> Any:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode not in (None, im.mode):
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def _decoded_by_libjpeg_9(image: Any) -> Any:
    """Pillow's wheels had libjpeg 9 then. Today's libjpeg-turbo upsamples colour otherwise, by up to 16 levels."""
    import jpeglib

    image.draft("RGB", (1, 1))
    image.load()  # at an eighth of the size: Pillow refuses a damaged file, which libjpeg would only warn of
    with _jpeglib_lock, jpeglib.version("9d"):
        return Image.fromarray(jpeglib.read_spatial(os.fsdecode(image.filename)).spatial)


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
    with Image.open(name) as image:
        is_colour_jpeg_file = image.format == "JPEG" and image.mode == "RGB" and isinstance(name, str | os.PathLike)
        return fromimage(_decoded_by_libjpeg_9(image) if is_colour_jpeg_file else image, flatten, mode)


def ndimage_imread(fname: Any, flatten: bool = False, mode: str | None = None) -> Any:
    return imread(fname, flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> Any:
    """`size` is a percentage as an integer, a fraction as a float, or (height, width)."""
    image = toimage(arr, mode=mode)
    if np.ndim(size) == 0:
        fraction = size / 100 if isinstance(size, int | np.integer) else size
        size = (image.height * fraction, image.width * fraction)
    return fromimage(image.resize((int(size[1]), int(size[0])), _RESAMPLING[interp]))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Any:
    return fromimage(toimage(arr).rotate(angle, _RESAMPLING[interp]))


def imfilter(arr: Any, ftype: str) -> Any:
    if not ftype.islower() or not hasattr(ImageFilter, ftype.upper()):
        raise ValueError(f"Pillow has no filter {ftype!r}")
    return fromimage(toimage(arr).filter(getattr(ImageFilter, ftype.upper())))


def imshow(arr: Any) -> None:
    toimage(arr).show()
