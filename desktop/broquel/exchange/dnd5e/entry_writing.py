"""A sheet's weapons, effects, spells and traits as the paragraphs of a stat block, in English."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import modifiers, sheet
from broquel.core.dice import Dice, mean
from broquel.core.fields import Record
from broquel.core.fight.descriptions import OnSheet
from broquel.core.fight.state import Combatant
from broquel.core.items import Profile, items, profiles
from broquel.core.messages import render
from broquel.core.names import fold
from broquel.exchange.dnd5e.block import Entry, Section
from broquel.exchange.dnd5e.listed_entries import BULLET, HEADINGS, recharge, spell_lines
from broquel.exchange.dnd5e.other_speed import is_other_speed
from broquel.exchange.dnd5e.saves import find_save
from broquel.exchange.dnd5e.words import bare
from broquel.systems.d20 import sheet as d20
from broquel.systems.d20 import spells
from broquel.systems.d20.game import D20

_SECTIONS: dict[str, Section] = {
    "bonus_action": "bonus action",
    fields.REACTION.key: "reaction",
    "legendary_action": "legendary",
    "lair_action": "lair",
}
_ABILITIES = {ability.key: ability.aliases[0] for ability in d20.ABILITIES}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_TWO_HANDS = re.compile(r"two.hand|duas m|dos manos")
_CASE = re.compile(r"(?:if|when|while|with|in|against) ")
_ROUNDS_IN_A_MINUTE = 10


def feet(cells: int) -> int:
    return 5 * cells


def entries_of(game: D20, fighter: Combatant) -> list[Entry]:
    """In the order of a block's sections."""
    found = [*_multiattacks(fighter.sheet), *_Writer(game, fighter).entries()]
    found = [replace(entry, text=BULLET.sub("", entry.text)) for entry in found]
    return sorted(found, key=lambda entry: list(HEADINGS).index(entry.section))


def _multiattacks(character: Record) -> Iterator[Entry]:
    """The alternatives that an import made of one paragraph share its text."""
    stated: dict[str, str] = {}
    routines = []
    for each in sheet.MULTIATTACKS.of(character):
        if notes := sheet.NOTES.of(each):
            stated.setdefault(notes, re.sub(r"(?: \d+|: .*)$", "", sheet.NAME.of(each)))
        else:
            routines.append(" and ".join(map(_step, sheet.ROUTINE.of(each))))
    for text, name in stated.items():
        yield Entry("action", name, text)
    if routines:
        yield Entry("action", "Multiattack", f"It makes {', or '.join(routines)}.")


def _step(step: Record) -> str:
    count = sheet.COUNT.of(step)
    times = _COUNTS[count - 1] if count <= len(_COUNTS) else str(count)
    return f"{times} {sheet.WITH.of(step)} attack{'' if count == 1 else 's'}"


def _section(use: Record, item: Record, usual: Section) -> Section:
    if "mythic" in sheet.TAGS.of(item):
        return "mythic"
    tagged = (section for section in HEADINGS if section in sheet.TAGS.of(item))
    return _SECTIONS.get(use.get(fields.TAKES.key, "")) or next(tagged, usual)


