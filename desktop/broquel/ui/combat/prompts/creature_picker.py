"""Choosing the creature that an ability summons, or whose form it gives."""

from collections.abc import Callable

from msgspec.structs import replace

from broquel.app.prep import srd_files
from broquel.app.prep.creature_options import CreatureOption, creature_options
from broquel.app.table.fights import LiveFight
from broquel.core.fields import Rating
from broquel.core.fight.actions import Cast
from broquel.core.fight.state import MAX_COMBATANTS
from broquel.core.messages import tr
from broquel.core.phrases import joined
from broquel.ui.combat.prompts.picker import Count, Picked, Picker
from broquel.ui.kit.choices import Choice, Query, matching

_MOST_ROWS = 200


def creature_picker(
    live: LiveFight, action: Cast, spell: str, summons: bool, on_pick: Callable[[Cast], object]
) -> Picker:
    """Those that the ability does not allow show only once a name is typed, for the GM to force."""
    rows = [_row(option) for option in creature_options(live, action)]
    allowed, others = [row for row in rows if not row.dim], [row for row in rows if row.dim]

    def offers(query: Query) -> list[Choice]:
        forced = matching(others, query.name) if query.name else []
        return [*matching(allowed, query.name), *forced][:_MOST_ROWS]

    def picked(answer: Picked) -> None:
        on_pick(replace(action, creature=answer.value.sheet(live.game), count=answer.number))

    hint = tr("A number before the name brings fewer.") if summons else ""
    if not allowed:
        hint = tr("No creature here suits it. Type the name of any to force it.")
    if srd_files.FILES["monsters"].stored() is None:
        hint += " " + tr("The Bestiary can add the SRD's creatures.")
    return Picker(
        tr("Which creature, for {spell}?", spell=spell),
        offers,
        picked,
        count=Count(1, MAX_COMBATANTS) if summons else None,
        hint=hint.strip(),
    )


def _row(option: CreatureOption) -> Choice:
    creature = option.creature
    rating = None
    if creature.rating is not None:
        rating = tr("challenge {n}", n=Rating.show(creature.rating))
    detail = joined(rating, creature.kind) if option.is_allowed else tr("not allowed")
    aside = f"× {option.most}" if option.most > 1 else ""
    return Choice(option, creature.name, detail, aside, dim=not option.is_allowed)
