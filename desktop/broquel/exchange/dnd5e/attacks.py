"""An attack in fifth-edition prose: "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (…)"."""

import re
from typing import Any

from broquel.core import sheet
from broquel.core.errors import BadInput
from broquel.core.messages import Words, msg, tr
from broquel.exchange.dnd5e.building import Creature, Use, merge
from broquel.exchange.dnd5e.damage import Damage, Part, first_damage, read_damage
from broquel.exchange.dnd5e.hits import Hit
from broquel.exchange.dnd5e.markup import plain
from broquel.exchange.dnd5e.saves import find_save
from broquel.exchange.dnd5e.words import ABILITIES, DAMAGE_TYPE
from broquel.exchange.grammar import lengths
from broquel.exchange.grammar.dice import DICE, read_dice
from broquel.exchange.grammar.text import Parsed, flat, has_words, without

MAX_USE_NAME = 60
MELEE = r"melee|corpo[- ]a[- ]corpo|cuerpo a cuerpo"
RANGED = r"ranged|a distancia"
HEADING = re.compile(
    r"\b(?:(?:(?:melee|ranged?)(?:(?: or | and |/)(?:ranged|melee|thrown))?"
    r"(?: weapon| spell| magic(?:al)?| natural)?|weapon|spell(?= attack:)) attack(?: roll)?"
    rf"|(?:jogada de |tirada de )?ataque (?:[a-z]{{1,8}} ){{0,3}}(?:{MELEE}|{RANGED})"
    r"(?: [a-z]{1,9}){0,5}) ?(?::|[.,;]?(?= ?[+-] ?\d))"
)
"""The words that open an attack."""
TO_HIT = (
    r"to[- ]hit|to attack|para (?:atingir|acertar|impactar|golpear|atacar)|(?:al|no|de) ataque"
    r"|a (?:impactar|golpear)|al (?:impacto|golpe)|(?:no|de) acerto"
)
BARE_BONUS = re.compile(rf"(?<![\w+-])[+-] ?\d{{1,3}},? (?:{TO_HIT})")
_BONUS = re.compile(
    r"[ ,:]{0,3}(?:1?d20 ?(?=[+-]))?((?:\+ ?)?[+-] ?\d{1,3}|\d{1,3})(?![\w/]|[.,]\d| ?\+)"
)
_BONUS_AT_RANGE = re.compile(
    rf"(?:\b(?:or|ou|o) |\()([+-]\d{{1,2}})(?: (?:{TO_HIT}))?,? (?:(?:if|when|at|se|si) )?"
    r"(?:ranged?|thrown|a distancia|arremess|arroja)"
)
_ODD_PAIR = re.compile(
    r"\b((?:ranged?|thrown|distancia):? \(?\d{1,3})(?: ?[-–] ?| to | \()(\d{2,4})\)?(?= ?[fmp'])",
    re.IGNORECASE,
)
"""A normal and a long range with something else than a slash between them."""
_CAN_BE_THROWN = re.compile(
    r"\b(?:it|th(?:e|is) \w{2,16}) can (?:also )?be thrown,? (?:with |at |up to )?(?:an? )?"
    r"\(?(?:range:? (?:of )?)?(?P<range>\d{1,3}/\d{1,4})(?: ?(?:ft|feet)\.?)?\)?\.?"
)
_SAVE_AGAINST_IT = re.compile(r"\W*(?:for half(?: damage)?|(?P<negates>negates)|halves)\W*")
_ODD_AMOUNTS = tuple(
    (re.compile(old, re.IGNORECASE), new)
    for old, new in (
        (rf"^(\d{{1,4}} ?\({DICE})\)( ?[+-] ?\d{{1,3}})(?= [a-z])", r"\1\2)"),
        (rf"^(\({DICE}\)) ?(\d{{1,4}})(?= [a-z])", r"\2 \1"),
        (rf"^(\d{{1,4}} ?\({DICE}) plus ({DICE}\))", r"\1 + \2"),
        (
            rf"^\d{{1,4}} ?\(({DICE} {DAMAGE_TYPE}(?: (?:\+|plus) {DICE} {DAMAGE_TYPE}){{1,3}})\)",
            r"\1",
        ),
        (rf"^({DICE} ?\+ ?[a-z' ]{{2,40}}?)(?= {DAMAGE_TYPE} damage)", r"(\1)"),
    )
)
"""Other ways to write a hit's first damage, each with the usual way."""
_OTHER_BONUS = re.compile(r"\(([+-]\d{1,3})(?: to hit| para \w{1,9})? ([^()]{1,60})\)")
_HIT = re.compile(
    r"\b(?:(?:on (?:a )?)?hit|acerto|se acertar|dano|damage|impacto|acierto) ?:"
    r"|(?<=\. )(?:on a hit,|(?:hit|acerto)\b[.,;]?)"
)
_LENGTH_LABEL = re.compile(
    r"\b(?:(?P<reach>reach)|(?P<either>alcance)|(?P<range>ranged?|distancia)"
    r"|(?P<thrown>thrown?|arremess\w{0,4}|arrojad\w{0,4}|lanzad[oa]))(?: de| of| to)?[ :(]{0,3}$"
)
_LABEL_AFTER = re.compile(r" (?:(?P<reach>reach)|(?P<range>range|thrown))\b(?! ?:? ?\d)")
_USUAL_AIM = re.compile(
    rf"\b(?:{TO_HIT}|(?:one|1|a single|uma?|una?) (?:target|creature|alvo|criatura|objetivo)"
    r"|or|ou|o|and)\b"
)
_USUAL_OPENING = re.compile(
    rf"(?:{MELEE}|{RANGED}|range|thrown|weapon|spell|magia|magic(?:al|o)?|natural|attack|roll|or|and"
    r"|jogada|tirada|ataque|armas?|conjuro|co[mn]|de|ou?|\W)*+"
)
_LONGEST_REACH = 6
"""In cells. A melee attack's "range" beyond this is that of a throw."""
_TWO_HANDS = re.compile(r"two hands|two-handed|both hands|duas maos|dos manos")
_AT_RANGE = re.compile(r"at range|thrown|a distancia|arremess")
_TAKES = re.compile(r"(?:the target takes|it takes|(?:it )?deals|o alvo sofre|causa) ")
_UNTYPED = re.compile(rf"(?:\d{{1,4}} ?\({DICE}\)|{DICE}|\d{{1,4}})(?: damage)?(?=\.?$|[.,] )")
_LEADING = re.compile(r"^[ .,;]*+(?:(?:and|e|y) )?")


