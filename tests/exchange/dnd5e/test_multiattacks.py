import pytest

from broquel.exchange.dnd5e.multiattack import MultiattackReader

READER = MultiattackReader(
    [
        {"name": "Hoof", "damage": "1"},
        {"name": "Rusty Hook", "damage": "1"},
        {"name": "Sling", "damage": "1", "kind": "ranged"},
    ],
    [{"name": "Howl"}],
)
IBERIAN = MultiattackReader([{"name": n, "damage": "1"} for n in ("Garra", "Mordida", "Arco")], [])


def read(text, reader=READER):
    """Such as "Hoof2 Hook1 | Sling2", in alphabetical order."""
    routines = reader.read(text).value
    shown = (" ".join(sorted(f"{name.split()[-1]}{n}" for name, n in each)) for each in routines)
    return " | ".join(sorted(shown))


@pytest.mark.parametrize(
    "text",
    [
        "It makes three attacks: two with its hooves, one with its hook.",
        "The hoof beast makes two hoof attacks and a hook attack.",
        "It attacks twice with its hooves and once with its hook.",
        "It makes two attacks with its hooves and one attack with its rusty hook.",
        "It makes 3 attacks - 2 hoof, 1 hook",
        "It makes two hoof attacks. It can also make one hook attack.",
        "It makes one hook attack, followed by two hoof attacks.",
        "It makes three attacks, two of which are with its hooves and one with its hook.",
        "2 hooves and 1 hook",
        "Hoof x2, Hook",
        "It makes two hoof attacks and one hook attack. It can't hit one target twice.",
    ],
)
def test_attacks_joined_by_and_are_added_up(text):
    assert read(text) == "Hoof2 Hook1"


@pytest.mark.parametrize(
    "text",
    [
        "It makes two attacks with its hooves, or alternatively two with its sling.",
        "It makes two hoof attacks or uses its Sling twice.",
        "It makes two hoof attacks; alternatively, it makes two sling attacks.",
        "It makes two hoof attacks. Or it makes two sling attacks.",
        "It makes two hoof attacks. It can make two sling attacks instead.",
        "It makes two hoof attacks. At a distance, it makes two sling attacks.",
        "It makes either two hoof attacks or else two ranged attacks.",
        "It makes two attacks with either its hooves or its sling.",
        "It makes two attacks with a hoof or a sling.",
        "It makes two hoof or sling attacks.",
        "It attacks twice with its hooves, or twice with its sling.",
        "It makes two attacks: two with its hooves OR two with its sling.",
        "In horse form it makes two hoof attacks. In human form, it makes two sling attacks.",
        "It makes two hoof attacks, or if it is far off, two sling attacks.",
    ],
)
def test_alternatives_are_never_added_up(text):
    assert read(text) == "Hoof2 | Sling2"


@pytest.mark.parametrize(
    "text",
    [
        "It makes two hoof attacks, one of which it can swap for a hook attack.",
        "It makes two hoof attacks, one of which can be replaced by a hook attack.",
        "It makes two hoof attacks, one of which may be a hook attack.",
        "It makes two hoof attacks and can replace one of them with its hook.",
        "It makes two hoof attacks. It can substitute a hook attack for one hoof attack.",
        "It makes two hoof attacks. It can use its hook in place of one of them.",
        "It makes two hoof attacks, and can use its hook instead of one hoof attack.",
        "It makes two hoof attacks. It may forgo one hoof attack to make a hook attack.",
        "It makes two hoof attacks. Instead of one hoof attack, it can use its hook.",
        "It makes two hoof attacks (it can trade one for a hook attack).",
        "It makes two hoof attacks. One of these can be a hook attack.",
        "It makes two melee attacks, only one of which can be a hook.",
    ],
)
def test_a_replacement_adds_no_attack(text):
    assert read(text) == "Hoof1 Hook1 | Hoof2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It can use its Howl. It then makes two hoof attacks.", "Hoof2 Howl1"),
        ("It makes two melee attacks.", "Hoof2 | Hook2"),
        ("It makes two attacks with its hoof and its hook.", "Hoof1 Hook1"),
        ("It makes two hoof attacks or a hook attack.", "Hoof2 | Hook1"),
        ("It makes two melee attacks, each one with a different weapon.", "Hoof1 Hook1"),
        ("It uses Howl. It makes two hoof or two sling attacks.", "Hoof2 Howl1 | Howl1 Sling2"),
        (
            "It makes two attacks, using Hoof or Sling in any combination, and it uses Howl.",
            "Hoof1 Howl1 Sling1 | Hoof2 Howl1 | Howl1 Sling2",
        ),
        (
            "It makes one Hook attack and two more, using Hoof or Sling in any combination.",
            "Hoof1 Hook1 Sling1 | Hoof2 Hook1 | Hook1 Sling2",
        ),
        (
            "It makes three attacks: one with its hook and two hoof or two sling attacks.",
            "Hoof2 Hook1 | Hook1 Sling2",
        ),
        (
            "It makes two attacks: one with its hook and one with its hoof or two with its sling.",
            "Hoof1 Hook1 | Sling2",
        ),
        (
            "It makes two Hoof attacks. It can replace any attack with a use of Howl.",
            "Hoof1 Howl1 | Hoof2 | Howl2",
        ),
        ("It makes two Hoof attacks and uses Howl or Spellcasting.", "Hoof2 Howl1"),
    ],
)
def test_fixed_attacks_go_with_every_choice(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("O urso faz três ataques: um com a mordida e dois com as garras.", "Garra2 Mordida1"),
        (
            "O urso realiza dois ataques de garra ou, alternativamente, dois com o arco.",
            "Arco2 | Garra2",
        ),
        ("O urso ataca duas vezes com as garras.", "Garra2"),
        (
            "O urso faz dois ataques de garra. Ele pode substituir um dos ataques por uma mordida.",
            "Garra1 Mordida1 | Garra2",
        ),
        ("El oso realiza dos ataques con sus garras o dos con su arco.", "Arco2 | Garra2"),
        ("El oso hace dos ataques con su garra o su arco.", "Arco2 | Garra2"),
        ("El oso hace dos ataques de garra, o bien uno de mordida.", "Garra2 | Mordida1"),
        (
            "El oso hace dos ataques de garra, uno de los cuales puede sustituir por una mordida.",
            "Garra1 Mordida1 | Garra2",
        ),
    ],
)
def test_portuguese_and_spanish_share_the_grammar(text, expected):
    assert read(text, IBERIAN) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It makes 1d4 hoof attacks.",
        "It makes three attacks: one with its hoof and two with its tail.",
        "It makes four attacks: one with its hoof and two with its hook.",
        "It makes one hoof attack and one tail attack.",
    ],
)
def test_a_multiattack_is_read_whole_or_not_at_all(text):
    assert (READER.read(text).value, READER.read(text).left) == ([], text)


def test_what_no_routine_holds_is_left_over():
    assert READER.read("It makes two hoof attacks.").left == ""
    assert READER.read("It makes two hoof attacks. It then vanishes.").left == "It then vanishes."
