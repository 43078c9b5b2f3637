"""What every game's forms share: a way back in, fitting controls, long lists and numbers."""

import sqlite3
from typing import Annotated, Literal

import pytest
from discord import ComponentType

from bot.demo.player import form_fields
from bot.ui.forms import Form
from rules.core.action import Action, Option
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.ref import Choice
from rules.games.registry import RULESETS

AGAIN = "press Open the form again"
CREW = [Choice(f"Mate {number}", f"Crew: Mate {number} · 2 GC") for number in range(1, 51)]
CARDS = [*CREW, Choice("Ion Bomb", "Bomb: Ion Bomb · 2 GC"), Choice("Mine", "Bomb: Mine · 3 GC")]
STORY = ('Ünï *_`" @everyone <@1> \\ 🎲 ' * 200)[:3999] + "."


def read(upload):
    if upload.data != b"good":
        raise Refused("That is the wrong file.")
    return "good"


class Order(Action):
    """Has a field of each kind, and is refused unless the test allows it."""

    kind = "order"
    slash = False
    rolls = True

    story: Annotated[str | None, Option("Any text", long=True)] = None
    credits: Annotated[int, Option("A number")] = 7
    pace: Annotated[Literal["slow", "fast"], Option("One of two")] = "slow"
    flank: Annotated[Literal["left", "right"] | None, Option("Or neither")] = None
    armed: Annotated[bool, Option("Yes or no")] = True
    ships: Annotated[str | None, Option("Several", lambda *_: ["Ash", "Birch", "Cedar"], many=True)] = None
    item: Annotated[str | None, Option("One of many", lambda *_: CARDS)] = None
    items: Annotated[str | None, Option("Several of many", lambda *_: CARDS, many=True)] = None
    file: Annotated[str | None, Option("A file", reads=read)] = None

    def apply(self, state, ctx):
        Order.seen.append(self)
        if Order.refusal:
            raise Order.refusal
        ctx.tell(EVERYONE, Card(title="Ordered"))


FORMS = {
    "Write": ("story", "pace", "armed", "ships"),
    "Count": ("credits", "flank"),
    "Shop": ("item",),
    "Stock up": ("items",),
    "Cramped": ("item", "credits", "pace", "armed"),
    "Send": ("file", "credits"),
}


@pytest.fixture(autouse=True)
def orders(monkeypatch):
    """Gives the Rebels those forms."""
    rules = type(RULESETS["civil-war"])
    prompts = rules.prompts
    menu = Menu("orders", answers=[Answer(label, Order, ask=ask) for label, ask in FORMS.items()], seats=("Rebels",))
    monkeypatch.setattr(rules, "prompts", lambda self, state: [*prompts(self, state), menu])
    monkeypatch.setattr(Order, "seen", [], raising=False)
    monkeypatch.setattr(Order, "refusal", None, raising=False)


async def opened(war, label):
    await war.do("rebel", "/status")
    return form_fields((await war.do("rebel", f"press {label}")).form)


async def reopened(war):
    return form_fields((await war.do("rebel", AGAIN)).form)


def offered(fields):
    return [option["value"] for field in fields.values() for option in field.get("options", ())]


def ticked(fields):
    return [option["value"] for field in fields.values() for option in field.get("options", ()) if option["default"]]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_refused_form_opens_again_with_all_that_was_entered(war, restart):
    Order.refusal = Refused("Not yet.")
    await opened(war, "Write")
    refusal = await war.do("rebel", f"fill story:{STORY} pace:fast armed:no ships:Ash, Cedar dice:3 5")
    assert refusal.text == "Not yet." and not refusal.public and len(refusal.requests) == 1
    if restart:
        await war.server.restart()
    fields = await reopened(war)
    assert len(STORY) == 4000 and fields["story"]["value"] == STORY
    assert ticked(fields) == ["fast", "Ash", "Cedar"]
    assert not fields["armed"].get("default")
    assert fields["dice"]["value"] == "3 5"
    Order.refusal = None
    assert "Ordered" in (await war.do("rebel", "fill dice:")).text
    assert (Order.seen[-1].pace, Order.seen[-1].armed, Order.seen[-1].ships) == ("fast", False, "Ash, Cedar")


async def test_a_field_that_was_emptied_stays_empty_and_a_fault_of_ours_loses_nothing(war, errors):
    Order.refusal = sqlite3.OperationalError("disk full")
    assert (await opened(war, "Count"))["credits"]["value"] == "7"
    assert "could not save" in await war.refused("rebel", "fill credits: flank:left")
    fields = await reopened(war)
    assert "value" not in fields["credits"] and ticked(fields) == ["left"]
    assert len(errors) == 1
    errors.clear()


