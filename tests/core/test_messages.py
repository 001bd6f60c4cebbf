import gettext

import msgspec
import pytest

from broquel.core.messages import (
    CATALOGUE,
    Message,
    Who,
    counted,
    mentioned,
    msg,
    msg_in,
    render,
    tr,
)

HIT = msg("{who} hits: {how}", who=Who("c1", "Iria"), how=msg("{who} falls", who=Who("c2", "Orc")))


class Shouting(gettext.NullTranslations):
    def gettext(self, message):
        return f"{message}!"

    def pgettext(self, context, message):
        return f"{message} ({context})"


@pytest.fixture
def shouting():
    token = CATALOGUE.set(Shouting())
    yield
    CATALOGUE.reset(token)


def test_a_gms_braces_stay_braces():
    assert tr("{a} and {b}", a="{b}", b="{0.__class__}") == "{b} and {0.__class__}"


def test_the_form_follows_the_count():
    assert [str(counted("{n} use", "{n} uses", n)) for n in (0, 1, 2)] == [
        "0 uses",
        "1 use",
        "2 uses",
    ]


def test_combatants_are_found_and_renamed_at_any_depth():
    assert list(mentioned(HIT)) == ["c1", "c2"]
    assert render(HIT, {"c2": "someone"}) == "Iria hits: someone falls"


@pytest.mark.usefixtures("shouting")
def test_a_message_is_translated_when_shown_and_a_gms_text_never():
    shown = [render(words) for words in (HIT, msg_in("roll", "Save"), "Save")]
    assert shown == ["Iria hits: Orc falls!!", "Save (roll)", "Save"]


def test_a_message_survives_storage():
    message = counted("{n} {x}", "{n} {x}s", 2, x=HIT, text="2")
    assert msgspec.json.decode(msgspec.json.encode(message), type=Message) == message
