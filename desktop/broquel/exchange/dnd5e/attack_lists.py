"""Several attacks in one line or cell, in prose or as older editions list them.

"2 claws +9 (2d6+6) and bite +4 melee (1d8+3); or +1 longbow +7/+2 (1d8+1/x3)", "Bite (+4, 1d6)",
"claw/claw/bite 1-3/1-3/2-8".
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.fields import MAX_ENTRIES, MAX_NAME, Record
from broquel.core.messages import Words, msg
from broquel.exchange.dnd5e import attacks
from broquel.exchange.dnd5e.attacks import BARE_BONUS, HEADING, MELEE, RANGED, TO_HIT
from broquel.exchange.dnd5e.building import Use
from broquel.exchange.dnd5e.damage import Damage, Part, read_damage
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.multiattack import Multiattack, MultiattackReader, distinct
from broquel.exchange.dnd5e.saves import find_save, read_riders
from broquel.exchange.dnd5e.words import ABILITIES, COUNTS, MULTIATTACK, sentences, stems
from broquel.exchange.grammar.dice import DICE, SPAN, read_dice
from broquel.exchange.grammar.text import Parsed, any_of, flat, has_words, without
from broquel.systems.d20.sheet import MAGICAL, PROPERTIES

_BONUS = re.compile(
    r"(?<![\d+-])(?<!\d )(?<!\d/)[+-] ?\d{1,3}(?: ?/ ?[+-]\d{1,3}){0,9}(?!\d|d\d|%)"
    rf"|(?<=\d )[+-]\d{{1,3}}(?:/[+-]\d{{1,3}}){{0,9}}(?=\*? ?(?:\(|{MELEE}|{RANGED}|{TO_HIT}))"
)
_DICE = re.compile(rf"(?<![\w+-])(?:(?<!/)\d{{1,4}} ?\({DICE}\)|{DICE})(?![\d%])")
_SPAN = re.compile(rf"(?<=[ (]){SPAN}")
_BONUS_LAST = re.compile(
    rf"\((?P<bonus>[+-]\d{{1,2}})\)|\(?(?<![\w+-])(?P<worded>[+-] ?\d{{1,2}}) {TO_HIT}\)?"
)
"""After the damage, as in "1d12+3 (+5)" and "1d8 slashing, +5 to hit"."""
_FLAT_DAMAGE = re.compile(r"(?<=\()\d{1,3}(?:[+-]\d{1,2})?(?![\w%'-]|/\d{2,3}(?!-)| ?(?:ft|m)\b)")
_LINK = re.compile(r"\([^()]{0,200}(?:\([^()]{0,80}\)[^()]{0,200}){0,3}\)|(?P<link>"
    r"(?:[;\n|]|,(?!\d)| / |(?<!ft)(?<!vs)\.(?= )| (?=(?:and|or|e|ou|y|o|plus|&) ))"
    r"[ ,;]{0,3}(?:(?:and|or|e|ou|y|o|plus|&) )?)"
)  # fmt: skip
_GOES_ON = re.compile(
    rf"\(|{DICE}|\d{{1,4}} ?(?:\(|/|ft\b|feet|m\b|'|-\d)|[x×]\d"
    r"|(?:one|1|uma?|una?) (?:target|creature|alvo|criatura|objetivo)"
    r"|[+-] ?\d{1,3}"
    r"(?! (?!melee|ranged|para )[a-z]{3}[^,;]{0,80}? \(?(?:[+-]\d|\d{1,2}d\d))"
    r"|(?:reach|range|thrown|alcance|hit|damage|dmg|dano|acerto|impacto|crit\w{0,5}|to hit)\b"
    r"(?: ?:|:? ?[\d+x(])"
)
"""How a piece opens if it is more about the attack before it."""
_HEAD = re.compile(
    rf"[\s*•]*+(?:(?P<kind>{MELEE}|{RANGED}|distancia):? (?=\+\d [a-z]|[\da-z])(?!attack))?"
    rf"(?:(?P<count>\d{{1,2}}(?= ?[x×] | [a-z+])|{any_of(COUNTS)}(?= ))(?: ?[x×](?= ))? )?"
    r"(?P<magic>\+\d (?=[a-z])(?!to |melee|ranged|vs|para ))?"
)
_IN_NAME = re.compile(rf"\+[1-5] (?!{MELEE}|{RANGED}|{TO_HIT}|vs)[a-z+]")
"""A magic weapon's own bonus, as in "longsword +1 +6" and "huge +3 hammer +9"."""
_ANOTHER = re.compile(rf"[+-]\d{{1,2}} ?(?:{MELEE}|{RANGED}|\(\d{{1,2}}d)")
_PLUS = re.compile(r"((?:[/, ]{1,2}(?:\d{2}-20|[x×]\d)){0,2}) (?:plus|mais|mas|and) ")
_PHYSICAL_TYPES = {"B": "bludgeoning", "P": "piercing", "S": "slashing"}
_TYPE_INITIAL = re.compile(r" ([BPS])(?=$|[),;.])")
_FAR = re.compile(
    r"\b(?:[Rr]each|[Rr]ange|[Tt]hrown|[Aa]lcance)\b[^;)]{0,40}|\d+ ?/ ?\d+ ?(?:ft|m)\b"
    r"|(?<![\d/-])\d{1,2}[05]/\d{1,2}0\b"
)
_COUNT_AFTER = re.compile(r" ?(?:\(?[x×] ?(\d{1,2})\)?|\((\d{1,2})[x×]?\))[ :,(]*$")
_USUAL = re.compile(
    rf"\b(?:{MELEE}|{RANGED}|(?:vs\.?|versus|contra) (?:ac|ca)|hit|damage|dmg|dano|acerto|for"
    r"|attack|atk)\b"
)
_SLASHED_NAME = r"(?:\d{1,2} )?[a-z][a-z' -]{0,40}[a-z]"
_SLASHED_DAMAGE = rf"(?:{DICE}|(?!1\d ?- ?20){SPAN}|\d{{1,2}})"
"""A range such as "19-20" is that of a critical hit."""
_SLASHED = re.compile(
    rf"(?P<lead>(?:^|[;,|\n]|\b(?:or|ou) ) ?)(?!(?:or|ou) )"
    rf"(?P<names>{_SLASHED_NAME}(?: ?/ ?{_SLASHED_NAME}){{1,9}})[:,]? "
    r"(?:(?P<bonuses>[+-]\d{1,2}(?: ?/ ?[+-]\d{1,2}){0,9}),? )?"
    rf"\(?(?P<damages>{_SLASHED_DAMAGE}(?: ?/ ?{_SLASHED_DAMAGE}){{1,9}})\)?(?![\w/%-])"
)
"""A routine with its names first, and then their damages in the same order."""