def read_attack(name: str, text: str, creature: Creature | None = None) -> Parsed[Use] | None:
    """The unchecked weapon that `text` describes, or None if it describes no attack.

    What a hit does besides its damage is in the weapon's notes. What is left over is the rest.
    """
    text = plain(text)
    low = flat(text)
    heading = HEADING.search(low)
    bare = None if heading else BARE_BONUS.search(low, 0, 80)
    opening = heading or bare
    if not opening or (bare and re.search(r"spell|magia|conjur", low[:120])):
        return None
    start = opening.end() if heading else opening.start()
    if not (bonus := _BONUS.match(low, start)):
        raise BadInput(msg("no attack bonus in “{text}”", text=text[start : start + 40].strip()))
    aim_end, effect_start = _hit_at(text, bonus.end())
    aim, effect = text[bonus.end() : aim_end], text[effect_start:].strip()
    if (second := HEADING.search(flat(effect))) and _BONUS.match(flat(effect), second.end()):
        raise BadInput(msg("a second attack begins inside it, with no name of its own"))
    if thrown := _CAN_BE_THROWN.search(flat(effect)):
        aim = f"thrown {thrown['range']} ft., {aim}"
        effect = f"{effect[: thrown.start()]}{effect[thrown.end() :]}".strip()
    damages, ways = _hit(effect), read_aim(low[:start], aim)
    hit = Hit(name, creature or Creature())
    hit.read_aim(aim)
    chosen = hit.chosen_damages(damages.value)
    to_hit = int(bonus[1].replace(" ", "").replace("+", ""))
    plain_use = uses_of({"to_hit": to_hit}, ways.value, chosen)[0]
    if saved := _last_damage_with_save(chosen, damages.left):
        chosen = [Damage(chosen[0].parts[:-1])]
        hit.use[sheet.ON_HIT] = [saved]
    else:
        hit.read_rest(damages.left, plain_use)
    common: Use = {"to_hit": to_hit, **hit.use}
    if rest := (effect if damages.doubts else damages.left).strip():
        common["notes"] = rest[0].upper() + rest[1:]
    main, *more = uses_of(common, ways.value, chosen, flat(aim))
    is_usual = _USUAL_OPENING.fullmatch(low, opening.start() if heading else 0, start)
    before = text[: opening.start() if heading else 0] if is_usual else text[:start]
    left = " ".join(filter(has_words, (before.strip(), ways.left)))
    doubts = [*ways.doubts, *damages.doubts, *hit.doubts]
    is_idle = not damages.value and sheet.ON_HIT not in hit.use
    if is_idle and (not effect or re.search(DICE, flat(effect[:60]))):
        doubts.append(msg("no damage was found in it"))
    weapon = {**main, "name": name, **({"as_weapon": more} if more else {})}
    merge(weapon, hit.item | hit.marks())
    return Parsed(weapon, left, tuple(doubts))


def _last_damage_with_save(damages: list[Damage], rest: str) -> Use | None:
    """For "plus 7 (2d6) poison damage (DC 12 Con save for half)"."""
    save = find_save(rest) if len(damages) == 1 and len(damages[0].parts) > 1 else None
    outcome = save and _SAVE_AGAINST_IT.fullmatch(flat(rest), save.end())
    if not save or not outcome or has_words(rest[: save.start()]):
        return None
    test = {"save": ABILITIES[save["ability"]], "dc": int(save["dc"]), "magical": False}
    half = {} if outcome["negates"] else {"half": True}
    return test | Damage(damages[0].parts[-1:]).fields() | half


