"""Taking another creature's form, and going back. A condition says how long it lasts."""

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.fight import movement
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, TrueForm
from broquel.core.game import Resolution
from broquel.core.items import Profile, items
from broquel.core.messages import msg

HEALTH = "hp"
"""Among what a form keeps: its holder has one health for both forms."""


def take(resolution: Resolution, id: str, creature: Record, ability: Profile) -> None:
    fighter, game = resolution[id], resolution.game
    keeps = fields.KEEPS.of(ability.values)
    merged = _with_items_in_use(game.in_form(fighter.sheet, creature, keeps), fighter, ability)
    changed = replace(fighter, sheet=dict(game.with_common_parts(merged)))
    own, health = TrueForm(fighter.sheet, None), fighter.health
    if HEALTH not in keeps:
        own, health = TrueForm(fighter.sheet, fighter.health), game.health.entering(changed)
    text = msg(
        "{who} takes the form of {creature}.", who=fighter.who, creature=sheet.NAME.of(creature)
    )
    change = Update(id, sheet=changed.sheet, health=health, true_form=own)
    resolution.emit(Event("adjustment", text, change))
    _make_room(resolution, id)


def _with_items_in_use(merged: Record, fighter: Combatant, ability: Profile) -> Record:
    """Its spells go on in any form, and so does the ability by which it changes back."""
    spells = (c.sustains for c in fighter.conditions if c.level is not None and c.sustains)
    in_use = [ability, *filter(None, (fighter.profile(spell.ability) for spell in spells))]
    missing = {sheet.ID.of(profile.item) for profile in in_use}
    missing.difference_update(sheet.ID.of(item) for _, item in items(merged))
    whole = dict(merged)
    for key, item in items(fighter.sheet):
        if sheet.ID.of(item) in missing:
            whole[key] = [*whole.get(key, ()), item]
    return whole


def revert(resolution: Resolution, id: str) -> None:
    fighter = resolution.fight.combatants[id]
    if fighter.true_form is None:
        return
    own = fighter.as_itself
    text = msg("{who} returns to its true form.", who=fighter.who)
    change = Update(id, sheet=own.sheet, health=own.health, true_form=None)
    resolution.emit(Event("adjustment", text, change))
    if not fighter.gone:
        _make_room(resolution, id)


def _make_room(resolution: Resolution, id: str) -> None:
    """One who has grown moves to the nearest place that holds it."""
    fight, fighter = resolution.fight, resolution[id]
    if fighter.body and movement.place_problem(fight, fighter):
        resolution.emit(Event("move", change=Update(id, at=movement.room_near(fight, fighter))))