class Attacks(Struct, frozen=True):
    weapons: list[Use]
    routines: list[Multiattack] = []


def read_attacks(text: str, kind: str = "") -> Parsed[Attacks]:
    """The unchecked weapons in a run of named attacks, and the multiattacks that they make.

    `kind` is the `flat` word, such as "ranged", that heads them all.
    """
    text = plain(text)
    low = flat(text)
    is_prose = HEADING.search(low) or (BARE_BONUS.search(low) and re.search(r"\bhit:|acerto:", low))
    return _in_prose(text) if is_prose else _listed(_unslashed(text), kind)


def _unslashed(text: str) -> str:
    """With "claw/bite 1-3/2-8" written as "claw (1-3) and bite (2-8)"."""
    for found in reversed(list(_SLASHED.finditer(flat(text.replace("\n", ";"))))):
        names, bonuses, damages = (
            [each.strip() for each in text[slice(*found.span(part))].split("/")]
            for part in ("names", "bonuses", "damages")
        )
        if len(damages) != len(names):  # "2 claws/bite" may have a damage for each claw.
            names = [single for name in names for single in _singly(name)]
        bonuses *= len(names) if len(bonuses) == 1 else 1
        if len(names) == len(bonuses) == len(damages) and not all(map(str.isdigit, damages)):
            each = (
                " ".join(filter(None, (name, bonus, f"({damage})")))
                for name, bonus, damage in zip(names, bonuses, damages, strict=True)
            )
            text = text[: found.end("lead")] + " and ".join(each) + text[found.end() :]
    return text


def _singly(counted: str) -> list[str]:
    count, _, name = counted.partition(" ")
    return [name] * int(count) if count.isdigit() else [counted]


