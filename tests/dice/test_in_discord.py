"""Dice as members use them: commands, the button, mentions and DMs on the simulated server."""

import asyncio
import re
import threading

import pytest

from bot.cogs import dice
from tests.harness.club import labels, picture, text


def total(words):
    return int(re.search(r"→ (\d+)", words)[1])


async def slash(club, who, name, **options):
    return await club.watch(who, club.server.member(who).slash(club.server.channel, name, **options))


async def test_a_roll_needs_no_campaign_and_is_one_request(club):
    reply = await club.do("rebel", "/roll 2D6+3 label:charge")
    faces = re.search(r"2D6: (\d), (\d)", reply.text)
    assert total(reply.text) == int(faces[1]) + int(faces[2]) + 3
    assert "rebel rolls: charge" in text(reply.public[0]) and reply.labels == ["Roll again"]
    assert len(reply.requests) == 1


async def test_chat_rolls_use_the_systems_randomness_and_leave_a_campaign_alone(war, monkeypatch):
    before = war.sql("SELECT count(*) FROM journal")
    monkeypatch.setattr(dice.os, "urandom", lambda size: b"\0" * size)
    assert total((await war.do("rebel", "/roll 20d1000")).text) == 20
    assert war.sql("SELECT count(*) FROM journal") == before


async def test_a_private_roll_stays_private_when_rolled_again(club):
    for line in ("/roll d6 private:true", "press Roll again", "/odds d6 private:true"):
        reply = await club.do("rebel", line)
        assert reply.private and not reply.public
    assert not club.server.history("imperial")


async def test_roll_again_works_a_month_and_a_restart_later_on_the_longest_expression(club):
    typed = ("d1" + "*1+1" * 120 + " # *a_\\b* ").ljust(500, "|")
    first = await slash(club, "rebel", "roll", expression=typed, label="_long_ shot")
    await club.server.restart(down_for=30 * 86400)
    for _ in range(2):
        second = await club.do("imperial", "press Roll again")
        assert total(second.text) == 121
        assert second.text == first.text.replace("rebel rolls", "imperial rolls")


@pytest.mark.parametrize(
    "typed",
    [
        "1000d1000",
        "1000d1000 # " + "*" * 488,
        "1000d1000r1!" + "*999" * 122,
        "1000d6" + " 1+" * 164,
        "d%;" * 166,
        "1>1;" * 125,
        "9red;" * 100,
    ],
    ids=lambda typed: typed[:14],
)
async def test_the_largest_rolls_arrive_in_one_message(club, typed):
    reply = await slash(club, "_" * 32, "roll", expression=typed, label="*" * 600)
    assert len(reply.messages) == len(reply.public) == len(reply.requests) == 1
    assert len(re.findall(r"→ \d+", reply.text)) == max(typed.count(";"), 1)


async def test_faces_that_do_not_fit_are_attached(club):
    reply = await club.do("rebel", "/roll 1000d1000")
    counts = re.findall(r"(\d+)s:\s(\d+)", (await reply.public[0].attachments[0].read()).decode())
    assert sum(int(times) for _, times in counts) == 1000
    assert sum(int(face) * int(times) for face, times in counts) == total(reply.text)


async def test_three_refusals_and_then_a_roll(club):
    assert "1,000 sides" in await club.refused("rebel", "/roll 9999999d999999999")
    assert "2d10→<" in await club.refused("rebel", "/roll 2d10<")
    assert "2d6+→" in await club.refused("rebel", "/roll 2d6+")
    assert 1 <= total((await club.do("rebel", "/roll d6")).text) <= 6


async def test_two_rolls_with_nothing_between_them_are_refused(club):
    assert "1d6 →1d20" in await club.refused("rebel", "/roll 1d6 1d20")


@pytest.mark.parametrize("label", ["@everyone", "<@&123456789012345678>", "_Red_Five_ ||x|| `y` [z](https://a.b)"])
async def test_a_label_is_shown_as_typed_and_pings_nobody(club, label):
    for line in (f"/roll d6 {label}", f"/roll d6 label:{label}", f"say @Adjutant d6 # {label}", f"/odds d6 {label}"):
        reply = await club.do("rebel", line)
        embed = reply.public[0].embeds[0]
        markdown = f"{embed.title}\n{embed.description}"
        assert not re.search(r"@everyone|(?<!\\)[<_|`\[]", embed.title + embed.description.partition("\n")[0])
        assert label in re.sub(r"\\(.)|\u200b", r"\1", markdown)
        assert not reply.pinged


