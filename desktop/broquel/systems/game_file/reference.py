"""Chapters of the GM's reference that are written from a game's formulas."""

from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from broquel.core import sheet
from broquel.core.ability_fields import AFFECTS, SELF, THEN
from broquel.core.arithmetic import number
from broquel.core.explained import Source
from broquel.core.fields import Record
from broquel.core.fight import triggers
from broquel.core.fight.state import alone
from broquel.core.items import Profile, profiles
from broquel.core.messages import Message, Words, msg
from broquel.core.paper import Chapter, Rule
from broquel.core.phrases import listed
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.effect_rule import USUAL_PASSES
from broquel.systems.game_file.house_rules import ATTACK_FORMULAS, ChangeableFormula, formulas_of
from broquel.systems.game_file.in_words import InWords, number_label
from broquel.systems.game_file.names import CheckedFormula
from broquel.systems.game_file.shapes import AFTER, COUNTS_AS, LOSES, WHEN_FULL
from broquel.systems.game_file.wording import placeholders

_SAY_NOTHING = ("", "0", "typed_hp")


def replaced_topics(game: DefinedGame) -> frozenset[str]:
    """What a rule's `about` can name: the key of a formula, `ties` or `results`."""
    house = game.definition.house_rules
    return game.definition.changed | {key for key in ("ties", "results") if house.get(key)}


def house_rules(game: DefinedGame) -> Chapter:
    house, words, rules = game.definition.house_rules, game.definition.words, []
    for formula in formulas_of(game):
        if formula.key in house.get("formulas", ()):
            now, usual = (_told(game, formula.key, t) for t in (formula.text, formula.book or "0"))
            told = msg("{value}, in place of {usual}", value=now, usual=usual)
            rules.append(Rule(_label(game, formula), told, Source.GM))
        elif formula.key in game.definition.changed:
            rules.append(_as_rule(game, formula))
    for key, label in (
        ("attributes", msg("Attributes")),
        ("skills", msg("Skills")),
        ("types", msg("Types of damage")),
        ("fields", msg("Fields")),
    ):
        names = (_named(game, entry) for entry in house.get(key, ()))
        if added := listed(names):
            rules.append(Rule(label, msg("Also {names}", names=added), Source.GM))
    rules += (Rule(words(p["name"]), _pool(game, p), Source.GM) for p in house.get("pools", ()))
    rules += (_result(game, entry, Source.GM) for entry in house.get("results", ()))
    rules += (_consequence(game, entry, Source.GM) for entry in house.get("consequences", ()))
    rules += (_trait(game, entry, Source.GM) for entry in house.get("traits", ()))
    if house.get("ties"):
        rules.append(Rule(msg("Ties in the order"), _ties(game, house["ties"]), Source.GM))
    return Chapter(msg("House rules"), tuple(rules))


def _named(game: DefinedGame, entry: Record) -> Words:
    name = game.definition.words.optional(entry.get("name"))
    return msg("{key} ({name})", key=entry["key"], name=name) if name else entry["key"]


def in_formulas(game: DefinedGame) -> list[Chapter]:
    """Without the house rules, which have a chapter of their own."""
    definition, record, words = game.definition, game.record, game.definition.words
    source = definition.source
    numbers: list[Rule] = []
    attack: list[Rule] = []
    for formula in formulas_of(game):
        if formula.text not in _SAY_NOTHING and formula.key not in definition.changed:
            listing = numbers if formula.key in definition.numbers else attack
            listing.append(_as_rule(game, formula))
    pools = game.book.get("pools", ())
    numbers += (Rule(words(pool["name"]), _pool(game, pool), source) for pool in pools)
    if (entry := definition.attack).get("wears"):
        wearing = _effects(game, {key: entry.get(key) for key in ("wears", "wear")})
        attack.append(Rule(entry["wears"], listed(wearing), definition.source_of(entry)))
    attack += (_answer(game, entry) for entry in record.get("answers", ()))
    if any(formula.names_key("margin") for formula in _read_in_attacks(game)):
        attack.append(Rule(msg("Margin"), msg("The roll, less what it is rolled against."), source))
    results = game.book.get("results", ())
    attack += (_result(game, entry, definition.source_of(entry)) for entry in results)
    if saves := record.get("saves"):
        told = msg(
            "Roll {roll}. It saves when {formula}.",
            roll=InWords(definition).amount(saves["roll"]),
            formula=InWords(definition).test(saves.get("passes") or USUAL_PASSES),
        )
        attack.append(Rule(msg("Saves"), told, definition.source_of(saves)))
    later = game.book.get("consequences", ())
    consequences = (_consequence(game, entry, definition.source_of(entry)) for entry in later)
    traits = (_trait(game, entry, source) for entry in game.book.get("traits", ()))
    return [
        Chapter(msg("Order of play"), tuple(_turns(game))),
        Chapter(msg("Computed numbers"), tuple(numbers)),
        Chapter(msg("Attacks"), tuple(attack)),
        Chapter(msg("Harm"), tuple(_harm(game))),
        Chapter(msg("Consequences"), tuple(consequences)),
        Chapter(msg("Traits that everyone has"), tuple(traits)),
    ]


