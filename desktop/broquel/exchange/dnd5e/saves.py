"""Saving throws in prose that `clauses.py` cannot follow to the end.

It picks out what is rolled, what a failure brings, and over what area. Whatever is read only so
stays marked as not wholly played.
"""

import re
from itertools import islice
from typing import Any

from broquel.core.messages import Words
from broquel.exchange.dnd5e.damage import first_damage, read_damage
from broquel.exchange.dnd5e.words import ABILITIES, ABILITY, CONDITIONS, sentences
from broquel.exchange.grammar.lengths import DISTANCE, cells
from broquel.exchange.grammar.text import Parsed, any_of, flat, spellings

_THROW = r"(?:teste de resistencia|salvaguarda|(?:tirada de )?salvacion|jogada de protecao|tr|res)"
_DC = r"(?:dc|cd)(?: of| de)? ?(?P<dc>\d{1,3})\b"
_ONE = rf"(?P<ability>{ABILITY})"
_SAVES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\b{_DC} {_ONE}(?: or {ABILITY})? sav(?:ing throw|e)",
        rf"\b{_ONE} sav(?:ing throw|e)[:,]? (?:against |vs\.? |of |with )?(?:a )?\(?{_DC}",
        rf"\b{_ONE} \(?{_DC}\)? sav(?:ing throw|e)",
        rf"\b{_THROW} de {_ONE}(?: ou? (?:de )?{ABILITY})?[:,]? (?:co[mn] |de )?\(?{_DC}",
        rf"\b{_THROW} (?:co[mn] )?{_DC} de {_ONE}\b",
        rf"\bteste de {_ONE} \(?{_DC}\)?(?=,? (?:ou|sofrendo) )",
    )
)
_FAILURE = re.compile(r"\b(?:fail|falh|fracass|fall[ao])")
_OUTCOME = re.compile(r"\b(?:or|ou|o|taking|sofrendo|recibiendo|sufriendo)\b")
_HALF = re.compile(
    r"\bhalf (?:[a-z]{1,12} ){0,3}damage|\bhalf (?:as much|on|if|with)\b|\bfor half\b|\bhalves\b"
    r"|\bmetade\b|\bmitad\b"
)
_AFTER_A_TEST = re.compile(r"\b(?:dc|cd) \d{1,2}\)?,? (?:[a-z()]{1,14} ){0,4}(?:or|ou|o) ")
"""What follows comes only of failing a test of some kind."""
_OWN_SAVE = re.compile(r"regurgit")
_CONDITION = re.compile(
    r"\b(?:be|being|becom(?:es?|ing)|is|are|gets?|fall(?:s|ing)?|knocked|pushed|left|and"
    r"|(?:ha(?:s|ve)|gains?|suffers?)(?: the)?|(?:knock|leav|render|mak)\w{0,3} (?:\w{1,12} ){1,5}?"
    r"|fica\w{0,3}|sera?|e|y|es|esta|cai\w{0,3}|cae\w{0,3}|queda\w{0,3}|condicao|estado|condicion"
    r"|(?<=^ )(?:or|ou|o)|^target|^(?=\w{1,14}(?: \(|\.|$| until| for)))"
    r"(?: also| then| now| automatically| magically| tambem| tambien| magicamente| de)? ?"
    rf"\b(?P<state>{any_of(CONDITIONS)})\b(?! by (?:the \w{{1,20}}|it), )"
)
_VERBS = spellings(
    {
        "Blinded": "blinds|blinding|ciega",
        "Charmed": "charms|enfeitica|hechiza",
        "Deafened": "deafens|deafening|ensurdece|ensordece",
        "Frightened": "frightens|frightening|amedronta|asusta",
        "Grappled": "grapples|grappling|grabs|agarra|agarrando",
        "Paralysed": "paralyzes|paralyses|paralyzing|paralysing|paralisa|paraliza",
        "Petrified": "petrifies|petrifying|petrifica",
        "Poisoned": "poisons|poisoning|envenena|envenenando",
        "Prone": "trips|derruba|derrubando|derriba|derribando",
        "Restrained": "restrains|restraining|apresa",
        "Stunned": "stuns|stunning|atordoa|aturde",
    }
)
_VERB = re.compile(
    rf"\b(?P<state>{any_of(_VERBS)})(?= (?:the (?:target|creature)|its? ?(?:target)?\b|them\b"
    r"|an? (?:\w{1,9} ){0,3}(?:target|creature)|o alvo|a criatura|al objetivo|a la criatura)"
    r"| and \w{1,12}s (?:the|it)\b)"
)
_UNSURE = re.compile(
    r"(?:\b(?:not|cannot|can|may|never|no longer|already|while|unless|instead of|that|if|nao|no"
    r"|pode|puede|enquanto|mientras)|n't)(?: \w{1,12}){0,2} $"
)
"""Words before a condition that keep it from following by itself."""
_OF_THE_HIT = re.compile(
    r"(?:on a (?:successful )?hit|in addition|additionally|also|then|(?:it|the \w{1,20}) also"
    r"|the target (?:is|has|becomes|falls|gains)|a (?:creature|target) (?:that is )?hit"
    r"|if (?:the|this) attack hits|if the target is (?:an? )?(?:\w{1,10} or smaller|creature)"
    r"|alem disso|ademas|se acertar|si (?:impacta|acierta)|o alvo (?:fica|e|tambem)"
    r"|el objetivo (?:queda|es|tambien)|se o alvo for|si el objetivo es)\b"
)
"""How a later sentence opens if it is still about every hit."""
_ABOUT_THE_TARGET = re.compile(r"(?:if |se |si )?(?:the target|o alvo|el objetivo)|\w{1,12} saving")
_PREMISE = re.compile(r"(?:and )?(?:if|se|si) [^,]{1,200},")
_ABOUT_A_STATE = re.compile(
    r"reduce[sd] (?:the \w{1,12} )?to 0|reduz|grappled by|advantage on|vantagem n"
)
_REMOTE = re.compile(
    rf"{_ABOUT_A_STATE.pattern}|ventaja en"
    r"|ha[sd] advantage|critic|natural 20|surpris"
    r"|\b(?:move[sd]|mover|moveu|mueve|movido|charge[sd])\b"
    r"|or fewer|by \d or more"
    rf"|\b(?:is|estiver|esta) (?:already |ja |ya )?{any_of(CONDITIONS)}[^,]{{0,40}},"
)
"""A premise that an ordinary hit does not meet."""
_UNLESS = re.compile(r"\b(?:unless|a menos que|a nao ser que|salvo que) [a-z ]{1,50}$")
_ESCAPE = re.compile(
    r"\bescap\w{1,2}:? (?:dc|cd) (\d{1,2})\b|\b(?:dc|cd) (?:de escape |para escapar:? )(\d{1,2})\b"
    r"|\b(?:dc|cd) (\d{1,2}) (?:to escape|para escapar)"
)
_HELD = re.compile(r"until th\w{1,2} grapple ends|ate (?:que )?(?:o|es[st]e) agarr")
_SPAN = re.compile(
    r"\b(?:for|por|durante) (\d{1,2}) (round|rodada|asalto|minut|ho)"
    r"|\b(?:until|ate|hasta) [^,.]{0,60}?(next|proximo|siguiente) turn"
)
_ROUNDS = {"minut": 10, "ho": 600}
_MOST_TURNS = 999
"""A condition that outlasts this outlasts any fight, and is left untimed."""

