"""The game that plays by a file alone."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.arithmetic import number
from broquel.core.board.zone_words import ZONE_WORDS
from broquel.core.fields import DiceText, Numbers, Option, Record, Whole
from broquel.core.fight import descriptions
from broquel.core.fight.descriptions import OnSheet
from broquel.core.fight.events import Event, Update
from broquel.core.fight.state import Combatant, Fight
from broquel.core.formulas.vocabulary import Reads
from broquel.core.game import AbilityContext, AttackContext, AttackRule, EffectRule, Resolution
from broquel.core.items import Profile
from broquel.core.messages import Message, Who, Words, counted, msg
from broquel.core.notation.syntax import Call, Name, Node
from broquel.core.phrases import listed
from broquel.systems.game_file import stock
from broquel.systems.game_file.defined_game import DefinedGame
from broquel.systems.game_file.definition import Definition, counts_wounds
from broquel.systems.game_file.harm import FileHitPoints, OverflowingHitPoints
from broquel.systems.game_file.names import ATTACK, DAMAGE, DEFENCE, WEAPON, Stage
from broquel.systems.game_file.schema import DC, HALF, SAVE, base_fields, is_on_grid, schema_of
from broquel.systems.game_file.scope import Scope
from broquel.systems.game_file.sheet_fields import held_by
from broquel.systems.wound_track import OUT, Wound, WoundTrack

if TYPE_CHECKING:
    from broquel.core.paper import Paper
    from broquel.systems.game_file.prepared_attack import PreparedAttack

_MOST_REMEMBERED = 300


class FileGame(DefinedGame):
    def __init__(self, record: Record, book: Record, rules: Record) -> None:
        super().__init__(Definition(record, rules.get("house_rules", {}), base_fields), book, rules)
        definition, board = self.definition, record.get("board", {})
        self.schema = schema_of(definition)
        self.health = self.health_rules()
        self.space = "grid" if is_on_grid(record) else "zones"
        self.zone_words = ZONE_WORDS[board.get("called", "zones")]
        self.asks_distance = self.space == "zones"
        self.has_cover = bool(board.get("cover")) and self.space == "grid"
        self.has_facing = bool(board.get("facing")) and self.space == "grid"
        self.rolls_defence = bool(definition.numbers[DEFENCE].get("signed"))
        self.conditions = stock.conditions_of(definition)
        self.stock = stock.npc_defaults(definition, self.schema)
        words = definition.words
        self.all_answers = tuple(
            Option(entry["key"], words(entry.get("name") or entry["key"]))
            for entry in record.get("answers", ())
        )
        self._switches = {
            switch["step"]: (stance["key"], switch, is_taken)
            for stance in record.get("stances", ())
            for switch, is_taken in ((stance["start"], True), (stance["end"], False))
        }
        self.all_specials = tuple(
            Option(step, words(switch["name"])) for step, (_, switch, _) in self._switches.items()
        )

    def health_rules(self) -> FileHitPoints | WoundTrack:
        if counts_wounds(self.record):
            return WoundTrack([self._wound(e) for e in self.record["wounds"]], self._wound_starts)
        kind = (
            OverflowingHitPoints if self.record.get("harm", {}).get("overflow") else FileHitPoints
        )
        return kind(self.definition, lambda fighter, type: self.scope(fighter, None, type))

    def _wound(self, entry: Record) -> Wound:
        words, key = self.definition.words, entry["key"]
        label = words(entry.get("name") or key)

        def taken(who: Who) -> Message:
            if text := entry.get("text"):
                return words(text, who=who)
            return msg("{who} is hurt: {wound}.", who=who, wound=label)

        def count(n: int) -> Words:
            if text := entry.get("count"):
                return words.counted(text, n)
            return msg("{name} ×{n}", name=label, n=n)

        option = Option(key, label, tuple(entry.get("also", ())))
        when_full, condition = entry.get("when_full") or OUT, entry.get("condition", "")
        boxes = str(entry.get("boxes") or 0)
        own = int(boxes) if boxes.isdecimal() else lambda victim: self.scope(victim).value(boxes)
        return Wound(option, own, when_full, condition, taken, count)

    def _wound_starts(self, rulings: Record, victim: Combatant) -> list[int]:
        wounds, fields = self.record["wounds"], self.schema.rulings.by_key
        starts = {wound["key"]: wound.get("from", 1) for wound in wounds}
        for entry in self.record.get("rulings", ()):
            if held_by(entry) == "wounds":
                starts = fields[entry["key"]].of(rulings)
        scope = replace(self.scope(victim), rulings=rulings)
        return [starts[w["key"]] + (scope.value(w["plus"]) if w.get("plus") else 0) for w in wounds]

    @cached_property
    def signs_attack(self) -> bool:  # type: ignore[override]
        definition = self.definition
        roll = definition.names.formula(definition.attack.get("roll", ""))
        is_added = roll.has_dice and Name(ATTACK) in _added_parts(roll.tree)
        return is_added or bool(definition.numbers[ATTACK].get("signed"))

    @cached_property
    def has_advantage(self) -> bool:  # type: ignore[override]
        formulas = list(self.attack_formulas())
        return any(f.names_key(key) for f in formulas for key in ("advantage", "disadvantage"))

    def attack_rule(self, context: AttackContext) -> AttackRule:
        """What it prepares is kept with the attacker's numbers, while both sheets stay the same."""
        from broquel.systems.game_file.attack_rule import FileAttack

        scope, target, action = self.scope_in(context), context.target, context.action
        if self._reads_the_fight or not scope.can_remember():
            return FileAttack(context, self._prepared(scope, context))
        known, targets = scope.known(), replace(scope, holder=target).known()
        key: Hashable = (
            context.weapon.id,
            target.id,
            action.answer,
            action.advantage,
            context.distance,
        )
        if self._reads_health:
            key = key, self.health_read(context.attacker), self.health_read(target)
        basis = (
            context.attacker.name,
            target.name,
            context.cover_result,
            context.cut_off,
            context.level,
        )
        kept = known.get(key)
        if kept is None or kept[0] is not targets or kept[1] != basis:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            kept = known[key] = targets, basis, self._prepared(scope, context)
        return FileAttack(context, kept[2])

    @cached_property
    def _reads_the_fight(self) -> bool:
        return bool(self.reads & (Reads.PLACES | Reads.TURN))

    @cached_property
    def _reads_health(self) -> bool:
        return Reads.HEALTH in self.reads

    def _prepared(self, scope: Scope, context: AttackContext) -> "PreparedAttack":
        from broquel.systems.game_file.prepared_attack import PreparedAttack

        if self.all_answers and (offered := self.answers(context.target, context.weapon)):
            key = context.action.answer or offered[0].key
            for answer, entry in zip(self.all_answers, self.record["answers"], strict=True):
                if answer.key == key:
                    return PreparedAttack(scope, self.results, entry["against"], answer.label)
        return PreparedAttack(scope, self.results, self.definition.attack.get("against", ""))

    def effect_rule(self, context: AbilityContext) -> EffectRule:
        from broquel.systems.game_file.effect_rule import FileEffect

        return FileEffect(context, self.scope_in(context))

    def answers(self, target: Combatant, weapon: Profile) -> tuple[Option, ...]:
        entries = zip(self.all_answers, self.record.get("answers", ()), strict=True)
        scope = replace(self.scope(target, weapon), is_target=True)
        return tuple(option for option, entry in entries if scope.value(entry.get("when") or "1"))

    def specials(self, fight: Fight, fighter: Combatant) -> tuple[Option, ...]:
        switches = zip(self.all_specials, self._switches.values(), strict=True)
        return tuple(
            option
            for option, (stance, _, is_taken) in switches
            if is_taken != (stance in fighter.stances)
        )

    def special(self, resolution: Resolution, fighter: Combatant, key: str) -> None:
        stance, switch, is_taken = self._switches[key]
        stances = tuple(each for each in fighter.stances if each != stance)
        if is_taken:
            stances = (*stances, stance)
        after, names = self.scope(replace(fighter, stances=stances)), self.definition.names
        changed = [key for key in self.shown_numbers if names.number(key).names_key(stance)]
        text = self.definition.words(switch.get("text") or switch["name"], who=fighter.who)
        working = tuple(term for key in changed if (term := after.number(key)).label)
        resolution.emit(Event("action", text, Update(fighter.id, stances=stances), working))

    def describe(self, fighter: Combatant, profile: Profile) -> Words:
        values = profile.values
        if profile.kind == sheet.WEAPONS:
            return listed(
                [*self._harm_of(fighter, profile), *descriptions.use_parts(self, fighter, profile)]
            )
        if profile.kind in (sheet.SHIELDS, sheet.ARMOUR):
            return listed(self._amounts(profile))
        shown, save, text = OnSheet(self, fighter, profile), None, sheet.DAMAGE.of(values)
        if tested := SAVE.of(values):
            save = msg("{ability} save DC {n}", ability=tested, n=shown.number(DC, values))
        harm = f"{text and shown.written(text)} {values.get('type', '')}".strip()
        halves = msg("half on a save") if tested and HALF.of(values) else None
        return listed([save, harm, halves, *descriptions.effect_parts(self, fighter, profile)])

    def _amounts(self, profile: Profile) -> Iterator[Words]:
        for field in self.definition.fields.own.get(profile.kind, ()):
            value = field.of(profile.values)
            if isinstance(field, Numbers):
                yield ", ".join(f"{field.label_of(key)} {n}" for key, n in value.items() if n)
            elif value and isinstance(field, Whole | DiceText):
                yield f"{field.label} {value}"

    def _harm_of(self, fighter: Combatant, weapon: Profile) -> Iterator[Words | None]:
        """What depends on the target or on the dice counts as 0."""
        scope, names = self.scope(fighter, weapon), self.definition.names
        damage = scope.number_dice(DAMAGE).whole
        own = (name for name in names.number(DAMAGE).names if name.role == WEAPON)
        if self.health.counts_points or any(map(names.is_dice, own)):
            written = f"{damage} {weapon.values.get('type', '')}".strip()
            is_bare = not (damage.groups or self.signs_attack)  # It follows another bare number.
            yield msg("damage {n}", n=written) if is_bare else written
        else:
            yield msg("damage roll {n}", n=number(damage.constant, True))
        if names.number(DAMAGE).names_key("margin"):
            yield msg("more by the difference")
        elif names.number(DAMAGE).stage == Stage.ROLLED:
            yield msg("more by the roll")
        turns = scope.value(self.definition.attack.get("lasts", ""))
        yield counted("for {n} turn", "for {n} turns", turns) if turns > 1 else None

    def paper(self) -> "Paper":
        return self._paper

    @cached_property
    def _paper(self) -> "Paper":
        from broquel.systems.game_file.paper import paper_of

        return paper_of(self)


def _added_parts(node: Node) -> Iterator[Node]:
    """Those that are summed, or chosen among."""
    if isinstance(node, Call) and node.function in ("+", "-", "if", "max", "min"):
        for operand in node.operands:
            yield from _added_parts(operand)
    else:
        yield node
