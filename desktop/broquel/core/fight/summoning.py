"""Creatures that an ability brings into the fight, and those that it takes out."""

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.errors import Refused
from broquel.core.fields import Record
from broquel.core.fight import abilities, attacks, chosen_creatures, effects, movement, roster
from broquel.core.fight.actions import Cast, Join
from broquel.core.fight.state import Combatant, Place
from broquel.core.fight.step_builder import present
from broquel.core.game import Resolution
from broquel.core.messages import msg


def cast(resolution: Resolution, action: Cast) -> None:
    """Any effect. `abilities` is handed the way to summon, since joining itself uses abilities."""
    game, fight, kinds = resolution.game, resolution.fight, (sheet.EFFECTS, sheet.ON_HIT)
    effect = attacks.profile_of(game, fight, present(fight, action.who), action.using, *kinds)
    if action.creature is None and chosen_creatures.asks_for_one(effect):
        raise Refused(msg("{spell} needs a creature.", spell=effect.title), forceable=False)
    abilities.use(resolution, action, _summon)


def _summon(resolution: Resolution, aim: effects.Aim) -> list[Combatant]:
    """Beside each target; or with none, at the cell aimed at or beside its user."""
    assert aim.creature is not None
    use = effects.situation(resolution.game, resolution.fight, aim, aim.caster)
    count = aim.count or chosen_creatures.most_summoned(use, aim.creature)
    places: list[Place | None] = [aim.origin or aim.caster.at]
    if effects.needs_targets(aim.effect):
        places = [target.at for target, _ in aim.caught]
    known = set(resolution.fight.combatants)
    for place in places:
        _bring(resolution, aim, _summoned_sheet(aim.creature), count, place)
    return [fighter for fighter in resolution.fight.present if fighter.id not in known]


def _summoned_sheet(creature: Record) -> Record:
    """An NPC at full health, whose id ties it to no character of the campaign."""
    copy = {key: value for key, value in creature.items() if key != sheet.PRESENT.key}
    return {**copy, sheet.ID.key: f"summoned {sheet.ID.of(creature)}", sheet.SIDE.key: sheet.ENEMY}


def _bring(
    resolution: Resolution, aim: effects.Aim, creature: Record, count: int, place: Place | None
) -> None:
    """One that only a condition keeps on its summoner's side has a team of its own."""
    is_controlled = fields.JOINS_GIVER.of(aim.effect.values)
    team = sheet.NAME.of(creature) if is_controlled else aim.caster.team
    joining = Join(creature, team=team, count=count, at=place, grouped=True)
    for name in roster.names_for(resolution.fight, joining):
        fighter = replace(roster.newcomer(resolution, joining, name), summoner=aim.caster.id)
        placed = replace(fighter, at=movement.room_near(resolution.fight, fighter))
        roster.enter(resolution, placed, joining)


def dismiss_all(resolution: Resolution) -> None:
    """Those that an effect or the end of a condition has said are to leave."""
    ids, resolution.leaving = dict.fromkeys(resolution.leaving), []
    # The one who has the turn goes last, so that the turn passes to none of the others.
    for id in sorted(ids, key=lambda id: id == resolution.fight.turn):
        fighter = resolution.fight.combatants[id]
        if not fighter.gone:
            roster.depart(resolution, id, msg("{who} leaves the fight.", who=fighter.who))