def _in_prose(text: str) -> Parsed[Attacks]:
    spans, low = list(sentences(text)), flat(text)
    starts = []
    for number, (start, end) in enumerate(spans):
        opening = HEADING.search(low, start, end) or BARE_BONUS.search(low, start, end)
        if multiattack := re.compile(rf"(?:{MULTIATTACK.pattern})\w*[.:]").match(low, start, end):
            starts.append((start, multiattack.end()))
        elif opening and opening.start() > start:
            starts.append((start, opening.start()))
        elif opening and number:
            starts.append((spans[number - 1][0], start))
    weapons, left, accounts = [], [text[: starts[0][0]] if starts else text], []
    doubts: list[Words] = []
    for (start, body), (end, _) in zip(starts, [*starts[1:], (len(text), 0)], strict=False):
        name = text[start:body].strip(" .:,\n")
        body_end = _own_end(text, body, end)
        left.append(text[body_end:end])
        if MULTIATTACK.match(flat(name)):
            accounts.append(text[body:body_end].strip())
        elif weapon := _named(name, text[body:body_end], doubts):
            weapons.append(weapon.value)
            left.append(f"{name}: {weapon.left}" if weapon.left else "")
            doubts += weapon.doubts
        else:
            left.append(text[start:body_end])
    read = [MultiattackReader(weapons, ()).read(account) for account in accounts]
    routines = [routine for each in read for routine in each.value]
    left += (each.left for each in read)
    doubts += (doubt for each in read for doubt in each.doubts)
    return Parsed(Attacks(weapons, routines), " ".join(" ".join(left).split()), tuple(doubts))


def _own_end(text: str, start: int, end: int) -> int:
    """An action that is no attack may follow an attack, and its save is not that of the hit."""
    title = (
        r"(?<=[.\n])\s*(?!Hit\b)[A-ZÀ-Ý][\w'’-]+(?: [A-ZÀ-Ý][\w'’-]+){0,3}(?: \([^()]{1,60}\))?\. "
    )
    found = re.compile(title).search(text, start + 1, end)
    return found.start() if found else end


def _named(name: str, text: str, doubts: list[Words]) -> Parsed[Use] | None:
    try:
        return attacks.read_attack(name, text) if name and not find_save(name) else None
    except BadInput as error:
        doubts.append(error.cause)
        return None


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """The text of each attack, with the `flat` link before it."""
    low = flat(text.replace("\n", ";"))
    start, link = 0, ""
    for match in _LINK.finditer(low):
        if match["link"] and not _GOES_ON.match(low, match.end()):
            yield link, text[start : match.start()]
            start, link = match.end(), match["link"]
    yield link, text[start:]


def _listed(text: str, kind: str) -> Parsed[Attacks]:
    weapons: list[Use] = []
    groups: list[list[tuple[str, Multiattack]]] = [[]]
    left: list[str] = []
    doubts: list[Words] = []
    for link, piece in _pieces(text):
        head = _HEAD.match(flat(piece))
        kind = (head and head["kind"]) or kind
        read = read_listed(piece, kind) if len(weapons) <= MAX_ENTRIES else None
        if re.search(r"[;|.]|\b(?:or|ou|o)\b", link) or (head and head["kind"]):
            groups.append([])
        if read is None:
            left.append(f"{link.strip(' ,;.|/')} {piece.strip()}".strip())
            continue
        (weapon,), (routine,) = read.value.weapons, read.value.routines
        groups[-1].append((link, _renamed(routine, _merge(weapons, weapon))))
        doubts += [doubt for doubt in read.doubts if doubt not in doubts]
        left.append(read.left)
    routines = distinct(map(_routine, groups))
    return Parsed(Attacks(weapons, routines), "; ".join(filter(has_words, left)), tuple(doubts))


def _routine(group: Sequence[tuple[str, Multiattack]]) -> Multiattack:
    """Attacks with only commas between them, each made once, are a mere list."""
    made: Counter[str] = Counter()
    for _, routine in group:
        made.update(dict(routine))
    is_joined = any(re.search(r"[a-z&]", link) for link, _ in group[1:])
    return tuple(made.items()) if is_joined or made.total() > len(group) else ()


