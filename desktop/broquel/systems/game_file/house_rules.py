"""House rules: changes that are merged into a game's record."""

from msgspec import Struct

from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.core.messages import Message, Words, msg
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import USUAL_HITS, counts_wounds, numbers_of
from broquel.systems.game_file.names import ATTACK, DAMAGE, DEFENCE, HP, INITIATIVE, Stage

ADDED_LISTS = (
    "attributes",
    "skills",
    "types",
    "fields",
    "numbers",
    "pools",
    "consequences",
    "traits",
)
ATTACK_FORMULAS: dict[str, tuple[Message, Stage]] = {
    "roll": (msg("Attack roll"), Stage.TARGET),
    "against": (msg("Rolled against"), Stage.TARGET),
    "hits": (msg("It hits when"), Stage.ROLLED),
    "protection": (msg("Protection"), Stage.ROLLED),
    "minimum": (msg("Least harm of a hit"), Stage.ROLLED),
    "taken": (msg("Harm taken"), Stage.HARMED),
    "reach": (msg("Reach"), Stage.TARGET),
}
"""The formulas of `[attack]` that a house rule can replace."""
STAGES = {HP: Stage.SHEET, INITIATIVE: Stage.SHEET, DEFENCE: Stage.SHEET, ATTACK: Stage.TARGET}
"""How early the engine asks for a number. Any other can wait for the dice."""
D20_NUMBERS = {
    ATTACK: ("", Stage.WEAPON),
    "modifier": ("attribute", Stage.SHEET),
    "save": ("attribute", Stage.SHEET),
    "damage_bonus": ("", Stage.WEAPON),
    "spell_attack": ("", Stage.SHEET),
    "spell_dc": ("", Stage.SHEET),
}
"""Those that a game which builds on d20 must also have, each with its `per` and its stage."""
ENGINE_NUMBERS: dict[str, Words] = {
    HP: msg("Hit points"),
    DEFENCE: msg("Defence"),
    ATTACK: msg("Attack bonus"),
    DAMAGE: msg("Damage"),
    INITIATIVE: msg("Initiative"),
}


def formula_keys(book: Record) -> list[str]:
    """What `formulas` can replace in a game."""
    attack = [key for key in ATTACK_FORMULAS if key != "minimum" or not counts_wounds(book)]
    numbers = dict.fromkeys([*numbers_of(book), INITIATIVE])
    if book.get("builds_on"):
        return [*(key for key in numbers if key != DAMAGE), "hits"]
    return [*numbers, *attack]


def with_house_rules(book: Record, house: Record) -> Record:
    """Results are tried before the game's own, and all else comes after."""
    record = dict(book)
    for key in ADDED_LISTS:
        if added := house.get(key):
            entries = map(_the_gms, added) if key in ("numbers", "consequences") else added
            record[key] = [*book.get(key, ()), *entries]
    if results := house.get("results"):
        record["results"] = [*map(_the_gms, results), *book.get("results", ())]
    if ties := house.get("ties"):
        record["turns"] = {**book.get("turns", {}), "ties": ties}
    formulas = house.get("formulas", {})
    numbers = numbers_of(record)
    for key, text in formulas.items():
        if key in numbers or key == INITIATIVE:
            usual = numbers.get(key, {"key": key, "signed": True})
            kept = {name: value for name, value in usual.items() if name != "in_words"}
            numbers[key] = _the_gms({**kept, "formula": text})
            listed = {entry["key"]: entry for entry in record.get("numbers", ())}
            record["numbers"] = list({**listed, key: numbers[key]}.values())
        else:
            record["attack"] = {**record.get("attack", {}), key: text}
    return record


def _the_gms(entry: Record) -> Record:
    return {**entry, "source": Source.GM.value}


class ChangeableFormula(Struct, frozen=True):
    """A formula that `formulas` can replace, or a number that the house rules add."""

    key: str
    label: Words
    book: str | None
    """The game's own text. None for a number that the house rules add."""
    text: str
    stage: Stage


def formulas_of(game: DefinedGame) -> list[ChangeableFormula]:
    definition, book = game.definition, game.book
    in_book, found = numbers_of(book), []
    for key, entry in definition.numbers.items():
        if key in in_book and key not in formula_keys(book):
            continue
        name = entry.get("name")
        label: Words = definition.words(name) if name else ENGINE_NUMBERS.get(key, key)
        usual = in_book[key].get("formula", "") if key in in_book else None
        stage = STAGES.get(key, Stage.ROLLED)
        found.append(ChangeableFormula(key, label, usual, entry.get("formula", ""), stage))
    for key, (label, stage) in ATTACK_FORMULAS.items():
        if key in formula_keys(book):
            empty = USUAL_HITS if key == "hits" else ""
            usual, text = (each.get("attack", {}).get(key) or empty for each in (book, game.record))
            found.append(ChangeableFormula(key, label, usual, text, stage))
    return found
