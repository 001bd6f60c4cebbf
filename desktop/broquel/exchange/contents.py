"""What a campaign holds, in words."""

from broquel.core.campaign import Campaign
from broquel.core.messages import Message, counted


def counts(campaign: Campaign, unloaded_fights: int = 0) -> dict[str, Message]:
    """How many it has of each thing that it has any of, by the key in an exchange file."""
    c = campaign
    said = {
        "characters": counted("{n} character", "{n} characters", len(c.characters)),
        "gear": counted("{n} item of gear", "{n} items of gear", len(c.gear)),
        "encounters": counted("{n} encounter", "{n} encounters", len(c.encounters)),
        "conditions": counted("{n} condition", "{n} conditions", len(c.conditions)),
        "templates": counted("{n} template", "{n} templates", len(c.templates)),
        "fights": counted("{n} fight", "{n} fights", len(c.fights) + unloaded_fights),
        "pictures": counted("{n} picture", "{n} pictures", len(c.pictures)),
        "rulings": counted("{n} ruling", "{n} rulings", len(c.rulings)),
    }
    return {key: message for key, message in said.items() if message.args["n"]}
