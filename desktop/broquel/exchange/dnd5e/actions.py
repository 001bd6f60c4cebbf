"""The named paragraphs of a stat block, as weapons, effects, multiattacks and traits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from broquel.core import moments, not_played, sheet
from broquel.core.ability_fields import LEVEL
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import msg, render, tr
from broquel.exchange.dnd5e.asides import is_name_of_variant
from broquel.exchange.dnd5e.attack_lists import merged_attacks, read_attacks, read_listed
from broquel.exchange.dnd5e.attacks import HEADING, read_attack
from broquel.exchange.dnd5e.block import Draft, Entry, Section
from broquel.exchange.dnd5e.building import Creature, Use, merge
from broquel.exchange.dnd5e.features import TAKES, Feature, effect_of
from broquel.exchange.dnd5e.labels import section_of
from broquel.exchange.dnd5e.limits import limited
from broquel.exchange.dnd5e.lines import Line
from broquel.exchange.dnd5e.multiattack import MultiattackReader, as_records
from broquel.exchange.dnd5e.other_speed import add_other_speed
from broquel.exchange.dnd5e.paragraphs import entry_name
from broquel.exchange.dnd5e.prose import marks, read_rules
from broquel.exchange.dnd5e.routines import Conditions, listed_routines
from broquel.exchange.dnd5e.saves import find_save, read_effect
from broquel.exchange.dnd5e.spellcasting import SPELLCASTING, read_spellcasting
from broquel.exchange.dnd5e.words import COUNTS, MULTIATTACK, bare, sentences, stems
from broquel.exchange.grammar.lengths import FEET
from broquel.exchange.grammar.speed import other_speeds, unit_of_speeds
from broquel.exchange.grammar.text import Parsed, any_of, flat
from broquel.exchange.report import Part
from broquel.systems.d20.sheet import EXTRA, MAGICAL, PROPERTIES, SCHEMA, TYPE
from broquel.systems.d20.traits import AS_EFFECT, AS_WEAPON

_ROLLED = ("action", "bonus action")
_MAGIC_WEAPONS = re.compile(r"weapon attacks are magical|ataques com armas? .{0,40}sao magicos")
_MAGIC_WEAPONS_NAME = re.compile(r"magic(?:al)? weapons|armas magicas")
_OFFERS = re.compile(r"following|below|seguintes?|a seguir|abaixo|siguientes")
_LIKE_AN_ATTACK = re.compile(
    r"\d,? to hit\b(?! with spell)|\bto hit: ?[+-]\d|\b(?:hit|acerto|impacto): ?\d|vs\.? ac\b"
    r"|^[^.\d]{0,30}[+-]\d{1,2}\b[^.]{0,60}\dd\d"
)
_LISTED = re.compile(r"(?:(?:melee|ranged|attack|to hit)[:,]? )?\(?[+-] ?\d{1,2}\b")
"""How an attack of an older edition opens, after its name."""
_OTHER_AC = re.compile(r"form\b\D{1,30}(\d{1,2})\b[^,]{0,60}\bform")
_BUDGETS = (("legendary", msg("Legendary Actions"), 3), ("lair", msg("Lair Actions"), 1))
_LEGENDARY_COUNT = re.compile(
    rf"\b([1-9]|{any_of(COUNTS)}) (?:legendary actions|acciones legendarias|acoes lendarias)"
)
_TIMES_IN_NAME = re.compile(r"[ (][x×] ?([2-9])\)?$|\(([2-9]) ?(?:[x×]|attacks|ataques)\)$")
_LONGEST_OPTION_NAME = 40
_WEAPON_FIGURES = ("to_hit", "damage", "type")
_EFFECT_FIGURES = ("save", "dc", "damage", "type")


def read_entries(
    draft: Draft, more: Sequence[tuple[Part, Entry]] = (), is_whole: bool = True
) -> None:
    """`more` are entries that the GM has made of other parts, or that a sheet has kept.

    Unless `is_whole`, other entries are still to come.
    """
    entries = [*_parts(draft), *more]
    is_magical = any(
        _MAGIC_WEAPONS_NAME.match(flat(entry.name)) or _MAGIC_WEAPONS.search(flat(entry.text))
        for _, entry in entries
        if entry.section == "trait"
    )
    has_multiattack = any(MULTIATTACK.match(flat(entry.name)) for _, entry in entries)
    multiattacks, others = [], []
    for part, entry in entries:  # Weapons come first, as the rest can name them.
        if entry.section in _ROLLED and MULTIATTACK.match(flat(entry.name)):
            multiattacks.append((part, entry))
            continue
        with draft.reading(part):
            if not entry.name:
                _attack_list(draft, entry.text)
            elif _is_rolled(entry) and is_name_of_variant(entry.name):
                _text(draft, entry)
                draft.doubt(msg("it is taken for a variant: it stays as text"))
            elif not (_is_rolled(entry) and _weapon(draft, entry, is_magical)):
                others.append((part, entry))
            elif not has_multiattack:
                _count_in_name(draft, sheet.NAME.of(draft.values[sheet.WEAPONS][-1]))
    for part, entry in others:
        with draft.reading(part):
            _entry(draft, entry)
            if entry.section == "mythic":
                _keep_for_mythic_phase(part)
    creature = creature_of(draft)
    reader = MultiattackReader(list(creature.weapons.values()), list(creature.effects.values()))
    for part, entry in multiattacks:
        with draft.reading(part):
            _multiattack(draft, entry, reader, creature)
    if is_whole and others:
        with draft.reading(others[-1][0]):
            add_budgets(draft)
    if is_whole:
        add_other_speed(draft)


def _count_in_name(draft: Draft, name: str) -> None:
    """An attack that is called "Claws (x2)" is made twice."""
    if found := _TIMES_IN_NAME.search(flat(name)):
        routine = ((name, int(found[1] or found[2])),)
        draft.add(sheet.MULTIATTACKS.key, *as_records(tr("Multiattack"), [routine], ""))


def creature_of(draft: Draft) -> Creature:
    """As far as it has been read."""
    values, lines = draft.values, draft.block.lines
    actions = (
        t for t in values.get(sheet.TRAITS, ()) if not set(_ROLLED).isdisjoint(t.get("tags", ()))
    )
    effects = (*values.get(sheet.EFFECTS, ()), *(t for t in actions if _has_uses(t)))
    weapons = values.get(sheet.WEAPONS, ())
    known: dict[str, object] = {}
    speed = lines.get("speed", "")
    unit = unit_of_speeds([speed], may_be_metric=True) or FEET
    if flying := other_speeds(speed, unit).get("fly"):
        known["flying"] = flying
    if other := _OTHER_AC.search(flat(lines.get("ac", ""))):
        known["other_ac"] = int(other[1])
    return Creature(
        values.get("name", draft.block.name[:MAX_NAME]),
        {weapon["name"]: weapon for weapon in weapons if LEVEL.key not in weapon},
        {effect["name"]: effect for effect in effects if LEVEL.key not in effect},
        known,
    )


def _has_uses(trait: Record) -> bool:
    return any(key in trait for key in sheet.PROFILE_KEYS.values())


def add_budgets(draft: Draft) -> None:
    """The usual number of legendary and lair actions, where the block has not said how many."""
    traits = list(draft.values.get(sheet.TRAITS, ()))
    for section, name, usual in _BUDGETS:
        target = f"budget.{TAKES[section]}"
        alike = {each for each, takes in TAKES.items() if takes == TAKES[section]}
        is_needed = any(not alike.isdisjoint(sheet.TAGS.of(t)) and _has_uses(t) for t in traits)
        if is_needed and all(m["to"] != target for t in traits for m in t.get("modifiers", ())):
            modifier = {"to": target, "add": _stated_count(traits, section) or usual}
            draft.add(
                sheet.TRAITS, {"name": render(name), "modifiers": [modifier], "tags": [section]}
            )


def _stated_count(traits: Sequence[Record], section: str) -> int | None:
    """The number of legendary actions, in a wording that the compendium does not know."""
    own = (t for t in traits if section in sheet.TAGS.of(t) and section_of(sheet.NAME.of(t)))
    found = _LEGENDARY_COUNT.search(flat(" ".join(map(sheet.NOTES.of, own))))
    return COUNTS.get(found[1]) or int(found[1]) if found else None


def typed_entry(section: Section, text: str) -> Entry:
    """An entry as the GM has typed it: its name is on the first line, or opens the text."""
    first, _, rest = text.strip().partition("\n")
    if named := entry_name(Line(0, first)):
        return Entry(section, named[0], f"{named[1]}\n{rest}".strip())
    if rest and len(first) <= MAX_NAME and not HEADING.search(flat(first)):
        return Entry(section, first, rest)
    return Entry(section, "", text)


def _parts(draft: Draft) -> Iterator[tuple[Part, Entry]]:
    """Each entry as it is to be read, but for those that are repeated or were mended away."""
    names: Counter[tuple[str, str]] = Counter()
    seen = set()
    for entry in _with_options(draft.block.entries):
        name = entry.name[:MAX_NAME]
        names[entry.section, name] += 1
        key = f"{entry.section} {names[entry.section, name]} {name}"
        part = draft.new_part(
            key, name or sheet.ROUTINE.label, f"{entry.name}\n{entry.text}".strip()
        )
        if part.mended:
            yield part, typed_entry(entry.section, part.mended)
        elif part.mended is None and (entry.section, part.text) in seen:
            with draft.reading(part):
                draft.doubt(msg("it is given twice"))
        elif part.mended is None:
            seen.add((entry.section, part.text))
            yield part, entry


def _is_rolled(entry: Entry) -> bool:
    return entry.section in _ROLLED and not SPELLCASTING.search(flat(entry.name))


def _entry(draft: Draft, entry: Entry) -> None:
    if read_spellcasting(draft, entry):
        return
    if SPELLCASTING.search(flat(entry.name)):
        _text(draft, entry, "spellcasting")
    elif entry.section == "mythic" and section_of(entry.name):
        _mythic_introduction(draft, entry)
    elif entry.section == "lair" and "\n" in entry.text and section_of(entry.name):
        _lair_actions(draft, entry)
    elif not (_is_rolled(entry) and _effects(draft, entry)):
        _trait(draft, entry)
        if _is_rolled(entry) and _LIKE_AN_ATTACK.search(flat(entry.text[:200])):
            draft.doubt(msg("it looks like an attack, but stays as text"))


def _mythic_introduction(draft: Draft, entry: Entry) -> None:
    left = tr(
        "When its mythic trait is active, give it a condition named “{name}”.", name=tr("Mythic")
    )
    trait = {"name": entry.name, "notes": entry.text, "tags": [entry.section]}
    draft.add(sheet.TRAITS, trait | marks([left], moments.FALLS.key))
    draft.report("text", left)


def _keep_for_mythic_phase(part: Part) -> None:
    """Let what the part has given be used only while the creature has the condition."""
    for key in (sheet.WEAPONS, sheet.EFFECTS, sheet.TRAITS):
        for item in part.values.get(key, ()):
            further = [use for name in (AS_EFFECT, AS_WEAPON) for use in item.get(name, ())]
            for use in further if key == sheet.TRAITS else [item, *further]:
                merge(use, {"when": f'has("{tr("Mythic")}")'})


def _lair_actions(draft: Draft, entry: Entry) -> None:
    """They are often a list with no names, after a paragraph about them all."""
    opening, *options = entry.text.split("\n")
    _trait(draft, replace(entry, text=opening))
    for number, text in enumerate(options, 1):
        _trait(draft, replace(entry, name=f"{entry.name[: MAX_NAME - 4]} {number}", text=text))


def _attack_list(draft: Draft, text: str) -> None:
    """Attacks as older editions list them. No other entry may go without a name."""
    read = read_attacks(text)
    if not read.value.weapons:
        raise BadInput(msg("it has no name"))
    known = draft.values.get(sheet.WEAPONS, [])
    weapons, routines = merged_attacks(known, read.value)
    draft.values[sheet.WEAPONS] = SCHEMA.lists[sheet.WEAPONS].read(weapons[: len(known)])
    draft.add(sheet.WEAPONS, *weapons[len(known) :])
    if routines:
        draft.add(sheet.MULTIATTACKS.key, *as_records(tr("Multiattack"), routines, ""))
    draft.report("rules")
    draft.account_for(read)


def _is_option(name: str, of: str) -> bool:
    """Whether `name` could head one of an action's options, as Fire Breath in Breath Weapons."""
    if len(name) > _LONGEST_OPTION_NAME or len(name.split()) > 4:
        return False
    return any(len(word) > 2 for word in set(stems(name)) & set(stems(bare(of)[:MAX_NAME])))


