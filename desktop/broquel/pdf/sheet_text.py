"""All that is printed about one character, as text. Sheets and cards only arrange it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import fields, modifiers, not_played, sheet
from broquel.core.ability_fields import (
    CONCENTRATION,
    GIVES,
    LEVEL,
    NO_SLOT,
    TAKES,
    TAKES_COUNT,
    THEN,
    BudgetPart,
)
from broquel.core.arithmetic import number
from broquel.core.explained import Term
from broquel.core.fields import Field, Record
from broquel.core.fight import triggers
from broquel.core.fight.pools import pools, slots
from broquel.core.fight.state import Combatant, alone
from broquel.core.fight.summary import as_carried
from broquel.core.game import Game, Stat
from broquel.core.items import Profile, profiles
from broquel.core.lengths import length
from broquel.core.messages import Words, counted, msg, render, tr
from broquel.core.names import fold
from broquel.core.paper import Facts, Figures, Layers, Panel, Part, States, Track
from broquel.core.phrases import joined
from broquel.pdf import wording

_EXTRA_FIELDS = (sheet.IGNORES_COVER, sheet.SPREADS)
"""Shared fields that `Game.describe` leaves out."""
_SHARE_TITLES = {
    "action": msg("Actions"),
    "bonus_action": msg("Bonus actions"),
    "reaction": msg("Reactions"),
    "legendary_action": msg("Legendary actions"),
    "lair_action": msg("Lair actions"),
}
_LONGEST_STOCK_NOTE = 400


class Score(Struct, frozen=True):
    key: str
    name: str
    caption: str
    value: str
    bonus: str
    working: str


class Use(Struct, frozen=True):
    """A weapon, a spell, a piece of gear, a trait or a multiattack."""

    name: str
    does: str
    notes: str
    kind: str = ""
    """Such as melee, with any tags."""
    bonus: Term | None = None
    riders: "tuple[Use, ...]" = ()
    """Its on-hit effects, but for those that its notes tell of."""
    mark: str = ""
    """The sign of what Broquel does not play."""
    is_told: bool = False
    """Its notes give its figures too."""
    limits: str = ""
    """What it costs, which its notes leave out."""
    is_stock: bool = False
    """Its notes only say what is left to the GM."""
    takes: str = ""
    """The key of its share of the turn."""
    is_signed: bool = True

    @property
    def title(self) -> str:
        return f"{self.name}{self.mark}"

    @property
    def written_bonus(self) -> str:
        return number(self.bonus.value, self.is_signed) if self.bonus else ""


class SpellLevel(Struct, frozen=True):
    title: str
    spells: Sequence[Use]
    slots: Track | None = None


class SheetText:
    def __init__(
        self, game: Game, character: Record, rulings: Record, shows_working: bool = False
    ) -> None:
        self.game, self.character, self.rulings = game, character, rulings
        self.shows_working = shows_working
        self._uses: dict[str, Use] = {}
        self.paper = game.paper()
        fresh = alone(character)
        self.fighter = as_carried(game, fresh)
        self.name = fresh.name
        weapons = {weapon.id for weapon in self.fighter.held(sheet.WEAPONS)}
        stats = game.stats(self.fighter, rulings)
        self.stats = {s.key: s for s in stats if s.key.partition(".")[2] not in weapons}
        """Its computed numbers, but for those of its attacks."""

    @property
    def kind(self) -> str:
        rank, subtitle = self.paper.rank, self.paper.subtitle
        return joined(
            rank(self.character) if rank else "", subtitle.of(self.character) if subtitle else ""
        )

    @property
    def casting(self) -> str:
        return render(self.paper.casting(self.fighter)) if self.paper.casting else ""

    @property
    def legend(self) -> str:
        """What its marks mean, if it has any."""
        return legend() if any(not_played.of_character(self.character)) else ""

    @property
    def headline(self) -> list[Stat]:
        if self.paper.headline:
            return [self.stats[key] for key in self.paper.headline if key in self.stats]
        return list(self.stats.values())

    def prefixed(self, prefix: str) -> list[Stat]:
        return [stat for key, stat in self.stats.items() if key.startswith(prefix)]

    def panels(self) -> tuple[list[Panel], list[Panel]]:
        """The side and main columns: as the game lays them out, then whatever it does not place."""
        placed = (*self.paper.side, *self.paper.main)
        parts = [part for part in Part if part not in placed]
        side = [*self.paper.side, *self._other_stats(placed), *self._other_fields(placed)]
        return side, [*self.paper.main, *parts]

    def _other_stats(self, placed: Sequence[Panel]) -> Iterator[Panel]:
        prefixes = tuple(p.prefix for p in placed if isinstance(p, Figures | Layers))
        with_states = {p.key for p in placed if isinstance(p, States)}
        titles = [p.title for p in (*placed, *self._other_fields(placed)) if isinstance(p, Facts)]
        for stat in self.stats.values():
            if stat not in self.headline and not stat.key.startswith(prefixes):
                yield Figures(
                    msg("Other numbers") if stat.group in titles else stat.group, stat.key
                )
            if stat.states and stat.key not in with_states:
                yield States(stat.group, stat.key)

    def _other_fields(self, placed: Sequence[Panel]) -> Iterator[Panel]:
        paper = self.paper
        shown = [field for p in placed if isinstance(p, Facts) for field in p.fields]
        shown += paper.covered
        shown += [paper.subtitle] if paper.subtitle else []
        shown += [paper.scores.field] if paper.scores else []
        for group in self.game.schema.groups:
            if others := tuple(
                f for f in group.fields if f not in shown and self._is_worth_printing(f)
            ):
                yield Facts(group.title, others)

    def _is_worth_printing(self, field: Field[Any]) -> bool:
        """What few characters have, such as spell slots, is printed only for those."""
        is_shown = self.game.schema.character.shows(field, self.character)
        is_rare = field.advanced or field.key == "class"
        return is_shown and (field.key in self.character or not is_rare)

    def scores(self) -> Iterator[Score]:
        if not (scores := self.paper.scores):
            return
        for key in wording.keys_of(scores.field, self.character):
            term = scores.value(self.fighter, key)
            bonus = number(scores.bonus(self.fighter, key).value, True) if scores.bonus else ""
            name, caption = render(term.label), render(scores.captions.get(key, ""))
            working = wording.explanation(term) if self.shows_working else ""
            yield Score(key, name, caption, number(term.value), bonus, working)

    def facts(self, panel: Facts) -> Iterator[tuple[Field[Any], str, str]]:
        """Each field with its name and value, which may be empty. Named numbers come one by one."""
        record = self.rulings if panel.of_rulings else self.character
        for field in panel.fields:
            if field.hidden or (field.advanced and field.key not in record):
                continue
            if field.key == sheet.SPEED.key:
                yield field, render(field.label), render(length(self.rulings, self._speed))
            elif field.key == sheet.CONDITION_IMMUNITIES.key:
                names = (render(self.game.condition_label(name)) for name in field.of(record))
                yield field, render(field.label), ", ".join(names)
            elif isinstance(field, fields.Numbers):
                for name, n in wording.named_numbers(field, record):
                    yield field, name, number(n, panel.signed)
            elif panel.signed and isinstance(field, fields.Whole):
                yield field, render(field.label), number(field.of(record), True)
            else:
                yield field, render(field.label), wording.field_text(field, record)

    @property
    def _speed(self) -> int:
        own = Term("", sheet.SPEED.of(self.character))
        return self.fighter.modified(own, sheet.SPEED.key).value

    def pools(self) -> list[Track]:
        """But for spell slots, which head their spells."""
        return [
            Track(
                joined(p.name, tr("recharge {n}+", n=p.recharge) if p.recharge else ""),
                p.full,
                p.full - p.left,
            )
            for p in pools(self.fighter)
            if not p.level
        ]

    def uses(self, *kinds: str) -> list[Use]:
        """But for its spells, and for the uses of a trait whose text says what they are."""
        traits = (p.item for p in self.fighter.profiles if p.kind == sheet.TRAITS)
        told = {sheet.ID.of(t) for t in traits if sheet.NOTES.of(t) and not self.shows_working}
        found = (p for kind in kinds for p in self.fighter.profiles if p.kind == kind)
        return [
            self._use(p)
            for p in found
            if LEVEL.of(p.item) is None
            and not (sheet.ID.of(p.item) in told and _is_told_by_trait(p))
        ]

    def spell_levels(self) -> list[SpellLevel]:
        """Each level that has a spell or a slot."""
        by_level: dict[int, list[Use]] = {}
        for profile in self.fighter.profiles:
            if profile.values is profile.item and (level := LEVEL.of(profile.item)) is not None:
                by_level.setdefault(level, []).append(self._spell(profile))
        tracks = {p.level: Track(p.name, p.full, p.full - p.left) for p in slots(self.fighter)}
        return [
            SpellLevel(
                tr("Level {n}", n=level) if level else tr("Cantrips"),
                by_level.get(level, ()),
                tracks.get(level),
            )
            for level in sorted({*by_level, *tracks})
        ]

    def _spell(self, profile: Profile) -> Use:
        """Its level is in its heading, and its other ways of being cast are only named."""
        use, level = self._use(profile), LEVEL.of(profile.item)
        said = (tr("level {n}", n=level or 0), tr("cantrip"), tr("concentration"))
        parts = self._figures(profile, has_text=True)
        does = ", ".join(part for part in parts if part not in said)
        others = (
            sheet.NAME.of(v)
            for key in sheet.PROFILE_KEYS.values()
            for v in profile.item.get(key, ())
        )
        kind = [
            tr("concentration") if CONCENTRATION.of(profile.item) else "",
            tr("no slot") if level and NO_SLOT.of(profile.item) else "",
            "" if self.fighter.holds(profile.item) else tr("not prepared"),
        ]
        if ways := ", ".join(filter(None, others)):
            does = joined(does, tr("also: {ways}", ways=ways))
        return replace(
            use,
            does=wording.with_no_break_spaces(does),
            kind=", ".join(filter(None, kind)),
            riders=(),
            is_stock=len(use.notes) < _LONGEST_STOCK_NOTE,
        )

    def trait_groups(self) -> list[tuple[str, list[Use]]]:
        """The class's features, the other traits, and those that take a share of the turn."""
        groups: dict[str, list[Use]] = {tr("Class features"): [], tr("Traits"): []}
        shares = {part.key: share_title(part) for part in self.game.schema.budget}
        has_spells = any(LEVEL.of(profile.item) is not None for profile in self.fighter.profiles)
        for profile in self.fighter.profiles:
            if profile.kind != sheet.TRAITS:
                continue
            use, is_feature = self._use(profile), self.paper.is_feature
            if has_spells and sheet.NEEDS_NO_RULES.of(profile.item):
                use = replace(use, notes=self._without_spell_lists(use.notes))
            title = (
                tr("Class features") if is_feature and is_feature(profile.item) else tr("Traits")
            )
            if title == tr("Traits") and use.takes in shares:
                title = shares[use.takes]
            groups.setdefault(title, []).append(use)
        return [(title, uses) for title, uses in groups.items() if uses]

    def _without_spell_lists(self, notes: str) -> str:
        """Without the lines that only list spells of the sheet, which have a section."""
        items = (profile.item for profile in self.fighter.profiles)
        known = {fold(n) for item in items for n in (sheet.NAME.of(item), *sheet.TAGS.of(item))}

        def is_list(line: str) -> bool:
            names = re.sub(r"\([^()]*\)|\*", "", line.partition(": ")[2]).split(",")
            return all(fold(name.strip()) in known for name in names)

        first, *others = notes.splitlines() or [""]
        if kept := [line for line in others if not is_list(line)]:
            return "\n".join((first, *kept))
        return re.sub(r"(?<=\.) [^.]*:$", "", first)

    def multiattacks(self) -> list[Use]:
        routines = sheet.MULTIATTACKS.of(self.character)
        # Alternatives share their text, which the last of them prints.
        telling = {sheet.NOTES.of(each): each for each in routines}

        def part(entry: Record) -> str:
            count, name = sheet.COUNT.of(entry), sheet.WITH.of(entry)
            return f"{count} × {name}" if count > 1 else name

        def contents(routine: Record) -> str:
            """Nothing, if its name lists them."""
            text = ", ".join(map(part, sheet.ROUTINE.of(routine)))
            return "" if sheet.NAME.of(routine).endswith(f": {text}") else text

        return [
            Use(
                sheet.NAME.of(each),
                contents(each),
                sheet.NOTES.of(each) if each is telling[sheet.NOTES.of(each)] else "",
                mark=_mark(sheet.MULTIATTACKS.key, each),
            )
            for each in routines
        ]

    def _use(self, profile: Profile) -> Use:
        if profile.id not in self._uses:
            self._uses[profile.id] = self._described(profile)
        return self._uses[profile.id]

    def _described(self, profile: Profile) -> Use:
        fighter, values = self.fighter, profile.values
        is_weapon, is_held = profile.kind == sheet.WEAPONS, fighter.holds(profile.item)
        notes = sheet.NOTES.of(values)
        if values is not profile.item and notes == sheet.NOTES.of(profile.item):
            notes = ""  # A further use of a weapon repeats them.
        does = [
            "" if profile.kind == sheet.TRAITS else ", ".join(self._figures(profile, bool(notes))),
            *_durations(values),
            *wording.non_default_fields(
                (*_EXTRA_FIELDS, *(self.paper.weapon_fields if is_weapon else ())), values
            ),
            *self._changes(values, bool(notes)),
            "" if is_held or profile.kind == sheet.ON_HIT else tr("not equipped"),
        ]
        kind = [wording.field_text(sheet.KIND, values).lower()] if is_weapon else []
        riders = (
            fighter.profile(sheet.ID.of(rider))
            for rider in values.get(sheet.ON_HIT, ())
            if not _tells(sheet.NOTES.of(values), rider)
        )
        acting: Record = values
        if profile.kind == sheet.TRAITS:
            inner = [use for key in sheet.NESTED for use in values.get(key, ())]
            acting = next((use for use in inner if any(_limits(use))), inner[0] if inner else {})
        budget = (part.key for part in self.game.schema.budget)
        shares = {tag: key for key in budget for tag in (key.replace("_", " "), key.split("_")[0])}
        tags = [tag for tag in own_tags(values) if fold(tag) not in fold(profile.name)]
        takes = next((shares[tag] for tag in sheet.TAGS.of(values) if tag in shares), "")
        if profile.kind != sheet.TRAITS or not notes:
            takes = acting.get(TAKES.key) or takes
        elif acting is not values:
            does += _limits(acting)
        return Use(
            sheet.NAME.of(values) if profile.kind == sheet.ON_HIT else profile.name,
            wording.with_no_break_spaces(joined(*does)),
            notes,
            ", ".join(
                [*kind, *(tag for tag in tags if tag not in shares or profile.kind != sheet.TRAITS)]
            ),
            self.game.attack_bonus(fighter, profile) if is_weapon and is_held else None,
            tuple(self._use(rider) for rider in riders if rider),
            _mark(profile.kind, values) if values is profile.item else "",
            is_told=not is_weapon and _tells(notes, values),
            limits=", ".join(map(render, _limits(values))),
            takes=takes,
            is_signed=self.game.signs_attack,
        )

    def _figures(self, profile: Profile, has_text: bool) -> list[str]:
        """Where a text says it better, the parts that spell out formulas count as working."""
        is_plain = has_text and not self.shows_working
        if is_plain and THEN in profile.values:
            always = [each for each in profile.values[THEN] if not each.get("when")]
            profile = replace(profile, values={**profile.values, THEN: always})
        parts = wording.parts_of(render(self.game.describe(self.fighter, profile)))
        return [part for part in parts if not (is_plain and wording.is_intricate(part))]

    def _changes(self, values: Record, has_notes: bool) -> list[str]:
        """Beside a text of its own, what needs a formula counts as working."""
        if has_notes and not self.shows_working:
            listed = self.game.schema.modifiers
            plain = [each for each in listed.of(values) if not each.get("when")]
            values = {listed.key: plain}
        return list(changes(self.game, values))


