"""A client may send a suggestion's label in place of its value."""

import discord
import pytest

from bot import answering
from bot.ui import inputs
from bot.ui.catalogue import listed
from rules.core.model import Refused
from rules.core.ref import Choice
from rules.games.registry import RULESETS

Kind = discord.AppCommandOptionType


async def test_a_label_is_taken_for_its_value(war):
    (hoth,) = await war.suggest("rebel", "/attack system name:Hoth")
    assert hoth["name"] != "Hoth"
    assert "the battle of Hoth" in (await war.do("rebel", f"/attack system name:{hoth['name']}")).text


async def test_a_label_from_before_a_restart_is_taken_too(war):
    (hoth,) = await war.suggest("rebel", "/attack system name:Hoth")
    (renown, *_) = await war.suggest("gm", "/gm adjust seat:Rebels what:renown")
    (saturday,) = await war.suggest("gm", "/deadline set when:saturday 7pm")
    await war.server.restart()
    assert "the battle of Hoth" in (await war.do("rebel", f"/attack system name:{hoth['name']}")).text
    assert (await war.do("gm", f"/gm adjust seat:Rebels what:{renown['name']} value:3 reason:A gift")).public
    # 19:00 UTC on 3 January 2026.
    assert "<t:1767466800:" in (await war.do("gm", f"/deadline set when:{saturday['name']}")).text


async def test_a_label_whose_figure_has_changed_since_is_still_taken(war):
    (renown, *_) = await war.suggest("gm", "/gm adjust seat:Rebels what:renown")
    for value in (3, 4):
        assert (await war.do("gm", f"/gm adjust seat:Rebels what:{renown['name']} value:{value} reason:A gift")).public


async def test_what_was_never_offered_is_still_refused(war):
    assert "no system called" in await war.refused("rebel", "/attack system name:Hoth: 1 point")


@pytest.mark.parametrize("game", RULESETS)
async def test_every_option_with_suggestions_takes_its_labels(club, game, monkeypatch):
    """The commands themselves are replaced by one that takes nothing but the expected value."""
    await club.script(RULESETS[game].demo())
    expected = {}
    taken = []

    async def picky(values):
        if not expected.items() <= values.items():
            raise Refused("Not that.")
        taken.append(values)
        raise Refused("Taken.")

    run = answering.Labels.run
    monkeypatch.setattr(
        answering.Labels, "run", lambda self, interaction, values, _: run(self, interaction, values, picky)
    )
    # Some options have no label to offer at this point in the campaign.
    narrow = inputs.narrow
    planted = Choice("planted", "Planted: a label")
    monkeypatch.setattr(inputs, "narrow", lambda suggested, typed: narrow([planted, *suggested], typed))
    fillers = {
        Kind.integer: None,
        Kind.boolean: True,
        Kind.user: club.server.member("gm"),
        Kind.attachment: ("a", b"a"),
    }
    channel = club.server.channel
    campaign = await club.server.bot.campaigns.find(channel.id)
    players = [member for member in club.server.members.values() if campaign.seat_of(member.id)]
    tried = 0
    for command, rules, _ in listed(club.server.bot.tree):
        name = command.qualified_name
        # The commands that every game shares are tried in one.
        if (rules.key if rules else "civil-war") != game:
            continue
        needed = {
            each.display_name: each.choices[0].value if each.choices else fillers.get(each.type, "x") or each.min_value
            for each in command.parameters
            if each.required
        }
        for option in (each for each in command.parameters if each.autocomplete):
            askers = (*players[:2], club.server.member("gm"))
            lists = {each: await each.autocomplete(channel, name, option.display_name, "") for each in askers}
            member = max(lists, key=lambda each: len(lists[each]))
            offered = lists[member]
            assert len({each["name"] for each in offered}) == len(offered), f"/{name}: two values share a label"
            *_, choice = (each for each in offered if each["name"] != each["value"])
            expected = {option.name: choice["value"]}
            for remembered in (True, False):
                if not remembered:
                    club.server.bot._answering._offers.clear()
                taken.clear()
                await member.slash(channel, name, **needed | {option.display_name: choice["name"]})
                assert taken, f"/{name} {option.display_name}: {choice}, remembered: {remembered}"
            tried += 1
    assert tried
