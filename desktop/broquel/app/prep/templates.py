"""Templates: traits that are kept ready to add to a sheet."""

from collections.abc import Sequence

from broquel.app.library.campaign_store import CampaignStore
from broquel.app.prep.bulk import revise
from broquel.core import sheet
from broquel.core.fields import Record, changed
from broquel.core.messages import msg
from broquel.core.names import fold


def available_templates(store: CampaignStore) -> list[Record]:
    """The game's and then the GM's, whose template replaces the game's of the same name."""
    own = store.everything("templates")
    replaced = set(map(_folded_name, own))
    stock = (template.record() for template in store.game.stock.templates)
    return [*(t for t in stock if _folded_name(t) not in replaced), *sorted(own, key=_folded_name)]


def with_template(character: Record, template: Record) -> Record:
    """It takes the place of a trait of the same name, so that applying it twice never stacks."""
    trait = changed(template, (sheet.ID.key,), None)
    traits = [t for t in character.get(sheet.TRAITS, ()) if _folded_name(t) != _folded_name(trait)]
    return {**character, sheet.TRAITS: [*traits, trait]}


def apply_template(store: CampaignStore, ids: Sequence[str], template: Record) -> int:
    label = msg("Apply the template {name}", name=sheet.NAME.of(template))
    return revise(store, "characters", ids, label, lambda c: with_template(c, template))


def _folded_name(record: Record) -> str:
    return fold(sheet.NAME.of(record))
