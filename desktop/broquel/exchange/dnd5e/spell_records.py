"""A file's spell as an entry of the gear list: the compendium's, or else read from its own text.

The compendium ships no text to compare with. It has the figures that each SRD spell's text states,
and a spell takes its mechanics only if it states the same ones.
"""

import re
import tomllib
from functools import cache
from typing import Any

from broquel.core import sheet
from broquel.core.fields import MAX_NAME, Record
from broquel.core.messages import msg, tr
from broquel.core.schema import CATEGORY
from broquel.exchange.dnd5e.block import Remark, WholeRecord
from broquel.exchange.dnd5e.spell_text import SpellText, read_spell_text
from broquel.exchange.dnd5e.words import ABILITIES, ABILITY, CONDITIONS, DAMAGE_TYPE, DAMAGE_TYPES
from broquel.exchange.grammar.lengths import DISTANCE, cells
from broquel.exchange.grammar.text import any_of, flat
from broquel.systems.d20 import spells
from broquel_resources import FOLDER

_DICE = re.compile(r"(?<![\w.])(\d{1,3}d\d{1,3})(?: ?\+ ?(\d{1,3})(?!\w))?")
_BONUS = re.compile(r"\+(\d{1,2}) bonus|bonus de \+(\d{1,2})")
_LENGTH = re.compile(DISTANCE)
_SAVE = re.compile(rf"\b({ABILITY}) sav|(?:resistencia|salvaguarda|salvacion) de ({ABILITY})\b")
_TYPE = re.compile(rf"\b({DAMAGE_TYPE}) damage|\bdanos? (?:de |por )?({DAMAGE_TYPE})\b")
_CONDITION = re.compile(rf"\b{any_of(CONDITIONS)}\b")
_TABLE_ROW = re.compile(r"^.*\|.*$", re.MULTILINE)


def level_of(name: str) -> int | None:
    known = spells.find(name)
    return known.level if known else None


def stated_figures(spell: SpellText) -> set[str]:
    """Its dice, bonuses, lengths, saves, types of damage and conditions, alike in any language."""
    low = flat(f"{spell.range}. {_TABLE_ROW.sub('', spell.text)}")
    return {
        *("+".join(filter(None, dice)) for dice in _DICE.findall(low)),
        *(f"+{''.join(bonus)}" for bonus in _BONUS.findall(low)),
        *(f"{5 * cells(*length)}ft" for length in _LENGTH.findall(low) if cells(*length)),
        *(ABILITIES["".join(save)] for save in _SAVE.findall(low)),
        *(DAMAGE_TYPES["".join(type)] for type in _TYPE.findall(low)),
        *(CONDITIONS[state] for state in _CONDITION.findall(low)),
        *(["concentration"] if "concentra" in flat(spell.duration) else []),
    }


@cache
def _srd_figures() -> dict[str, str]:
    return tomllib.loads((FOLDER / "spells" / "figures.toml").read_text(encoding="utf-8"))


def _differences(spell: SpellText, known: spells.Spell) -> list[str]:
    if spell.level_number != known.level:
        return [tr("level {n}", n=spell.level_number)]
    if not spell.text:
        return []
    listed = _srd_figures().get(known.name, "").split()
    optional = {each.strip("()") for each in listed if each.startswith("(")}
    usual = {each for each in listed if not each.startswith("(")}
    return sorted((stated_figures(spell) ^ usual) - optional)


def read_spell(spell: SpellText) -> WholeRecord:
    known = spells.find(spell.name)
    differing = _differences(spell, known) if known else []
    if known and not differing:
        entry, remarks = _from_compendium(spell, known)
    else:
        entry, remarks = _from_text(spell)
    if differing:
        cause = msg(
            "it differs from the SRD's spell in {figures}, so it is read from its own text",
            figures=", ".join(differing)[:200],
        )
        remarks.append(Remark("doubt", sheet.NOTES.label, "", cause))
    ritual = tr("Ritual") if spell.is_ritual else ""
    tags = (tag.strip()[:MAX_NAME] for tag in (*sheet.TAGS.of(entry), *spell.tags, ritual))
    return WholeRecord({**entry, sheet.TAGS.key: list(filter(None, tags)) or None}, tuple(remarks))


def is_homebrew(spell: SpellText) -> bool:
    known = spells.find(spell.name)
    return not known or bool(_differences(spell, known))


def _whole_text(spell: SpellText) -> str:
    head = (spell.time, spell.range, spell.components, spell.duration)
    return "\n".join(filter(None, ("; ".join(filter(None, head)), spell.text)))


def _from_compendium(spell: SpellText, known: spells.Spell) -> tuple[Record, list[Remark]]:
    entry = dict(known.gear(spell.name))
    if entry[CATEGORY] == sheet.WEAPONS:  # Its notes are shown at every hit.
        return entry, [Remark("left", msg("Description"), _whole_text(spell))]
    own = sheet.NOTES.of(entry)
    if own and (marks := sheet.NOT_PLAYED.of(entry)):
        entry[sheet.NOT_PLAYED.key] = [{sheet.LEFT_TO_GM.key: own, **mark} for mark in marks]
    entry[sheet.NOTES.key] = "\n".join(filter(None, (own, _whole_text(spell))))
    return entry, []


def _from_text(spell: SpellText) -> tuple[Record, list[Remark]]:
    read = read_spell_text(spell)
    entry: dict[str, Any] = {"name": spell.name, **read.value, "notes": _whole_text(spell) or None}
    if read.left:
        mark = {sheet.LEFT_TO_GM.key: read.left, sheet.REMIND_ON.key: sheet.WHEN_USED}
        entry[sheet.NOT_PLAYED.key] = [mark]
    return entry, [Remark("doubt", sheet.DAMAGE.label, "", cause) for cause in read.doubts]
