"""Traits, and the actions that are neither attacks nor plain saves, as records of a sheet.

Each stays a trait under its own name. What can be used is a further use of that trait.
"""

import re
from collections.abc import Sequence
from typing import Any

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.messages import Words
from broquel.exchange.dnd5e.block import Entry
from broquel.exchange.dnd5e.building import Creature, Rules, Use, merge
from broquel.exchange.dnd5e.prose import is_magical, make_natural, marks, moment_of, read_rules
from broquel.exchange.dnd5e.saves import read_effect
from broquel.exchange.dnd5e.words import bare
from broquel.exchange.grammar.text import Parsed, flat
from broquel.systems.d20.traits import AS_EFFECT, AS_WEAPON

TAKES = {
    "bonus action": "bonus_action",
    "reaction": "reaction",
    "legendary": "legendary_action",
    "mythic": "legendary_action",
    "lair": "lair_action",
}
_COSTS = re.compile(r" ?\((?:costs?|custa|cuesta)? ?([1-9]) (?:actions|acoes|acciones)\)")
_ONCE_A_TURN = re.compile(r" ?\(1/turno?\)")
_AREAS = ("range", "burst", "cone", "line", "around", "spares_user")
_ACTS = ("save", "damage", "heal", "condition", "gives", "then", "push", "teleports", "creature")
_NOT_OF_A_TRIGGER = ("around", "range")


def effect_of(rules: Rules, text: str) -> Parsed[Use]:
    """Where the clauses cannot follow a save, its figures are still picked out."""
    use, doubts = dict(rules.use), list(rules.doubts)
    if rules.unread and (loose := read_effect(text)):
        has_area = not use.keys().isdisjoint(_AREAS)
        given = {record.get("condition") for record in rules.records()}
        picked = {key: v for key, v in loose.value.items() if not (has_area and key in _AREAS)}
        if picked.get("condition") in given or "condition" in use:
            picked = {key: v for key, v in picked.items() if key not in ("condition", "turns")}
        use = picked | use
        doubts += loose.doubts
        if not is_magical(flat(text)):
            make_natural(use)
    return Parsed(use, doubts=tuple(doubts))


class Feature:
    def __init__(self, entry: Entry, name: str, limit: Record, creature: Creature) -> None:
        """`name` is the entry's without its `limit` on use."""
        self._entry, self._limit = entry, dict(limit)
        self._cost: Use = {"takes": TAKES[entry.section]} if entry.section in TAKES else {}
        if costs := _COSTS.search(flat(name)):
            name = name[: costs.start()] + name[costs.end() :]
            self._cost["takes_count"] = int(costs[1])
        self._name = name
        self.rules = read_rules(bare(name), entry.text, creature, known=limit)
        self.doubts: Sequence[Words] = ()

    def record(self) -> Use:
        entry, rules = self._entry, self.rules
        item: Use = {}
        merge(item, rules.item)
        is_harmless = not (rules.unread or rules.use or item)
        self._add_use(item)
        if entry.section != "trait" and not item and (rules.unread or entry.section in TAKES):
            item[AS_EFFECT] = [{"affects": "self"}]  # So that it can be paid for and logged.
        is_paid = self._pay(item)
        name = self._name if is_paid else entry.name
        if any(modifier.get("once") for modifier in item.get("modifiers", ())):
            name = _without(_ONCE_A_TURN, name)
        for trigger in item.get(sheet.TRIGGERS, ()) if bare(name) != name else ():
            trigger.setdefault("name", bare(name))
        tags = None if entry.section == "trait" else [entry.section]
        item |= {"name": name, "notes": entry.text, "tags": tags}
        if is_harmless and entry.text:
            return item | {sheet.NEEDS_NO_RULES.key: True}
        return item | self._marks(item)

    def _marks(self, item: Use) -> Use:
        entry, unread = self._entry, self.rules.unread
        is_used = entry.section not in ("trait", "reaction")
        on = sheet.WHEN_USED if is_used else moment_of(" ".join(unread))
        found = marks(unread, on, entry.text)
        for model in self.rules.copied:
            merge(found, {sheet.NOT_PLAYED.key: list(sheet.NOT_PLAYED.of(model))})
        return {key: value for key, value in found.items() if value}

    def _add_use(self, item: Use) -> None:
        """What its clauses came to is a trigger if they say when, or else something to use."""
        entry, rules = self._entry, self.rules
        is_used = entry.section not in ("trait", "reaction") or "takes" in rules.use
        read = effect_of(rules, entry.text) if is_used else Parsed(dict(rules.use))
        use, self.doubts = read.value, read.doubts
        if use.keys().isdisjoint(_ACTS):
            if "when" in use and AS_WEAPON in item:
                merge(item[AS_WEAPON][0], {"when": use["when"]})
            elif "only" in use and sheet.TRIGGERS in item:
                merge(item[sheet.TRIGGERS][0], {"only": use["only"]})
        elif is_used:
            use.pop("on", None)
            item[AS_EFFECT] = [use, *item.get(AS_EFFECT, ())]
        elif ("on" in use or "stays" in use) and "burst" in use and "extra_damage" not in use:
            trigger = {key: value for key, value in use.items() if key not in _NOT_OF_A_TRIGGER}
            merge(item, {sheet.TRIGGERS: [{"on": "joins", **trigger}]})
        else:  # Nothing says when it happens.
            rules.unread = [entry.text]

    def _pay(self, item: Use) -> bool:
        """Give its uses their cost and its limit. Says whether the limit has found a place."""
        uses: list[dict[str, Any]] = [*item.get(AS_EFFECT, ()), *item.get(AS_WEAPON, ())]
        is_choice = len(self.rules.copied) > 1
        for use in uses:
            if self.rules.copied or "takes" not in use:
                use |= self._cost
            if self.rules.copied and not is_choice:
                del use["name"]
            if is_choice and "recharge" in self.rules.use:
                self.rules.unread.append(self._entry.text)
        first = next(iter([*uses, *item.get(sheet.TRIGGERS, ())]), None)
        if first is None:
            return not self._limit
        first |= {key: self.rules.use[key] for key in ("recharge",) if key in self.rules.use}
        first |= self._limit
        return True


def _without(pattern: re.Pattern[str], name: str) -> str:
    found = pattern.search(flat(name))
    return name[: found.start()] + name[found.end() :] if found else name
