"""All that an attack's text says besides its bonus, its reach and its usual damage."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from broquel.core import moments, sheet
from broquel.core.messages import Words
from broquel.exchange.dnd5e.building import Creature, Use, all_of, merge
from broquel.exchange.dnd5e.damage import Damage
from broquel.exchange.dnd5e.prose import is_magical, make_natural, marks, read_rules
from broquel.exchange.dnd5e.saves import read_riders
from broquel.exchange.dnd5e.targets import read_targets
from broquel.exchange.dnd5e.wording import compiled, simplified
from broquel.exchange.grammar.text import flat

_CASES = (
    ("if <self> (?:has half (?:of )?its hp or fewer|is bloodied)", "hp <= half(max_hp)"),
    ("se <self> (?:tiver|estiver com) metade[a-z ]{1,16} hp ou menos", "hp <= half(max_hp)"),
    ("if <target> is bloodied", "target.hp <= half(target.max_hp)"),
    ("if <target> doesn't have all its hp", "target.hp < target.max_hp"),
    ("if <target> is grappled by <self>", 'gave("Grappled")'),
    ("if (?:the attack roll had|<self> had) advantage(?: on the attack roll)?", "advantage"),
    ("while enlarged", 'has("Enlarged")'),
)
_CHOSEN = re.compile(r"(?:with|in|at|com|con|em|en|na|a) |.{0,30}(?:hands|handed|maos|manos)|\w+$")
"""A case that is the attacker's own choice, and so is a further use of the weapon."""
_TARGET = re.compile(r"\b(?:one|a single|uma?) (?!(?:target|creature|alvo|criatura)\W*$).*")
_EDGE = re.compile(r"\(with advantage (if [^()]{1,80})\)")


def case_formula(case: str, creature: Creature) -> str:
    """The formula for words such as "if it is bloodied", or nothing."""
    simple = " ".join(each.simple for each in simplified(case, creature.name))
    known = (formula for text, formula in _CASES if compiled(text).pattern.fullmatch(simple))
    return next(known, "")


class Hit:
    def __init__(self, name: str, creature: Creature) -> None:
        self._name, self._creature = name, creature
        self.use: Use = {}
        """What each use of the weapon gets."""
        self.item: Use = {}
        self.doubts: list[Words] = []
        self._unread: list[str] = []

    def read_aim(self, aim: str) -> None:
        """Whom it can be used on, as in "one prone creature", and when it has advantage."""
        if edge := _EDGE.search(flat(aim)):
            if when := case_formula(aim[edge.start(1) : edge.end(1)], self._creature):
                merge(self.item, {"modifiers": [{"to": "advantage", "when": when}]})
            else:
                self._unread.append(aim[edge.start() : edge.end()])
        if found := _TARGET.search(flat(aim[:300])):
            text = aim[found.start() :].strip()
            simple = " ".join(each.simple for each in simplified(text, self._creature.name))
            if targets := read_targets(simple.rstrip(",;")):
                merge(self.use, {"when": all_of(*targets.only)})
            else:
                self._unread.append(text)

    def chosen_damages(self, damages: Sequence[Damage]) -> list[Damage]:
        """Those that the attacker picks among. The others come by themselves, in their case."""
        chosen = list(damages[:1])
        for damage in damages[1:]:
            if when := case_formula(damage.case, self._creature):
                merge(self.use, {"instead": [{"when": when, **damage.fields()}]})
                continue
            chosen.append(damage)
            if not _CHOSEN.match(flat(damage.case)):
                self._unread.append(damage.case)
        return chosen

    def read_rest(self, text: str, weapon: Use) -> None:
        """Where the clauses cannot follow it, its saves and conditions are still picked out."""
        if not text.strip(" ."):
            return
        creature = replace(self._creature, weapons={self._name: weapon})
        rules = read_rules(self._name, text, creature, is_hit=True)
        merge(self.use, rules.use)
        merge(self.item, rules.item)
        self.doubts += rules.doubts
        self._unread += rules.unread
        if not rules.unread:
            return
        known = {record.get("condition") for record in rules.records()}
        riders = read_riders(text)
        self.doubts += riders.doubts
        for rider in riders.value:
            if not (rules.save if "save" in rider else rider["condition"] in known):
                if not is_magical(flat(text)):
                    make_natural(rider)
                merge(self.use, {sheet.ON_HIT: [rider]})

    def marks(self) -> Use:
        return marks(self._unread, moments.HITS.key)
