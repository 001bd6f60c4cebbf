"""Varied, named NPCs from one base character. The same seed gives the same people."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.bulk import retagged
from broquel.app.prep.gear_variation import GearVariation
from broquel.app.prep.party import PARTY_TAG
from broquel.app.prep.templates import with_template
from broquel.core import sheet
from broquel.core.campaign import read_record
from broquel.core.fields import MAX_NAME, Numbers, Record, changed, whole
from broquel.core.game import Game
from broquel.core.messages import counted, msg, render
from broquel.core.names import numbered
from broquel.core.npc_defaults import NpcDefaults, Spread
from broquel.systems import starters

MAX_GENERATED = 200
MAX_SEED = 999_999

QUIRKS = (
    msg("Hums when nervous."),
    msg("Has a scar across one eyebrow."),
    msg("Counts everything twice."),
    msg("Never takes off an old green scarf."),
    msg("Speaks in a whisper."),
    msg("Laughs at the wrong moment."),
    msg("Owes money to the wrong people."),
    msg("Limps when it rains."),
    msg("Is always chewing something."),
    msg("Boasts of a battle that never happened."),
    msg("Will run if the leader falls."),
    msg("Carries a letter, and cannot read it."),
    msg("Has two fingers missing."),
    msg("Swears by a different god each day."),
    msg("Would rather bargain than fight."),
    msg("Smells of smoke."),
)


def generate(
    game: Game,
    base: Record,
    template: Record | None,
    count: int,
    seed: int,
    gear: Sequence[Record] = (),
) -> list[Record]:
    """A larger `count` adds people, and leaves the first ones as they were.

    Their weapons, shields and armour vary among `gear`, which changes nothing else about them.
    """
    whole(count, 1, MAX_GENERATED)
    random = Random(seed)
    names = _names(game.stock, sheet.NAME.of(base), random)
    quirks = random.sample(QUIRKS, len(QUIRKS))
    model = _model(base, template)
    variation, gear_random = GearVariation(game, gear), Random(f"gear {seed}")
    made = []
    for number in range(count):
        npc = model
        for spread in game.stock.spreads:
            npc = _varied(npc, spread, random)
        npc = variation.varied(npc, gear_random)
        notes = f"{render(quirks[number % len(quirks)])}\n\n{sheet.NOTES.of(base)}".strip()
        npc = {**npc, sheet.NAME.key: next(names), sheet.NOTES.key: notes}
        made.append(read_record(game, "characters", npc))
    return made


def add_generated(store: CampaignStore, made: Sequence[Record]) -> None:
    label = counted("Generate {n} character", "Generate {n} characters", len(made))
    store.workspace.edit(label, store.changes("characters", made))


def _model(base: Record, template: Record | None) -> Record:
    """What they all share. The base's name becomes a tag, so that they can be found together."""
    own = (sheet.ID.key, sheet.SIDE.key, sheet.PRESENT.key)
    model = {key: value for key, value in base.items() if key not in own}
    tagged = retagged(model, [sheet.NAME.of(base)], [PARTY_TAG, render(starters.TAG)])
    return with_template(tagged, template) if template else tagged


def _names(stock: NpcDefaults, base: str, random: Random) -> Iterator[str]:
    """No given name repeats until all are used. When the pairs run out, names are numbered."""
    given, family = render(stock.given_names).split(), render(stock.family_names).split()
    random.shuffle(given)
    random.shuffle(family)
    pairs = (
        f"{name} {family[(lap + place) % len(family)]}"
        for lap, (place, name) in product(range(len(family)), enumerate(given))
    )
    return _then_numbered(pairs, base[: MAX_NAME - 10])


def _then_numbered(names: Iterator[str], base: str) -> Iterator[str]:
    yield from names
    yield from numbered(base, [], MAX_GENERATED)


def _varied(npc: Record, spread: Spread, random: Random) -> Record:
    field = spread.field

    def varied_value(value: int) -> int:
        reach = spread.by + round(abs(value) * spread.share)
        # Nothing that the base has is varied away, and hit points stay above 0.
        return max(min(value, 1), min(field.highest, value + random.randint(-reach, reach)))

    if not isinstance(field, Numbers):
        return changed(npc, (field.key,), varied_value(field.of(npc)))
    keys = spread.entries or sorted({*(option.key for option in field.options), *field.of(npc)})
    for key in keys:
        npc = changed(npc, (field.key, key), varied_value(field.get(npc, key)))
    return npc
