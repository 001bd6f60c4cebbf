"""Turning an encounter into the first step of a fight."""

from collections.abc import Mapping, Sequence

from msgspec import UNSET

from broquel.core import sheet
from broquel.core.campaign import Campaign
from broquel.core.encounter import COMBATANTS, board_of, character_of, combatant_names, joining
from broquel.core.errors import at
from broquel.core.fields import Record, place_of
from broquel.core.fight import roster
from broquel.core.fight.events import Amend, Event, Step
from broquel.core.fight.history import History
from broquel.core.fight.state import Fight
from broquel.core.game import Game, Resolution
from broquel.core.rolling import Roller


def opening(
    game: Game,
    encounter: Record,
    characters: Mapping[str, Record],
    roller: Roller,
    rulings: Record | None = None,
    conditions: Sequence[Record] = (),
) -> Step:
    """Its combatants enter in the order of the encounter's entries."""
    roster.check_room(Fight(), len(COMBATANTS.of(encounter)))
    resolution = Resolution(game, Fight(), roller)
    setting = Amend(
        name=sheet.NAME.of(encounter),
        encounter=sheet.ID.of(encounter),
        system=game.key,
        rulings=dict(rulings or {}),
        conditions=tuple(dict(condition) for condition in conditions),
        board=board_of(game, encounter),
        rules=dict(game.rules) or UNSET,
    )
    resolution.emit(Event("setup", change=setting))
    names = combatant_names(encounter, characters)
    for position, (entry, name) in enumerate(zip(COMBATANTS.of(encounter), names, strict=True)):
        with at(COMBATANTS.key, place_of({"name": name}, position)):
            roster.set_up(resolution, joining(entry, character_of(entry, characters), name))
    return Step(tuple(resolution.events))


def new_fight(campaign: Campaign, game: Game, encounter: Record, roller: Roller) -> History:
    characters, rulings = campaign.characters_by_id, campaign.rulings
    return History([opening(game, encounter, characters, roller, rulings, campaign.conditions)])
