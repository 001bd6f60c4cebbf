"""What an attack does besides harm: its result's own parts, and then the game's consequences.

Of the results, only the first that holds is played. Every consequence that holds is.
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from broquel.core import ability_fields as fields
from broquel.core import sheet
from broquel.core.dice.compiling import BY_VALUE
from broquel.core.explained import Term, total
from broquel.core.fields import Record
from broquel.core.fight import gear, pools, roster
from broquel.core.fight.actions import Lose, Spend
from broquel.core.fight.events import Event
from broquel.core.game import Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, msg
from broquel.core.names import fold
from broquel.core.notation.syntax import Call, Name, Node, children, walk
from broquel.core.rolling import PreparedRoll
from broquel.systems.game_file import terms
from broquel.systems.game_file.definition import Definition
from broquel.systems.game_file.names import DAMAGE, PROTECTION, CheckedFormula, GameNames
from broquel.systems.game_file.scope import Scope
from broquel.systems.game_file.terms import NOTHING
from broquel.systems.game_file.wording import placeholders

OWN_WEAPON = "weapon"
"""In `loses`: the attacker's weapon. Any other value is one of the target's lists."""

_KEYS = ("wears", "loses", "leaves", "then")
_UNHARMED = dict.fromkeys((Name(DAMAGE), Name(PROTECTION), Name("taken")), NOTHING)
_ZERO_AFTER_MISS = frozenset((*_UNHARMED, Name("hit"), Name("critical")))
_IN_TEXTS = ("roll", "against", "natural", "margin", DAMAGE, PROTECTION, "taken")
"""What a consequence's text can show, besides the game's numbers."""


def has_any(values: Record) -> bool:
    return any(key in values for key in _KEYS)


def listed_for(definition: Definition, degree: int) -> Iterator[Record]:
    """The game's consequences that can follow a miss, a hit or a critical hit."""
    due = (
        fields.ALWAYS,
        fields.HIT if degree else fields.MISS,
        fields.CRITICAL if degree > 1 else "",
    )
    listed = definition.record.get("consequences", ())
    return (entry for entry in listed if fields.AFTER.of(entry) in due)


def formulas_of(definition: Definition, entry: Record) -> Iterator[CheckedFormula]:
    """All that a consequence reads."""
    for each in (entry, *entry.get("rows", ())):
        texts = (each.get(key) for key in ("when", "table", "wear"))
        for text in (*filter(None, texts), *_shown_in(definition, each.get("text", ""))):
            yield definition.names.formula(text, after_harm=True)


def read_after_miss(names: GameNames, node: Node) -> Iterator[Name]:
    """Without the names that `if(taken > 0, …)` or `hit and …` then pass over."""
    if isinstance(node, Name) and node not in _ZERO_AFTER_MISS:
        yield from (node, *names.behind(node))
    read = list(children(node))
    if isinstance(node, Call) and node.function in ("if", "and"):
        named = (each for each in walk(read[0]) if isinstance(each, Name))
        if _ZERO_AFTER_MISS.issuperset(named) and not BY_VALUE.value(read[0])(lambda name: 0):
            read = read[2:]
    for child in read:
        yield from read_after_miss(names, child)


def _shown_in(definition: Definition, text: str) -> Iterator[str]:
    for name in placeholders(text):
        is_number = name in definition.numbers and name not in ("who", "target")
        if name in _IN_TEXTS or (is_number and not definition.names.formula(name).has_dice):
            yield name


def further_effects(
    definition: Definition, weapon: Profile, entry: Record, row: Record
) -> Iterator[Profile]:
    """Those of a result or a consequence, and of a row of its table."""
    key = entry.get("key", "")
    for number, values in enumerate((*entry.get(fields.THEN, ()), *row.get(fields.THEN, ()))):
        name = values.get("name") or entry.get("name") or key
        label = definition.words(name)
        yield Profile(f"{key} {number}", name, fields.THEN, values, weapon.item, label)


def row_for(entry: Record, roll: int) -> Record:
    """The first row also takes any roll below it."""
    rows: list[Record] = entry["rows"]
    return next((row for row in reversed(rows) if row["from"] <= roll), rows[0])