def _hit_at(text: str, start: int) -> tuple[int, int]:
    """Where the account of its aim ends, and where that of a hit starts."""
    low = flat(text)
    hit = _HIT.search(low, start)
    if hit and low[: hit.start()].endswith(("to ", "al ", "no ", "de ")):  # "+4 to hit: …"
        hit = _HIT.search(low, hit.end())
    if hit:
        return hit.span()
    damage = first_damage(text[start:])
    untyped = re.search(rf"(?:\d{{1,4}} ?\()?\b{DICE}", low[start:])
    found = [n for n in (damage, untyped and untyped.start()) if n is not None]
    end = start + min(found) if found else len(text)
    return end, end


def _hit(effect: str) -> Parsed[list[Damage]]:
    """The damage and its alternatives."""
    lead = _TAKES.match(flat(effect))
    dealt = effect[lead.end() :] if lead else effect
    for old, new in _ODD_AMOUNTS:
        dealt = old.sub(new, dealt)
    damages = read_damage(dealt)
    if not damages.value and (untyped := _UNTYPED.match(flat(dealt))):
        roll = read_dice(untyped[0].removesuffix(" damage"))
        damages = Parsed(
            [Damage((Part(roll.value.dice, ""),))], dealt[untyped.end() :], roll.doubts
        )
    if not damages.value and re.match(r"\(?d?\d", flat(effect)):
        raise BadInput(msg("“{text}” is not damage like 5 (1d6 + 2) fire", text=effect[:40]))
    left = _LEADING.sub("", damages.left) if damages.value else effect
    return Parsed(damages.value, left, damages.doubts)


def read_aim(opening: str, aim: str) -> Parsed[list[Use]]:
    """How an attack reaches its target: in melee, at range, or both.

    `opening` is the `flat` text that says which.
    """
    aim = _ODD_PAIR.sub(r"\1/\2", aim)
    low = flat(aim)
    is_melee = bool(re.search(MELEE, opening))
    is_ranged = bool(re.search(rf"{RANGED}|range |thrown", opening))
    found: dict[str, lengths.Range] = {}
    read = [match.span() for match in _USUAL_AIM.finditer(low)]
    doubts: list[Words] = []
    for match in lengths.RANGE.finditer(low[:400]):
        label = _LENGTH_LABEL.search(low, max(0, match.start() - 24), match.start())
        label = label or _LABEL_AFTER.match(low, match.end())
        is_measured = match["unit"] or match["long"]
        if not label and (not is_measured or low[: match.start()].endswith("within ")):
            continue
        unit = lengths.likely_unit([lengths.amount(match["normal"])], 0)
        span = lengths.range_of(match, unit or lengths.FEET)
        key = _way(str(label.lastgroup) if label else "", span, is_melee, is_ranged, found)
        if key in found:
            continue
        found[key] = span
        if not (unit or match["unit"] or match["first_unit"]):
            doubts.append(msg("“{text}” has no unit, and is taken to be in feet", text=match[0]))
        numbers = filter(None, (match["normal"], match["long"]))
        if all(lengths.exact_cells(n, match["unit"] or unit or "ft") % 1 == 0 for n in numbers):
            read += [match.span(), label.span() if label else (0, 0)]
    if not found and re.search(r"\b(?:reach|range|alcance)\b", low):
        doubts.append(msg("its reach or its range cannot be read"))
    ways: list[Use] = []
    if is_melee or "reach" in found or not (is_ranged or found):
        reach = {"reach": found["reach"].normal} if "reach" in found else {}
        ways.append({"kind": sheet.MELEE, **reach})
    if is_ranged or "range" in found:
        kind = sheet.MAGIC if re.search(r"spell|magi|conjuro", opening) else sheet.RANGED
        ways.append({"kind": kind, **(range_fields(found["range"]) if "range" in found else {})})
    left = re.sub(rf"^[ ,]*(?:{TO_HIT})?[ ,]*", "", aim).strip() if without(low, read) else ""
    return Parsed(ways, left, tuple(doubts))


def range_fields(span: lengths.Range) -> Use:
    return {"range": span.normal} | ({} if span.long is None else {"long_range": span.long})


def _way(
    label: str, span: lengths.Range, is_melee: bool, is_ranged: bool, found: dict[str, Any]
) -> str:
    """Whether a length is the reach or the range. Authors mix the two words up."""
    if span.long is not None or label == "thrown" or (is_ranged and not is_melee):
        return "range"
    if label == "reach":
        return "range" if "reach" in found and is_ranged else "reach"
    if "reach" in found:
        return "range" if label or is_ranged else "reach"
    if label == "range":
        return "reach" if is_melee and not is_ranged and span.normal <= 3 else "range"
    return "reach" if is_melee or span.normal <= _LONGEST_REACH else "range"


def uses_of(common: Use, ways: list[Use], damages: list[Damage], aim: str = "") -> list[Use]:
    """The weapon's main use, then one for each other damage and way of reaching."""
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
        at_range = _BONUS_AT_RANGE.search(aim)
        bonus = {"to_hit": int(at_range[1])} if at_range else {}
        uses.append(common | ways[1] | thrown | bonus | {"name": name})
    return uses