def _only_counts_actions(trait: Record) -> bool:
    """Whether it is only the three legendary actions that their section implies."""
    usual = [{"to": "budget.legendary_action", "add": 3}]
    return trait.get("modifiers") == usual and trait.keys().isdisjoint(sheet.NESTED)


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class _Writer:
    def __init__(self, game: D20, fighter: Combatant) -> None:
        self._game, self._fighter = game, fighter
        self._items = [(key, i) for key, i in items(fighter.sheet) if sheet.EQUIPPED.of(i)]
        self._pools = {fold(sheet.NAME.of(pool)): pool for pool in sheet.POOLS.of(fighter.sheet)}
        actions = (
            i for key, i in self._items if key == sheet.TRAITS and "action" in sheet.TAGS.of(i)
        )
        self._menus = {fold(bare(sheet.NAME.of(item))) for item in actions} & self._pools.keys()
        """The pools of actions with several options, such as a dragon's breath weapons."""

    def entries(self) -> Iterator[Entry]:
        for key, item in self._items:
            is_spell = fields.LEVEL.of(item) is not None
            if is_spell and spells.find(bare(sheet.NAME.of(item))):
                continue
            if key == sheet.TRAITS and is_other_speed(item):
                continue
            uses = list(profiles(key, item))
            if key == sheet.TRAITS and (sheet.NOTES.of(item) or _only_counts_actions(item)):
                yield from [self._trait(key, item, uses)] if sheet.NOTES.of(item) else ()
                continue
            yield from self._attacks([use for use in uses if use.kind == sheet.WEAPONS])
            for use in uses:
                if use.kind == sheet.EFFECTS and fold(sheet.POOL.of(use.values)) not in self._menus:
                    section = _section(use.values, item, "action")
                    yield Entry(section, self._title(use), self._effect(use))
            if key == sheet.TRAITS or (key != sheet.EFFECTS and "modifiers" in item):
                yield self._trait(key, item, uses)
        yield from self._spellcasting()

    def _title(self, use: Profile, name: str = "") -> str:
        values, name = use.values, name or use.name
        pool = self._pools.get(fold(sheet.POOL.of(values)), {})
        count, limit = fields.TAKES_COUNT.of(values), ""
        if lowest := sheet.RECHARGE.of(values) or sheet.RECHARGE.of(pool):
            limit = recharge(str(lowest))
        elif sheet.USES.of(values) == 1 and sheet.SHORT_REST.of(values):
            limit = "Recharges after a Short or Long Rest"
        elif uses := sheet.USES.of(values):
            limit = f"{uses}/{'Short Rest' if sheet.SHORT_REST.of(values) else 'Day'}"
        elif count > 1:
            limit = f"Costs {count} Actions"
        return f"{name} ({limit})" if limit and fold(limit) not in fold(name) else name

    def _trait(self, key: str, item: Record, uses: Sequence[Profile]) -> Entry:
        text = sheet.NOTES.of(item) if key != sheet.WEAPONS else ""
        triggers = [use for use in uses if use.kind == sheet.TRIGGERS]
        if not text:
            shape = self._game.schema.modifiers.shape
            said = [modifiers.described(shape, each) for each in item.get("modifiers", ())]
            said += (
                f"{render(fields.ON.label_of(fields.ON.of(use.values)))}: {self._described(use)}"
                for use in triggers
            )
            text = _joined(*map(_sentence, said))
        if (menu := fold(bare(sheet.NAME.of(item)))) in self._menus:
            effects = self._fighter.held(sheet.EFFECTS)
            options = (use for use in effects if fold(sheet.POOL.of(use.values)) == menu)
            text = "\n".join((text, *(f"{use.name}. {self._effect(use)}" for use in options)))
        is_reaction = triggers and not sheet.NOTES.of(item)
        section = _section(triggers[0].values if is_reaction else {}, item, "trait")
        name = sheet.NAME.of(item)
        titles = (self._title(use, name) for use in uses if key == sheet.TRAITS)
        return Entry(section, next((each for each in titles if each != name), name), text)

    def _described(self, use: Profile) -> str:
        return render(self._game.describe(self._fighter, use))

    def _attacks(self, uses: list[Profile]) -> Iterator[Entry]:
        """A throw, and other damage in some case, join the main use if they have its bonus."""
        while uses:
            main, *others = uses
            alike = [use for use in others if self._bonus(use) == self._bonus(main)]
            is_melee = sheet.KIND.of(main.values) == sheet.MELEE
            shots = [use for use in alike if is_melee and sheet.KIND.of(use.values) != sheet.MELEE]
            cases = [use for use in alike if use not in shots and self._case(use)]
            uses = [use for use in others if use not in (*shots[:1], *cases)]
            text = self._attack(main, shots[0] if shots else None, cases)
            yield Entry(_section(main.values, main.item, "action"), self._title(main), text)

    def _bonus(self, use: Profile) -> int:
        return self._game.attack_bonus(self._fighter, use).value

    @staticmethod
    def _case(use: Profile) -> str:
        name = sheet.NAME.of(use.values)
        if _TWO_HANDS.search(fold(name)) and not _CASE.match(name):
            return "if used with two hands"
        return name if _CASE.match(name) else ""

    def _attack(self, main: Profile, shot: Profile | None, cases: Sequence[Profile]) -> str:
        kind = sheet.KIND.of(main.values)
        how = "Melee or Ranged" if shot else "Melee" if kind == sheet.MELEE else "Ranged"
        is_spell = kind == sheet.MAGIC or fields.LEVEL.of(main.values) is not None
        aim = " or ".join(filter(None, (_aim(use.values) for use in (main, shot) if use)))
        head = ", ".join(filter(None, (f"{self._bonus(main):+} to hit", aim, "one target")))
        dealt = self._damage(main)
        if shot and self._damage(shot) != dealt:
            dealt += f" in melee or {self._damage(shot)} at range"
        dealt += "".join(f", or {self._damage(use)} {self._case(use)}" for use in cases)
        notes = sheet.NOTES.of(main.values)
        riders = (
            self._effect(Profile("", main.name, sheet.ON_HIT, each, main.item))
            for each in main.values.get(sheet.ON_HIT, ())
            if not _says(notes, each)
        )
        hit = _joined(dealt and f"{dealt}.", *riders, notes)
        return f"{how} {'Spell' if is_spell else 'Weapon'} Attack: {head}. Hit: {hit}".strip()

    def _damage(self, use: Profile) -> str:
        added = 0
        if use.kind == sheet.WEAPONS:
            added = sum(
                bonus.value for bonus in self._game.numbers.damage_bonuses(self._fighter, use)
            )
        shown = OnSheet(self._game, self._fighter, use)
        phrases: list[str] = []
        for part in (use.values, *d20.EXTRA.of(use.values)):
            if text := sheet.DAMAGE.of(part):
                amount = _amount(text, shown.dice(text), 0 if phrases else added)
                phrases.append(_joined(amount, d20.TYPE.of(part), "damage"))
        return " plus ".join(phrases)

    def _effect(self, use: Profile) -> str:
        """Its own text, if that still gives its figures."""
        values, notes = use.values, sheet.NOTES.of(use.values)
        if notes and _says(notes, values):
            return notes
        if d20.SAVE.of(values) not in _ABILITIES:
            return _joined(_sentence(self._described(use)), notes)
        dc = OnSheet(self._game, self._fighter, use).number(d20.DC, values)
        save = f"a DC {dc} {_ABILITIES[d20.SAVE.of(values)]} saving throw"
        who = "The target" if use.kind == sheet.ON_HIT else _targets(values)
        dealt, state = self._damage(use), _state(values)
        if dealt and d20.HALF.of(values):
            text = f"{who} must make {save}, taking {dealt} on a failed save, or half as much "
            text += f"damage on a successful one.{state and f' On a failed save, it is {state}.'}"
        else:
            results = " and ".join(
                filter(None, (dealt and f"take {dealt}", state and f"be {state}"))
            )
            text = f"{who} must succeed on {save}{results and f' or {results}'}."
        if fields.SAVE_ENDS.of(values):
            text += " It can repeat the saving throw at the end of each of its turns, ending the "
            text += "effect on itself on a success."
        return _joined(text, notes)

    def _spellcasting(self) -> Iterator[Entry]:
        """For the spells that no trait's text lists."""
        texts = fold(" ".join(sheet.NOTES.of(i) for key, i in self._items if key == sheet.TRAITS))
        levels = {
            sheet.NAME.of(item): fields.LEVEL.of(item)
            for _, item in self._items
            if fields.LEVEL.of(item) is not None and not _is_listed(item, texts)
        }
        if not levels:
            return
        fighter = self._fighter
        ability = _ABILITIES.get(d20.SPELL_ABILITY.of(fighter.sheet))
        opening = f"Its spellcasting ability is {ability}" if ability else "It casts spells"
        opening += f" (spell save DC {self._game.numbers.spell_dc(fighter).value}, "
        opening += f"{self._game.numbers.spell_attack(fighter).value:+} to hit with spell attacks)."
        slots = [sheet.SLOTS.get(fighter.sheet, str(level)) for level in range(1, 10)]
        yield Entry("trait", "Spellcasting", "\n".join((opening, *spell_lines(levels, slots))))


