"""Reading again the text that an earlier import kept on a sheet, so that it is played.

The first release took from a text what `saves.py` picks out of it. Where a sheet differs from
that, the GM has edited it, and the GM's value stays.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any, get_args

from broquel.core import moments, sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.languages import LANGUAGES, in_language
from broquel.core.messages import render
from broquel.exchange.dnd5e.actions import add_budgets, creature_of, read_entries
from broquel.exchange.dnd5e.block import Block, Draft, Entry, Section
from broquel.exchange.dnd5e.building import Creature, Use, merge
from broquel.exchange.dnd5e.defences import read_conditions
from broquel.exchange.dnd5e.features import TAKES, effect_of
from broquel.exchange.dnd5e.hits import Hit, case_formula
from broquel.exchange.dnd5e.other_speed import add_other_speed
from broquel.exchange.dnd5e.prose import marks, read_rules
from broquel.exchange.dnd5e.routines import Conditions, conditional
from broquel.exchange.dnd5e.saves import read_effect, read_riders
from broquel.exchange.dnd5e.spellcasting import put_spells_last
from broquel.exchange.dnd5e.statistics import LABELS
from broquel.exchange.dnd5e.words import bare
from broquel.exchange.grammar import lengths
from broquel.exchange.grammar.text import flat
from broquel.exchange.report import RecordSource
from broquel.systems.d20.sheet import EXTRA, LONG_RANGE, SCHEMA
from broquel.systems.d20.traits import AS_WEAPON

_OF_ANY_ITEM = {"id", "name", "notes", "tags", "equipped", "origin", "pinned"}
_COSTS = {field.key for field in sheet.COSTS}
_OF_A_SAVE = {"save", "dc", "damage", "type", "half", EXTRA.key, "condition", "turns"}
_OF_AN_AREA = {"range", "burst", "cone", "line", "spreads"}
_OF_A_WEAPON = {"kind", "damage", "type", "to_hit", "reach", "range", EXTRA.key, "properties"}


def refreshed(character: Record) -> Record:
    """The character with all that its kept text now comes to. It is itself if nothing does."""
    name = sheet.NAME.of(character)
    draft = Draft(Block(name, _lines(character)), RecordSource("", "", name, ()), {})
    values = draft.values = deepcopy(dict(character))
    _condition_immunities(values, draft.block)
    creature = Creature(draft.block.name)
    aims = dict(_noted(character))
    _revise(values, sheet.WEAPONS, lambda w: _weapon(w, aims.get(w["name"], ""), creature))
    _revise(values, sheet.EFFECTS, lambda effect: _effect(effect, creature_of(draft)))
    _traits(draft)
    add_other_speed(draft)
    _multiattacks(values, creature_of(draft))
    if values == character:
        return character
    put_spells_last(draft)
    return values


def _noted(character: Record) -> Iterator[tuple[str, str]]:
    """The labelled lines of its notes, where an import left what no field held."""
    for line in sheet.NOTES.of(character).splitlines():
        label, _, text = line.partition(": ")
        yield label, text


def _lines(character: Record) -> dict[str, str]:
    keys: dict[str, str] = {}
    for language in LANGUAGES:
        with in_language(language):
            keys |= {render(LABELS[key]): key for key in ("ac", "speed", "conditions", "immune")}
    return {keys[label]: text for label, text in _noted(character) if label in keys}


def _condition_immunities(values: Use, block: Block) -> None:
    lines = (block.lines.get(key, "") for key in ("conditions", "immune"))
    if found := [name for line in lines for name in read_conditions(line).value]:
        values.setdefault(sheet.CONDITION_IMMUNITIES.key, found)


def _revise(values: Use, key: str, revised: Callable[[Record], Record]) -> None:
    """An item is only marked where its new form would break a limit of the sheet."""
    for position, item in enumerate(values.get(key, ())):
        try:
            values[key][position] = SCHEMA.lists[key].shape.read(revised(item))
        except BadInput:
            values[key][position] = {**item, sheet.NOT_PLAYED.key: [{"on": sheet.WHEN_USED}]}


def _with_edits(new: Record, first: Record, present: Record, keys: set[str]) -> Use:
    """`new`, with the GM's value for each key where `present` differs from the `first` reading."""
    edited = {key: present.get(key) for key in keys if present.get(key) != first.get(key)}
    return {key: value for key, value in {**new, **edited}.items() if value is not None}


def _of_section(item: Record) -> Use:
    return {"takes": TAKES["bonus action"]} if "bonus action" in sheet.TAGS.of(item) else {}


def _weapon(weapon: Record, aim: str, creature: Creature) -> Record:
    usual = _OF_ANY_ITEM | _COSTS | _OF_A_WEAPON | {sheet.ON_HIT, AS_WEAPON}
    riders = weapon.get(sheet.ON_HIT, ())
    is_as_imported = set(weapon) <= usual and all(set(r) <= {"id", *_OF_A_SAVE} for r in riders)
    uses = weapon.get(AS_WEAPON, ())
    if "to_hit" not in weapon or not is_as_imported or any(set(use) - usual for use in uses):
        return weapon
    hit, notes = Hit(weapon["name"], creature), sheet.NOTES.of(weapon)
    hit.read_aim(aim)
    hit.read_rest(notes, dict(weapon))
    added = hit.use | _of_section(weapon)
    further = []
    for use in weapon.get(AS_WEAPON, ()):
        if when := case_formula(sheet.NAME.of(use), creature):
            damage = {key: use[key] for key in ("damage", "type", EXTRA.key) if key in use}
            merge(added, {"instead": [{"when": when, **damage}]})
        else:
            further.append(use)
    first = read_riders(notes).value

    def revised(use: Record) -> Use:
        new = {**use, **added, **_long_range(use, aim)}
        new[sheet.ON_HIT] = _riders(added.get(sheet.ON_HIT, []), first, use.get(sheet.ON_HIT, ()))
        return {key: value for key, value in new.items() if value != []}

    new = revised({**weapon, AS_WEAPON: list(map(revised, further))})
    merge(new, hit.item | hit.marks())
    if len(first) != len(riders) and sheet.ON_HIT in added:
        new.setdefault(sheet.NOT_PLAYED.key, [{"on": moments.HITS.key}])
    return new