@pytest.mark.parametrize(
    "said", ["@Adjutant 2D6", "@Adjutant, roll 2d6", "2d6 @Adjutant", "Charge! @Adjutant 2d6", "@Adjutant `2d6`"]
)
async def test_a_mention_rolls(club, said):
    reply = await club.do("rebel", f"say {said}")
    assert "2D6 →" in reply.text and 2 <= total(reply.text) <= 12
    assert "2D6 →" in (await club.do("rebel", "press Roll again")).text


async def test_no_privileged_intent_is_asked_for_and_chat_is_left_alone(club):
    intents = club.server.bot.intents
    assert not (intents.message_content or intents.members or intents.presences)
    for said in ("2d6", "thanks @Adjutant", "ask @Adjutant for the map"):
        assert not (await club.do("rebel", f"say {said}")).requests
    assert "Try 2D6+3" in (await club.do("rebel", "say @Adjutant")).text
    assert "2d6+→" in (await club.do("rebel", "say @Adjutant 2d6+")).text


async def test_a_channel_where_the_bot_cannot_post_does_no_harm(club):
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=1)
    assert not (await club.do("rebel", "say @Adjutant d6")).messages
    assert (await club.do("rebel", "say @Adjutant d6")).public


async def test_a_dm_rolls_with_or_without_a_mention_or_a_command(club):
    user = club.server.member("rebel").user
    for said, value in (("3d1", 3), (f"{club.server.bot.user.mention} 4d1", 4)):
        await user.send_dm(said)
        assert total(text(user.dm_channel.last_message)) == value
    assert total(text((await user.click(user.dm_channel.last_message, label="Roll again")).response.message)) == 4
    assert total(text((await user.slash("roll", expression="5d1")).response.message)) == 5
    assert "Mean: 3.5" in text((await user.slash("odds", expression="d6")).response.message)
    assert "2d6+→" in (await user.slash("roll", expression="2d6+")).response.content


async def test_odds_come_with_their_chart_in_one_request(club):
    reply = await club.do("rebel", "/odds 2d6")
    assert "Mean: 7" in reply.text and "7: 16.7% (1/6) · 58.3% (7/12)" in reply.text
    assert len(reply.requests) == 1 and not labels(reply.public[0])
    one = await picture(reply.public[0])
    both = await club.do("rebel", "/odds 2d6; d1")
    assert "Mean: 7" in both.text and "Mean: 1" in both.text
    assert (await picture(both.public[0])).size == (one.width, 2 * one.height)


async def test_odds_past_the_limit_are_refused_in_private(club):
    assert "more than a second" in await club.refused("rebel", "/odds 1000d1000")
    assert "2d6+→" in await club.refused("rebel", "/odds 2d6+")


@pytest.mark.parametrize("private", [False, True])
async def test_large_odds_are_deferred_while_the_event_loop_runs_on(club, monkeypatch, private):
    loop = asyncio.get_running_loop()
    work = dice._odds_card
    deferred = threading.Event()
    defer = dice.discord.InteractionResponse.defer

    async def noted(self, **options):
        await defer(self, **options)
        loop.call_soon(deferred.set)

    def slow(rolls):
        assert deferred.wait(10), "the event loop was held up"
        return work(rolls)

    monkeypatch.setattr(dice, "_odds_card", slow)
    monkeypatch.setattr(dice.discord.InteractionResponse, "defer", noted)
    reply = await slash(club, "rebel", "odds", expression="100d100", private=private)
    (message,) = reply.private if private else reply.public
    assert "Mean: 5050" in text(message) and message.attachments


async def test_small_odds_that_are_held_up_are_still_acknowledged_in_time(club, monkeypatch):
    draw = dice.Dice._odds

    async def late(self, rolls, **how):
        await asyncio.sleep(0.5)
        return await draw(self, rolls, **how)

    monkeypatch.setattr(dice.Dice, "_odds", late)
    await club.server.member("rebel").slash(club.server.channel, "odds", expression="d6")
    await club.server.skip(6)
    assert "Mean: 3.5" in text(club.server.history("imperial")[-1])
