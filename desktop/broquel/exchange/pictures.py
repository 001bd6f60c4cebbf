"""The pictures in an exchange file."""

import base64
import io
import warnings

from broquel.core.errors import BadInput, at
from broquel.core.fields import ID, expected
from broquel.core.messages import msg
from broquel.core.pictures import MAX_MEGAPIXELS, PICTURE_FORMATS

MAX_MEGAPIXELS_IN_ALL = 2_000
"""A small file can hold many vast pictures, and each is decoded to check it."""


def read_pictures(value: object) -> dict[str, bytes]:
    with at("pictures"):
        if not isinstance(value, dict):
            raise expected(msg("an object"), value)
        pictures, pixels = {}, 0
        for id, text in value.items():
            with at(id[:40]):
                pictures[ID.read(id)], size = _picture(text)
            if (pixels := pixels + size) > MAX_MEGAPIXELS_IN_ALL * 1_000_000:
                raise BadInput(msg("it has more than {n} million pixels", n=MAX_MEGAPIXELS_IN_ALL))
        return pictures


def _picture(text: object) -> tuple[bytes, int]:
    from PIL import Image  # Few files have pictures.

    if not isinstance(text, str):
        raise expected(msg("text"), text)
    try:
        content = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise BadInput(msg("it is not base64")) from None
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(content), formats=PICTURE_FORMATS)
            if fits := picture.width * picture.height <= MAX_MEGAPIXELS * 1_000_000:
                picture.load()
    except Image.DecompressionBombError:
        fits = False
    except Exception:  # Pillow's decoders raise errors of many types.
        formats = ", ".join(PICTURE_FORMATS)
        raise BadInput(msg("it is damaged, or is none of {formats}", formats=formats)) from None
    if not fits:
        raise BadInput(msg("it has more than {n} million pixels", n=MAX_MEGAPIXELS))
    return content, picture.width * picture.height
