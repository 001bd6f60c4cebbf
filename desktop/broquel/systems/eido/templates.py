"""The templates and names that come with Eido. They are Broquel's own, not the text's."""

from broquel.core.messages import msg
from broquel.core.npc_defaults import (
    ARCHER,
    BOW,
    CAPTAIN,
    VETERAN,
    NpcDefaults,
    NpcTemplate,
    Spread,
)
from broquel.systems.eido.sheet import ATTRIBUTES, VE, VL

STOCK = NpcDefaults(
    templates=(
        NpcTemplate(
            VETERAN,
            msg("Has lived through many fights: +1 to VL."),
            ({"to": "attribute.VL", "add": 1},),
        ),
        NpcTemplate(
            CAPTAIN,
            msg("Leads from the front: +1 to VL, nA and nR."),
            (
                {"to": "attribute.VL", "add": 1},
                {"to": "attribute.nA", "add": 1},
                {"to": "attribute.nR", "add": 1},
            ),
        ),
        NpcTemplate(
            ARCHER,
            msg("Carries a bow: +1 to ranged attacks and to ranged defence."),
            ({"to": "attack.ranged", "add": 1}, {"to": "ranged_defence", "add": 1}),
            (BOW, {"kind": "ranged", "nA": 1, "range": 2}),
        ),
    ),
    spreads=(Spread(ATTRIBUTES, by=1, entries=(VL, VE)),),
    given_names=(
        "Abano Adalia Ambato Anceta Apana Arco Bovia Breixo Camala Caturo Cloutia Coroca Deva"
        " Dovilo Eburia Elano Lovesa Madero Medama Navia Nantio Pinta Reburo Sunua Talavo Tongina"
        " Turo Veco Viria Xurxo"
    ),
    family_names=(
        "Areal Bruma Cantil Carqueixa Con Furna Gaivota Illó Laxe Marusía Nordés Orballo Píllara"
        " Ribada Rocío Salseiro Sargazo Treboada Vaga Xunco"
    ),
)