_AREAS = tuple(
    (key, re.compile(pattern))
    for key, pattern in (
        ("cone", rf"{DISTANCE}[- ]cone"),
        ("cone", rf"\bcon[eo] (?:de |of )(?:[a-z]{{1,12}} de )?{DISTANCE}"),
        ("line", rf"{DISTANCE}(?:[- ]long,? (?:[\w-]{{1,16}} )?|[- ]by[- ][\w-]{{1,9}} |[- ])line"),
        ("line", rf"\b(?:line|linha|linea) (?:[a-z]{{1,12}} ){{0,4}}{DISTANCE}"),
        ("burst", rf"{DISTANCE}(?:[- ]radius|[- ]sphere| de ra[d]?io)"),
        ("burst", rf"\b(?:raio|radio) de {DISTANCE}"),
    )
)
_WITHIN = re.compile(
    rf"\b(?:within|ate|a(?= [\d.,]{{1,7}} (?:m|p))"
    rf"|dentro de|menos de|emanac\w{{2,3}} de) {DISTANCE}"
)
_EMANATION = re.compile(rf"{DISTANCE}[- ]emanation")
_EACH = re.compile(
    r"\b(?:each|every|all|cada|todas l?as) (?:[\w-]{1,14} ){0,2}(?:creature|criatura)|^creatures "
)
_AROUND = {"around": True, "spares_user": True}
_POINT = re.compile(r"\b(?:point|ponto|punto)\b")
_SPREADS = re.compile(r"spreads? around corners|(?:espalha|dobra)\w{0,3} [a-z ]{0,20}esquinas")


