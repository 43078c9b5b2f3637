"""Who may do what: every command, button and form of every game, tried by those who should be turned away."""

import discord
import pytest
from discord import app_commands

from bot.demo.server import controls
from bot.ui import controls as ui
from rules.campaigns.buttons import Press
from rules.core.engine import CORE_ACTIONS
from rules.core.words.names import handle
from rules.games.registry import RULESETS

Kind = discord.AppCommandOptionType
GM_ONLY = {
    action.kind for rules in RULESETS.values() for action in (*CORE_ACTIONS, *rules.all_actions) if action.by == "gm"
}
GM_ONLY = GM_ONLY - {"campaign create"} | {"campaign delete"}
TURNED_AWAY = ("Only the GM", "for another game")


@pytest.fixture(params=RULESETS)
async def game(club, request):
    await club.script(RULESETS[request.param].demo())
    club.campaign = await club.server.bot.campaigns.find(club.server.channel.id)
    names = {actor.id: name for name, actor in club.server.members.items()}
    state = club.campaign.state
    held = ((seat, key) for seat in state.playing for key in state.seats[seat].members if not state.is_gm(key))
    club.players_by_seat = {seat: names[club.campaign.members[key].user] for seat, key in held}
    return club


def commands(club):
    club.list_every_game()
    return [each for each in club.server.bot.tree.walk_commands() if isinstance(each, app_commands.Command)]


def options(club, command):
    plausible = {
        Kind.boolean: True,
        Kind.user: club.server.member("gm"),
        Kind.attachment: ("a.csv", b"a"),
    }

    def value(option):
        if option.choices:
            return option.choices[0].value
        return max(option.min_value or 1, 1) if option.type is Kind.integer else plausible.get(option.type, "1 day")

    return {each.display_name: value(each) for each in command.parameters if each.required}


async def harmless(club, who, doing):
    """What came of it, having checked that no campaign changed."""
    db = club.server.bot.campaigns.db
    entries = await db.rows("SELECT count(*) FROM journal")
    reply = await club.watch(who, doing)
    assert await db.rows("SELECT count(*) FROM journal") == entries, reply.text
    return reply


async def forge(club, who, id_, channel=None):
    """Press a button with any id at all."""
    channel = channel or club.server.channel
    message = await club.server.bot.get_partial_messageable(channel.id).send(
        view=ui.Layout([[ui.button("Forged", id_)]])
    )
    reply = await harmless(club, who, club.server.member(who).click(message, custom_id=id_))
    assert not reply.form and reply.result.ephemeral, id_
    return reply


def presses(club, prompt):
    """Each answer's id, as a button and as a form, plain and as the GM would send it for a seat."""
    state = club.campaign.state
    for answer in prompt.offered(state)[:6]:
        for seat in (None, *(handle(seat) for seat in prompt.seats[:1])):
            for route in ("answer", "form"):
                yield ui.press_id(route, Press(club.campaign.id, prompt.token, answer.key, seat))


async def check_turned_away(club, who, prompt):
    """For the right reason: a button that is merely out of date proves nothing. A secret one must seem to be so."""
    for id_ in presses(club, prompt):
        said = (await forge(club, who, id_)).text
        if prompt.secret:
            assert "out of date" in said, said
        elif id_.endswith(":") and prompt.seats:
            assert said.startswith("That is for ") and "As GM" not in said, said
        else:
            assert said.startswith("Only the GM") and "can do that" in said, said


async def test_nobody_can_make_a_move_that_is_not_theirs(game):
    """These share a test because they change nothing, and playing a game's opening takes longer than they do."""
    await an_outsider_can_change_nothing(game)
    await a_player_can_act_neither_as_the_gm_nor_for_an_opponent(game)
    await ids_replayed_on_another_server_do_nothing_even_for_the_gm(game)


