"""A stat block's spells, as entries of the compendium with the block's own numbers and limits."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from broquel.core import ability_fields as fields
from broquel.core import not_played, sheet
from broquel.core.fields import MAX_NAME, Record
from broquel.core.fight.situation import Situation
from broquel.core.fight.state import Fight, alone
from broquel.core.messages import msg, tr
from broquel.core.names import fold
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.block import Draft, Entry
from broquel.exchange.dnd5e.features import TAKES
from broquel.exchange.dnd5e.limits import limited
from broquel.exchange.dnd5e.spell_lists import Casting, Listed, read_cast, read_lists
from broquel.exchange.dnd5e.words import bare
from broquel.exchange.grammar.text import flat, has_words
from broquel.systems import game_named
from broquel.systems.d20 import sheet as d20
from broquel.systems.d20 import spells, traits

SPELLCASTING = re.compile(r"spell-? ?casting|conjuracao|lanzamiento de conjuros|pact magic")
_TAKES = {"action": fields.ACTION.key, **TAKES}
_ONLY_AT_TIMES = re.compile(r"\b(?:coven|shared|compartilhada)\b")
_COSTS = re.compile(r"\((?:costs|custa) (\d) ")
_ONCE_A_ROUND = re.compile(
    r"[^.]{0,60}(?:again until the start|novamente ate o inicio)[^.]{0,40}\.?"
)
_A_CANTRIP = re.compile(r"[^.]{1,60} (?:casts a cantrip|conjura um truque)\.?\s*")
_SMALL_WORDS = frozenset(("of", "the", "and", "or", "de", "do", "da", "dos", "das", "e", "ou"))

_MOST_USES = 10
_Item = dict[str, Any]


def read_spellcasting(draft: Draft, entry: Entry) -> bool:
    """Says whether the entry lists or casts spells. If so, its text is kept as a trait."""
    if _ONLY_AT_TIMES.search(flat(entry.name)):
        return False
    if entry.section in _TAKES and _A_CANTRIP.fullmatch(flat(entry.text)):
        return _add_cantrip_action(draft, entry)
    is_named = bool(SPELLCASTING.search(flat(entry.name)))
    listed = read_lists(entry.text) if is_named or SPELLCASTING.search(flat(entry.text)) else None
    read = listed or (read_cast(entry.text) if is_named or entry.section != "trait" else None)
    if read is None:
        return False
    reader, left = _Reader(draft, entry, read.value), read.left
    if listed:
        reader.add_lists()
    else:
        left = reader.add_action(left)
    tags = ["spellcasting"] if entry.section == "trait" else [entry.section, "spellcasting"]
    trait: _Item = {"name": entry.name, "notes": entry.text, "tags": tags}
    if has_words(left):
        trait[sheet.NOT_PLAYED.key] = [{sheet.LEFT_TO_GM.key: left}]
        draft.report("text", msg("“{text}” is left to the GM", text=left[:300]))
    else:
        trait[sheet.NEEDS_NO_RULES.key] = True
    draft.add(sheet.TRAITS, trait)
    draft.report("rules")
    return True


def _add_cantrip_action(draft: Draft, entry: Entry) -> bool:
    """Each of its cantrips that bears on a fight becomes a use of the action. Says if any did."""
    cost = _COSTS.search(flat(entry.name))
    takes = {fields.TAKES.key: _TAKES[entry.section], fields.TAKES_COUNT.key: cost and int(cost[1])}
    uses: _Item = {}
    for key in (sheet.WEAPONS, sheet.EFFECTS):
        cantrips = [
            {**traits.use_of(item), **takes, "name": sheet.NAME.of(item)}
            for item in draft.values.get(key, ())
            if fields.LEVEL.of(item) == 0
            if key == sheet.WEAPONS or not_played.can_matter(item, {})
        ]
        if cantrips:
            uses[sheet.PROFILE_KEYS[key]] = cantrips[:_MOST_USES]
    if uses:
        named = {"name": bare(entry.name), "notes": entry.text, "tags": [entry.section]}
        draft.add(sheet.TRAITS, named | uses)
        draft.report("rules")
    return bool(uses)


def put_spells_last(draft: Draft) -> None:
    """A block lists its spells before its actions, and a sheet's first attack is its usual one."""
    for key in (sheet.WEAPONS, sheet.EFFECTS):
        draft.values.get(key, []).sort(key=lambda item: fields.LEVEL.key in item)


