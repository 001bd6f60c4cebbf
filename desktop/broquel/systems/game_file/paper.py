"""A game file's layout on paper, and its reference."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.explained import Source
from broquel.core.fields import Field, Flag, Numbers, Record
from broquel.core.fight.state import Combatant, alone
from broquel.core.messages import Argument, Message, msg
from broquel.core.paper import (
    Chapter,
    Facts,
    Figures,
    Layers,
    Panel,
    Paper,
    Part,
    Rule,
    Scores,
    States,
    Track,
)
from broquel.core.phrases import listed
from broquel.systems import paper
from broquel.systems.game_file import reference
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.harm import OverflowingHitPoints
from broquel.systems.game_file.in_words import InWords
from broquel.systems.game_file.names import HP
from broquel.systems.game_file.scope import Scope
from broquel.systems.game_file.wording import placeholders
from broquel.systems.wound_track import WoundTrack


def paper_of(game: DefinedGame) -> Paper:
    definition, layout = game.definition, game.record.get("paper", {})
    attributes, fields = definition.fields.attributes, game.schema.character.by_key
    captions = {
        entry["key"]: definition.words.caption(entry["name"])
        for entry in game.record.get("attributes", ())
        if entry.get("name")
    }
    scores = Scores(attributes, lambda fighter, key: game.scope(fighter).attribute(key), captions)
    kinds = game.record.get("sheet", {}).get("weapon_kinds") or (sheet.MELEE, sheet.RANGED)
    weapons = [{"name": "-", "kind": kind} for kind in kinds]
    shields = {sheet.SHIELDS: [{"name": "-"}]} if sheet.SHIELDS in game.schema.lists else {}
    has_tracks = isinstance(game.health, WoundTrack | OverflowingHitPoints)
    weapon_fields = definition.names.weapon_fields
    return Paper(
        scores=scores if attributes.options or attributes.open else None,
        headline=tuple(layout.get("headline") or _usual_headline(game)),
        side=tuple(_panel(game, entry) for entry in layout.get("side", ())),
        main=tuple(_panel(game, entry) for entry in layout.get("main", ())),
        covered=tuple(fields[key] for key in layout.get("covered", (HP,)) if key in fields),
        weapon_fields=tuple(weapon_fields[key] for key in layout.get("weapon_fields", ())),
        tracks=partial(_tracks, game) if has_tracks else None,
        specimen={sheet.SIDE.key: sheet.PLAYER, sheet.WEAPONS: weapons, **shields},
        formulas=blank_formulas(game),
        rules=partial(_chapters, game),
    )


def _usual_headline(game: DefinedGame) -> list[str]:
    """Without a defence that the file does not give."""
    shown = game.shown_numbers.items()
    return [key for key, entry in shown if not entry.get("per") and entry["formula"] != "0"][:5]


def blank_formulas(game: DefinedGame) -> dict[str, Message]:
    words, told = game.definition.words, InWords(game.definition)
    return {
        key: words.optional(entry.get("in_words"))
        or msg("{name}", name=told.amount(entry["formula"]))
        for key, entry in game.shown_numbers.items()
        if entry.get("formula") not in (None, "", "typed_hp") and not entry.get("per")
    }


def _panel(game: DefinedGame, entry: Record) -> Panel:
    show, keys = entry["show"], entry.get("of", ())
    if show.upper() in Part.__members__:
        return Part[show.upper()]
    title = game.definition.words(entry.get("title") or keys[0])
    if show in ("fields", "rulings"):
        shape = game.schema.rulings if show == "rulings" else game.schema.character
        return Facts(title, tuple(shape.by_key[key] for key in keys), of_rulings=show == "rulings")
    if show == "states":
        return States(title, keys[0])
    prefix = f"{keys[0]}." if game.definition.numbers[keys[0]].get("per") else keys[0]
    return Layers(title, prefix) if show == "layers" else Figures(title, prefix)


def _tracks(game: DefinedGame, fighter: Combatant) -> list[Track]:
    if isinstance(game.health, OverflowingHitPoints):
        return [Track(*track) for track in game.health.tracks(fighter)]
    assert isinstance(game.health, WoundTrack)
    track, health = game.health, fighter.health or game.health.entering(fighter)
    sizes = ((wound, track.boxes(wound, health) if wound.boxes else 1) for wound in track.levels)
    return [
        Track(w.option.label, boxes, health.get(w.option.key, 0)) for w, boxes in sizes if boxes
    ]


def _chapters(game: DefinedGame, rulings: Record) -> list[Chapter]:
    """The GM's house rules, the file's own text or else its formulas, and what every game has."""
    entries = game.record.get("reference", ())
    chapters = []
    for entry in entries:
        rules = tuple(_rules(game, entry.get("rules", ()), rulings))
        grid = paper.GRID_RULES if entry.get("with_grid") else ()
        chapters.append(Chapter(game.definition.words(entry["title"]), (*rules, *grid)))
    if not entries or "game" in game.rules:
        chapters += reference.in_formulas(game)
    if game.space == "grid" and not any(entry.get("with_grid") for entry in entries):
        rules = paper.GRID_RULES if game.has_cover else paper.GRID_RULES[1:]
        chapters.append(Chapter(msg("On the grid"), rules))
    return [reference.house_rules(game), *chapters, paper.EVERY_FIGHT]


def _rules(game: DefinedGame, entries: Sequence[Record], rulings: Record) -> Iterator[Rule]:
    """One that a house rule has changed gives way to those of its formulas that still hold."""
    definition, fields = game.definition, game.schema.rulings.by_key
    scope, replaced = Scope(game, definition, alone({}), rulings), reference.replaced_topics(game)
    shown = [entry for entry in entries if scope.value(entry.get("when") or "1")]
    changed = [entry for entry in shown if replaced.intersection(entry.get("about", ()))]
    if "game" not in game.rules:  # A GM's own game prints all its formulas anyway.
        yield from reference.unchanged(game, {key for entry in changed for key in entry["about"]})
    for entry in (entry for entry in shown if entry not in changed):
        named = [fields[key] for key in placeholders(entry["text"]) if key in fields]
        text = definition.words(entry["text"], **{f.key: _told(game, f, rulings) for f in named})
        is_ruled = any(field.of(rulings) != field.of({}) for field in named)
        source = Source.RULING if is_ruled else definition.source_of(entry)
        yield Rule(definition.words(entry["name"]), text, source)


def _told(game: DefinedGame, field: Field[Any], rulings: Record) -> Argument:
    value = field.of(rulings)
    if isinstance(field, Numbers):
        return listed(
            msg("{wound} from {n}", wound=option.label, n=field.get(rulings, option.key))
            for option in field.options
        )
    if isinstance(field, Flag):
        return msg("yes") if value else msg("no")
    entry = next(each for each in game.record["rulings"] if each["key"] == field.key)
    return number(value, entry.get("signed", False)) if isinstance(value, int) else str(value or "")