async def an_outsider_can_change_nothing(game):
    outsider = game.server.member("outsider")
    # Each game's own commands are tried in that game.
    others = {
        each.kind for rules in RULESETS.values() if rules is not game.campaign.rules for each in rules.all_actions
    }
    for command in commands(game):
        if command.qualified_name not in ("campaign join", "campaign chronicle", *others):
            await harmless(
                game, "outsider", outsider.slash(game.server.channel, command.qualified_name, **options(game, command))
            )
    for prompt in game.campaign.position.prompts_with(game.campaign.state.seats):
        if prompt.seats or prompt.gm:
            await check_turned_away(game, "outsider", prompt)


async def a_player_can_act_neither_as_the_gm_nor_for_an_opponent(game):
    (own, who), (opponent, _), *_ = game.players_by_seat.items()
    player, tried = game.server.member(who), 0
    for command in commands(game):
        given = options(game, command)
        if any(each.display_name == "for" for each in command.parameters):
            given["for"] = opponent
        elif command.qualified_name not in GM_ONLY:
            continue
        reply = await harmless(game, who, player.slash(game.server.channel, command.qualified_name, **given))
        assert not reply.public and any(words in reply.text for words in (*TURNED_AWAY, "no player to act for")), (
            reply.text
        )
        tried += 1
    assert tried > 50
    for prompt in game.campaign.position.prompts_with(game.campaign.state.seats):
        if own not in prompt.seats and (prompt.seats or prompt.gm):
            await check_turned_away(game, who, prompt)
    for handler in ("end", "delete"):
        assert "Only the GM" in (await forge(game, who, f"{handler}:{game.campaign.id}")).text


async def ids_replayed_on_another_server_do_nothing_even_for_the_gm(game):
    ids = {each.custom_id for message in game.server.history("gm") for each in controls(message)} - {"status"}
    ids |= {
        f"{handler}:{game.campaign.id}{rest}"
        for handler, rest in (("end", ""), ("delete", ""), ("roster", ":0:0"), ("history", "::"), ("undo", ":3:0:"))
    }
    abroad = game.env.create_guild("Another club")
    game.server.channel = abroad.create_text_channel("campaign")
    game.server.members["gm"] = abroad.add_member(game.server.member("gm").user)
    for id_ in sorted(ids):
        assert "another channel" in (await forge(game, "gm", id_)).text


async def test_a_malformed_id_gets_a_private_answer(war):
    tails = ["", ":", ":x", ":1:x", ":1:x:x", ":1:99:99", ":1:-1:x:x", ":1:a:b:x", f":{'9' * 30}", ":1:2:3:4:5:6"]
    for handler in (*war.server.bot.router.handlers.keys() - {"erase", "keep", "status"}, "nonsense"):
        for tail in tails:
            assert (await forge(war, "outsider", handler + tail)).text


async def test_a_press_replayed_by_its_own_player_does_nothing(war):
    await war.do("rebel", "/attack system name:Hoth")
    confirm = next(controls((await war.do("rebel", "/result winner:Rebels")).public[0])).custom_id
    await war.do("imperial", "press Confirm")
    await war.do("imperial", "/attack system name:Endor")
    await war.do("rebel", "/result winner:Rebels")
    assert "out of date" in (await forge(war, "imperial", confirm)).text


@pytest.mark.parametrize("damaged", [False, True])
async def test_every_autocomplete_answers_whether_the_campaign_is_missing_or_damaged(club, damaged):
    if damaged:
        await club.do("gm", "/campaign create ruleset:civil-war name:Our war")
        await club.server.stop()
        club.sql("UPDATE journal SET state = x'00'")
        await club.server.start()
    completing = [(each, option) for each in commands(club) for option in each.parameters if option.autocomplete]
    sent = len(club.env.http_requests)
    for command, option in completing:
        await club.server.member("gm").autocomplete(
            club.server.channel, command.qualified_name, option.display_name, ""
        )
    answers = [request for request in club.env.http_requests[sent:] if request.path.endswith("/callback")]
    assert len(answers) == len(completing) > 100
