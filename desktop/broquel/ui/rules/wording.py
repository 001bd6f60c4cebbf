"""How the forms present a game's parts: what each is for, which fields come first, and hints."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from broquel.core.fields import Choice, Choices, Field, Record, Records
from broquel.core.messages import Message, Words, msg, render, tr
from broquel.core.phrases import joined
from broquel.systems.game_file.house_rules import ENGINE_NUMBERS
from broquel.systems.game_file.names import HP
from broquel.systems.game_file.sheet_fields import CHARACTER

HOW_TO_TYPE = msg("Names are offered as you type, and the down arrow key lists them all.")
PURPOSES = {
    "attributes": msg("Every character has them, and formulas use them by name."),
    "skills": msg("Any skill can be typed on a sheet. List here those that a formula names."),
    "types": msg("A weapon has one, and protection can differ for each."),
    "fields": msg("More to fill in on a character or on its gear, which formulas can then use."),
    "numbers": msg("Worked out for every character, and shown on its sheet with their working."),
    "pools": msg("Points that every character has to spend, such as luck or armour that wears."),
    "results": msg("After the attack's dice, the first of these whose test holds is what happens."),
    "consequences": msg("After the harm, each of these whose test holds happens too."),
    "traits": msg("Triggers and actions that every combatant gets as it enters a fight."),
    "ties": msg("With equal initiative, the first of these that differs decides."),
    "turns": msg("The highest initiative goes first. With no roll, the bonus alone decides."),
    "harm": msg("Harm comes off hit points, unless the game has wounds."),
    "wounds": msg("In place of hit points: the damage roll gives the worst wound that it reaches."),
    "saves": msg("For spells and effects that allow a save. With no roll, they simply take hold."),
    "rulings": msg("Settings that each campaign chooses for itself. Formulas use them by name."),
    "answers": msg("Ways of defending among which the target chooses, such as parry and dodge."),
    "stances": msg("What a combatant can switch on and off in a fight. Formulas use them by name."),
    "forbidden": msg("The GM is warned of these, and can still force them."),
    "reference": msg("The rules in words, for printing. The formulas are printed in words too."),
}

_FIRST = {
    "numbers": ("name", "key", "formula", "signed"),
    "fields": ("name", "key", "holds", "choices", "on", "default"),
    "rulings": ("name", "key", "holds", "choices", "default"),
    "results": ("name", "counts_as", "when", "damage", "loses", "table", "rows", "text"),
    "consequences": ("name", "after", "when", "table", "rows", "text", "then"),
    "attack": ("roll", "against", "hits", "reach", "protection", "minimum"),
    "rows": ("from", "loses", "damage", "text"),
    "answers": ("name", "when", "against"),
    "wounds": ("name", "from", "boxes", "when_full", "condition"),
}
"""By list, the fields that are always shown, in order. The rest are under "More options",
but for those that another field's value brings into view."""
_LABELS = {
    "attributes": {"key": msg("Short name"), "name": msg("Full name"), "default": msg("Starts at")},
    "skills": {"key": msg("Name")},
    "types": {"key": msg("Short name"), "name": msg("Full name")},
    "numbers": {"key": msg("Name in formulas")},
    "fields": {"key": msg("Name in formulas")},
    "rulings": {"key": msg("Name in formulas")},
    "wounds": {"key": msg("Name in formulas")},
    "stances": {"key": msg("Name in formulas")},
}
HINTS = {
    "roll": msg("The attacker's dice and what it adds, such as 2d6 + attack"),
    "against": msg("A number or the target's dice, such as target.defence"),
    "hits": msg("A test. margin is the attack roll, less what it is rolled against"),
    "reach": msg("The greatest distance. With none, any"),
    "protection": msg("Taken from the damage"),
    "minimum": msg("With none, 0"),
    "taken": msg("With none, damage - protection"),
    "wears": msg("The name of a pool, which a hit lowers by 1"),
    "overflow": msg("An attribute, such as STR"),
    "table": msg("Its dice, such as 1d6"),
    "text": msg("{{who}} is the attacker, and {{target}} its target"),
}
_USUAL_FIELDS: dict[str, Words] = {
    "skill": msg("Skill"),
    "damage": msg("Damage"),
    "type": msg("Type"),
    "range": msg("Range"),
}
_HINTED = ("attack", "results", "rows", "answers", "harm")
_TEXT_WITH_NUMBERS = msg("It can show {{who}}, {{target}}, {{taken}} and any of the game's numbers")
_AS_THE_ATTACKS = ("protection", "minimum", "taken", "lasts")
_SUMMED_UP = (
    "formula",
    "when",
    "against",
    "description",
    "on",
    "holds",
    "counts_as",
    "damage",
    "table",
)


def arranged(holder: str, fields: Sequence[Field[Any]]) -> list[Field[Any]]:
    """The fields of the list or the section called `holder`."""
    first, found = _FIRST.get(holder), []
    for field in fields:
        if field.key == "key" and holder in (
            "results",
            "consequences",
            "answers",
        ):  # It follows the name.
            continue
        if label := _LABELS.get(holder, {}).get(field.key):
            field = replace(field, label=label, hint=None)
        if (holder, field.key) == ("fields", "on"):
            field = replace(field, default=(CHARACTER,))
        if holder in _HINTED and field.key in HINTS:
            field = replace(field, hint=HINTS[field.key])
        if (holder, field.key) == ("consequences", "text"):
            field = replace(field, hint=_TEXT_WITH_NUMBERS)
        if (holder, field.key) == ("turns", "roll"):
            field = replace(field, hint=msg("Such as 1d20, or dice that depend on the sheet"))
        if holder in ("results", "rows") and field.key in _AS_THE_ATTACKS:
            field = replace(field, hint=msg("With none, as in any attack"))
        is_folded = first and field.key not in first and not field.unless
        found.append(replace(field, advanced=bool(is_folded)) if first else field)
    order = {key: position for position, key in enumerate(first or ())}
    return sorted(found, key=lambda field: order.get(field.key, len(order)))


def usual_name(holder: str, entry: Record) -> Words:
    key: str = entry.get("key", "")
    if holder == "stances":
        return str(entry["start"]["name"])
    return {"numbers": ENGINE_NUMBERS, "fields": _USUAL_FIELDS}.get(holder, {}).get(key, key)


def summary(field: Records, entry: Record) -> str:
    """An entry in one line, which must not fail on one that is wrong."""
    if field.key == "numbers":
        key, formula = entry["key"], entry.get("formula", "")
        return (
            f"{key} = {formula}" if entry.get("name") or key in ENGINE_NUMBERS else f"= {formula}"
        )
    parts = []
    for key in (*_SUMMED_UP, "text"):
        inner, value = field.shape.by_key.get(key), entry.get(key)
        if not value:
            continue
        if isinstance(inner, Choice | Choices):
            keys = value if isinstance(inner, Choices) else [value]
            parts += [render(inner.label_of(each)) for each in keys]
        elif key == "when":
            parts.append(tr("when {formula}", formula=value))
        elif key in ("damage", "table") and inner:
            parts.append(tr("{field}: {value}", field=inner.label, value=value))
        else:
            parts.append(value)
    return joined(*parts)


def name_in_formulas(key: str) -> Message:
    if key == HP:
        return msg("typed_hp is what is typed on the sheet. In formulas, this is max_hp")
    return msg("In formulas: {name}", name=key)