def _read_in_attacks(game: DefinedGame) -> Iterator[CheckedFormula]:
    """But for `hits`, which names both rolls where it compares the margin with 0."""
    hits = game.results.hits
    yield from (each for each in game.attack_formulas() if each is not hits or hits.parts > 3)


def _as_rule(game: DefinedGame, formula: ChangeableFormula) -> Rule:
    definition = game.definition
    entry = definition.numbers.get(formula.key, definition.attack)
    told = _told(game, formula.key, formula.text)
    if own := entry.get("in_words"):
        told = definition.words(own)
    for test in entry.get("ignored", ()):
        when = InWords(definition).test(test["when"])
        told = msg("{value}; 0 when {formula}", value=told, formula=when)
    return Rule(_label(game, formula), told, definition.source_of(entry))


def _label(game: DefinedGame, formula: ChangeableFormula) -> Words:
    if formula.key in ATTACK_FORMULAS:
        return formula.label
    return number_label(game.definition, formula.key)


def _told(game: DefinedGame, key: str, text: str) -> Words:
    told = InWords(game.definition)
    if key == "hits":
        return told.test(text)
    return _when(game, text) if told.is_test(text) else told.amount(text)


def _when(game: DefinedGame, text: str) -> Words:
    if text in ("", "1"):
        return msg("always")
    return msg("when {formula}", formula=InWords(game.definition).test(text))


def _answer(game: DefinedGame, entry: Record) -> Rule:
    definition = game.definition
    against = InWords(definition).amount(entry["against"])
    parts: list[Words] = [msg("the attack is rolled against {formula}", formula=against)]
    if when := entry.get("when"):
        parts.append(_when(game, when))
    return Rule(
        definition.words(entry.get("name") or entry["key"]), listed(parts), definition.source
    )


def unchanged(game: DefinedGame, keys: Collection[str]) -> Iterator[Rule]:
    """Those of these formulas that no house rule has replaced."""
    wanted = set(keys) - game.definition.changed
    for formula in formulas_of(game):
        if formula.key in wanted and formula.text not in _SAY_NOTHING:
            yield _as_rule(game, formula)


def _turns(game: DefinedGame) -> Iterator[Rule]:
    turns, source = game.record.get("turns", {}), game.definition.source
    if game.rolls_initiative:
        told = msg(
            "Each rolls {dice} and adds its initiative. The highest goes first.",
            dice=InWords(game.definition).amount(turns["roll"]),
        )
    else:
        told = msg("Nobody rolls. The highest initiative goes first.")
    if game.orders_each_round:
        again = msg("The order is found anew as each round starts.")
        told = msg("{sentence} {next}", sentence=told, next=again)
    yield Rule(msg("Initiative"), told, source)
    if not game.definition.house_rules.get("ties"):
        yield Rule(msg("Ties in the order"), _ties(game, turns.get("ties", ())), source)


def _ties(game: DefinedGame, ties: list[Record]) -> Words:
    told, steps = InWords(game.definition), []
    for text in (tie["first"] for tie in ties):
        if told.is_test(text):
            steps.append(msg("first if {formula}", formula=told.test(text)))
        else:
            steps.append(msg("the higher {value}", value=told.amount(text)))
    return listed([*steps, msg("the order of entry")])