def find_save(text: str) -> re.Match[str] | None:
    low = flat(text)
    found = (match for pattern in _SAVES if (match := pattern.search(low)))
    return min(found, key=re.Match.start, default=None)


def read_effect(text: str) -> Parsed[dict[str, Any]] | None:
    """The fields of an action that calls for a save, if it does. All its text is to be kept."""
    doubts: list[Words] = []
    read = _read_save(text, doubts)
    if read is None:
        return None
    fields, outcome_at = read
    return Parsed(fields | _area(flat(text[:outcome_at])), text, tuple(doubts))


def read_riders(text: str) -> Parsed[list[dict[str, Any]]]:
    """What else a hit brings, from the text after its damage. All that text is to be kept."""
    first, _, rest = text.partition("\n")  # A later paragraph may be about anything.
    own = text if _ABOUT_THE_TARGET.match(flat(rest)) or _OF_THE_HIT.match(flat(rest)) else first
    opening = [own[start:end] for start, end in islice(sentences(own), 3)]
    riders: list[dict[str, Any]] = []
    doubts: list[Words] = []
    for number, sentence in enumerate(opening):
        low = flat(sentence)
        is_of_the_hit = not number or _OF_THE_HIT.match(low) or (riders and _HELD.match(low))
        if save := find_save(sentence):
            before = _conditions(sentence[: save.start()]) if is_of_the_hit else []
            is_due = (number < 2 or is_of_the_hit) and not _is_remote(low[: save.start()])
            read = _read_save(text, doubts, is_of_a_hit=True) if is_due else None
            if read and before and _UNLESS.search(low, 0, save.start()):
                read[0].update(before.pop())
            riders += [*before, read[0]] if read else before
            break
        if is_of_the_hit:
            test = _AFTER_A_TEST.search(low)
            certain = _conditions(sentence[: test.start()] if test else sentence)
            riders += [rider for rider in certain if rider not in riders]
    _add_escape(riders, flat(own))
    return Parsed(riders, text, tuple(doubts))


def _add_escape(riders: list[dict[str, Any]], low: str) -> None:
    """One who is grappled and restrained escapes from both at once."""
    by_name = {rider.get("condition"): rider for rider in riders}
    held, escape = by_name.get("Grappled") or by_name.get("Restrained"), _ESCAPE.search(low)
    if held and escape:
        held["escape"] = int("".join(escape.groups("")))
        if (restrained := by_name.get("Restrained", held)) is not held and "save" not in restrained:
            restrained["ends_with"] = "Grappled"


def _is_remote(low: str) -> bool:
    premise = _PREMISE.match(low)
    if premise:
        return bool(_REMOTE.search(premise[0]))
    return bool(re.match(r"(?:on|with|em|num|con|en) ", low) and _REMOTE.search(low, 0, 40))


