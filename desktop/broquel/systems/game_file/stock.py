"""The conditions, templates and names that come with a game file."""

from broquel.core import moments, sheet
from broquel.core.fields import Numbers, Record, Whole
from broquel.core.game import StandardCondition
from broquel.core.npc_defaults import NpcDefaults, NpcTemplate, Spread
from broquel.core.schema import Schema
from broquel.systems.game_file.definition import Definition


def conditions_of(definition: Definition) -> tuple[StandardCondition, ...]:
    words = definition.words
    return tuple(
        StandardCondition(
            entry["name"],
            words(entry["name"]),
            words(entry.get("description") or entry["name"]),
            tuple(entry.get("modifiers", ())),
            definition.source_of(entry),
            tuple(entry.get("also", ())),
            tuple(moments.MOMENTS[key] for key in entry.get("ends_on", ())),
        )
        for entry in definition.record.get("conditions", ())
    )


def npc_defaults(definition: Definition, schema: Schema) -> NpcDefaults:
    about = definition.record.get("npcs", {})
    return NpcDefaults(
        tuple(_template(definition, entry) for entry in definition.record.get("templates", ())),
        tuple(
            Spread(field, e.get("by", 0), e.get("percent", 0) / 100, tuple(e.get("only", ())))
            for e in about.get("spreads", ())
            if isinstance(field := schema.character.by_key.get(e["of"]), Whole | Numbers)
        ),
        definition.words.optional(about.get("given_names")) or "",
        definition.words.optional(about.get("family_names")) or "",
    )


def _template(definition: Definition, entry: Record) -> NpcTemplate:
    words, weapon = definition.words, dict(entry.get("weapon", {}))
    name = weapon.pop(sheet.NAME.key, None)
    return NpcTemplate(
        words(entry["name"]),
        words(entry.get("description") or entry["name"]),
        tuple(entry.get("modifiers", ())),
        (words(name), weapon) if name else None,
    )
