"""An effect in a game that is a file: its target's save, and damage that meets protection."""

from collections.abc import Sequence

from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.dice import Faces
from broquel.core.dice.counting import read_faces
from broquel.core.explained import Source, Term, briefly, half, total
from broquel.core.game import AbilityContext, DamageStage, EffectRule, Outcome, Resolution
from broquel.core.messages import msg
from broquel.core.names import fold
from broquel.core.notation.syntax import Name
from broquel.core.rolling import PreparedRoll, RememberedDice, Roller
from broquel.systems.game_file.harm import FileHitPoints
from broquel.systems.game_file.results import count_term
from broquel.systems.game_file.schema import ALL_SAVES, DC, HALF, SAVE
from broquel.systems.game_file.scope import Scope

USUAL_PASSES = "roll >= dc"


class FileEffect(EffectRule):
    def __init__(self, context: AbilityContext, scope: Scope) -> None:
        super().__init__(context)
        self._scope = replace(
            scope, holder=context.target, context=None, weapon=None, is_target=True
        )
        self._health = scope.game.health
        self._saves: dict[str, str] = scope.definition.record.get("saves", {})
        self._tested = SAVE.of(context.ability.values) if self._saves else ""
        self.harms_anyway = bool(self._tested and HALF.of(context.ability.values))
        if self._tested:
            self._prepare_save()

    def _prepare_save(self) -> None:
        context, scope = self.context, self._scope
        self._source = scope.definition.source_of(self._saves)
        score = self._score()
        self._label = msg("{ability} save", ability=score.label)
        self._score_term = context.target.modified(score, ALL_SAVES.key)
        dc = context.formulas.explained(DC, context.ability.values)
        self._dc = replace(dc, source=Source.GM, owner=context.attacker.id)
        self._known = {Name("score"): self._score_term, Name("dc"): self._dc}
        dice = replace(scope, events=self._known).dice(self._saves["roll"])
        self._passes = scope.formula(self._saves.get("passes") or USUAL_PASSES)
        self._counted = {
            name: read_faces(name.argument)
            for name in sorted(self._passes.names, key=str)
            if name.key == "roll" and name.argument is not None
        }
        key, counted = f"save.{context.target.id}", tuple(self._counted.values())
        self._roll = PreparedRoll(key, context.target.who, self._label, dice, 0, counted)

    def _score(self) -> Term:
        """The attribute of that name, or else the skill."""
        fields, scope = self._scope.definition.fields, self._scope
        own = (option.key for option in fields.attributes.options)
        for key in (*own, *fields.attributes.of(scope.holder.sheet)):
            if fold(key) == fold(self._tested):
                return briefly(scope.attribute(key))
        known = (each for each in fields.skills.usual if fold(self._tested) in map(fold, each))
        return scope.skill(*next(known, (self._tested,)))

    def test(self, roller: Roller) -> Outcome:
        if not self._tested:
            return Outcome(1)
        roller, target = RememberedDice(roller), self.context.target
        roll = total(self._label, *self._roll.terms(roller), source=self._source, owner=target.id)
        natural = self._roll.values(roller)[0]
        events = {**self._known, Name("roll"): roll, Name("natural"): Term("", natural)}
        counts: dict[Faces, int] = {}
        for name, faces in self._counted.items():
            if faces not in counts:
                counts[faces] = self._roll.showing(roller, faces, counts)
            events[name] = replace(count_term(faces, counts[faces]), source=self._source)
        has_saved = replace(self._scope, events=events).value(self._passes.text)
        text = (
            msg("{who} saves.", who=target.who)
            if has_saved
            else msg("{who} fails to save.", who=target.who)
        )
        score = (self._score_term,) if self._passes.names_key("score") else ()
        working = (roll, *score, self._dc, *(events[name] for name in self._counted))
        margin = roll.value - self._dc.value
        return Outcome(int(not has_saved), text, working, margin, natural)

    def harms(self, degree: int) -> Sequence[DamageStage]:
        """It can come to 0, but for a hit that lands again."""
        context, values, health = self.context, self.context.ability.values, self._health
        if not (sheet.DAMAGE.of(values) and isinstance(health, FileHitPoints)):
            return ()
        dice = context.formulas.dice(sheet.DAMAGE.of(values))
        throw = PreparedRoll("damage", context.attacker.who, sheet.DAMAGE.label, dice)
        condition, target = context.condition, context.target
        lowest = health.lowest_hit(target) if condition and condition.lasting else 0
        source = condition.source if condition else Source.GM

        def damage(roller: Roller) -> Term:
            name = context.ability.title or sheet.DAMAGE.label
            amount = total(name, *throw.terms(roller), source=source, owner=context.by)
            if not degree:
                amount = total(name, half(msg("saved"), amount), source=self._source)
            return health.less_protection(amount, target, values.get("type", ""), lowest)

        return (damage,)

    def settle(self, resolution: Resolution, degree: int, harms: Sequence[Term]) -> None:
        target, by = self.context.target.id, self.context.by
        for harm in harms:
            assert isinstance(self._health, FileHitPoints)
            self._health.take(resolution, resolution[target], harm, by, self.types(harms))