async def test_a_wrong_file_can_be_replaced(war, tmp_path):
    (tmp_path / "bad").write_text("bad")
    (tmp_path / "good").write_text("good")
    await opened(war, "Send")
    assert "wrong file" in await war.refused("rebel", f"fill file:{tmp_path / 'bad'} credits:12")
    await reopened(war)
    assert "Ordered" in (await war.do("rebel", f"fill file:{tmp_path / 'good'}")).text
    assert Order.seen[-1].credits == 12


async def test_table_dice_outside_a_campaign_open_again_too(club):
    await club.do("rebel", "/jump skill:5 astromech:yes dice:crit hit hit")
    await club.do("rebel", "press Jump: turn 2 (table dice)")
    await club.refused("rebel", "fill dice:banana")
    assert (await reopened(club))["dice"]["value"] == "banana"


async def test_short_lists_are_radio_buttons_and_checkboxes(war):
    fields = await opened(war, "Write") | await opened(war, "Count")
    kinds = [ComponentType(fields[name]["type"]).name for name in ("pace", "armed", "ships", "flank")]
    assert kinds == ["radio_group", "checkbox", "checkbox_group", "select"]
    assert ticked(fields) == ["slow"] and fields["armed"]["default"]


async def test_the_only_choice_starts_as_chosen_unless_the_field_may_be_left_empty_and_an_empty_list_says_so():
    class Pick(Action):
        kind = "pick"

        needed: Annotated[str, Option("One of one", lambda *_: ["Ash"])]
        spare: Annotated[str | None, Option("Or none", lambda *_: ["Birch"])] = None
        lacking: Annotated[str, Option("One of none", lambda *_: [])]

    modal = Form(Answer("Pick", Pick, ask=("needed", "spare", "lacking"))).modal("pick", {})
    fields = form_fields(modal.to_dict())
    assert ticked(fields) == ["Ash"] and "nothing to choose" in fields["lacking"]["placeholder"]


async def test_a_long_list_is_in_order_under_labels_that_tell_its_menus_apart(war):
    fields = await opened(war, "Shop")
    assert [field["label"] for field in fields.values()] == [
        "Item: type a name",
        "List 1 of 3: Bomb and Crew",
        "List 2 of 3: Crew, Mate 17 to Mate 34",
        "List 3 of 3: Crew, Mate 35 to Mate 50",
        "Table dice (optional)",
    ]
    assert offered(fields) == ["Ion Bomb", "Mine", *(each.value for each in CREW)]


@pytest.mark.parametrize("form", ["Shop", "Cramped"])
async def test_a_long_list_is_narrowed_by_kind_or_by_part_of_a_name_and_never_guessed(war, form):
    await opened(war, form)
    assert "2 choices for “bomb”: Ion Bomb and Mine" in await war.refused("rebel", "fill item:bomb")
    assert offered(await reopened(war))[:2] == ["Ion Bomb", "Mine"]
    await war.do("rebel", "fill item:Mine")
    await opened(war, form)
    await war.refused("rebel", "fill item:ion")
    assert "Ion Bomb" in ticked(await reopened(war))
    await war.do("rebel", "fill")
    assert [each.item for each in Order.seen] == ["Mine", "Ion Bomb"]


async def test_a_search_for_one_more_keeps_those_already_chosen(war):
    await opened(war, "Stock up")
    await war.refused("rebel", "fill items:Mate 2, Mate 40, bomb")
    fields = await reopened(war)
    assert offered(fields) == ["Ion Bomb", "Mine", "Mate 2", "Mate 40"]
    assert ticked(fields) == ["Mate 2", "Mate 40"]


async def test_a_typed_name_works_though_it_begins_another_and_never_overrides_a_choice(war):
    async def submit(values):
        await opened(war, "Shop")
        return await war.watch("rebel", war.server.member("rebel").submit_modal(war.players["rebel"].form, values))

    assert "Ordered" in (await submit({"item:typed": "mate 1"})).text
    assert "just one: you gave Mine and Mate 3" in (await submit({"item:typed": "Mate 3", "item": ["Mine"]})).text
    fields = await reopened(war)
    assert fields["item:typed"]["value"] == "Mate 3" and ticked(fields) == ["Mine"]
    assert [each.item for each in Order.seen] == ["mate 1"]


async def test_numbers_are_read_as_people_write_them(war):
    written = {"1,010": 1010, "1 010": 1010, "1\u202f010": 1010, "1.000": 1000, "1’010": 1010, "−1,000,000": -(10**6)}
    written |= {"+2": 2, "12.0": 12, "１２": 12}
    for typed, meant in written.items():
        await opened(war, "Count")
        await war.do("rebel", f"fill credits:{typed}")
        assert Order.seen.pop().credits == meant
    for typed in ("1,5", "1.5", "10 20", "1, 010", "0.100", "1,000.500", "1010,000"):
        await opened(war, "Count")
        assert "could be a fraction, or more than one number" in await war.refused("rebel", f"fill credits:{typed}")