def read_listed(piece: str, kind: str = "", name: str = "") -> Parsed[Attacks] | None:
    """One listed attack, and how often it is made. With `name`, the piece need not have one."""
    piece = _with_bonus_first(piece)
    low = flat(piece)
    head = _HEAD.match(low)
    assert head
    dice = _DICE.search(low, head.end()) or _span(low, head.end())
    bonuses = _bonuses(low, head.end(), dice.start() if dice else len(low))
    bonus = next((each for each in bonuses[:-1] if not _IN_NAME.match(low, each.start())), None)
    bonus = bonus or (bonuses[-1] if bonuses else None)
    if bonus and not dice:
        dice = _FLAT_DAMAGE.search(low, bonus.end())
    first = bonus or dice
    if not first or len(piece) > 10 * MAX_NAME:
        return None
    title = piece[head.start("magic") if head["magic"] else head.end() : first.start()]
    count = head["count"] or "1"
    if after := _COUNT_AFTER.search(flat(title)):
        title, count = title[: after.start()], after[1] or after[2]
    title = re.sub(r"(?i)[ ,(](?:to hit|atk|hit)\W*$", "", title).strip(" ,:;(-–—*.")
    is_sentence = len(title.split()) > (0 if name else 7) and not _USUAL.fullmatch(flat(title))
    if is_sentence or not has_words(title or name) or find_save(title):
        return None
    aim = piece[bonus.end() : dice.start() if dice else len(piece)] if bonus else ""
    hit = piece[dice.start() :] if dice else ""
    read = _listed_weapon(f"{head['kind'] or kind} {flat(title if name else '')}", aim, hit)
    title = name or title[0].upper() + title[1:]
    weapon: Use = {"name": title, **read.value}
    if head["magic"] or (bonus and bonus is not bonuses[0]):
        weapon[PROPERTIES.key] = [MAGICAL]
    times = min(COUNTS.get(count) or int(count), sheet.COUNT.highest) or 1
    routine = _with_bonuses(weapon, bonus[0] if bonus else "", times)
    return Parsed(Attacks([weapon], [routine]), read.left, read.doubts)


def _with_bonus_first(piece: str) -> str:
    low = flat(piece)
    dice = _DICE.search(low)
    late = dice and not _BONUS.search(low, 0, dice.start()) and _BONUS_LAST.search(low, dice.end())
    if not (dice and late):
        return piece
    start = len(piece[: dice.start()].rstrip("("))
    damage = piece[start : late.start()].rstrip(" ,") + piece[late.end() :]
    return f"{piece[:start]}{late['bonus'] or late['worded']} {damage}"


def _span(low: str, start: int) -> re.Match[str] | None:
    """Damage such as "2-8". "Recharge 5-6" and "19-20" are something else."""
    found = _SPAN.search(low, start)
    return None if re.search(r"rec[ah]|crit|\b1\d ?- ?20\b|\bft\b", low) else found


def _bonuses(low: str, start: int, end: int) -> list[re.Match[str]]:
    """Those outside brackets, if there are any: "bow (+4 Str bonus) +5" has one."""
    found = list(_BONUS.finditer(low, start, end))
    outside = [b for b in found if low.count("(", 0, b.start()) == low.count(")", 0, b.start())]
    return outside or found


def _with_bonuses(weapon: Use, bonuses: str, times: int) -> Multiattack:
    """Give the weapon its bonus, and a further use for each lower one of "+11/+6/+1"."""
    numbers = [int(each) for each in bonuses.replace(" ", "").split("/") if each]
    made = Counter({weapon["name"]: times})
    for use in (weapon, *weapon.get("as_weapon", ())) if numbers else ():
        use["to_hit"] = numbers[0]
    for number in numbers[1:]:
        if number == numbers[0]:
            made[weapon["name"]] += 1
        else:
            made[_use_name(weapon, {**_main_use(weapon), "to_hit": number})] += 1
    return tuple(made.items())


def _listed_damage(hit: str) -> Parsed[list[Damage]]:
    """The first dice need no type, and a critical hit's figures may come before further damage."""
    low = flat(hit)
    if (span := re.match(SPAN, low)) and (spanned := read_dice(span[0])).doubts:
        read = _listed_damage(spanned.value.dice + hit[span.end() :])
        return Parsed(read.value, read.left, (*spanned.doubts, *read.doubts))
    damages = read_damage(hit)
    if not hit or damages.value:
        return damages
    amount = _DICE.match(low) or re.match(r"\d{1,3}(?:[+-]\d{1,2})?", low)
    assert amount
    roll = read_dice(amount[0])
    parts, rest, doubts = (Part(roll.value.dice, ""),), hit[amount.end() :], roll.doubts
    if initial := _TYPE_INITIAL.match(rest):
        typed = Part(roll.value.dice, _PHYSICAL_TYPES[initial[1]])
        return Parsed([Damage((typed,))], rest[initial.end() :], doubts)
    plus = _PLUS.match(low, amount.end())
    more = read_damage(hit[plus.end() :]) if plus else Parsed[list[Damage]]([])
    if plus and len(more.value) == 1 and not more.value[0].case and not more.doubts:
        rest = hit[slice(*plus.span(1))] + more.left
        return Parsed([Damage((*parts, *more.value[0].parts))], rest, doubts)
    return Parsed([Damage(parts)], rest, doubts)


