"""Campaigns and fights to print."""

import json
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image

from broquel.app.samples import sample_campaigns
from broquel.cli.scripted import played
from broquel.cli.source import Source
from broquel.core.languages import in_language
from broquel.exchange.native import read_campaign
from broquel.systems import game_named

CASES = Path(__file__).parents[1] / "cases"
AWKWARD = "D&D <b>Conceição</b> Hyūga"


def campaign_of(system, *characters, **more):
    data = {"broquel": 1, "system": system, "name": "Proba", "characters": list(characters)}
    return read_campaign(data | more, "")


def case(name):
    return read_campaign(json.loads((CASES / f"{name}.json").read_bytes()), "")


def fought(campaign, auto=False):
    """The game, and the first encounter after its script."""
    game = game_named(campaign.system)
    return game, played(Source(Path(), campaign, game, None), 1, auto)[0]


@cache
def sample(system, language="en"):
    with in_language(language):
        return next(campaign for campaign in sample_campaigns() if campaign.system == system)


@cache
def sample_fight(system, language="en"):
    return fought(sample(system, language), auto=True)


def png(size=(300, 200)):
    content = BytesIO()
    Image.radial_gradient("L").resize(size).convert("RGBA").save(content, "PNG")
    return content.getvalue()
