"""Sample campaigns, icons, fonts, translations and the guide."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONTS = FOLDER / "fonts"


def guide_folder() -> Path:
    """A wheel carries a copy of docs/guide; a checkout reads it where it is."""
    packaged = FOLDER / "guide"
    return packaged if packaged.is_dir() else FOLDER.parents[1] / "docs" / "guide"
