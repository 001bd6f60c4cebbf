"""The templates and names that come with the d20 game. They are Broquel's own, not the text's."""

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
from broquel.systems.d20.sheet import ATTRIBUTES
from broquel.systems.hit_points import HP

# They change the results and not the scores, so that they count in a typed stat block too.
STOCK = NpcDefaults(
    templates=(
        NpcTemplate(
            VETERAN,
            msg("Has lived through many fights: +1 to attacks, damage and saves, +10 hit points."),
            (
                {"to": "attack", "add": 1},
                {"to": "damage", "add": 1},
                {"to": "save", "add": 1},
                {"to": "hp", "add": 10},
            ),
        ),
        NpcTemplate(
            CAPTAIN,
            msg("Leads from the front: +2 to attacks, damage, AC and initiative, +20 hit points."),
            (
                {"to": "attack", "add": 2},
                {"to": "damage", "add": 2},
                {"to": "defence", "add": 2},
                {"to": "initiative", "add": 2},
                {"to": "hp", "add": 20},
            ),
        ),
        NpcTemplate(
            ARCHER,
            msg("Carries a bow: +2 to ranged attacks, and −1 in melee."),
            ({"to": "attack.ranged", "add": 2}, {"to": "attack.melee", "add": -1}),
            (BOW, {"kind": "ranged", "damage": "1d6", "type": "piercing", "range": 16}),
        ),
    ),
    spreads=(Spread(ATTRIBUTES, by=2), Spread(HP, share=0.25)),
    given_names=(
        "Akane Arvo Berrin Chiyo Daigo Dessa Emiko Fenna Goro Halda Hisao Ilsa Isamu Jorun Kaede"
        " Korrin Lissa Maro Michi Nami Odo Ren Rurik Sayo Tamsin Tetsu Ume Varro Yori Zenna"
    ),
    family_names=(
        "Akiyama Brandel Corvane Dunmor Eskarn Fujino Garrow Hayase Ishida Karsk Kuroda Lorrin"
        " Morikawa Norrel Okabe Quarrin Shirai Takane Ulvar Vessel"
    ),
)
