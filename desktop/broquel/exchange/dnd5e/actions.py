"""The named paragraphs of a stat block, as weapons, effects, multiattacks and traits."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import msg
from broquel.exchange.dnd5e.block import Draft, Entry
from broquel.exchange.dnd5e.damage import garbled_dice
from broquel.exchange.dnd5e.multiattack import Multiattack, MultiattackReader
from broquel.exchange.dnd5e.prose import read_attack, unmodelled_aim
from broquel.exchange.dnd5e.saves import find_save, read_effect
from broquel.exchange.dnd5e.words import MULTIATTACK, bare, flat, sentences, stems
from broquel.systems.d20.sheet import EXTRA, MAGICAL, PROPERTIES, TYPE

_ROLLED = ("action", "bonus action")
_SPELLCASTING = re.compile(r"spellcasting|conjuracao|lanzamiento de conjuros")
_MAGIC_WEAPONS = re.compile(r"weapon attacks are magical|ataques com armas? .{0,40}sao magicos")
_MAGIC_WEAPONS_NAME = re.compile(r"magic(?:al)? weapons|armas magicas")
_REMARK = re.compile(r" ?\(([^()]{1,100})\)")
_RECHARGE = re.compile(r"(?:recharges?|recarga|recarrega):? (?:on )?([1-6])(?: ?- ?6)?")
_USES = re.compile(r"([1-9]\d?) ?(?:/|per |por |al ) ?(?:day|dia)")
_REST = re.compile(r"(?:rech|recar).{0,40}(?:rest|descanso)[a-z ]{0,20}")
_OFFERS = re.compile(r"following|below|seguintes?|a seguir|abaixo|siguientes")
_LONGEST_OPTION_NAME = 40
_WEAPON_FIGURES = ("to_hit", "damage", "type")
_EFFECT_FIGURES = ("save", "dc", "damage", "type")


def read_entries(draft: Draft) -> None:
    entries = list(_with_options(draft.block.entries))
    is_magical = any(
        _MAGIC_WEAPONS_NAME.match(flat(entry.name)) or _MAGIC_WEAPONS.search(flat(entry.text))
        for entry in entries
        if entry.section == "trait"
    )
    multiattacks = []
    for entry in entries:
        if entry.section in _ROLLED and MULTIATTACK.match(flat(entry.name)):
            multiattacks.append(entry)
            continue
        with draft.reading(entry.name[:MAX_NAME], entry.text):
            is_rolled = entry.section in _ROLLED and not _SPELLCASTING.search(flat(entry.name))
            if not (is_rolled and (_weapon(draft, entry, is_magical) or _effects(draft, entry))):
                _trait(draft, entry)
            elif garbled := garbled_dice(entry.text):
                why = msg(
                    "the dice in “{text}” cannot be read: its average counts", text=garbled[0]
                )
                draft.report("text", entry.name, why)
    arsenal = MultiattackReader(
        draft.values.get(sheet.WEAPONS, ()), draft.values.get(sheet.EFFECTS, ())
    )
    for entry in multiattacks:
        with draft.reading(entry.name[:MAX_NAME], entry.text):
            _multiattack(draft, entry, arsenal)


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


def _limited(name: str) -> tuple[str, dict[str, int]]:
    """The name without its limit on use, and the fields for that limit."""
    for remark in _REMARK.finditer(flat(name)):
        for part in re.split(r"[;,] ", remark[1]):
            if recharge := _RECHARGE.fullmatch(part):
                limit = {sheet.RECHARGE.key: int(recharge[1])}
            elif (uses := _USES.fullmatch(part)) or _REST.fullmatch(part):
                limit = {sheet.USES.key: int(uses[1]) if uses else 1}
            else:
                continue
            is_all = part == remark[1]
            return (name[: remark.start()] + name[remark.end() :] if is_all else name), limit
    return name, {}


def _shared(draft: Draft, name: str, limit: dict[str, int]) -> dict[str, Any]:
    """Make one pool for several uses, and give the fields that spend from it."""
    if not limit:
        return {}
    pool = {sheet.MAXIMUM.key: limit.get(sheet.USES.key, 1), "recharge": limit.get("recharge")}
    draft.add(sheet.POOLS.key, {"name": name, **pool})
    return {sheet.POOL.key: name}


def _tags(entry: Entry) -> dict[str, list[str]]:
    return {"tags": [entry.section]} if entry.section == "bonus action" else {}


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
        draft.report(
            "text", entry.name, msg("its figures and its text disagree: the figures count")
        )
    return {**use, **differing}


def _kinds(parts: Sequence[Record] | None) -> set[str]:
    return {TYPE.of(part) for part in parts or ()}


def _weapon(draft: Draft, entry: Entry, is_magical: bool) -> bool:
    name, limit = _limited(entry.name)
    weapon = read_attack(name, entry.text)
    if weapon is None and "to_hit" in entry.figures:
        weapon = {"name": name, "notes": entry.text, "extra_damage": entry.figures.get("more")}
    if weapon is None:
        return False
    keys = ("to_hit",) if sheet.ON_HIT in weapon and "damage" not in weapon else _WEAPON_FIGURES
    weapon = _stated(draft, entry, weapon, keys)
    if "damage" in entry.figures and _kinds(entry.figures["more"]) != _kinds(weapon.get(EXTRA.key)):
        # Such a list also holds damage that comes later, and only the prose tells which.
        why = msg("its list of further damage and its text disagree: the text counts")
        draft.report("text", name, why)
    further = weapon.get("as_weapon", ())
    common: dict[str, Any] = _shared(draft, name, limit) if further else dict(limit)
    if is_magical:
        common[PROPERTIES.key] = [MAGICAL]
    uses = {"as_weapon": [{**use, **common} for use in further]} if further else {}
    draft.add(sheet.WEAPONS, {**weapon, **common, **uses, **_tags(entry)})
    draft.report("rules", name)
    if aim := unmodelled_aim(entry.text):
        draft.notes.append(f"{name}: {aim}")
    if sheet.NOTES.of(weapon):
        draft.report("text", name, msg("what else a hit does is in its notes"))
    return True


def _effects(draft: Draft, entry: Entry) -> bool:
    name, limit = _limited(entry.name)
    preamble, options = _options(entry)
    read = [(option, text, read_effect(f"{preamble} {text}")) for option, text in options]
    if any(fields for _, _, fields in read):
        pool = _shared(draft, name, limit)
        for option, text, fields in read:
            effect = {"name": option, **(fields or {}), **pool, "notes": text, **_tags(entry)}
            draft.add(sheet.EFFECTS, effect)
            draft.report("rules", option)
        _trait(draft, replace(entry, text=preamble))
        return True
    fields = read_effect(entry.text)
    if fields is None and "dc" not in entry.figures:
        return False
    usual = {"half": True} if fields is None and entry.figures.get("half") else fields or {}
    stated = _stated(draft, entry, usual, _EFFECT_FIGURES)
    draft.add(sheet.EFFECTS, {"name": name, **stated, **limit, "notes": entry.text, **_tags(entry)})
    draft.report("rules", name)
    return True


def _trait(draft: Draft, entry: Entry) -> None:
    tags: list[str] = [] if entry.section == "trait" else [entry.section]
    if _SPELLCASTING.search(flat(entry.name)):
        tags.append("spellcasting")
    draft.add(sheet.TRAITS, {"name": entry.name, "notes": entry.text, "tags": tags or None})
    draft.report("text", entry.name)


def _listed(draft: Draft, entry: Entry, arsenal: MultiattackReader) -> list[Multiattack]:
    routines = []
    for steps in entry.options:
        routine = []
        for step in steps:
            name = arsenal.meant(step.name, step.at_range)
            if name and isinstance(step.count, int):
                routine.append((name, step.count))
            else:
                why = msg("“{n} × {name}” is left to the GM", n=step.count, name=step.name)
                draft.report("text", entry.name, why)
        routines.append(tuple(routine))
    return list(dict.fromkeys(filter(None, routines)))


def _multiattack(draft: Draft, entry: Entry, arsenal: MultiattackReader) -> None:
    routines = _listed(draft, entry, arsenal) if entry.options else arsenal.read(entry.text)
    if not routines:
        _trait(draft, entry)
        return
    for routine in routines:
        parts = ", ".join(f"{count} × {name}" if count > 1 else name for name, count in routine)
        name = f"{bare(entry.name)}: {parts}"[:MAX_NAME] if len(routines) > 1 else entry.name
        attacks = [{sheet.WITH.key: name, sheet.COUNT.key: count} for name, count in routine]
        draft.add(sheet.MULTIATTACKS.key, {"name": name, "attacks": attacks, "notes": entry.text})
    draft.report("rules", entry.name)
