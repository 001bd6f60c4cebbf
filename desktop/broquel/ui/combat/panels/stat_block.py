"""A combatant's whole sheet as a stat block, in which every action and number is a link."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.app.table.attack_selection import AttackOption, attack_options, why_unusable
from broquel.app.table.table_settings import standing_answer
from broquel.core import ability_fields, fields, lengths, modifiers, not_played, sheet
from broquel.core.arithmetic import equation, number
from broquel.core.fields import Field, Record
from broquel.core.fight import actions as do
from broquel.core.fight import budget, common_abilities, conditions, movement, pools, triggers
from broquel.core.fight.multiattack import is_named_by_its_uses
from broquel.core.fight.state import Combatant, Condition
from broquel.core.game import Game, Stat
from broquel.core.items import Profile, items
from broquel.core.messages import Words, counted, render, tr
from broquel.core.paper import Facts, Paper
from broquel.core.phrases import capital, joined
from broquel.pdf.wording import field_text, is_intricate, keys_of, parts_of, size_text
from broquel.systems.shared import INITIATIVE
from broquel.ui.combat.commands import attack_commands, gear_commands
from broquel.ui.combat.controller import CombatController
from broquel.ui.kit.buttons import Callback
from broquel.ui.kit.linked_text import Block, Paragraph, Span, Table, spaced

_GAP = "\N{EN SPACE} "
_SECTION = 8
_SHORT_TEXT = 200
_LONGEST_TEXT = 5000
_MOST_PIPS = 9
_SCORES_IN_A_ROW = 7
_NEXT_ANSWER = {None: True, True: False, False: None}


@lru_cache(maxsize=4)
def _paper_of(game: Game) -> Paper:
    return game.paper()


def _whole(text: Words) -> str:
    """With no line break inside it."""
    return render(text).replace(" ", "\N{NO-BREAK SPACE}")


def _heading(words: Words, *more: Span) -> Paragraph:
    """`more` runs on in the same line."""
    return Paragraph([Span(render(words) + (_GAP if more else ""), "heading"), *more], _SECTION)


class Stats(Struct, frozen=True):
    """The numbers that a game works out for one combatant."""

    numbers: list[Stat]
    equations: dict[str, str]
    """By each number's key."""
    scores: dict[str, tuple[Words, str]]
    """By each attribute's key: its name, and its value with any bonus."""


