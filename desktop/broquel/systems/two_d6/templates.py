"""The templates and names that come with the 2d6 game. They are Broquel's own, not the text's."""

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
from broquel.systems.hit_points import HP
from broquel.systems.two_d6.sheet import ATTRIBUTES, SKILLS

STOCK = NpcDefaults(
    templates=(
        NpcTemplate(
            VETERAN,
            msg("Has lived through many fights: +2 to every skill, and 4 more hit points."),
            ({"to": "skill", "add": 2}, {"to": "hp", "add": 4}),
        ),
        NpcTemplate(
            CAPTAIN,
            msg("Leads from the front: +1 to attacks and Defence, +2 initiative, +8 hit points."),
            (
                {"to": "attack", "add": 1},
                {"to": "defence", "add": 1},
                {"to": "initiative", "add": 2},
                {"to": "hp", "add": 8},
            ),
        ),
        NpcTemplate(
            ARCHER,
            msg("Carries a bow: +2 to ranged attacks, and −1 in melee."),
            ({"to": "attack.ranged", "add": 2}, {"to": "attack.melee", "add": -1}),
            (BOW, {"kind": "ranged", "damage": "1d6+1", "type": "P", "range": 20}),
        ),
    ),
    spreads=(Spread(ATTRIBUTES, by=1), Spread(SKILLS, by=1), Spread(HP, share=0.2)),
    given_names=(
        "Afonso Aldara Anxo Baia Bento Brais Catuxa Duarte Eiró Elvira Estevo Fiz Froila Gonçalo"
        " Guiomar Ilduara Lopo Mécia Mendo Nuno Ordoño Ouroana Paio Roi Sancha Sueiro Tareixa"
        " Urraca Vasco Xoana"
    ),
    family_names=(
        "Abeleira Barrocal Brañas Cardal Corvo Couto Fontán Fragoso Gándara Lameiro Lobato Outeiro"
        " Pedrouzo Penedo Regueiro Salgado Seixas Silvar Toxal Valado"
    ),
)
