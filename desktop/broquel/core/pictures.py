"""The pictures that a library may hold, however they come in."""

PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
MAX_MEGAPIXELS = 60
"""Below the size at which Qt itself refuses to decode, so that the message is ours."""