class StatCache:
    """Working them out is the slowest part of a step, and most steps leave them as they were."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Stats]] = {}

    def of(self, game: Game, fighter: Combatant, rulings: Record) -> Stats:
        basis = game, replace(fighter, used={}), rulings
        known = self._known.get(fighter.id)
        if known is None or known[0] != basis:
            numbers = game.stats(fighter, rulings)
            equations = {stat.key: equation(stat.term) for stat in numbers}
            stats = Stats(numbers, equations, dict(_scores(game, fighter)))
            known = self._known[fighter.id] = basis, stats
        return known[1]


def _scores(game: Game, fighter: Combatant) -> Iterator[tuple[str, tuple[Words, str]]]:
    if not (scores := _paper_of(game).scores):
        return
    for key in keys_of(scores.field, fighter.sheet):
        term = scores.value(fighter, key)
        text = number(term.value)
        if scores.bonus:
            text = f"{text} ({number(scores.bonus(fighter, key).value, True)})"
        yield key, (term.label, text)


class StatBlock:
    """`unfolded` holds the names of the entries whose whole text is shown.

    Abridged, it keeps every action and number, and leaves the other texts behind their links.
    """

    def __init__(
        self,
        combat: CombatController,
        fighter: Combatant,
        stats: Stats,
        unfolded: set[str],
        explain: Callable[[Stat], None],
        is_abridged: bool = False,
    ) -> None:
        self._combat, self._game, self._fight = combat, combat.game, combat.fight
        self._fighter, self._unfolded, self._explain = fighter, unfolded, explain
        self._paper, self._is_abridged = _paper_of(combat.game), is_abridged
        self._options = attack_options(combat.game, fighter)
        self._pools = {pool.key: pool for pool in pools.pools(fighter)}
        self._worked_out, numbers = stats, stats.numbers
        weapons = {weapon.id for weapon in fighter.held(sheet.WEAPONS)}
        self._bonuses = {id: s for s in numbers if (id := s.key.partition(".")[2]) in weapons}
        self._stats = [s for s in numbers if s.key.partition(".")[2] not in weapons]
        if self._fight.round:
            self._stats = [s for s in self._stats if s.key != INITIATIVE.key]

    def blocks(self, folds_end: bool = False) -> list[Block]:
        """With `folds_end`, the actions that everyone has and the notes wait behind one link."""
        end = [*self._common_actions(), self._facts(lists=False), *self._notes()]
        if folds_end:
            name = tr("Other actions and details")
            link = Paragraph([Span(name, "link", self._folding(name))], _SECTION)
            end = [link, *end] if name in self._unfolded else [link]
        blocks = (
            *self._kind(),
            *map(self._condition, self._fighter.conditions),
            self._budget(),
            *self._numbers(),
            self._facts(lists=True),
            *self._traits(),
            *self._actions(),
            *self._spells(),
            *self._traits_left_to_gm(),
            *self._choices(),
            *end,
        )
        return [block for block in blocks if block.spans]

    def _doing(self, action: do.Action) -> Callback:
        return partial(self._combat.do, action)

    # Its state

    def _kind(self) -> Iterator[Paragraph]:
        subtitle = self._paper.subtitle
        if kind := subtitle.of(self._fighter.sheet) if subtitle else "":
            yield Paragraph([Span(kind, "muted")], 0)

    def _condition(self, condition: Condition) -> Paragraph:
        id, label = self._fighter.id, render(condition.label)
        known = conditions.look_up(self._game, self._fight, condition.name)
        about = sheet.NOTES.of(condition.rules) or known.description
        spans = [Span(label, "warn", tip=about)]
        if condition.timer:
            spans.append(
                Span(f" {render(conditions.lasts(self._game, self._fight, condition))}", "muted")
            )
        for way in gear_commands.ways_out(self._fighter):
            if way.item is condition.rules:
                run, does = (
                    self._doing(do.Cast(id, way.id)),
                    self._game.describe(self._fighter, way),
                )
                spans += [Span(_GAP), Span(tr("escape"), "link", run, render(way.title), does)]
        end = self._doing(do.RemoveCondition(id, condition.id))
        name = tr("End {condition}", condition=label)
        return Paragraph([*spans, Span(_GAP), Span(tr("end it"), "link", end, name)])

    def _budget(self) -> Paragraph:
        """A click on a part spends one, or gives it all back once none is left."""
        fighter, tip, groups = self._fighter, tr("Click to spend one, or to give them back"), []
        for share in budget.shares(self._game, fighter):
            used = share.full - share.left + 1 if share.left else 0
            text = f"{share.part.label} {share.left}/{share.full}"
            spend = self._doing(do.SetUsed(fighter.id, share.part.key, used))
            groups.append([Span(_whole(text), "" if share.left else "spent", spend, text, tip)])
        named = {option.id for option in self._options}
        for pool in self._pools.values():
            if not pool.level and pool.key not in named:
                groups.append([Span(f"{_whole(pool.name)}\N{NO-BREAK SPACE}"), *self._left(pool)])
        return Paragraph(spaced(groups, _GAP))

    def _left(self, pool: pools.Pool) -> list[Span]:
        """What is left of a pool, with the links that spend and restore one."""
        spend, restore = (self._doing(do.Spend(self._fighter.id, pool.key, n)) for n in (1, -1))
        less, more = tr("Spend {pool}", pool=pool.name), tr("Restore {pool}", pool=pool.name)
        if pool.level and pool.full <= _MOST_PIPS:
            pips = (
                Span("●" * pool.left, "link", spend, less),
                Span("○" * (pool.full - pool.left), "link", restore, more),
            )
            return [each for each in pips if each.text]
        return [
            Span(f"{pool.left}/{pool.full}", "strong"),
            Span(_whole(" − "), "action", spend, less),
            Span(_whole(" + "), "action", restore, more),
        ]

    # Its numbers

    def _number(self, stat: Stat, name: str = "") -> Span:
        look = "warn" if stat.key in self._fighter.overrides else "strong"
        text = number(stat.term.value, stat.signed) + ("*" if look == "warn" else "")
        explain, working = partial(self._explain, stat), self._worked_out.equations[stat.key]
        return Span(text, look, explain, name or render(stat.term.label), working)

    def _numbers(self) -> Iterator[Block]:
        """A group that has a number for each attribute goes under the attributes."""
        keys = list(self._worked_out.scores)
        groups: dict[str, list[Stat]] = {}
        for stat in self._stats:
            groups.setdefault(render(stat.group), []).append(stat)
        under = {
            title: stats
            for title, stats in groups.items()
            if len(keys) < _SCORES_IN_A_ROW and [s.key.partition(".")[2] for s in stats] == keys
        }
        figures = [
            [Span(f"{_whole(stat.term.label)}\N{NO-BREAK SPACE}", "muted"), self._number(stat)]
            for title, stats in groups.items()
            if title not in under
            for stat in stats
        ]
        if self._game.space == "grid":
            figures.append(self._speed())
        yield Paragraph(spaced(figures, _GAP), 4)
        for first in range(0, len(keys), _SCORES_IN_A_ROW):
            yield self._scores(keys[first : first + _SCORES_IN_A_ROW], under)

    def _speed(self) -> list[Span]:
        """What it has left to move, once it has moved."""
        fighter, rulings = self._fighter, self._fight.rulings
        if fighter.moved:
            left = lengths.length(rulings, movement.left_to_move(fighter))
            return [Span(_whole(tr("{length} to move", length=left)), "warn")]
        speed = lengths.length(rulings, movement.speed(fighter).value)
        return [Span(_whole(f"{sheet.SPEED.label} "), "muted"), Span(_whole(speed), "strong")]

    def _scores(self, keys: Sequence[str], under: dict[str, list[Stat]]) -> Table:
        scores, names, values = self._paper.scores, [], []
        assert scores is not None
        for key in keys:
            name, text = self._worked_out.scores[key]
            names.append(Span(render(name), "muted", tip=scores.captions.get(key, "")))
            values.append(Span(text))
        if not under:
            return Table([names, values])
        more = ([Span(title, "muted"), *map(self._number, stats)] for title, stats in under.items())
        return Table([[Span(""), *names], [Span(""), *values], *more])

    def _facts(self, lists: bool) -> Paragraph:
        """The fields of its sheet that say something, and that no computed number shows.

        Lists, such as skills and resistances, matter in a fight, and go above the actions.
        """
        paper, character = self._paper, self._fighter.sheet
        panels = (*paper.side, *paper.main)
        signed = {f.key for p in panels if isinstance(p, Facts) and p.signed for f in p.fields}
        shown = (*paper.covered, paper.subtitle, paper.scores and paper.scores.field)
        left_out = {field.key for field in (*shown, sheet.SLOTS, sheet.SPEED) if field}
        facts = [
            [Span(f"{_whole(field.label)}\N{NO-BREAK SPACE}", "muted"), Span(text)]
            for group in self._game.schema.groups
            for field in group.fields
            if not field.hidden and field.key not in left_out
            if isinstance(field, fields.Records | fields.Choices | fields.Numbers) == lists
            if field.of(character) not in (field.default, [], {})
            if (text := self._value(field, field.key in signed))
        ]
        return Paragraph(spaced(facts, _GAP), 2 if lists else _SECTION)

    def _value(self, field: Field[Any], signed: bool) -> str:
        character = self._fighter.sheet
        if field.key == sheet.SIZE.key:
            return _whole(size_text(sheet.SIZE.of(character)))
        if isinstance(field, fields.Numbers):
            named = field.of(character).items()
            return ", ".join(_whole(f"{field.label_of(k)} {number(n, signed)}") for k, n in named)
        return field_text(field, character)

    # Its traits

    def _text(self, name: str, text: str) -> list[Span]:
        """A long one is cut short, with a link to the rest."""
        room = 0 if self._is_abridged else _SHORT_TEXT
        if len(text) <= room or name in self._unfolded:
            cut = text[:_LONGEST_TEXT] + ("…" if len(text) > _LONGEST_TEXT else "")
            return [Span(f" {cut}")] if text else []
        return [Span(f" {text[:room].rsplit(' ', 1)[0]}… " if room else " "), self._more(name)]

    def _more(self, name: str) -> Span:
        return Span(tr("more"), "link", self._folding(name), tr("Full text of {name}", name=name))

    def _folding(self, name: str) -> Callback:
        def flip() -> None:
            self._unfolded.symmetric_difference_update({name})
            self._combat.refresh()

        return flip

    def _left_to_gm(self, key: str, item: Record) -> list[Span]:
        if not (marks := not_played.of_item(key, item)):
            return []
        text = " ".join(dict.fromkeys(mark.text for mark in marks))
        label = Span(f" ({not_played.label(key, item)})", "warn")
        return [label, *self._text(sheet.NAME.of(item), text)]

    def _rules_of(self, trait: Profile) -> str:
        fighter, listed = self._fighter, self._game.schema.modifiers
        changes = [
            modifiers.described(listed.shape, entry, self._game.rulings)
            for entry in listed.of(trait.item)
        ]
        own = (each for each in fighter.triggers if each.item is trait.item)
        return joined(*changes, *(triggers.described(self._game, fighter, each) for each in own))

    def _traits(self) -> Iterator[Paragraph]:
        """They are only named until they are clicked. A star marks those left to the GM."""
        names, entries, actions = [], [], {option.name for option in self._options}
        for trait in (t for t in self._fighter.held(sheet.TRAITS) if t.name not in actions):
            notes = sheet.NOTES.of(trait.item)
            name = Span(trait.name, "strong", self._folding(trait.name), tip=notes[:_LONGEST_TEXT])
            if trait.name in self._unfolded:
                text = self._text(trait.name, notes or self._rules_of(trait))
                entries.append([name, *text, *self._pin(trait)])
            elif mark := not_played.label(sheet.TRAITS, trait.item):
                names.append([name, Span("*", "warn", tip=mark)])
            else:
                names.append([name])
        if names:
            yield Paragraph([Span(tr("Traits") + " ", "muted"), *spaced(names, ", ")])
        yield from map(Paragraph, entries)

    def _traits_left_to_gm(self) -> Iterator[Paragraph]:
        entries = [
            Paragraph([Span(trait.name, "strong"), *left, *self._pin(trait)])
            for trait in self._fighter.held(sheet.TRAITS)
            if (left := self._left_to_gm(sheet.TRAITS, trait.item))
        ]
        if entries and not self._is_abridged:  # The list of traits has them, with their stars.
            yield _heading(tr("Left to the GM"))
            yield from entries

    def _pin(self, trait: Profile) -> list[Span]:
        is_pinned = sheet.PINNED.of(trait.item)
        flip = self._doing(do.Pin(self._fighter.id, trait.id, not is_pinned))
        name = tr("Remind me of {trait}", trait=trait.name)
        return [Span(" "), Span(tr("Unpin") if is_pinned else tr("Pin"), "link", flip, name)]

    # What it can do

    def _link(self, option: AttackOption, tip: Words = "") -> Span:
        combat, problem = self._combat, why_unusable(self._fighter, option)
        use = partial(combat.attempt, partial(attack_commands.use, combat, self._fighter, option))
        return Span(option.name, "spent" if problem else "action", use, tip=problem or tip)

    def _uses_left(self, option: AttackOption) -> list[Span]:
        pool = self._pools.get(option.id)
        return [Span("\N{NO-BREAK SPACE}"), *self._left(pool)] if pool else []

    def _details(self, option: AttackOption) -> list[str]:
        """With what a hit brings, and without what its name, heading and count of uses say."""
        profile = option.profiles[0]
        shares = [part.label for part in self._game.schema.budget if part.key == option.takes]
        said, count = set(map(render, shares)), ability_fields.TAKES_COUNT.of(profile.values)
        said |= {tr("{what} × {n}", what=share, n=count) for share in shares}
        if pool := self._pools.get(option.id):
            said.add(render(counted("{n} use", "{n} uses", pool.full)))
        if option.kind == "routine" and is_named_by_its_uses(option.name, option.profiles):
            return []
        parts = [part for part in parts_of(render(option.detail)) if part not in said]
        if option.kind == "routine":
            return parts
        for rider in self._fighter.on_hit(profile):
            first, *rest = parts_of(render(self._game.describe(self._fighter, rider))) or [""]
            parts += [tr("on a hit: {effect}", effect=first), *rest] if first else []
        return [*parts, tr("costs {n}", n=count)] if count > 1 else parts

    def _action(self, option: AttackOption) -> Paragraph:
        profile = option.profiles[0]
        kind, item = profile.kind, profile.item
        if option.kind == "routine":
            routines = sheet.MULTIATTACKS.of(self._fighter.sheet)
            kind = sheet.MULTIATTACKS.key
            item = next(each for each in routines if sheet.NAME.of(each) == option.name)
        notes = sheet.NOTES.of(profile.values if option.kind != "routine" else item)
        notes = notes or sheet.NOTES.of(item)
        spans = [self._link(option, notes[:_LONGEST_TEXT])]
        if stat := self._bonuses.get(option.id):
            name = tr("To hit with {weapon}", weapon=option.name)
            spans += [Span(" "), self._number(stat, name)]
        details = self._details(option)
        plain = [part for part in details if not (notes and is_intricate(part))]
        if plain:
            spans.append(Span(f"{',' if stat else ':'} {', '.join(plain)}"))
        spans += self._uses_left(option)
        is_own = option.kind == "routine" or profile.values is item
        left = self._left_to_gm(kind, item) if is_own else []
        if plain != details and option.name in self._unfolded:  # Its text says it better.
            spans += self._text(option.name, notes)
        elif plain != details:
            spans += [Span(" "), self._more(option.name)]
        return Paragraph([*spans, *left])

    def _actions(self) -> Iterator[Paragraph]:
        """By the part of the turn that they take, with multiattacks first."""
        ways_out = {way.id for way in gear_commands.ways_out(self._fighter)}
        listed = [o for o in self._options if not self._is_spell(o) and o.id not in ways_out]
        sections: dict[str, Words] = {ability_fields.ACTION.key: tr("Actions")}
        sections |= {p.key: p.label for p in self._game.schema.budget if p.key not in sections}
        sections[ability_fields.FREE] = tr("At no cost")
        for key, title in sections.items():
            if found := [option for option in listed if option.takes == key]:
                yield _heading(title)
                yield from map(self._action, sorted(found, key=lambda o: o.kind != "routine"))

    def _is_spell(self, option: AttackOption) -> bool:
        """One that is cast between turns is listed with the legendary actions."""
        is_spell = option.spell_level is not None
        return is_spell and budget.needs_own_turn(self._game, option.profiles[0])

    def _spell(self, option: AttackOption) -> list[Span]:
        spell = option.profiles[0]
        marks = not_played.of_item(spell.kind, spell.item)
        spans = [self._link(option, joined(option.detail, *(mark.text for mark in marks)))]
        if marks:
            spans.append(Span("*", "warn", tip=not_played.label(spell.kind, spell.item) or ""))
        if pools.goes_on(self._fighter, spell):
            spans.append(Span(f" ({tr('again')})", "muted"))
        return [*spans, *self._uses_left(option)]

    def _spells(self) -> Iterator[Paragraph]:
        """A line for each level, with its slots."""
        slots = {pool.level: pool for pool in self._pools.values() if pool.level}
        known = list(filter(self._is_spell, self._options))
        levels = sorted({o.spell_level or 0 for o in known} | {*slots})
        if levels:
            casting = self._paper.casting(self._fighter) if self._paper.casting else ""
            yield _heading(tr("Spells"), Span(render(casting), "muted"))
        for level in levels:
            title = tr("level {n}", n=level) if level else tr("cantrip")
            pips = self._left(slots[level]) if level in slots else []
            spells = [self._spell(o) for o in known if o.spell_level == level]
            head = [Span(f"{capital(title)} ", "muted"), *pips, Span(" ")]
            yield Paragraph([*head, *spaced(spells, ", ")], 1)

    def _choices(self) -> Iterator[Paragraph]:
        combat, fighter, groups = self._combat, self._fighter, []
        for trigger in gear_commands.choices_of(self._game, fighter):
            answer = standing_answer(combat.workspace, fighter, trigger)
            turn = partial(
                gear_commands.set_standing, combat, fighter, trigger, _NEXT_ANSWER[answer]
            )
            name = tr("{name}: ask, always or never", name=trigger.title)
            does = (
                triggers.described(self._game, fighter, trigger)
                if trigger in fighter.triggers
                else ""
            )
            groups.append(
                [
                    Span(f"{_whole(trigger.title)}\N{NO-BREAK SPACE}", tip=does),
                    Span(gear_commands.standing_label(answer), "link", turn, name),
                ]
            )
        if groups:
            yield _heading(tr("Reactions and choices"), *spaced(groups, ", "))

    def _common_actions(self) -> Iterator[Paragraph]:
        combat, fighter = self._combat, self._fighter
        links = [
            Span(
                render(o.label),
                "link",
                partial(gear_commands.take, combat, do.Special(fighter.id, o.key)),
            )
            for o in common_abilities.offered(self._game, self._fight, fighter)
        ]
        shields = [shield.item for shield in fighter.held(sheet.SHIELDS)]
        for _, item in items(fighter.sheet):
            id, name = sheet.ID.of(item), sheet.NAME.of(item)
            if item in shields:
                lose = self._doing(do.Lose(fighter.id, id))
                links.append(Span(tr("Lose {item}", item=name), "link", lose))
            elif id in fighter.lost:
                lift = self._doing(do.PickUp(fighter.id, id))
                links.append(Span(tr("Pick up {item}", item=name), "link", lift))
        if links:
            unbroken = [[replace(link, text=_whole(link.text), name=link.text)] for link in links]
            yield _heading(tr("Other actions"), *spaced(unbroken, ", "))

    def _notes(self) -> Iterator[Paragraph]:
        if notes := sheet.NOTES.of(self._fighter.sheet):
            if (name := render(sheet.NOTES.label)) not in self._unfolded:
                notes = _GAP.join(filter(None, notes.splitlines()))
            first, *rest = self._text(name, notes)
            yield _heading(name, Span(first.text.lstrip()), *rest)
