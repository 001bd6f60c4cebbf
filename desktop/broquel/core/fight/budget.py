"""What a combatant can still do before its next turn starts. It is counted, and refuses nothing."""

from msgspec import Struct

from broquel.core import ability_fields, sheet
from broquel.core.ability_fields import FREE, BudgetPart
from broquel.core.explained import Term
from broquel.core.fight.actions import SetUsed
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant
from broquel.core.game import Game, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg


class Share(Struct, frozen=True):
    part: BudgetPart
    left: int
    full: int


def _share(fighter: Combatant, part: BudgetPart) -> Share:
    full = max(0, fighter.modified(Term(part.label, part.amount), part.target.key).value)
    return Share(part, max(0, full - fighter.used.get(part.key, 0)), full)


def shares(game: Game, fighter: Combatant) -> list[Share]:
    """The parts of the game's budget that it has any of."""
    found = (_share(fighter, part) for part in game.schema.budget)
    return [share for share in found if share.full]


def taken_by(ability: Profile) -> str:
    """The key of the part that one use takes, or `FREE`."""
    if ability.kind == sheet.ON_HIT:
        return FREE
    is_trigger = ability.kind == sheet.TRIGGERS
    return (ability_fields.TRIGGER_TAKES if is_trigger else ability_fields.TAKES).of(ability.values)


def warning(game: Game, fighter: Combatant, ability: Profile) -> Message | None:
    """Says so, where it has none left of what the ability takes."""
    for part in game.schema.budget:
        if part.key == taken_by(ability) and not _share(fighter, part).left:
            return msg("{what}: {who} has none left.", what=part.label, who=fighter.who)
    return None


def spend(resolution: Resolution, id: str, key: str) -> None:
    if key != FREE:
        used = resolution[id].used
        change = Update(id, used={**used, key: used.get(key, 0) + 1})
        resolution.emit(Event("resource", change=change))


def spend_once(resolution: Resolution, id: str, key: str) -> None:
    """All that one combatant does in one step, such as a multiattack, is one use of a part."""
    if (id, key) not in resolution.budget_spent:
        resolution.budget_spent.add((id, key))
        spend(resolution, id, key)


def set_used(resolution: Resolution, action: SetUsed) -> None:
    fighter = resolution[action.who]
    (part,) = (part for part in resolution.game.schema.budget if part.key == action.part)
    used = {key: n for key, n in {**fighter.used, part.key: action.used}.items() if n > 0}
    share = _share(fighter.updated({"used": used}), part)
    text = msg(
        "{who} has {left} of {full} in {pool}.",
        who=fighter.who,
        left=share.left,
        full=share.full,
        pool=part.label,
    )
    change = Update(fighter.id, used=used)
    resolution.emit(Event("resource", text, change, private=not fighter.is_player))