def _is_told_by_trait(use: Profile) -> bool:
    """Whether that text has its figures, or it is a copy of an attack that the text names."""
    notes, is_own = sheet.NOTES.of(use.item), sheet.NOTES.of(use.values)
    has_figures = any(re.match(r"\d", str(use.values.get(key))) for key in ("dc", "damage", "heal"))
    is_copy = use.kind == sheet.WEAPONS and TAKES.key in use.values and "to_hit" in use.values
    return not is_own and (is_copy or not has_figures or _tells(notes, use.values))


def _limits(values: Record) -> Iterator[Words]:
    if (count := TAKES_COUNT.of(values)) > 1:
        yield msg("costs {n}", n=count)
    if pool := sheet.POOL.of(values):
        yield msg("costs {n} {pool}", n=sheet.COST.of(values), pool=pool)
    if uses := sheet.USES.of(values):
        yield counted("{n} use", "{n} uses", uses)
    if lowest := sheet.RECHARGE.of(values):
        yield msg("recharge {n}+", n=lowest)


def _durations(values: Record) -> Iterator[Words]:
    if turns := sheet.TURNS.of(values):
        yield counted("for {n} turn", "for {n} turns", turns)
    if rounds := sheet.LASTS.of(values):
        yield counted("lasts {n} round", "lasts {n} rounds", rounds)


