"""Checking a game file and house rules, which may come from anyone.

The kinds of its values are checked first, then how its parts refer to each other, so that a game
can be built from it. That game's names then check its formulas.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from math import prod

import msgspec

from broquel.core import sheet
from broquel.core.dice.compiling import constant_dice
from broquel.core.errors import BadInput, at
from broquel.core.fields import Numbers, OptionalWhole, Record, Whole, place_of, whole
from broquel.core.messages import msg
from broquel.core.names import fold, unknown_name
from broquel.core.notation.syntax import Call, Name, Node, Roll, has_names, walk
from broquel.systems.game_file import sheet_fields
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import counts_wounds, numbers_of
from broquel.systems.game_file.house_rules import (
    ATTACK_FORMULAS,
    D20_NUMBERS,
    STAGES,
    with_house_rules,
)
from broquel.systems.game_file.names import ATTACK, DAMAGE, HP, Stage
from broquel.systems.game_file.results import MAX_WAYS, TOO_MANY_WAYS
from broquel.systems.game_file.shapes import (
    FORMAT,
    VERSION,
    GameFormula,
    game_shape,
    house_rules_shape,
)
from broquel.systems.game_file.sheet_fields import CHARACTER, held_by, places_of
from broquel.systems.wound_track import MAX_BOXES, OUT

MAX_BYTES = 200_000

Build = Callable[[Record, Record, Record], DefinedGame]
"""Makes a game of a record with its house rules, the record without them, and the rules."""

Place = Callable[..., AbstractContextManager[None]]

_ENGINES_NAMES = (
    *ATTACK_FORMULAS,
    "natural",
    "margin",
    "hit",
    "critical",
    "table",
    "added",
    "score",
    "dc",
)
_SCRIPTS_ROLLS = ("heal", "check", "saves", "initiative", "for")
_CORE_FIELDS = (
    "category",
    "challenge",
    "creature",
    "magical",
    "properties",
    "on",
    "with",
    "heal",
    "save",
    "dc",
    "half",
)
"""Keys that the core reads in any record that has them, besides those of a game's own shapes."""
_OF_ANY_GAME = {"broquel_game", "key", "name", "source", "builds_on", "comment", "translations"}
BUILT_ON = _OF_ANY_GAME | {
    "attributes",
    "skills",
    "types",
    "fields",
    "rulings",
    "numbers",
    "pools",
}
BUILT_ON |= {"turns", "attack", "results", "consequences", "traits", "conditions", "templates"}
NOT_BUILT_ON = {"protection", "minimum", "taken", "lasts", "roll", "against", "reach"}


def checked_game(value: object, build: Build) -> Record:
    if isinstance(value, dict):
        version = value.get(FORMAT.key)
        if type(version) is int and version > VERSION:
            newer = msg(
                "it was written by a newer Broquel (format {n}): update Broquel to open it",
                n=version,
            )
            raise BadInput(newer)
    record = game_shape().read(value)
    _check_size(record)
    _check_parts(record, record, build)
    game = build(record, record, {})
    game_shape(game, only_spelling=True).read(record)
    record = game_shape(game).read(record)
    _check_whole(game)
    return record


def checked_house_rules(book: Record, value: object, build: Build) -> Record:
    """`book` is the checked record of the game that they change."""
    house = {key: part for key, part in house_rules_shape().read(value).items() if part}
    _check_size(house)
    record = with_house_rules(book, house)
    _check_parts(house, record, build, book)
    game = build(record, book, {"house_rules": house})
    house_rules_shape(game, only_spelling=True).read(house)
    house = dict(house_rules_shape(game).read(house))
    game_shape(game).read(record)  # A change can break a formula of the book that names it.
    _check_whole(game)
    return house


