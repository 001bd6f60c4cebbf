"""What the fields that the abilities of every game share have to say, in a few words each."""

from collections.abc import Iterator

from broquel.core import ability_fields as fields
from broquel.core import modifiers, sheet
from broquel.core.dice import Dice
from broquel.core.fields import Record
from broquel.core.fight import chosen_creatures, conditions
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Combatant, Fight
from broquel.core.formulas.amount import Amount
from broquel.core.formulas.formula import DiceFormula, Formula, compiled, compiled_dice
from broquel.core.formulas.vocabulary import Needs, Reads
from broquel.core.game import Game
from broquel.core.items import Profile, further_effects
from broquel.core.lengths import length
from broquel.core.messages import Words, counted, msg, tr
from broquel.core.phrases import listed


class OnSheet:
    """An ability's formulas as a sheet shows them: worked out, where no fight is needed."""

    def __init__(self, game: Game, fighter: Combatant, ability: Profile) -> None:
        level = fields.LEVEL.of(ability.values) or fields.LEVEL.of(ability.item) or 0
        self._seen = Situation(game, Fight(), fighter, fighter, ability=ability, level=level)
        self._vocabulary = game.schema.vocabulary
        self._unknown = () if fighter.name else game.schema.character.by_key
        """The fields of a sheet, for gear that nobody carries."""

    def dice(self, text: str) -> Dice | None:
        formula = compiled_dice(text, self._vocabulary)
        if formula.fixed is None and _needs_fight(formula):
            return None
        return self._seen.whole_dice(text)

    def written(self, text: str) -> str:
        dice = self.dice(text)
        return text if dice is None else str(dice)

    def number(self, field: Amount, values: Record) -> int | str:
        value = field.of(values)
        if value in self._unknown:
            return tr("(its user's)")
        if isinstance(value, str):
            formula = compiled(value, self._vocabulary)
            if _needs_fight(formula):
                return value
        return self._seen.amount(field, values)


def _needs_fight(formula: Formula | DiceFormula) -> bool:
    is_changing = any(reads != Reads.NOTHING for reads in formula.names.values())
    return is_changing or any(n.role or need & ~Needs.ABILITY for n, need in formula.needs.items())


def effect_parts(game: Game, fighter: Combatant, effect: Profile) -> list[Words | None]:
    if summary := fields.SUMMARY.of(effect.values):
        return [summary, *_area(game.rulings, effect), *_range_and_costs(game, fighter, effect)]
    return [
        *_results(game, fighter, effect),
        *_changes(game.rulings, effect),
        *_area(game.rulings, effect),
        *use_parts(game, fighter, effect),
    ]


def _results(game: Game, fighter: Combatant, effect: Profile) -> Iterator[Words]:
    values, shown = effect.values, OnSheet(game, fighter, effect)
    if text := sheet.HEAL.of(values):
        is_temporary = fields.TEMPORARY.of(values)
        dice = shown.written(text)
        yield (
            msg("{dice} temporary hit points", dice=dice)
            if is_temporary
            else msg("heals {dice}", dice=dice)
        )
    if text := fields.UP_TO_HP.of(values):
        yield msg("up to {dice} hit points", dice=shown.written(text))
    if name := sheet.CONDITION.of(values):
        yield msg("gives {name}", name=game.condition_label(name))
    for entry in values.get(fields.GIVES, ()):
        yield modifiers.described(game.schema.modifiers.shape, entry, game.rulings)
    if fields.SAVE_ENDS.of(values):
        yield msg("a save ends it")
    if fields.ESCAPE.of(values) is not None:
        yield msg("escape DC {n}", n=shown.number(fields.ESCAPE, values))
    if ended := fields.ENDS.of(values):
        yield msg(
            "ends {name}", name=listed(game.condition_label(n.strip()) for n in ended.split(","))
        )
    if fields.ENDS_SPELLS.of(values) is not None:
        yield msg("ends spells up to level {n}", n=shown.number(fields.ENDS_SPELLS, values))


def _changes(rulings: Record, effect: Profile) -> Iterator[Words]:
    values = effect.values
    if cells := fields.PUSH.of(values):
        yield (
            msg("pushes {n}", n=length(rulings, cells))
            if cells > 0
            else msg("pulls {n}", n=length(rulings, -cells))
        )
    if name := fields.RESTORES.of(values):
        yield msg("restores {name}", name=name)
    if fields.LIFE.of(values) == fields.KILLS:
        yield msg("kills")
    if fields.ENDS_CONCENTRATION.of(values):
        yield msg("breaks concentration")
    if fields.STOPS.of(values):
        yield msg("stops what it answers")
    if fields.REROLLS.of(values):
        yield msg("rolls the save again")
    if fields.SPLITS.of(values):
        yield msg("splits in two")
    if fields.TELEPORTS.of(values):
        yield msg("teleports")
    yield from _creatures(effect)


def _creatures(effect: Profile) -> Iterator[Words]:
    if chosen_creatures.summons(effect):
        yield msg("summons creatures")
    elif chosen_creatures.gives_form(effect):
        yield msg("gives another creature's form")
    elif fields.LEAVES.of(effect.values) and not conditions.leaves_condition(effect.values):
        yield msg("takes it out of the fight")


