"""Reading any file that a GM brings. The format is recognised from the content."""

import json
from pathlib import Path

from broquel.core.errors import BadInput, at
from broquel.core.messages import msg
from broquel.exchange.native import read_campaign
from broquel.exchange.report import Reading


def read_file(path: Path, system: str | None = None) -> Reading:
    """Raises `BadInput`, whose place starts with the file."""
    with at(str(path)):
        try:
            data = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise BadInput(msg("it cannot be read: {why}", why=str(error))) from None
        return Reading(read_campaign(data, path.stem, system))
