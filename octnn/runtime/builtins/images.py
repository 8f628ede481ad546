"""Pictures as arrays, and colour tables."""

import io
import math
from pathlib import Path

import numpy as np

from octnn import files
from octnn.runtime.classes import convert
from octnn.runtime.errors import Error, Unsupported
from octnn.runtime.forms import is_word, known_words, lacks
from octnn.runtime.registry import builtin
from octnn.runtime.values import Array, Value, floating, matrix, text, whole

_COLOURS = 256
_PICTURE_FORMATS = ("png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "pgm", "ppm")


@builtin(returns="any", effects=True, fresh=True)
def imread(path: Value) -> Array:
    from PIL import Image

    try:
        with Image.open(text(path)) as picture:
            if picture.mode not in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
                raise Unsupported(f"reading a picture of the mode {picture.mode}")
            return np.array(picture.convert(picture.mode[:-1]) if picture.mode.endswith("A") else picture)
    except FileNotFoundError:
        raise Error(f"imread: unable to find file '{path}'") from None
    except OSError as error:
        raise Error(f"imread: {error}") from None


def _has_more_than_quality(_image: Value, path: Value, *options: Value) -> bool:
    words = {each.lower() for each in known_words(options)}
    return bool(words - {*_PICTURE_FORMATS, "quality"}) or not is_word(path)


@builtin(
    returns="",
    effects=True,
    outputs=0,
    check=lacks("with a colour map, or a setting other than Quality,", _has_more_than_quality),
)
def imwrite(image: Value, path: Value, *options: Value) -> None:
    """Numbers from 0 to 1 are stored in 8 bits, as Octave 10 does."""
    from PIL import Image

    a, picture = matrix(image), io.BytesIO()
    kind = (text(options[0]) if len(options) % 2 else Path(text(path)).suffix[1:]).lower()
    if kind not in _PICTURE_FORMATS or not a.size or a.shape[2:] not in ((), (3,)):
        raise Error("imwrite: it needs a grey or an RGB image, and a known format")
    if a.dtype != bool and not (a.dtype == np.uint16 and a.ndim == 2):
        a = convert(matrix(im2double(a)) * 255, np.dtype(np.uint8))
    quality = whole(options[-1]) if len(options) > 1 else 75
    try:
        Image.fromarray(a).save(picture, Image.registered_extensions()[f".{kind}"], quality=quality)
    except (OSError, TypeError) as error:
        raise Error(f"imwrite: {error}") from None
    files.write_atomically(text(path), picture.getvalue())


@builtin(returns="real like", fresh=True)
def im2double(x: Value) -> Array:
    a = matrix(x)
    if a.dtype.kind not in "iu":
        return a.astype(float)
    limits = np.iinfo(a.dtype)
    return (floating(a) - limits.min) / (limits.max - limits.min)


@builtin(returns="closed array", fresh=True)
def rgb2gray(x: Value) -> Array:
    a = matrix(x)
    if a.shape[-1] != 3:
        raise Error("rgb2gray: the argument must be an RGB image or a colour table")
    levels = floating(a) @ np.array([0.298936, 0.587043, 0.114021])
    return convert(levels, a.dtype) if a.ndim > 2 else np.tile(levels[:, None], 3)


@builtin(returns="double matrix", fresh=True)
def gray(n: Value = _COLOURS) -> Array:
    return np.tile(np.arange(whole(n))[:, None] / max(whole(n) - 1, 1), 3)


@builtin(returns="double matrix", fresh=True)
def hsv(n: Value = _COLOURS) -> Array:
    sixths = 6 * np.arange(whole(n))[:, None] / whole(n)
    return np.clip(abs((sixths + np.array([0, 4, 2])) % 6 - 3) - 1, 0, 1)


@builtin(returns="double matrix", fresh=True)
def jet(n: Value = _COLOURS) -> Array:
    quarter = math.ceil(whole(n) / 4)
    start = math.ceil(quarter / 2) - (whole(n) % 4 == 1)
    # Red, green and blue each rise for a quarter of the table, stay for one, and fall for one.
    steps = np.arange(1, whole(n) + 1)[:, None] - start - quarter * np.array([1, 0, -1])
    return np.clip(np.minimum(steps, 3 * quarter - steps) / quarter, 0, 1)
