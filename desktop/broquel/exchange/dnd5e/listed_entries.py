"""Traits and actions as other tools list them: a name, its prose, and figures for a dice roller.

Those tools show the prose, and their figures are often stale or partial. So the prose counts, the
figures are checked against it, and they stand in only where the prose gives no attack.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.messages import msg
from broquel.exchange.dnd5e.attacks import BARE_BONUS, HEADING
from broquel.exchange.dnd5e.block import Entry, Remark, Section
from broquel.exchange.dnd5e.json_values import Json, text
from broquel.exchange.grammar.sizes import size_in
from broquel.exchange.grammar.text import flat

HEADINGS: dict[Section, str] = {
    "trait": "Traits",
    "action": "Actions",
    "bonus action": "Bonus Actions",
    "reaction": "Reactions",
    "legendary": "Legendary Actions",
    "mythic": "Mythic Actions",
    "lair": "Lair Actions",
}
_ORDINALS = ("1st", "2nd", "3rd", *(f"{level}th" for level in range(4, 10)))
BULLET = re.compile(r"^(?:- (?!\d+\b(?!/))|• ?)", re.MULTILINE)
_TERM = re.compile(r"[+-]?[^+-]+")
_BONUS = re.compile(r"[+-]?\d{1,3}")
_LIMIT = re.compile(r"\([^()]{0,60}(?:rech|recar|/ ?[dt]|rest|descanso|cost|custa)[^()]{0,60}\)")


class Figures(Struct, frozen=True):
    to_hit: str = ""
    damage: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.to_hit, self.damage)))


def figures_of(action: Json) -> Figures:
    """As Open5e's first version and Fantasy Statblocks give them."""
    bonus, plus = text(action, "attack_bonus"), text(action, "damage_bonus")
    dice = text(action, "damage_dice")
    if plus not in ("", "0"):
        dice += plus if plus[0] in "+-" or not dice else f"+{plus}"
    return without_zeros(bonus, dice)


def without_zeros(to_hit: str, damage: str) -> Figures:
    """Files write 0 for none."""
    return Figures("" if to_hit == "0" else to_hit, "" if damage == "0" else damage)


class EntryList:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.remarks: list[Remark] = []

    def add(self, section: Section, name: str, prose: str, figures: Sequence[Figures] = ()) -> None:
        """A paragraph with no name goes on from the last, or opens its section."""
        name, prose = name.rstrip(".: "), BULLET.sub("", prose)
        figures = [each for each in figures if str(each)]
        low = flat(prose)
        is_attack = bool(HEADING.search(low) or BARE_BONUS.search(low))
        entry = Entry(section, name, prose)
        if section in ("action", "bonus action") and not is_attack and _can_stand_in(figures):
            first, *figures = figures
            dealt = {"damage": first.damage, "more": None} if first.damage else {}
            entry = replace(entry, figures={"to_hit": int(first.to_hit), **dealt})
        if differing := [str(each) for each in figures if not _agrees(each, low)]:
            self.doubt(name or HEADINGS[section], "; ".join(differing))
        if name or is_attack:
            self.entries.append(entry)
        elif prose and self.entries and self.entries[-1].section == section:
            self.entries[-1] = replace(self.entries[-1], text=f"{self.entries[-1].text}\n{prose}")
        elif prose:
            self.entries.append(replace(entry, name=HEADINGS[section]))

    def limited(self, name: str, limit: str) -> str:
        """`name` with a limit such as "Recharge 5–6", unless it states one itself."""
        if not limit:
            return name
        stated = _LIMIT.search(flat(name))
        if not stated:
            return f"{name.rstrip('. ')} ({limit})"
        if re.findall(r"\d+", stated[0])[:1] != re.findall(r"\d+", limit)[:1]:
            self.doubt(name, limit)
        elif not re.match(r"\d|recharge|cost", flat(limit)):
            self.remarks.append(Remark("left", name, limit))
        return name

    def check_size(self, size: str) -> None:
        """`size` is what a file gives in a place of its own."""
        if size and size_in(size) is None:
            cause = msg("“{text}” is not a known size, so it takes one cell", text=size[:60])
            self.remarks.append(Remark("doubt", sheet.SIZE.label, "", cause))

    def doubt(self, name: str, figures: str) -> None:
        cause = msg("the file also gives {figures} for it: its text counts", figures=figures[:200])
        self.remarks.append(Remark("doubt", name, "", cause))


def recharge(lowest: str) -> str:
    return "Recharge 6" if lowest == "6" else f"Recharge {lowest}–6"


def spell_lines(levels: Mapping[str, int | None], slots: Sequence[int]) -> Iterator[str]:
    """A block's lists, from the level of each spell and the slots from the first level on."""
    by_level: dict[int | None, list[str]] = {}
    for name, level in levels.items():
        by_level.setdefault(level, []).append(name)
    if 0 in by_level:
        yield f"Cantrips (at will): {', '.join(by_level[0])}"
    for level, ordinal in enumerate(_ORDINALS, 1):
        count = slots[level - 1] if level <= len(slots) else 0
        if count or level in by_level:
            known = ", ".join(by_level.get(level, ()))
            yield f"{ordinal} level ({count} slot{'' if count == 1 else 's'}): {known}".strip()
    if None in by_level:
        yield f"Spells: {', '.join(by_level[None])}"


def _can_stand_in(figures: Sequence[Figures]) -> bool:
    return bool(figures and _BONUS.fullmatch(figures[0].to_hit))


def _agrees(figures: Figures, low: str) -> bool:
    """Whether the prose has the bonus, and each term of the damage."""
    tight = re.sub(r" ?([+-]) ?", r"\1", low)
    terms = _TERM.findall(flat(figures.damage).replace(" ", ""))
    wanted = [term.lstrip("+") if "d" in term else term for term in terms if term != "+0"]
    if bonus := figures.to_hit:
        wanted.append(bonus if bonus[0] in "+-" else f"+{bonus}")
    return all(_mentions(tight, term) for term in wanted)


def _mentions(tight: str, term: str) -> bool:
    at = tight.find(term)
    while at >= 0:
        before = "" if term[0] in "+-" else tight[at - 1 : at]
        if not before.isdigit() and not tight[at + len(term) :][:1].isdigit():
            return True
        at = tight.find(term, at + 1)
    return False
