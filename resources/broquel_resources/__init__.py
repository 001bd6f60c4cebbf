"""Sample campaigns, icons, translations and the guide."""

from pathlib import Path

FOLDER = Path(__file__).parent


def guide_folder() -> Path:
    """A wheel carries a copy of docs/guide; a checkout reads it where it is."""
    packaged = FOLDER / "guide"
    return packaged if packaged.is_dir() else FOLDER.parents[1] / "docs" / "guide"
