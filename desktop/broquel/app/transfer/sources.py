"""Reading what is to be imported, which may be another library."""

from contextlib import closing
from pathlib import Path

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.library.workspace import Workspace
from broquel.app.loading import load_campaign
from broquel.core.errors import BadInput
from broquel.core.file_writing import is_database
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.exchange.import_options import ImportOptions
from broquel.exchange.reading import read_file
from broquel.exchange.report import Reading

CHOICES = "import choices"
"""The library's setting that remembers how the GM has had columns read."""


def read_source(
    path: Path, options: ImportOptions, lenient: bool, wanted: str = ""
) -> list[Reading]:
    """One reading for a file. A library gives its campaign called `wanted`, or else all."""
    if not is_database(path):
        return [read_file(path, options=options, lenient=lenient)]
    with closing(Workspace(path, read_only=True)) as other:
        heads = other.campaigns()
        named = [head for head in heads if fold(head.name) == fold(wanted)]
        other.edit_progress.add(lambda update: options.progress(*update[1:]))
        campaigns = [load_campaign(CampaignStore(other, head.id)) for head in named or heads]
    if not campaigns:
        raise BadInput(msg("the library has no campaigns"), str(path))
    return [Reading(campaign, format=msg("Library"), is_whole=True) for campaign in campaigns]