def _listed_weapon(opening: str, aim: str, hit: str) -> Parsed[Use]:
    """From the text between the bonus and the damage, and from the damage on."""
    damages = _listed_damage(hit)
    rest = damages.left.strip(" /,;*.")
    rest = rest.replace(")", "", 1).strip(" ,;*.") if rest.count(")") > rest.count("(") else rest
    far = _FAR.search(rest)
    said = f"{opening} {flat(aim)}"
    words = without(aim, (match.span() for match in _USUAL.finditer(flat(aim)))).strip("(* ")
    ways = attacks.read_aim(said, f"{words}, {far[0]}" if far else words)
    has_kind = re.search(rf"{MELEE}|{RANGED}", said) or ways.value != [{"kind": sheet.MELEE}]
    common: Use = {}
    if riders := read_riders(rest).value:
        common[sheet.ON_HIT] = riders
    if notes := "; ".join(filter(has_words, (ways.left if words else "", rest))):
        common["notes"] = notes
    main, *more = attacks.uses_of(common, ways.value if has_kind else [{}], damages.value)
    doubts = (*ways.doubts, *damages.doubts)
    if re.match(r"[+-] ?[^\W\d]{2}", rest):
        doubts += (msg("“{text}” is not added to the dice", text=rest[:40]),)
    if flat(rest).partition(" ")[0] in ABILITIES and not find_save(rest):
        doubts += (msg("its damage seems to be to an ability, but is dealt to hit points"),)
    if _ANOTHER.search(flat(rest)):
        doubts += (msg("a second attack begins inside it, with no name of its own"),)
    return Parsed({**main, **({"as_weapon": more} if more else {})}, "", doubts)


def _main_use(weapon: Record) -> Use:
    return {key: value for key, value in weapon.items() if key not in ("name", "id", "as_weapon")}


def _figures(use: Record) -> tuple[object, str]:
    return use.get("to_hit"), sheet.DAMAGE.of(use).replace(" ", "")


def _use_name(weapon: Use, use: Use) -> str:
    """The full name of the use of `weapon` that has these figures. It is added if there is none."""
    if _figures(weapon) == _figures(use):
        return str(weapon["name"])
    uses = weapon.get("as_weapon", ())
    alike = (u for u in uses if _figures(u) == _figures(use) and u.get("kind") == use.get("kind"))
    if not (known := next(alike, None)):
        bonus = "" if use.get("to_hit") is None else f"{use['to_hit']:+}"
        is_plain = _figures(use)[1] == _figures(weapon)[1]
        known = {**use, "name": bonus if is_plain else f"{bonus} {_figures(use)[1]}".strip()}
        weapon["as_weapon"] = [*uses, known]
    return f"{weapon['name']} ({known['name']})"


def _merge(weapons: list[Use], weapon: Record) -> dict[str, str]:
    """Add a weapon to a list. Returns the names that it and its uses have there, if they differ.

    A full attack repeats a weapon, with "claws" for "claw". Other figures make a further use.
    """
    key = stems(weapon["name"]), sheet.KIND.of(weapon)
    known = next((w for w in weapons if (stems(w["name"]), sheet.KIND.of(w)) == key), None)
    if known is None:
        weapons.append(dict(weapon))
        return {}
    if sheet.DAMAGE.key not in known and known.get("to_hit") == weapon.get("to_hit"):
        known |= _main_use(weapon)
    names = {weapon["name"]: _use_name(known, _main_use(weapon))}
    for use in weapon.get("as_weapon", ()):
        names[f"{weapon['name']} ({use['name']})"] = _use_name(known, _main_use(use))
    if sheet.NOTES.of(weapon) not in sheet.NOTES.of(known):
        known["notes"] = "; ".join(filter(None, map(sheet.NOTES.of, (known, weapon))))
    return names


def _renamed(routine: Multiattack, names: Mapping[str, str]) -> Multiattack:
    return tuple((names.get(name, name), count) for name, count in routine)


def merged_attacks(known: Sequence[Record], more: Attacks) -> tuple[list[Use], list[Multiattack]]:
    """The known weapons and then the new ones, and the new routines with the names in that list."""
    weapons = [dict(weapon) for weapon in known]
    names = {old: new for each in more.weapons for old, new in _merge(weapons, each).items()}
    return weapons, [_renamed(routine, names) for routine in more.routines]
