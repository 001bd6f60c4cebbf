"""Joins, leaves, falls, reorders, conditions, undo and reopening never skip or double a turn."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from broquel.app.table.fights import begin_fight, resume_fight
from broquel.core.errors import Refused
from broquel.core.fight import actions as do
from broquel.core.fight.state import Timer
from broquel.core.rolling import RandomDice
from tests.app.libraries import duel_store, reopened

anyone = st.integers(0, 50)


class OpenFight(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.store, self.dice = duel_store(Path(self.folder.name) / "a.broquel"), RandomDice(5)
        self.live = begin_fight(self.store, self.store.everything("encounters")[0])
        self.live.do([do.Start()], self.dice)

    def teardown(self):
        self.store.workspace.close()
        self.folder.cleanup()

    def pick(self, number):
        present = self.live.fight.present
        return present[number % len(present)].id

    def act(self, action, passes_turn=False):
        before = self.live.fight
        try:
            self.live.do([action], self.dice)
        except Refused:
            assert self.live.fight == before
        if not passes_turn:
            assert (self.live.fight.turn, self.live.fight.round) == (before.turn, before.round)

    @rule(times=st.integers(1, 4))
    def next_turns(self, times):
        for _ in range(times):
            self.act(do.Next(), passes_turn=True)

    @rule()
    def delay(self):
        self.act(do.Delay(), passes_turn=True)

    @rule(count=st.integers(1, 2))
    def join(self, count):
        self.act(do.Join({"id": "rat", "name": "Rat", "hp": 3}, count=count))

    @precondition(lambda self: len(self.live.fight.present) > 1)
    @rule(who=anyone)
    def leave(self, who):
        self.act(do.Leave(self.pick(who)), passes_turn=self.pick(who) == self.live.fight.turn)

    @rule(who=anyone, harm=st.sampled_from([do.Damage, do.Heal]))
    def fall_or_rise(self, who, harm):
        self.act(harm(self.pick(who), 50))

    @rule(who=anyone, before=anyone, total=st.none() | st.integers(0, 20))
    def reorder(self, who, before, total):
        who = self.pick(who)
        self.act(
            do.Reorder((who,), self.pick(before)) if total is None else do.SetInitiative(who, total)
        )

    @rule(who=anyone, of=anyone, until=st.sampled_from(["start", "end"]), turns=st.integers(1, 2))
    def condition(self, who, of, until, turns):
        self.act(do.AddCondition(self.pick(who), "Marked", Timer(until, self.pick(of), turns)))

    @precondition(lambda self: self.live.history.cursor > 2)
    @rule(again=st.booleans())
    def undo(self, again):
        before = self.live.fight
        self.live.undo()
        if again:
            self.live.redo()
            assert self.live.fight == before

    @rule()
    def reopen(self):
        before = self.live.fight
        self.store = reopened(self.store)
        self.live = resume_fight(self.store, self.live.id)
        assert self.live.fight == before

    @invariant()
    def each_has_one_turn_a_round(self):
        """Told from the states alone, without the engine's own list of who is due."""
        history = self.live.history
        states = [history.state(n) for n in range(2, history.cursor + 1)]
        owed, had = set(), []
        for earlier, state in zip([history.state(1), *states], states, strict=False):
            standing = {c.id for c in state.present if c.standing}
            owed &= standing
            if state.round != earlier.round:
                assert owed <= set(had), "someone was skipped"
                owed, had = standing, []
            if earlier.turn and state.combatants[earlier.turn].delayed and earlier.turn in had:
                had.remove(earlier.turn)
            if state.turn and (state.turn, state.round) != (earlier.turn, earlier.round):
                assert state.turn not in had, "someone acted twice"
                assert state.turn in standing
                had.append(state.turn)


TestEvening = OpenFight.TestCase
TestEvening.settings = settings(max_examples=25, stateful_step_count=40)
