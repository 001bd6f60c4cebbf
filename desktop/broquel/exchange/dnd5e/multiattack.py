"""Multiattacks in prose: "two with its claws and one with its bite, or two with its sling"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.exchange.dnd5e.words import bare, flat, sentences, spellings, stems

Multiattack = tuple[tuple[str, int], ...]
"""The name of each attack or effect, and how many times it is made."""

MAX_OPTIONS = 12
MAX_LENGTH = 1_000
"""A longer account is no list of attacks, and stays as text."""

_NUMBERS = {
    stems(word)[0]: int(number)
    for word, number in spellings(
        {
            "1": "1|one|once|um|uma|un|uno|una",
            "2": "2|two|twice|dois|duas|dos",
            "3": "3|three|thrice|tres",
            "4": "4|four|quatro|cuatro",
            "5": "5|five|cinco",
            "6": "6|six|seis",
            "7": "7|seven|sete|siete",
            "8": "8|eight|oito|ocho",
        }
    ).items()
}
_OR = frozenset(("or", "ou"))
_TIMES = frozenset(stems("twice thrice times vezes veces"))
_COUNT = r"(?:one|two|three|four|five|six|uma?|dois|duas|tres|quatro|uno?|dos|\d)\b"
_ALTERNATIVE = re.compile(
    rf"\b(?:or|ou|o) (?=(?:it |he |she |ele |ela )?(?:can |pode )?"
    rf"(?:makes?|uses?|faz|realiza|usa)\b|{_COUNT})"
)
_AFRESH = re.compile(r"or\b|ou\b|alternativ|in \w{1,20} form|na forma|em forma|en forma")
_SWAP = re.compile(r"\b(?:in place of|instead of|no lugar d\w|em vez d\w|en lugar de)\b")
_REPLACE = re.compile(r"\b(?:replace|substitu\w{1,3}|sustitu\w{1,3})\b(.{0,80}?)\b(?:with|por)\b")
_UNCOUNTABLE = re.compile(
    r"\dd\d|as many|tantos|tantas|different|diferente|\bonly\b|apenas|equal to|igual a"
)
_ONLY_ONE = re.compile(r", (?:only one of which can be|apenas um dos quais pode ser) ")
_ATTACKS = re.compile(r"attack|ataque")

_Slot = tuple[list[str], int]


class MultiattackReader:
    """What a creature's multiattack can name."""

    def __init__(self, weapons: Sequence[Record], effects: Sequence[Record]) -> None:
        self._weapons = {weapon["name"]: weapon for weapon in weapons}
        names = [item["name"] for item in (*weapons, *effects)]
        self._by_stems = {stems(bare(name)): name for name in reversed(names)}
        # "Its fist" means the Rotting Fist, if nothing else has that word.
        words = Counter(word for key in self._by_stems for word in {*key[:1], *key[-1:]})
        self._by_word = {
            word: name
            for key, name in self._by_stems.items()
            for word in (*key[:1], *key[-1:])
            if words[word] == 1 and name in self._weapons and not _ATTACKS.match(word)
        }

    def meant(self, name: str, at_range: bool = False) -> str | None:
        """The name on the sheet of what a file calls `name`."""
        found = name if name in self._weapons else self._by_stems.get(stems(bare(name)))
        return (self._thrown(found) or found) if found and at_range else found

    def _thrown(self, name: str) -> str | None:
        weapon = self._weapons.get(name, {})
        if sheet.KIND.of(weapon) != sheet.MELEE:
            return name
        uses = (use for use in weapon.get("as_weapon", ()) if sheet.KIND.of(use) != sheet.MELEE)
        return next((f"{name} ({use['name']})" for use in uses), None)

    def read(self, text: str) -> list[Multiattack]:
        """The routines that `text` allows; none, if it cannot be followed."""
        if len(text) > MAX_LENGTH:
            return []
        if limit := _ONLY_ONE.search(flat(text)):
            return self._with_at_most_one(text[: limit.start()], flat(text[limit.end() :]))
        options: list[list[_Slot]] = [[]]
        swaps = []
        for start, end in sentences(text):
            low = flat(text[start:end])
            if _UNCOUNTABLE.search(low):
                return []
            if _SWAP.search(low) or _REPLACE.search(low):
                swaps.append(low)
                low = low.partition(", each of which")[0] if ", each of which" in low else ""
            if re.match(r"if (?:both|that|the|two)|se (?:ambos|os dois)", low) and "hit a" in low:
                continue
            for number, clause in enumerate(_ALTERNATIVE.split(low)):
                slots = self._slots(clause)
                if slots is None:
                    return []
                if options[-1] and (number or _AFRESH.match(low)):
                    options.append([])
                options[-1] += slots
        routines = [routine for slots in options if slots for routine in _choices(slots)]
        swapped = [new for low in swaps for old in routines for new in self._swapped(old, low)]
        return list(dict.fromkeys(routines + swapped))[:MAX_OPTIONS]

    def _with_at_most_one(self, text: str, limited: str) -> list[Multiattack]:
        rare = {name for _, name in self._tokens(limited) if name}
        routines = [routine for routine in self.read(text) if rare.isdisjoint(dict(routine))]
        swap = f"replace one with {limited}"
        swapped = [new for old in routines for new in self._swapped(old, swap)]
        return (routines + swapped)[:MAX_OPTIONS] if rare else []

    def _tokens(self, clause: str, has_subject: bool = False) -> Iterator[tuple[str, str | None]]:
        """Each word or name, with the action that it names."""
        words, index = stems(clause), 0
        while index < len(words):
            sizes = (n for n in range(6, 0, -1) if words[index : index + n] in self._by_stems)
            size = min(next(sizes, 0), len(words) - index)
            name = self._by_stems.get(words[index : index + size]) if size else None
            is_subject = has_subject and index < 3 and words[0] in ("th", "o", "a", "el", "la")
            yield words[index], name or (None if is_subject else self._by_word.get(words[index]))
            index += size or 1

    def _slots(self, clause: str) -> list[_Slot] | None:
        """None if it counts attacks that it does not name."""
        slots: list[_Slot] = []
        count = total = None
        is_choice = False
        at_range = bool(re.search(r"\branged\b|a distancia", clause))
        for word, name in self._tokens(clause, has_subject=True):
            if name:
                name = self.meant(name, at_range) or name
                if slots and is_choice and count is None:
                    slots[-1][0].append(name)
                elif count or not slots or name not in slots[-1][0]:
                    slots.append(([name], count or 1))
                count, is_choice = None, False
            elif word in _NUMBERS:
                if count and slots:
                    return None
                count, total = _NUMBERS[word], total or count
            is_choice = is_choice or word in _OR
            if word in _TIMES and slots and count:
                slots[-1], count = (slots[-1][0], count), None
        if count and not slots and _ATTACKS.search(clause):
            return self._any_weapon(clause, count, at_range)
        made = sum(times for names, times in slots if self._is_weapon(names[0]))
        return None if total and total not in (made, sum(n for _, n in slots)) else slots

    def _is_weapon(self, name: str) -> bool:
        return name in self._weapons or name.rpartition(" (")[0] in self._weapons

    def _any_weapon(self, clause: str, count: int, at_range: bool) -> list[_Slot] | None:
        if not re.search(
            rf"{_COUNT} (?:melee |ranged |weapon ){{0,2}}(?:attacks?|ataques?)"
            r"(?: corpo.a.corpo| a distancia| cuerpo a cuerpo)?[ .,]{0,3}$",
            clause,
        ):
            return None
        in_melee = re.search(r"melee|corpo|cuerpo", clause)
        names = [
            self._thrown(name) if at_range else name
            for name, weapon in self._weapons.items()
            if sheet.DAMAGE.of(weapon) and not (in_melee and sheet.KIND.of(weapon) != sheet.MELEE)
        ]
        found = [name for name in names if name]
        return [(found, count)] if found else None

    def _swapped(self, routine: Multiattack, low: str) -> Iterator[Multiattack]:
        if match := _REPLACE.search(low):
            old, new = match[1], low[match.end() :]
        else:
            new, old = _SWAP.split(low, maxsplit=1)
        given_up = list(self._tokens(old))
        count = next((_NUMBERS[word] for word, _ in given_up if word in _NUMBERS), 1)
        named = [name for _, name in given_up if name]
        made = dict(routine)
        for name in dict.fromkeys(name for _, name in self._tokens(new) if name):
            for out in named or filter(self._is_weapon, made):
                if made.get(out, 0) >= count and name != out:
                    yield tuple((Counter(made) - Counter({out: count}) + Counter([name])).items())


def _choices(slots: list[_Slot]) -> Iterator[Multiattack]:
    for names in islice(product(*(names for names, _ in slots)), MAX_OPTIONS):
        made: Counter[str] = Counter()
        for name, (_, count) in zip(names, slots, strict=True):
            made[name] += count
        yield tuple(made.items())