def _check_size(record: Record) -> None:
    try:
        size = len(msgspec.json.encode(record))
    except (TypeError, ValueError, RecursionError, OverflowError):  # In a part not yet looked at.
        size = 0
    if size > MAX_BYTES:
        raise BadInput(msg("it is larger than {n} kB", n=MAX_BYTES // 1000))


def _each(record: Record, key: str) -> Iterator[tuple[Record, Place]]:
    """The entries of a list, each with what names it in an error."""
    for position, entry in enumerate(record.get(key, ())):
        yield entry, partial(at, key, place_of(entry, position))


def _known(name: str, known: Iterable[str]) -> None:
    if name not in (listed := list(known)):
        raise unknown_name(name, listed)


def _taken(name: str) -> BadInput:
    return BadInput(msg("the name “{name}” is taken", name=name))


def _check_parts(own: Record, whole: Record, build: Build, book: Record | None = None) -> None:
    """`own` are the parts to check, and `whole` the record that they are in."""
    if whole.get("builds_on"):
        _check_built_on(own, is_house=book is not None)
    bare = {key: whole[key] for key in (*_OF_ANY_GAME, "board", "wounds") if key in whole}
    plain = build(bare, bare, {})
    _check_names(own, book or {}, plain)
    _check_fields(own, whole, plain)
    _check_numbers(own, whole, plain)
    _check_results(own)
    rolls = {*_ENGINES_NAMES, *numbers_of(whole), *_SCRIPTS_ROLLS}
    for entry, place in _each(own, "consequences"):
        if entry.get("table") and entry["key"] in rolls:  # Its roll goes by its key.
            with place():
                raise _taken(entry["key"])
    if book is None:
        _check_harm(own)
        _check_stances(own)


def _check_built_on(own: Record, is_house: bool) -> None:
    """The game that it builds on has its own board, attack roll and harm."""
    problem = msg("a game that builds on d20 cannot have it")
    for key in () if is_house else own.keys() - BUILT_ON:
        raise BadInput(problem, key)
    for key in own.get("attack", {}).keys() & NOT_BUILT_ON:
        raise BadInput(problem, "attack", key)
    for entry, place in _each(own, "results"):
        for each in (entry, *entry.get("rows", ())):
            for key in (key for key in NOT_BUILT_ON if each.get(key)):
                with place(key):
                    raise BadInput(problem)


def _check_names(own: Record, book: Record, plain: DefinedGame) -> None:
    """No two things that formulas can name are spelt alike, nor two entries of one list."""
    base = plain.definition.fields
    in_formulas = {*numbers_of(book), *(option.key for option in base.attributes.options)}
    in_formulas -= {entry["key"] for entry in own.get("numbers", ()) if not book}
    earlier = {"attributes": base.attributes.options, "types": base.types.options}
    for key in (
        "attributes",
        "skills",
        "types",
        "fields",
        "rulings",
        "numbers",
        "stances",
        "pools",
        "answers",
        "results",
        "consequences",
        "traits",
        "wounds",
        "conditions",
    ):
        seen = {fold(name) for o in earlier.get(key, ()) for name in (o.key, *o.aliases)}
        if key == "rulings":
            seen |= set(map(fold, base.rulings.by_key))
        for entries, is_own in ((book, False), (own, True)):
            for entry, place in _each(entries, key):
                spellings = [entry.get("key") or entry["name"], *entry.get("also", ())]
                is_named = key in ("attributes", "skills", "rulings", "numbers", "stances") or (
                    key == "fields" and CHARACTER in places_of(entry)
                )
                for name in spellings if is_own else ():
                    if fold(name) in seen or (is_named and name in in_formulas):
                        with place():
                            raise _taken(name)
                seen |= set(map(fold, spellings))
                in_formulas |= set(spellings if is_named else ())


def _check_fields(own: Record, whole: Record, plain: DefinedGame) -> None:
    schema, definition = plain.schema, plain.definition
    for entry, place in _each(own, "fields"):
        key, holds = entry["key"], held_by(entry)
        with place():
            for where in places_of(entry):
                shape = schema.character
                if where != CHARACTER:
                    shape = schema.lists.get(where, schema.lists[sheet.ARMOUR]).shape
                if key in (*shape.by_key, *_CORE_FIELDS, *sheet.LISTS, "attributes", "skills", HP):
                    raise _taken(key)
            usual = sheet_fields.STANDARD.get(key, holds)
            if holds != usual and (key, holds) != ("range", "number"):
                raise BadInput(
                    msg("a field called “{name}” holds “{kind}”", name=key, kind=usual), "holds"
                )
        if rolled := entry.get("repeats"):
            on_weapons = [e for e in whole["fields"] if sheet.WEAPONS in places_of(e)]
            with place("repeats"):
                _known(rolled, (e["key"] for e in on_weapons if held_by(e) == "dice"))
                if holds != "number" or entry not in on_weapons:
                    raise BadInput(msg("only a number on weapons can do that"))
    lists = {key: whole.get(key, ()) for key in ("attributes", "types", "wounds")}
    for key in ("fields", "rulings"):
        for entry, place in _each(own, key):
            with place("default"):
                one = {**lists, key: [entry]}
                fields = sheet_fields.with_added_fields(definition.fields, one, definition.words)
                fields.rulings.read({})
            if key == "rulings" and entry.get("new"):
                with place("new"):
                    field = fields.rulings.by_key[entry["key"]]
                    fields.rulings.read({field.key: sheet_fields.read_setting(field, entry["new"])})


def _check_numbers(own: Record, whole: Record, plain: DefinedGame) -> None:
    stances = [entry["key"] for entry in whole.get("stances", ())]
    for entry, place in _each(own, "numbers"):
        key = entry["key"]
        with place():
            is_unread = (key == HP and counts_wounds(whole)) or (
                key == DAMAGE and whole.get("builds_on")
            )
            if key in _ENGINES_NAMES or is_unread:
                raise _taken(key)
            if entry.get("per") and not entry.get("name"):
                raise BadInput(msg("“{key}” is missing", key="name"))
        barred = ("per", "rolled_by", "ignored") if key in (*STAGES, DAMAGE) else ()
        for part in (*barred, *(("per", "ignored") if entry.get("rolled_by") else ())):
            if entry.get(part):
                with place(part):
                    raise BadInput(msg("“{name}” cannot have it", name=key))
        if typed := entry.get("typed"):
            where = sheet.WEAPONS if key == ATTACK else CHARACTER
            fields = (e for e in whole.get("fields", ()) if where in places_of(e))
            built_in = (
                f.key
                for f in plain.definition.fields.own.get(where, ())
                if isinstance(f, OptionalWhole)
            )
            with place("typed"):
                _known(typed, (*built_in, *(e["key"] for e in fields if held_by(e) == "limit")))
        for state in entry.get("states", ()):
            if stance := state.get("stance"):
                with place("states"):
                    _known(stance, stances)


def _check_results(own: Record) -> None:
    for entry, place in (*_each(own, "results"), *_each(own, "consequences")):
        rows = entry.get("rows", ())
        with place():
            if bool(rows) != bool(entry.get("table")):
                raise BadInput(msg("“{key}” is missing", key="table" if rows else "rows"))
            starts = [row["from"] for row in rows]
            if starts != sorted(set(starts)):
                raise BadInput(msg("each row must start above the last"), "rows")


def _check_harm(record: Record) -> None:
    wounds = record.get("wounds", ())
    counted = [wound for wound in wounds if wound.get("boxes", "").strip("0")]
    if wounds and (not counted or counted[-1].get("when_full", OUT) != OUT):
        raise BadInput(msg("the worst wound that has boxes must put the victim out"), "wounds")
    for entry, place in _each(record, "wounds"):
        if entry["key"] == "none":
            with place():
                raise _taken(entry["key"])
        if (boxes := entry.get("boxes", "")).removeprefix("-").isdecimal():
            with place("boxes"):
                whole(int(boxes), 0, MAX_BOXES)
    if (saves := record.get("saves")) and not saves.get("roll"):
        raise BadInput(msg("“{key}” is missing", key="roll"), "saves")
    if attribute := record.get("harm", {}).get("overflow"):
        with at("harm", "overflow"):
            _known(attribute, (entry["key"] for entry in record.get("attributes", ())))


def _check_stances(record: Record) -> None:
    steps: set[str] = set()
    for entry, place in _each(record, "stances"):
        for step in (entry["start"]["step"], entry["end"]["step"]):
            if step in steps:
                with place():
                    raise _taken(step)
            steps.add(step)


def _check_whole(game: DefinedGame) -> None:
    """What can be seen only once all its formulas are known to be sound."""
    record, names = game.record, game.definition.names
    fixed = msg("it cannot depend on how a fight stands")
    for entry, place in _each(record, "numbers"):
        with place("formula"):
            formula = names.number(entry["key"])
            if entry["key"] == HP and formula.reads:
                raise BadInput(fixed)
            if formula.has_dice and (entry.get("per") or entry.get("ignored")):
                raise BadInput(msg("dice cannot be rolled here"))
    for listed, key in (("pools", "max"), ("traits", "when"), ("wounds", "boxes")):
        for entry, place in _each(record, listed):
            if names.formula(str(entry.get(key, ""))).reads:
                with place(key):
                    raise BadInput(fixed)
    for entry, place in _each(record, "forbidden"):
        if entry.get("to", "attack") != "attack":
            with place("when"):
                names.check_stage(names.formula(entry["when"]), Stage.SHEET)
    results = game.results
    if results.hits.names_key("hits"):
        circle = msg("these formulas need each other: {circle}", circle="hits → hits")
        raise BadInput(circle, "attack", "hits")
    if record.get("builds_on"):
        _check_d20_formulas(game)
    _check_ways(game)
    _check_paper(game)


def _check_d20_formulas(game: DefinedGame) -> None:
    names, numbers = game.definition.names, game.definition.numbers
    with at("numbers"):
        for key, (per, stage) in D20_NUMBERS.items():
            if key not in numbers or not (numbers[key].get("name") or key == ATTACK):
                raise BadInput(msg("“{key}” is missing", key=key))
            entry = numbers[key]
            if entry.get("per", "") != per or entry.get("rolled_by") or entry.get("ignored"):
                raise BadInput(msg("d20 needs this number in its usual form"), key)
            with at(key):
                GameFormula(key, FORMAT.label, stage=stage, names=names).read(entry["formula"])
    for entry, place in _each(game.record, "results"):
        for text in filter(None, (each.get(DAMAGE) for each in (entry, *entry.get("rows", ())))):
            if not _adds_to_damage(names.formula(text).tree):
                with place(DAMAGE):
                    raise BadInput(msg("in d20, write what is added, as in damage + 1d6"))


def _adds_to_damage(node: Node) -> bool:
    is_named_once = sum(each == Name(DAMAGE) for each in walk(node)) == 1
    while isinstance(node, Call) and node.function in ("+", "-") and node.operands[1:]:
        node = node.operands[0]
    return is_named_once and node == Name(DAMAGE)


def _check_ways(game: DefinedGame) -> None:
    """Dice that depend on a sheet can still pass the limit, and are then stopped in the odds."""
    definition, names = game.definition, game.definition.names
    formulas = [names.formula(definition.attack.get(key, "")) for key in ("roll", "against")]
    formulas += (
        names.number(k) for k, entry in definition.numbers.items() if entry.get("rolled_by")
    )
    totals = []
    for formula in formulas:
        rolls = (node for node in walk(formula.tree) if isinstance(node, Roll))
        fixed = (constant_dice(roll).dice for roll in rolls if not has_names(roll))
        totals.append(max((dice.highest - dice.lowest + 1 for dice in fixed), default=1))
    if prod(totals) > MAX_WAYS:
        raise BadInput(TOO_MANY_WAYS, "attack")


def _check_paper(game: DefinedGame) -> None:
    schema, layout, shown = game.schema, game.record.get("paper", {}), game.shown_numbers
    plain = [key for key, entry in shown.items() if not entry.get("per")]
    fields = [field.key for group in schema.groups for field in group.fields]
    known = {
        "headline": plain,
        "covered": fields,
        "weapon_fields": list(game.definition.names.weapon_fields),
        "fields": fields,
        "rulings": list(schema.rulings.by_key),
        "number": list(shown),
        "states": [key for key in plain if not shown[key].get("shown_when")],
        "layers": list(shown),
    }
    with at("paper"):
        for key in ("headline", "covered", "weapon_fields"):
            for name in layout.get(key, ()):
                with at(key):
                    _known(name, known[key])
        for entry, place in (*_each(layout, "side"), *_each(layout, "main")):
            for name in entry.get("of") or ("",) if entry["show"] in known else ():
                with place("of"):
                    _known(name, known[entry["show"]])
    varied = [key for key in fields if isinstance(schema.character.by_key[key], Whole | Numbers)]
    for entry, place in _each(game.record.get("npcs", {}), "spreads"):
        with at("npcs"), place("of"):
            _known(entry["of"], varied)
