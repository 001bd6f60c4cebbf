"""The one reader of attack prose, for every format."""

import re
from typing import Any

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import Record
from broquel.core.messages import msg, tr
from broquel.exchange.dnd5e.damage import (
    DICE,
    Damage,
    Part,
    first_damage,
    garbled_dice,
    read_damage,
)
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.saves import find_save, read_riders
from broquel.exchange.dnd5e.words import DISTANCE, cells, flat, sentences

Use = dict[str, Any]

MAX_USE_NAME = 60
_MELEE = r"melee|corpo[- ]a[- ]corpo|cuerpo a cuerpo"
_RANGED = r"ranged|a distancia"
HEADING = re.compile(
    r"\b(?:(?:melee|ranged)(?: or ranged)?(?: weapon| spell| magic(?:al)?)? attack(?: roll)?"
    rf"|(?:jogada de |tirada de )?ataque (?:[a-z]{{1,8}} ){{0,3}}(?:{_MELEE}|{_RANGED})"
    r"(?: [a-z]{1,9}){0,5}) ?(?::|[.,]?(?= ?[+-] ?\d))"
)
"""The words that open an attack."""
_BONUS = re.compile(r" ?([+-] ?\d{1,3}|\d{1,3})(?![\w/]|[.,]\d| ?\+)")
BARE_BONUS = re.compile(
    r"(?<![\w+-])[+-] ?\d{1,3} (?:to hit|para (?:atingir|acertar|impactar)|al ataque|a impactar)"
)
_OTHER_BONUS = re.compile(r"\(([+-]\d{1,3})(?: to hit| para \w{1,9})? ([^()]{1,60})\)")
_HIT = re.compile(
    r"\b(?:hit|acerto|se acertar|dano|impacto|acierto) ?:|(?<=\. )(?:hit|acerto)\b\.?"
)
_REACH = re.compile(rf"\b(?:reach|alcance):? (?:de )?{DISTANCE}")
_RANGE = re.compile(rf"\b(?:ranged?|distancia|alcance):? (?:de )?{DISTANCE}")
_DISTANCE = re.compile(DISTANCE)
_USUAL_AIM = re.compile(
    rf"to hit|para \w{{1,9}}|al ataque|(?:reach|range|alcance|distancia) (?:de )?(?![\d.,]{{1,6}}/)"
    rf"{DISTANCE}|(?:one|uma?|una?) (?:target|creature|alvo|criatura|objetivo)|[ ,.]"
)
_TWO_HANDS = re.compile(r"two hands|two-handed|both hands|duas maos|dos manos")
_AT_RANGE = re.compile(r"at range|thrown|a distancia|arremess")
_TAKES = re.compile(r"(?:the target takes|o alvo sofre) ")
_UNTYPED = re.compile(rf"(?:\d{{1,4}} ?\(({DICE})\)|({DICE}|\d{{1,4}}))(?=\.?$|\. )")
_LEADING = re.compile(r"^[\s.,;]*+(?:(?:and|e|y) )?")


def _bonus_at(low: str) -> int | None:
    if heading := HEADING.search(low):
        return heading.end()
    bare = BARE_BONUS.search(low, 0, 80)
    return bare.start() if bare and not re.search(r"spell|magia|conjur", low[:120]) else None


def _split(text: str) -> tuple[str, re.Match[str], str, str] | None:
    """The text before the bonus, the bonus, the text about its aim, and what a hit does."""
    low = flat(text)
    start = _bonus_at(low)
    if start is None:
        return None
    bonus = _BONUS.match(low, start)
    if not bonus:
        raise BadInput(msg("no attack bonus in “{text}”", text=text[start : start + 40].strip()))
    if hit := _HIT.search(low, bonus.end()):
        end, effect = hit.span()
    else:
        damage = first_damage(text[bonus.end() :])
        end = effect = len(text) if damage is None else bonus.end() + damage
    return text[:start], bonus, text[bonus.end() : end], text[effect:].strip()