class _Reader:
    def __init__(self, draft: Draft, entry: Entry, casting: Casting) -> None:
        self._draft, self._entry, self._casting = draft, entry, casting
        self._name, self._limit = limited(entry.name)
        self._is_the_sheets = self._put_numbers()

    def _put_numbers(self) -> bool:
        """The first entry with numbers gives the sheet's. Says whether this one agrees with it."""
        draft, casting = self._draft, self._casting
        if casting.slots:
            draft.put(sheet.SLOTS.key, {str(level): n for level, n in casting.slots.items()})
        if casting.caster_level:
            draft.put(d20.CASTER_LEVEL.key, min(casting.caster_level, d20.CASTER_LEVEL.highest))
        elif rating := int(d20.CHALLENGE.of(draft.values) or 0):  # What cantrips then grow with.
            level = draft.values.get(d20.CASTER_LEVEL.key, min(rating, d20.CASTER_LEVEL.highest))
            draft.put(d20.CASTER_LEVEL.key, level)
        stated = self._stated()
        if any(key in draft.values for key in (d20.SPELL_ABILITY.key, d20.SPELL_DC.key)):
            return all(draft.values.get(key) == value for key, value in stated.items())
        for key, value in stated.items():
            draft.put(key, value)
        return True

    def _stated(self) -> Record:
        casting = self._casting
        stated = {
            d20.SPELL_ABILITY.key: casting.ability or None,
            d20.SPELL_DC.key: casting.dc,
            d20.SPELL_ATTACK.key: casting.to_hit,
        }
        return {key: value for key, value in stated.items() if value is not None}

    def add_lists(self) -> None:
        seen = set()
        shared = self._pool(self._name, self._limit)
        for listed in self._casting.spells:
            if (key := (fold(listed.name), listed.takes_slot, listed.uses)) in seen:
                continue
            seen.add(key)
            category, item = self._item(listed)
            limit = {sheet.USES.key: listed.uses} if listed.uses else {}
            if listed.short_rest:
                limit[sheet.SHORT_REST.key] = True
            self._add(category, item, self._cost(item, limit) if limit else shared)

    def add_action(self, left: str) -> str:
        """An action that casts one spell goes by its own name. Returns what else it does."""
        entry, listed = self._entry, self._casting.spells
        if once := _ONCE_A_ROUND.search(flat(left)):
            self._limit = self._limit or {sheet.RECHARGE.key: 1}
            left = left[: once.start()] + left[once.end() :]
        is_single = len(listed) == 1
        has_own_name = is_single and not SPELLCASTING.search(flat(entry.name))
        shared = {} if is_single else self._pool(self._name, self._limit)
        for each in listed:
            category, item = self._item(each, bare(self._name) if has_own_name else "")
            if entry.section in _TAKES:
                self._take_as_section_says(item)
            self._add(category, item, self._cost(item, self._limit) if is_single else shared)
        return left.strip()

    def _take_as_section_says(self, item: _Item) -> None:
        section, cost = self._entry.section, _COSTS.search(flat(self._entry.name))
        for use in _castings(item):
            use[fields.TAKES.key] = _TAKES[section]
            use[fields.TAKES_COUNT.key] = int(cost[1]) if cost else None
        if section in ("legendary", "mythic", "lair"):
            item[sheet.TAGS.key] = [*item.get(sheet.TAGS.key, ()), section]

    def _item(self, listed: Listed, name: str = "") -> tuple[str, _Item]:
        """The key of its list, and the spell with all but its limit."""
        spell = spells.find(listed.name)
        name = self._unused(name or _capitalised(listed.name, spell))
        own_spell = self._draft.block.own_spell
        if own_spell and (own := own_spell(listed.name)):
            item = {**deepcopy(own), "name": name}
            category = item.pop(CATEGORY)
        elif spell:
            category, item = spell.category, dict(spell.item(name))
        else:
            category, item = sheet.EFFECTS, self._unknown(listed, name)
        if not self._is_the_sheets:
            item = self._with_own_numbers(item, category)
        for use in spells.uses_of(item):
            if listed.cast_at and use.get(fields.LEVEL.key, 1):
                use[fields.LEVEL.key] = min(listed.cast_at, fields.LEVEL.highest)
            if use.get(fields.LEVEL.key) and not listed.takes_slot:
                use[fields.NO_SLOT.key] = True
        if listed.is_on_itself and category == sheet.EFFECTS:
            item[fields.AFFECTS.key] = fields.SELF
        item[sheet.NOTES.key] = (
            "\n".join(filter(None, (listed.remark, sheet.NOTES.of(item)))) or None
        )
        return category, item

    def _unknown(self, listed: Listed, name: str) -> _Item:
        self._draft.report("text", msg("it is not in the compendium, and is only paid for"), name)
        mark = {
            sheet.LEFT_TO_GM.key: tr("What this spell does is left to the GM."),
            sheet.REMIND_ON.key: sheet.WHEN_USED,
        }
        item: _Item = {"name": name, fields.AFFECTS.key: fields.SELF, sheet.NOT_PLAYED.key: [mark]}
        if listed.level is not None:
            item[fields.LEVEL.key] = min(listed.level, fields.LEVEL.highest)
        return item

    def _unused(self, name: str) -> str:
        """A spell that the block gives twice is told apart by the entry that gives it."""
        values = self._draft.values
        held = (item for key in (sheet.WEAPONS, sheet.EFFECTS) for item in values.get(key, ()))
        if any(fold(sheet.NAME.of(item)) == fold(name) for item in held):
            return f"{name} ({bare(self._name)})"[:MAX_NAME]
        return name

    def _with_own_numbers(self, item: _Item, category: str) -> _Item:
        """The spell with this entry's numbers written in, in place of the sheet's."""
        unstated = (d20.SPELL_DC.key, d20.SPELL_ATTACK.key)
        values = {key: value for key, value in self._draft.values.items() if key not in unstated}
        caster = Situation(game_named("d20"), Fight(), alone({**values, **self._stated()}))
        own = {name: caster.term(name).value for name in (d20.SPELL_DC.key, "spell_modifier")}
        fixed: _Item = _with_values(item, own)
        attacks = [fixed] if category == sheet.WEAPONS else []
        for attack in (*attacks, *fixed.get(sheet.PROFILE_KEYS[sheet.WEAPONS], ())):
            if d20.ABILITY.key not in attack:
                attack[d20.TO_HIT.key] = caster.term(d20.SPELL_ATTACK.key).value
        return fixed

    def _cost(self, item: _Item, limit: Mapping[str, int]) -> Record:
        """Several ways to cast one spell share its uses."""
        return self._pool(sheet.NAME.of(item), limit) if _castings(item)[1:] else limit

    def _pool(self, name: str, limit: Mapping[str, int]) -> Record:
        if not limit:
            return {}
        others = {key: value for key, value in limit.items() if key != sheet.USES.key}
        pool = {"name": name, sheet.MAXIMUM.key: limit.get(sheet.USES.key, 1), **others}
        self._draft.add(sheet.POOLS.key, pool)
        return {sheet.POOL.key: name}

    def _add(self, category: str, item: _Item, cost: Record) -> None:
        for use in _castings(item):
            use.update(cost)
        self._draft.add(category, item)


def _castings(item: _Item) -> list[_Item]:
    """Its uses that cast it, without those that only go on from a casting."""
    return [use for use in spells.uses_of(item) if fields.WHEN.of(use) != "kept_up"]


def _with_values(value: Any, own: Mapping[str, int]) -> Any:
    """A copy of a record in whose formulas those names are numbers."""
    if isinstance(value, Mapping):
        return {key: _with_values(entry, own) for key, entry in value.items()}
    if isinstance(value, list):
        return [_with_values(entry, own) for entry in value]
    if not isinstance(value, str):
        return value
    return re.sub(rf"(?:giver\.)?({'|'.join(own)})\b", lambda name: str(own[name[1]]), value)


def _capitalised(name: str, spell: spells.Spell | None) -> str:
    """The block's name, with the capitals that the compendium gives it."""
    known = next((each for each in spell.names if fold(each) == fold(name)), "") if spell else ""
    if known or not name.islower():
        return known or name
    words = enumerate(name.split())
    return " ".join(w if n and w in _SMALL_WORDS else w[0].upper() + w[1:] for n, w in words)