def _walls_and_ground(rulings: Record, values: Record) -> Iterator[Words]:
    if wall := sheet.WALL.of(values):
        yield msg("wall {n}", n=length(rulings, wall))
    if ring := sheet.RING.of(values):
        yield msg("ring {n}", n=length(rulings, ring))
    if (width := sheet.WIDTH.of(values)) > 1:
        yield msg("{n} wide", n=length(rulings, width))
    if sheet.DIFFICULT.of(values):
        yield msg("makes difficult ground")
    if sheet.OBSCURES.of(values):
        yield msg("blocks sight")
    if sheet.TRANSPARENT.of(values):
        yield msg("can be seen through")
    hp, section = sheet.OBSTACLE_HP.of(values), sheet.OBSTACLE_SECTION.of(values)
    if hp and section:
        each = length(rulings, section)
        yield counted(
            "{n} hit point for each {length}", "{n} hit points for each {length}", hp, length=each
        )
    elif hp:
        yield counted("an obstacle of {n} hit point", "an obstacle of {n} hit points", hp)


def _area(rulings: Record, effect: Profile) -> Iterator[Words]:
    values = effect.values
    burst, cone, line, cube = (
        f.of(values) for f in (sheet.BURST, sheet.CONE, sheet.LINE, sheet.CUBE)
    )
    if burst is not None:
        is_around = fields.AROUND.of(values) or effect.kind == sheet.TRIGGERS
        yield (
            msg("within {n}", n=length(rulings, burst))
            if is_around
            else msg("burst {n}", n=length(rulings, burst))
        )
    if cone:
        yield msg("cone {n}", n=length(rulings, cone))
    if line:
        yield msg("line {n}", n=length(rulings, line))
    if cube:
        yield msg("cube {n}", n=length(rulings, cube))
    yield from _walls_and_ground(rulings, values)
    if fields.STAYS.of(values):
        yield msg("its area stays")
    if fields.BARS.of(values):
        yield msg("keeps some out")
    if creates := sheet.CREATES.of(values):
        cover = sheet.CREATES.label_of(creates)
        yield msg("clears obstacles") if creates == "none" else msg("leaves {cover}", cover=cover)


def use_parts(game: Game, fighter: Combatant, profile: Profile) -> list[Words | None]:
    """A weapon's or an effect's further effects, range and costs."""
    summary = fields.SUMMARY.of(profile.values)
    further = [summary] if summary else _further(game, fighter, profile)
    return [*further, *_range_and_costs(game, fighter, profile)]


def _range_and_costs(game: Game, fighter: Combatant, profile: Profile) -> list[Words | None]:
    values = profile.values
    reach, uses, recharge = (f.of(values) for f in (sheet.RANGE, sheet.USES, sheet.RECHARGE))
    is_melee = profile.kind == sheet.WEAPONS and sheet.KIND.of(values) == sheet.MELEE
    pool, level = sheet.POOL.of(values), fields.LEVEL.of(values)
    return [
        _count(game, fighter, profile),
        msg("range {n}", n=length(game.rulings, reach) if game.space == "grid" else reach)
        if reach is not None and not is_melee
        else None,
        _takes(game, profile),
        None if level is None else msg("level {n}", n=level) if level else msg("cantrip"),
        msg("concentration") if fields.CONCENTRATION.of(values) else None,
        msg("costs {n} {pool}", n=sheet.COST.of(values), pool=pool) if pool else None,
        counted("{n} use", "{n} uses", uses) if uses else None,
        msg("recharge {n}+", n=recharge) if recharge else None,
    ]


def _further(game: Game, fighter: Combatant, profile: Profile) -> Iterator[Words]:
    for effect in further_effects(profile):
        name = fields.WITH.of(effect.values)
        does = msg("uses {name}", name=name) if name else game.describe(fighter, effect)
        if does and fields.WHEN.of(effect.values):
            yield msg("in some cases ({effects})", effects=does)
        elif does and fields.AFTER.of(effect.values) == fields.MISS:
            yield msg("otherwise ({effects})", effects=does)
        elif does:
            yield msg("then ({effects})", effects=does)


def _count(game: Game, fighter: Combatant, profile: Profile) -> Words | None:
    if fields.TARGET_COUNT.of(profile.values) is None:
        return None
    count = OnSheet(game, fighter, profile).number(fields.TARGET_COUNT, profile.values)
    if isinstance(count, str) or count == 1:
        return None
    if profile.kind == sheet.WEAPONS:
        return counted("{n} attack", "{n} attacks", count)
    return counted("{n} target", "{n} targets", count)


def _takes(game: Game, profile: Profile) -> Words | None:
    """Its share of the turn, where that is not the usual action. A trigger's is said elsewhere."""
    key, count = fields.TAKES.of(profile.values), fields.TAKES_COUNT.of(profile.values)
    if (key, count) == (fields.TAKES.default, 1) or profile.kind == sheet.TRIGGERS:
        return None
    label = next((part.label for part in game.schema.budget if part.key == key), None)
    return msg("{what} × {n}", what=label, n=count) if label and count > 1 else label