def read_attack(name: str, text: str) -> Record | None:
    """The unchecked weapon that `text` describes, or None if it describes no attack."""
    split = _split(plain(text))
    if split is None:
        return None
    opening, bonus, aim, effect = split
    if (second := HEADING.search(flat(effect))) and _BONUS.match(flat(effect), second.end()):
        raise BadInput(msg("a second attack begins inside it, with no name of its own"))
    damages, rest = _hit(effect)
    common: Use = {"to_hit": int(bonus[1].replace(" ", ""))}
    if riders := read_riders(rest):
        common[sheet.ON_HIT] = riders
    if rest:
        common["notes"] = rest[0].upper() + rest[1:]
    main, *more = _uses(common, _ways(flat(opening), flat(aim)), damages, flat(aim))
    return {**main, "name": name, **({"as_weapon": more} if more else {})}


def unmodelled_aim(text: str) -> str:
    """What an attack says before its hit, if that is more than a weapon's fields hold."""
    split = _split(plain(text))
    if split is None:
        return ""
    opening, _, aim, _ = split
    heading = HEADING.search(flat(opening))
    preamble = opening[: heading.start()] if heading else ""
    if not _USUAL_AIM.sub("", flat(aim)):
        return preamble.strip()
    return preamble + re.sub(r"^ ?(?:to hit|para \w+)?[, ]*", "", aim).strip()


def _hit(effect: str) -> tuple[list[Damage], str]:
    """The damage and its alternatives, and the text to keep."""
    low = flat(effect)
    lead = _TAKES.match(low)
    damages, rest = read_damage(effect[lead.end() :] if lead else effect)
    if not damages and (untyped := _UNTYPED.match(low)):
        damages, rest = [Damage((Part(untyped[1] or untyped[2], ""),))], effect[untyped.end() :]
    if not damages and re.match(r"\(?d?\d", low):
        raise BadInput(msg("“{text}” is not damage like 5 (1d6 + 2) fire", text=effect[:40]))
    if not damages or garbled_dice(effect):
        return damages, effect
    return damages, _LEADING.sub("", rest)


def _ways(opening: str, aim: str) -> list[Use]:
    """How it reaches its target: in melee, at range, or both."""
    is_melee, is_ranged = (bool(re.search(words, opening)) for words in (_MELEE, _RANGED))
    reach = _REACH.search(aim)
    if not (is_melee or is_ranged):
        is_melee = bool(reach and "/" not in reach[0]) or not _RANGE.search(aim)
        is_ranged = not is_melee
    ways: list[Use] = []
    if is_melee:
        reach = reach or _DISTANCE.search(aim)
        ways.append({"kind": sheet.MELEE, **({"reach": cells(*reach.groups())} if reach else {})})
    start = reach.end() if is_melee and reach else 0
    far = _RANGE.search(aim, start) or (_DISTANCE.search(aim, start) if is_ranged else None)
    if far or is_ranged:
        is_spell = re.search(r"spell|magi|conjuro", opening)
        limit = {"range": cells(*far.groups())} if far else {}
        ways.append({"kind": sheet.MAGIC if is_spell else sheet.RANGED, **limit})
    return ways


def _uses(common: Use, ways: list[Use], damages: list[Damage], aim: str) -> list[Use]:
    usual = damages[0].fields() if damages else {}
    uses = [common | ways[0] | usual]
    thrown = usual
    other = _OTHER_BONUS.search(aim)
    for damage in damages[1:]:
        case = flat(damage.case)
        if len(ways) > 1 and _AT_RANGE.search(case):
            thrown = damage.fields()
            continue
        name = tr("two-handed") if _TWO_HANDS.search(case) else damage.case[:MAX_USE_NAME]
        bonus = {"to_hit": int(other[1])} if other and other[2] in case else {}
        uses.append(common | ways[0] | damage.fields() | bonus | {"name": name})
    if len(ways) > 1:
        name = tr("thrown") if ways[1]["kind"] == sheet.RANGED else tr("at range")
        uses.append(common | ways[1] | thrown | {"name": name})
    return uses