def _harm(game: DefinedGame) -> Iterator[Rule]:
    source, words = game.definition.source, game.definition.words
    for wound in game.record.get("wounds", ()):
        start = " + ".join(filter(None, (str(wound.get("from", 1)), wound.get("plus"))))
        told = InWords(game.definition)
        parts: list[Words | None] = [msg("from a damage roll of {n}", n=told.amount(start))]
        if (boxes := str(wound.get("boxes") or 0)) != "0":
            ending = WHEN_FULL.label_of(WHEN_FULL.of(wound))
            parts.append(
                msg("boxes: {n}; when they are full, {what}", n=told.amount(boxes), what=ending)
            )
        if name := wound.get("condition"):
            parts.append(msg("gives {name}", name=words(name)))
        yield Rule(words(wound.get("name") or wound["key"]), listed(parts), source)
    if attribute := game.record.get("harm", {}).get("overflow"):
        rule = msg(
            "What hit points cannot take comes off {attribute}. At 0, a combatant is out.",
            attribute=attribute,
        )
        yield Rule(msg("Hit points"), rule, source)
    elif game.health.counts_points:
        yield Rule(msg("Hit points"), msg("At 0, a combatant is out until it is healed."), source)


def _pool(game: DefinedGame, entry: Record) -> Words:
    return msg("a pool of {formula}", formula=InWords(game.definition).amount(entry["max"]))


def _result(game: DefinedGame, entry: Record, source: Source) -> Rule:
    counts_as = COUNTS_AS.of(entry)
    start = [_when(game, entry.get("when", "")), counts_as and COUNTS_AS.label_of(counts_as)]
    return _with_effects(game, entry, start, source)


def _consequence(game: DefinedGame, entry: Record, source: Source) -> Rule:
    start: list[Words | None] = [msg("after {outcome}", outcome=AFTER.label_of(AFTER.of(entry)))]
    if when := entry.get("when"):
        start.append(_when(game, when))
    return _with_effects(game, entry, [*start, _quoted(game, entry)], source)


def _quoted(game: DefinedGame, entry: Record) -> Words | None:
    if not (text := entry.get("text")):
        return None
    names: dict[str, Words] = dict.fromkeys(placeholders(text), "…")
    names |= {"who": msg("the attacker"), "target": msg("the target")}
    return msg("“{text}”", text=game.definition.words(text, **names))


def _with_effects(
    game: DefinedGame, entry: Record, start: Sequence[Words | None], source: Source
) -> Rule:
    told = listed([*start, *_effects(game, entry)])
    if table := entry.get("table"):
        on = InWords(game.definition).amount(table)
        told = msg("{before}. By {dice}:", before=told, dice=on)
    rows = entry.get("rows", ())
    for row, following in zip_longest(rows, rows[1:]):
        does = listed([_quoted(game, row), *_effects(game, row)]) or msg("nothing")
        first, last = row["from"], following and following["from"] - 1
        span = number(first) if first == last else f"{number(first)}–{number(last or 0)}"
        if not following:
            span = f"{number(first)}+"
        told = Message("{before} [{span}] {what}", {"before": told, "span": span, "what": does})
    return Rule(game.definition.words(entry.get("name") or entry["key"]), told, source)


def _trait(game: DefinedGame, entry: Record, source: Source) -> Rule:
    """Its description, or else what its triggers and actions do."""
    holder = alone({})
    uses = (use for use in profiles(sheet.TRAITS, entry) if use.values is not entry)
    does = (
        triggers.described(game, holder, use)
        if use.kind == sheet.TRIGGERS
        else game.describe(holder, use)
        for use in uses
    )
    told = entry.get("description") or listed(does)
    if when := entry.get("when"):
        formula = InWords(game.definition).test(when)
        told = msg("Only if {formula}: {what}", formula=formula, what=told)
    return Rule(entry["name"], told, source)


def _effects(game: DefinedGame, entry: Record) -> Iterator[Words]:
    told = InWords(game.definition)
    for key, label in (
        ("damage", msg("Damage")),
        ("protection", msg("Protection")),
        ("taken", msg("Harm taken")),
    ):
        if entry.get(key):
            yield msg("{name}: {value}", name=label, value=told.amount(entry[key]))
    if name := entry.get("wears"):
        amount = told.amount(entry.get("wear") or "1")
        yield msg("wears down {pool} by {n}", pool=name, n=amount)
    if lost := LOSES.of(entry):
        yield LOSES.label_of(lost)
    for values in entry.get(THEN, ()):
        does = game.describe(alone({}), Profile("", "", THEN, values, {}))
        if values.get("damage") and game.health.types is None and not values.get("save"):
            does = msg("damage {n}", n=does)
        whom = msg("the attacker") if AFFECTS.of(values) == SELF else msg("the target")
        yield msg("{name}: {value}", name=whom, value=does)
