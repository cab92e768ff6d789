"""Photos as data, with a row for each pixel. Pixels are bytes, shaped (height, width, 3)."""

import gzip
import io
import math
import re
from functools import cache
from importlib.resources import files

import numpy as np

from somcore.checks import Refusal
from somcore.data.dataset import Dataset
from somcore.helpers import limits

PNG = b"\x89PNG\r\n\x1a\n"
_COMPRESSED = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP", re.DOTALL)
_HEIF = re.compile(rb".{4}ftyp(hei[cx]|mif1|avif)", re.DOTALL)  # as phones save photos
# PPM is a header and then the bare bytes. The page's browser turns most photos into that.
_PPM = re.compile(rb"P6\s+([1-9]\d{0,5})\s+([1-9]\d{0,5})\s+255\s")
_MOST_LEARNED = 70_000  # pixels


def is_photo(content: bytes) -> bool:
    return any(signature.match(content) for signature in (_COMPRESSED, _HEIF, _PPM))


def read_pixels(content: bytes, most: int = limits.PHOTO_PIXELS) -> np.ndarray:
    """Right way up, and on white where it is transparent."""
    if _HEIF.match(content):
        raise Refusal("This is a HEIC or AVIF photo. Save it as JPEG or PNG.")
    header = _PPM.match(content)
    if not header:
        return _decoded(content, most)
    width, height = int(header[1]), int(header[2])
    limits.check("pixels", width * height, most)
    if len(content) < header.end() + 3 * width * height:
        raise Refusal("This photo is cut short.")
    return np.frombuffer(content, np.uint8, 3 * width * height, header.end()).reshape(height, -1, 3)


def _decoded(content: bytes, most: int) -> np.ndarray:
    from PIL import Image, ImageOps

    try:
        opened = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
        limits.check("pixels", opened.width * opened.height, most)
        image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise Refusal(f"This photo is past the limit of {most:,} pixels.") from None
    except (OSError, SyntaxError):
        raise Refusal("This photo is damaged or cut short.") from None
    if image.mode.startswith("I"):  # 16 bits of gray, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    white = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))


def thinned(pixels: np.ndarray, most: int) -> np.ndarray:
    """Evenly spaced pixels. Averaging them would make colors that the photo does not have."""
    height, width = pixels.shape[:2]
    share = min(math.sqrt(most / (height * width)), 1)
    down, across = (
        np.linspace(0, side - 1, min(max(int(side * share), 1), most)).round().astype(int)
        for side in (height, width)
    )
    return pixels[down[:, None], across]


def dataset(title: str, pixels: np.ndarray) -> Dataset:
    some = thinned(pixels, _MOST_LEARNED)
    values, features = some.reshape(-1, 3) / 255, ("red", "green", "blue")
    return Dataset(title, values, features, kind="colors", photo_width=some.shape[1])


def pixels_of(data: Dataset) -> np.ndarray:
    return as_bytes(data.values).reshape(-1, data.photo_width, 3)


def as_bytes(shares: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(shares, 0, 1) * 255).astype(np.uint8)


@cache
def shipped() -> Dataset:
    packed = files("somcore.data").joinpath("files", "pavilion.ppm.gz").read_bytes()
    return dataset("A photo", read_pixels(gzip.decompress(packed)))