_LISTED = re.compile(
    r"(?<![\d/])(?P<bonus>[+-]\d{1,3})(?P<more>(?:/[+-]\d{1,3}){0,9})\*? ?"
    r"(?P<kind>melee|ranged)(?P<touch> touch)?\*? ?\((?P<hit>(?:[^()]|\([^()]{0,80}\)){0,200}+)\)"
)
_UNLISTED = re.compile(
    r"(?:\d (?:melee|ranged)(?: touch)?|\(\d{1,3}d[^()]{1,80}\))(?=,? (?:or|and) |;)"
)
_LISTED_NAME = re.compile(r"[\s,;*]*+(?:(?:or|and) )?(?:(\d{1,2}) )?(.*)", re.DOTALL)
_LISTED_DAMAGE = re.compile(rf"(?:{DICE}|\d{{1,3}}(?:[+-]\d{{1,2}})?)(?![\w%])")


def read_attacks(text: str) -> tuple[list[Record], str]:
    """The unchecked weapons in a run of named attacks, and the text that is left over.

    They may be in fifth-edition prose, or listed as in "Club +2 melee (1d6) or sling +3 …".
    """
    text = plain(text)
    return _listed(text) if _LISTED.search(flat(text)) else _named(text)


def _named(text: str) -> tuple[list[Record], str]:
    spans, low = list(sentences(text)), flat(text)
    starts = []
    for number, (start, end) in enumerate(spans):
        opening = HEADING.search(low, start, end) or BARE_BONUS.search(low, start, end)
        if opening and opening.start() > start:
            starts.append((start, opening.start()))
        elif opening and number:
            starts.append((spans[number - 1][0], start))
    weapons, left = [], [text[: starts[0][0]] if starts else text]
    for (start, body), (end, _) in zip(starts, [*starts[1:], (len(text), 0)], strict=False):
        name = text[start:body].strip(" .:,\n")
        try:
            weapon = read_attack(name, text[body:end]) if name and not find_save(name) else None
        except BadInput:
            weapon = None
        if weapon:
            weapons.append(weapon)
        else:
            left.append(text[start:end])
    return weapons, " ".join(" ".join(left).split())


def _listed(text: str) -> tuple[list[Record], str]:
    weapons: list[Record] = []
    left, end = [], 0
    for match in _LISTED.finditer(flat(text)):
        # An earlier attack that has no damage, or no kind, is no part of this one's name.
        for earlier in _UNLISTED.finditer(text, end, match.start()):
            left.append(text[end : earlier.end()].strip(" ,;"))
            end = earlier.end()
        named = _LISTED_NAME.match(text[end : match.start()])
        count, name = (named[1], named[2].strip(" ,*")) if named else (None, "")
        if name:
            weapons.append(_listed_weapon(name, count, match, text[slice(*match.span("hit"))]))
        else:
            left.append(text[end : match.end()])
        end = match.end()
    return weapons, " ".join([*left, text[end:].strip(" ,;.*")]).strip()


def _listed_weapon(name: str, count: str | None, match: re.Match[str], hit: str) -> Use:
    weapon: Use = {
        "name": name[0].upper() + name[1:],
        "kind": match["kind"],
        "to_hit": int(match["bonus"]),
    }
    if dice := _LISTED_DAMAGE.match(match["hit"]):
        typed, rest = read_damage(hit)
        weapon |= typed[0].fields() if typed else {"damage": dice[0]}
        hit = rest if typed else hit[dice.end() :]
    notes = (
        f"× {count}" if count else "",
        match["bonus"] + match["more"] if match["more"] else "",
        (match["touch"] or "").strip(),
        hit.strip(" /,*"),
    )
    return weapon | ({"notes": "; ".join(filter(None, notes))} if any(notes) else {})