def _read_save(
    text: str, doubts: list[Words], is_of_a_hit: bool = False
) -> tuple[dict[str, Any], int] | None:
    """The save's fields, and where the account of its targets ends."""
    save = find_save(text)
    if not save:
        return None
    spans = list(islice((span for span in sentences(text) if span[1] > save.start()), 5))
    own = text[save.end() : spans[0][1]]
    if _OWN_SAVE.search(flat(own)):
        return None
    later = (span for span in spans[1:] if _FAILURE.search(flat(text[span[0] : span[1]])))
    is_labelled = ":" in save[0]
    has_outcome = not is_labelled and _OUTCOME.search(flat(own))
    start, end = (save.end(), spans[0][1])
    if not has_outcome:
        start, end = next(later, (start, end))
    fields: dict[str, Any] = {"save": ABILITIES[save["ability"]], "dc": int(save["dc"])}
    outcome = text[start:end]
    damage_at = first_damage(outcome)
    if damage_at is not None and (damages := read_damage(outcome[damage_at:])).value:
        fields |= damages.value[0].fields()
        doubts += damages.doubts
        if _HALF.search(flat(text), save.end()):
            fields["half"] = True
    elif not is_of_a_hit:
        fields |= _damage_before(
            text[spans[0][0] : spans[0][1]], save.start() - spans[0][0], doubts
        )
    if is_labelled or not has_outcome:
        outcome = outcome.partition(": ")[2] or outcome
    fields |= next(iter(_conditions(outcome)), {})
    return fields, max(start, spans[0][1]) if is_labelled else start


def _damage_before(sentence: str, save_at: int, doubts: list[Words]) -> dict[str, Any]:
    """For "takes 14 (4d6) fire damage, or half as much with a successful DC 13 Dexterity save"."""
    start = first_damage(sentence[:save_at])
    if start is None or not _HALF.search(flat(sentence), start):
        return {}
    damages = read_damage(sentence[start:])
    doubts += damages.doubts
    return damages.value[0].fields() | {"half": True} if damages.value else {}


def _conditions(sentence: str) -> list[dict[str, Any]]:
    low = flat(sentence)
    premise = _PREMISE.match(low)
    if _is_remote(low) or (not premise and _ABOUT_A_STATE.search(low, 0, 40)):
        return []
    found: dict[str, dict[str, Any]] = {}
    start = premise.end() if premise else 0
    matches = (match for each in (_CONDITION, _VERB) for match in each.finditer(low, start))
    for match in sorted(islice(matches, 6), key=re.Match.start)[:3]:
        if not _UNSURE.search(low, max(start, match.start() - 40), match.start()):
            name = CONDITIONS.get(match["state"]) or _VERBS[match["state"]]
            found[name] = {"condition": name, **_duration(low[match.end() :])}
    return list(found.values())


def _duration(low: str) -> dict[str, int]:
    span = _SPAN.search(low[:90])
    if not span:
        return {}
    turns = 1 if span[3] else int(span[1]) * _ROUNDS.get(span[2], 1)
    return {"turns": turns} if 0 < turns <= _MOST_TURNS else {}


def _area(low: str) -> dict[str, Any]:
    reaches = [cells(*match.groups()) for match in islice(_WITHIN.finditer(low), 2)]
    spreads = {"spreads": True} if _SPREADS.search(low) else {}
    for key, pattern in _AREAS:
        if match := pattern.search(low):
            reach = (
                {"range": reaches[0]} if key == "burst" and reaches and _POINT.search(low) else {}
            )
            return {key: max(1, cells(*match.groups())), **reach, **spreads}
    if match := _EMANATION.search(low):
        return {"burst": cells(*match.groups()), **_AROUND}
    if len(reaches) > 1 and _POINT.search(low):
        return {"range": reaches[0], "burst": reaches[1], **spreads}
    if reaches and _EACH.search(low):
        return {"burst": reaches[0], **_AROUND}
    return {"range": reaches[0]} if reaches else {}