def follow(
    resolution: Resolution, scope: Scope, events: Mapping[Name, Term], values: Record, degree: int
) -> list[Profile]:
    """Returns the further effects of the consequences, for the engine to play.

    `events` are the rolls and the harm, as formulas read them. `values` are the result's.
    """
    outcome = {Name("hit"): Term("", int(degree > 0)), Name("critical"): Term("", int(degree > 1))}
    scope = replace(scope, events={**_UNHARMED, **events, **outcome})
    assert scope.context
    attacker, target = scope.context.attacker, scope.context.target
    _wear_and_disarm(resolution, scope, values, usual_wear="hit")
    due = [
        effect
        for entry in listed_for(scope.definition, degree)
        for effect in _play(resolution, _as_it_stands(resolution, scope), entry)
    ]
    if "leaves" in values and scope.value(values["leaves"], after_harm=True):
        text = msg("{who} leaves the fight.", who=attacker.who)
        if own := values.get("leaves_text"):
            text = scope.definition.words(own, who=attacker.who, target=target.who)
        roster.depart(resolution, attacker.id, text)
    return due


def _as_it_stands(resolution: Resolution, scope: Scope) -> Scope:
    """With the two combatants as the attack has left them so far."""
    assert scope.context
    fight, context = resolution.fight, scope.context
    attacker, target = fight.combatants[context.attacker.id], fight.combatants[context.target.id]
    context = replace(context, fight=fight, attacker=attacker, target=target)
    return replace(scope, holder=attacker, context=context, fight=fight)


def _play(resolution: Resolution, scope: Scope, entry: Record) -> list[Profile]:
    definition, when = scope.definition, entry.get("when") or "1"
    if not scope.value(when, after_harm=True):
        return []
    assert scope.context
    name, source = definition.words(entry.get("name") or entry["key"]), definition.source_of(entry)
    row: Record = {}
    parts: tuple[Term, ...] = ()
    if table := entry.get("table"):
        dice = scope.dice(table, after_harm=True)
        parts = PreparedRoll(entry["key"], scope.holder.who, name, dice).terms(resolution)
        row = row_for(entry, total("", *parts).value)
    if any(each["key"] == entry["key"] for each in definition.house_rules.get("consequences", ())):
        parts = (*parts, terms.house_rule(msg("{what} when {formula}", what=name, formula=when)))
    told = [_told(scope, each["text"]) for each in (entry, row) if each.get("text")]
    if told or parts:
        text = told[0] if told else msg("{name}.", name=name)
        if told[1:]:
            text = msg("{sentence} {next}", sentence=told[0], next=told[1])
        working = (total(name, *parts, source=source),) if parts else ()
        resolution.emit(Event("trigger", text, working=working))
    for values in (entry, row):
        _wear_and_disarm(resolution, scope, values, usual_wear="1")
    return list(further_effects(definition, scope.context.ability, entry, row))


def _told(scope: Scope, text: str) -> Message:
    assert scope.context
    shown = {name: scope.value(name, after_harm=True) for name in _shown_in(scope.definition, text)}
    who, target = scope.context.attacker.who, scope.context.target.who
    return scope.definition.words(text, **shown, who=who, target=target)


def _wear_and_disarm(resolution: Resolution, scope: Scope, values: Record, usual_wear: str) -> None:
    assert scope.context
    attacker, target = scope.context.attacker, scope.context.target
    if name := values.get("wears"):
        amount = scope.value(values.get("wear") or usual_wear, after_harm=True)
        for pool in pools.pools(resolution[target.id]):
            if pool.key == fold(name) and pool.left and amount > 0:
                pools.spend(resolution, Spend(target.id, pool.key, amount))
    if values.get("loses") == OWN_WEAPON:
        _lose(resolution, attacker.id, [scope.context.ability.item])
    elif kind := values.get("loses"):
        _lose(resolution, target.id, [piece.item for piece in resolution[target.id].held(kind)])


def _lose(resolution: Resolution, id: str, items: list[Record]) -> None:
    """The first of them that is on its sheet, and that it holds."""
    fighter = resolution[id]
    carried = [item for key in sheet.LISTS for item in fighter.sheet.get(key, ())]
    for item in items:
        if item in carried and fighter.holds(item):
            gear.lose(resolution, Lose(id, sheet.ID.of(item)))
            return