def _long_range(use: Record, aim: str) -> Use:
    spans = (lengths.range_of(match, lengths.FEET) for match in lengths.RANGE.finditer(flat(aim)))
    own = (span for span in spans if span.long and span.normal == sheet.RANGE.of(use))
    return next(({LONG_RANGE.key: span.long} for span in own), {})


def _riders(new: Sequence[Record], first: Sequence[Record], present: Sequence[Record]) -> list[Any]:
    """Where the GM has added or removed one, they all stay as they are."""
    if len(first) != len(present):
        return list(present)
    riders = list(new)
    for was, now in zip(first, present, strict=True):
        key = "save" if "save" in was else "condition"
        position = next((n for n, rider in enumerate(new) if rider.get(key) == was[key]), None)
        if position is not None:
            riders[position] = {**_with_edits(new[position], was, now, _OF_A_SAVE), "id": now["id"]}
        elif any(was.get(each) != now.get(each) for each in _OF_A_SAVE):
            return list(present)
    return riders


def _effect(effect: Record, creature: Creature) -> Record:
    notes, figures = sheet.NOTES.of(effect), _OF_A_SAVE | _OF_AN_AREA
    picked = read_effect(notes)
    if picked is None or not set(effect) <= _OF_ANY_ITEM | _COSTS | figures:
        return effect
    first = dict(picked.value)
    if first.pop("around", False):  # The first release gave it only a range.
        first["range"] = first.pop("burst")
    rules = read_rules(bare(effect["name"]), notes, creature, known=effect)
    new = {key: value for key, value in effect_of(rules, notes).value.items() if key != "on"}
    if any(effect.get(key) != first.get(key) for key in _OF_AN_AREA):
        new = {key: value for key, value in new.items() if key not in {*_OF_AN_AREA, "around"}}
        new |= {key: effect[key] for key in _OF_AN_AREA if key in effect}
    if "save" not in new:  # Its saves are further effects now, which the GM's figures do not reach.
        figures = set()
    new = _with_edits(new, first, effect, figures - _OF_AN_AREA)
    merge(new, rules.item | marks(rules.unread, sheet.WHEN_USED, notes))
    if not new:
        return {**effect, sheet.NEEDS_NO_RULES.key: True}
    kept = {key: value for key, value in effect.items() if key in _OF_ANY_ITEM | _COSTS}
    return {**new, **kept, **_of_section(effect)}


def _traits(draft: Draft) -> None:
    """Each that is only text is read as an entry of a block, and keeps its place and its id."""
    values = draft.values
    old = values.get(sheet.TRAITS, [])
    for trait in list(old):
        if not (set(trait) <= _OF_ANY_ITEM and sheet.NOTES.of(trait)):
            continue
        tags = sheet.TAGS.of(trait)
        section: Section = next((s for s in get_args(Section) if s in tags), "trait")
        part = draft.new_part("", trait["name"], trait["notes"])
        before, count = deepcopy(values), len(values[sheet.TRAITS])
        read_entries(draft, [(part, Entry(section, trait["name"], trait["notes"]))], is_whole=False)
        traits = values[sheet.TRAITS]
        added, traits[count:] = traits[count:], []
        if not added or any(finding.fate == "unread" for finding in part.findings):
            values.clear()
            values |= before
            continue
        kept = {
            key: trait[key]
            for key in ("id", "tags", "equipped", "pinned", "origin")
            if key in trait
        }
        position = traits.index(trait)
        traits[position : position + 1] = [{**added[0], **kept}, *added[1:]]
    add_budgets(draft)


def _multiattacks(values: Use, creature: Creature) -> None:
    entries = values.get(sheet.MULTIATTACKS.key, [])
    for position, entry in enumerate(entries):
        notes, steps = sheet.NOTES.of(entry), sheet.ROUTINE.of(entry)
        if sheet.NOT_PLAYED.of(entry) or not conditional(notes):
            continue
        conditions = Conditions(bare(entry["name"]), conditional(notes), creature)
        kept = [step for step in steps if step["with"] not in conditions.without]
        untouched = [w["name"] for w in values.get(sheet.WEAPONS, ()) if sheet.TRIGGERS not in w]
        routine = tuple((step["with"], 1) for step in kept if step["with"] in untouched)
        if sheet.WEAPONS in values:
            values[sheet.WEAPONS] = conditions.weapons(values[sheet.WEAPONS], [routine])
        unread = [conditional(notes)] if conditions.uses else conditions.unread
        entries[position] = {
            **entry,
            sheet.ROUTINE.key: kept,
            **marks(unread, sheet.WHEN_USED, notes),
        }