def share_title(part: BudgetPart) -> str:
    """The heading over what takes this share of a turn."""
    return render(_SHARE_TITLES.get(part.key, part.label))


def own_tags(record: Record) -> list[str]:
    """Without the one that Broquel gives its stock, which means nothing at the table."""
    return [tag for tag in sheet.TAGS.of(record) if tag != tr("Broquel's own")]


def legend() -> str:
    return tr("† not played by Broquel, ‡ partly played")


def _mark(key: str, item: Record) -> str:
    if not (label := not_played.label(key, item)):
        return ""
    return "†" if label == msg("not played") else "‡"


def _tells(notes: str, effect: Record) -> bool:
    """Whether a text gives an effect's DC, dice and condition, unless that has its own rules."""
    condition = "" if effect.get(GIVES) else sheet.CONDITION.of(effect)[:5]
    figures = (effect.get("dc"), effect.get("damage"), condition)
    stated = [fold(str(each)).replace(" ", "") for each in figures if each]
    return bool(stated) and all(each in fold(notes).replace(" ", "") for each in stated)


def health_tracks(game: Game, fighter: Combatant) -> Sequence[Track]:
    if tracks := game.paper().tracks:
        return tracks(fighter)
    gauge = game.health.gauge(fighter)
    return [Track("", gauge.full, gauge.full - gauge.left)]


def changes(game: Game, record: Record) -> Iterator[str]:
    """What the modifiers and triggers of an item, a trait or a condition do."""
    listed = game.schema.modifiers
    yield from (
        modifiers.described(listed.shape, entry, game.rulings) for entry in listed.of(record)
    )
    for profile in profiles(sheet.TRAITS, record):
        if profile.kind == sheet.TRIGGERS:
            yield render(triggers.described(game, alone({}), profile))
