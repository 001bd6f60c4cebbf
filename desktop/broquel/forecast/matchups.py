"""The odds table: every attacker and weapon against every target, with everyone in reach."""

from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from broquel.core import sheet
from broquel.core.fields import Record
from broquel.core.fight.attack_odds import AttackOdds
from broquel.core.fight.state import Combatant, Fight, alone
from broquel.core.fight.summary import rested
from broquel.core.game import Game
from broquel.core.items import Profile
from broquel.core.messages import Words, msg
from broquel.forecast.scoring import OptionScorer


class Group(Struct, frozen=True):
    """Combatants whose odds are all the same, and the first of them."""

    fighter: Combatant
    count: int

    @property
    def label(self) -> Words:
        if self.count == 1:
            return self.fighter.name
        return msg("{name} ×{n}", name=sheet.NAME.of(self.fighter.sheet), n=self.count)


class Row(Struct, frozen=True):
    attacker: Group
    weapon: Profile


class Cell(Struct, frozen=True):
    refusal: Words | None = None
    hit: float = 0
    mean: float | None = None
    """Mean damage, misses included. None where harm is wounds."""
    harms: float = 0
    """The chance that it does any harm."""
    drop: float = 0


class Matchups:
    """A cell is worked out when it is first asked for."""

    def __init__(self, game: Game, fight: Fight, team: str | None = None) -> None:
        """With a `team`, the rows are its weapons, and the columns are its enemies."""
        self._scorer = scorer = OptionScorer(game, fight)
        alike: dict[Hashable, list[Combatant]] = {}
        for f in fight.combatants.values():
            if f.standing:
                key = (scorer.look(f), f.team, *f.health.items())
                alike.setdefault(key, []).append(f)
        groups = [Group(fighters[0], len(fighters)) for fighters in alike.values()]
        self.targets = [group for group in groups if group.fighter.team != team]
        attackers = [group for group in groups if team in (None, group.fighter.team)]
        self.rows = [Row(g, w) for g in attackers for w in g.fighter.held(sheet.WEAPONS)]

    def cell(self, row: Row, target: Group) -> Cell:
        attacker = row.attacker.fighter
        if target.fighter is attacker:
            return Cell(msg("{who} cannot attack itself.", who=attacker.who))
        attack_odds = self._scorer.attack_odds(attacker, row.weapon, target.fighter)
        if not attack_odds.allowed:
            return Cell(attack_odds.objections[0])
        return cell_of(self._scorer.game, attack_odds, target.fighter)


def cell_of(game: Game, attack_odds: AttackOdds, target: Combatant | None = None) -> Cell:
    """`target` may differ from that of the odds in its health."""
    return Cell(
        hit=float(attack_odds.hit),
        mean=float(attack_odds.mean_in_all) if game.health.counts_points else None,
        harms=float(1 - attack_odds.outcomes.get(0, 0)),
        drop=float(attack_odds.drop_of(target or attack_odds.context.target)),
    )


def duel(game: Game, first: Record, second: Record, rulings: Record) -> Fight:
    """Two rested characters, face to face. Both count as standing, whatever their sheets say."""
    fighters = {}
    for id, record in (("first", first), ("second", second)):
        fighter = replace(alone(game.with_common_parts(rested(record))), id=id, team=id)
        fighters[id] = replace(fighter, health=game.health.entering(fighter))
    return Fight(
        system=game.key,
        rulings=dict(rulings),
        rules=dict(game.rules),
        combatants=fighters,
        order=tuple(fighters),
    )