def _is_listed(spell: Record, texts: str) -> bool:
    name = bare(sheet.NAME.of(spell))
    known = spells.find(name)
    return any(fold(each) in texts for each in (name, *(known.names if known else ())))


def _says(notes: str, effect: Record) -> bool:
    """Whether a text gives an effect's DC, dice and condition."""
    tight, save = fold(notes).replace(" ", ""), find_save(notes)
    if d20.SAVE.of(effect) and not (save and save["dc"] == str(d20.DC.of(effect))):
        return False
    stated = (sheet.DAMAGE.of(effect), sheet.HEAL.of(effect), sheet.CONDITION.of(effect)[:6])
    return bool(notes) and all(fold(each).replace(" ", "") in tight for each in stated)


def _amount(text: str, dice: Dice | None, added: int) -> str:
    """As "7 (1d8 + 3)". A formula that needs a fight is left as it is."""
    if dice is None:
        return text
    total = dice + Dice(constant=added)
    if not total.groups:
        return str(total.constant)
    is_as_typed = not added and re.fullmatch(r"[\dd+ -]+", text)
    return f"{int(mean(total))} ({text if is_as_typed else str(total).replace('−', '-')})"


def _aim(use: Record) -> str:
    if sheet.KIND.of(use) == sheet.MELEE:
        return f"reach {feet(d20.REACH.of(use))} ft."
    normal, long = sheet.RANGE.of(use), d20.LONG_RANGE.of(use)
    if normal is None:
        return ""
    return f"range {feet(normal)}/{feet(long)} ft." if long else f"range {feet(normal)} ft."


def _targets(effect: Record) -> str:
    reach = sheet.RANGE.of(effect)
    within = f" within {feet(reach)} feet" if reach else ""
    if (radius := sheet.BURST.of(effect)) is not None:
        if fields.AROUND.of(effect):
            return f"Each creature within {feet(radius)} feet of it"
        return f"Each creature in a {feet(radius)}-foot radius around a point{within}"
    for shape in (sheet.CONE, sheet.LINE, sheet.CUBE):
        if size := shape.of(effect):
            return f"Each creature in a {feet(size)}-foot {shape.key}"
    return f"A target{within}"


def _state(effect: Record) -> str:
    name, turns = sheet.CONDITION.of(effect).lower(), sheet.TURNS.of(effect)
    if not name or not turns:
        return name
    if turns == 1:
        return f"{name} until the end of its next turn"
    minutes, rest = divmod(turns, _ROUNDS_IN_A_MINUTE)
    if rest:
        return f"{name} for {turns} rounds"
    return f"{name} for {minutes} minute{'' if minutes == 1 else 's'}"