def _with_options(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The entries, with options that are set out as entries of their own put back in theirs."""
    index = 0
    while index < len(entries):
        entry, texts = entries[index], [entries[index].text]
        index += 1
        if _OFFERS.search(flat(entry.text)) and not find_save(entry.text):
            while index < len(entries) and entries[index].section == entry.section:
                if not _is_option(entries[index].name, entry.name):
                    break
                texts.append(f"{entries[index].name}. {entries[index].text}")
                index += 1
        yield replace(entry, text="\n".join(texts))


def _options(entry: Entry) -> tuple[str, list[tuple[str, str]]]:
    """The text before an action's options, and the name and text of each."""
    text = entry.text
    heads = [(a, b) for a, b in sentences(text) if a and _is_option(text[a:b], entry.name)]
    ends = [*(start for start, _ in heads[1:]), len(text)]
    options = [
        (text[start:body].strip(" .\n"), text[body:end].strip())
        for (start, body), end in zip(heads, ends, strict=False)
    ]
    return (text[: heads[0][0]].strip(), options) if len(options) > 1 else ("", [])


def _shared(draft: Draft, name: str, limit: dict[str, int]) -> dict[str, Any]:
    """Make one pool for several uses, and give the fields that spend from it."""
    if not limit:
        return {}
    pool = {sheet.MAXIMUM.key: limit.get(sheet.USES.key, 1), "recharge": limit.get("recharge")}
    pool[sheet.SHORT_REST.key] = limit.get(sheet.SHORT_REST.key)
    draft.add(sheet.POOLS.key, {"name": name, **pool})
    return {sheet.POOL.key: name}


def _of_section(entry: Entry) -> Use:
    is_bonus = entry.section == "bonus action"
    return {"tags": [entry.section], "takes": TAKES[entry.section]} if is_bonus else {}


def _stated(draft: Draft, entry: Entry, use: Record, keys: Sequence[str]) -> Record:
    """`use`, with the figures that the file gives apart, which count for more than its prose."""
    figures = {key: value for key, value in entry.figures.items() if key in keys}
    differing = {
        key: value
        for key, value in figures.items()
        if str(use.get(key, "")).replace(" ", "") != str(value).replace(" ", "")
    }
    if any(key in use for key in differing):
        draft.notes.append(f"{entry.name}: {entry.text}")
        draft.doubt(msg("its figures and its text disagree: the figures count"))
    return {**use, **differing}


def _kinds(parts: Sequence[Record] | None) -> set[str]:
    return {TYPE.of(part) for part in parts or ()}


def _besides_figures(name: str, text: str, creature: Creature) -> Use:
    """For an entry that only its file's figures call an attack: what its prose says it does."""
    rules = read_rules(bare(name), text, creature)
    found = rules.item | marks(rules.unread, sheet.WHEN_USED, text)
    if rules.use and not rules.unread:
        found[AS_EFFECT] = [rules.use, *found.get(AS_EFFECT, ())]
    return found


def _attack(name: str, entry: Entry, creature: Creature) -> Parsed[Use] | None:
    if read := read_attack(name, entry.text, creature):
        return read
    if "to_hit" in entry.figures:
        more = entry.figures.get("more")
        weapon: Use = {"name": name, "notes": entry.text, "extra_damage": more}
        return Parsed(weapon | _besides_figures(name, entry.text, creature))
    if _LISTED.match(flat(entry.text)) and (listed := read_listed(entry.text, name=name)):
        (weapon,) = listed.value.weapons
        return Parsed(weapon, listed.left, listed.doubts) if "damage" in weapon else None
    return None


def _weapon(draft: Draft, entry: Entry, is_magical: bool) -> bool:
    creature = Creature(draft.block.name[:MAX_NAME])
    return _within_limits(partial(_add_weapon, draft, entry, is_magical), creature)


def _within_limits(add: Callable[[Creature], bool], creature: Creature) -> bool:
    """Where a text's rules would break a limit of the sheet, add only its figures."""
    try:
        return add(creature)
    except BadInput:
        return add(replace(creature, is_unread=True))


def _add_weapon(draft: Draft, entry: Entry, is_magical: bool, creature: Creature) -> bool:
    name, limit = limited(entry.name)
    if not (read := _attack(name, entry, creature)):
        return False
    weapon: Record = read.value
    keys = ("to_hit",) if sheet.ON_HIT in weapon and "damage" not in weapon else _WEAPON_FIGURES
    weapon = _stated(draft, entry, weapon, keys)
    if "damage" in entry.figures and _kinds(entry.figures["more"]) != _kinds(weapon.get(EXTRA.key)):
        # Such a list also holds damage that comes later, and only the prose tells which.
        why = msg("its list of further damage and its text disagree: the text counts")
        draft.report("text", why, name)
    further = weapon.get("as_weapon", ())
    common: dict[str, Any] = _shared(draft, name, limit) if further else dict(limit)
    if entry.section in TAKES:
        common["takes"] = TAKES[entry.section]
    if is_magical:
        common[PROPERTIES.key] = [MAGICAL]
    uses = {"as_weapon": [{**use, **common} for use in further]} if further else {}
    if AS_EFFECT in weapon:
        weapon[AS_EFFECT][0].update(limit)
    draft.add(sheet.WEAPONS, {**weapon, **common, **uses, **_of_section(entry)})
    draft.report("rules", field=name)
    draft.doubt(*read.doubts)
    if read.left:
        draft.notes.append(f"{name}: {read.left}")
    _report_marks(draft, sheet.WEAPONS, name)
    return True


def _report_marks(draft: Draft, key: str, name: str) -> None:
    """Say what is not played of the item that was added last."""
    for mark in not_played.of_item(key, draft.values[key][-1]):
        draft.report("text", msg("not played: {text}", text=mark.text[:300]), name)


def _effects(draft: Draft, entry: Entry) -> bool:
    """An action that calls for a save, or that offers several of which one does."""
    name, limit = limited(entry.name)
    preamble, options = _options(entry)
    has_options = any(find_save(text) for _, text in options)
    if has_options and read_rules(bare(name), entry.text, creature_of(draft)).unread:
        pool = _shared(draft, name, limit)
        for option, text in options:
            shared = preamble if find_save(preamble) or re.search(r"\d", preamble) else ""
            _effect(draft, replace(entry, name=option, text=text, figures={}), pool, shared)
        _trait(draft, replace(entry, text=preamble))
        return True
    if "dc" not in entry.figures and not read_effect(entry.text):
        return False
    _effect(draft, replace(entry, name=name), limit)
    return True


def _effect(draft: Draft, entry: Entry, cost: Record, preamble: str = "") -> None:
    text = f"{preamble} {entry.text}".strip()
    _within_limits(partial(_add_effect, draft, entry, text, cost), creature_of(draft))


def _add_effect(draft: Draft, entry: Entry, text: str, cost: Record, creature: Creature) -> bool:
    rules = read_rules(bare(entry.name), text, creature, known=cost)
    read = effect_of(rules, text)
    effect = {key: value for key, value in read.value.items() if key != "on"}
    is_compound = "save" not in effect and bool(effect or rules.item) and not rules.unread
    if "save" not in effect and entry.figures.get("half"):
        effect["half"] = True
    if not is_compound:
        effect = dict(_stated(draft, entry, effect, _EFFECT_FIGURES))
    merge(effect, rules.item | marks(rules.unread, sheet.WHEN_USED, entry.text))
    if not (rules.use or rules.item or rules.unread):
        effect[sheet.NEEDS_NO_RULES.key] = True
    named = {"name": entry.name, "notes": entry.text}
    draft.add(sheet.EFFECTS, {**named, **effect, **cost, **_of_section(entry)})
    draft.report("rules", field=entry.name)
    draft.doubt(*read.doubts)
    _report_marks(draft, sheet.EFFECTS, entry.name)
    return True


def _trait(draft: Draft, entry: Entry) -> None:
    feature = Feature(entry, *limited(entry.name), creature_of(draft))
    record = feature.record()
    try:
        draft.add(sheet.TRAITS, record)
    except BadInput as error:  # Its numbers are past a field's limits.
        _text(draft, entry)
        draft.doubt(error.cause)
        return
    draft.doubt(*feature.doubts)
    has_rules = bool(feature.rules.item or feature.rules.use)
    draft.report("rules" if has_rules else "text")
    if has_rules:
        _report_marks(draft, sheet.TRAITS, "")


def _text(draft: Draft, entry: Entry, *tags: str) -> None:
    """A trait that is only text, and so is not played."""
    tags = tags if entry.section == "trait" else (entry.section, *tags)
    draft.add(sheet.TRAITS, {"name": entry.name, "notes": entry.text, "tags": list(tags) or None})
    draft.report("text")


def _multiattack(draft: Draft, entry: Entry, reader: MultiattackReader, creature: Creature) -> None:
    read = listed_routines(entry, reader) if entry.options else reader.read(entry.text)
    draft.doubt(*read.doubts)
    if HEADING.search(flat(entry.text)):
        draft.doubt(msg("a second attack begins inside it, with no name of its own"))
    if not read.value:
        _trait(draft, entry)
        if entry.options:  # The file's list names what the sheet lacks, or has no fixed count.
            text = read.left.strip()[:300]
            draft.report("text", msg("“{text}” says more than its attacks hold", text=text))
        return
    conditions = Conditions(bare(entry.name), read.left, creature)
    routines = conditions.kept(read.value)
    if sheet.WEAPONS in draft.values:
        draft.values[sheet.WEAPONS] = conditions.weapons(draft.values[sheet.WEAPONS], routines)
    if conditions.uses:
        name = tr("Spell in a multiattack")
        draft.add(sheet.TRAITS, {"name": name, AS_EFFECT: conditions.uses, "tags": [entry.section]})
    records = as_records(entry.name, routines, entry.text)
    mark = marks(conditions.unread, sheet.WHEN_USED, entry.text)
    draft.add(sheet.MULTIATTACKS.key, *({**record, **mark} for record in records))
    draft.report("rules")
    if conditions.unread:
        text = " ".join(conditions.unread)[:300]
        draft.report("text", msg("“{text}” says more than its attacks hold", text=text))
