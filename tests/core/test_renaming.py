"""Renaming a seat at any moment of any game, and what must go on working afterwards."""

import json
import random
import re
from contextlib import suppress

import pytest

from rules.campaigns import buttons, history
from rules.core.battles.results import Result
from rules.core.model import Refused
from rules.core.seats.renaming import Rename
from rules.core.seats.seating import Join
from rules.core.undo.adjust import Adjust
from rules.core.undo.journal import standing
from rules.games.necromunda.gangs.bookkeeping import Hire
from rules.games.necromunda.gangs.founding import Found
from rules.games.planetary_empires.rounds.declarations import QueueTargets
from rules.games.registry import RULESETS
from tests.games.club import test_random_play as club
from tests.games.club.season import Season
from tests.games.necromunda import test_random_play as necromunda
from tests.games.pilots import test_random_play as pilots
from tests.games.planetary_empires import test_random_play as planet
from tests.harness.corrections import game, on_disk, take_back
from tests.harness.table import GM, Table, words

PLAYED = {
    "necromunda": lambda seed: necromunda.play(seed),
    "pilots": lambda seed: pilots.play(seed, steps=250)[0],
    "planetary-empires": lambda seed: planet.play(seed + 4, moves=220),
    "club": lambda seed: club.play("territories", seed),
    "round robin": lambda seed: club.play("round-robin", seed),
}
# What was written down at the time, as history was, and the ids that were made from entries' labels.
RECORDS = {"formerly", "rolled", "freed", "lines", "receipt", "id"}


def without_records(value):
    if isinstance(value, dict):
        return {key: without_records(each) for key, each in value.items() if key not in RECORDS}
    return [without_records(each) for each in value] if isinstance(value, list) else value


def shown(rules, state):
    reports = rules.reports
    cards = [reports.standings(state).card, reports.map(state, None), *(reports.roster(state, s) for s in state.seats)]
    lines = [*map(words, cards), *(card.picture.data for card in cards if card.picture), *reports.honours(state)]
    lines += [f"{fact.seat} {fact.what} {fact.value}" for fact in rules.all_facts(state)]
    for prompt in (*rules.prompts(state), *(menu for seat in state.seats for menu in rules.own_menus(state, seat))):
        lines += [prompt.line(state), *(answer.label for answer in prompt.answers)]
    return "\n".join([*lines, *reports.status(state, None)])


def at(played, index):
    """The game as it stood after that move."""
    table = Table(played.rules, start=False)
    table.keys, table.secret, table.moves = played.keys, played.secret, played.moves[: index + 1]
    table.now, table.last = table.moves[-1][0].now, table.moves[-1][1]
    return table


def wander(table, rng, moves):
    for _ in range(moves):
        if prompts := [each for each in table.prompts if each.answers and each.seats]:
            with suppress(Refused):
                table.answer_at_random(rng, rng.choice([each for each in prompts if not each.optional] or prompts))


@pytest.mark.parametrize("name", PLAYED)
async def test_a_seat_can_be_renamed_at_any_moment(name, request, tmp_path_factory):
    for seed in range(request.config.getoption("campaigns") or 1):
        played, rng = PLAYED[name](seed), random.Random(seed)
        live = [index for index, (_, each) in enumerate(played.moves) if each.position.state.phase == "live"][2:]
        for index in live[:: len(live) // 20 + 1]:
            table = at(played, index)
            before = table.last.position
            new = {seat: f"Quux{number}" for number, seat in enumerate(before.state.playing)}
            old = re.compile(rf"\b({'|'.join(new)})\b")
            for seat, name_ in new.items():
                table.do(GM, Rename, for_=seat, name=name_)
            # The test's names are nothing else's, so a plain replacement gives what is right.
            expected = old.sub(lambda found, new=new: new[found[0]], json.dumps(without_records(game(before.state))))
            assert without_records(game(table.state)) == json.loads(expected)
            assert not old.findall(shown(table.rules, table.state))
            for prompt in before.prompts:
                now = table.last.position.by_token[prompt.token]
                keys = {key for answer in now.answers for key in answer.keys(table.state)}
                assert {answer.key for answer in prompt.answers} <= keys, prompt

        table = at(played, live[len(live) // 2])
        earlier = table.last.entry.label
        seat = rng.choice(table.state.playing)
        renaming = table.do(GM, Rename, for_=seat, name="Quux").entry.label
        wander(table, rng, 25)
        assert table.moves[-1][1].entry.label != renaming
        async with on_disk(table, tmp_path_factory.mktemp("game")) as (campaigns, campaign, gm):
            played_on = without_records(game(campaign.state, gm.now))
            undone = await take_back(campaigns, campaign, gm, renaming)
            assert standing((await campaigns.journal(campaign)).undos).struck == {renaming}
            assert json.dumps(without_records(game(campaign.state))) == json.dumps(played_on).replace("Quux", seat)
            await take_back(campaigns, campaign, gm, undone)
            assert without_records(game(campaign.state)) == played_on
            undone = await take_back(campaigns, campaign, gm, earlier)
            assert "Quux" in campaign.state.seats
            await take_back(campaigns, campaign, gm, undone)
            assert without_records(game(campaign.state)) == played_on


def test_a_fighter_or_a_team_of_the_same_name_keeps_it():
    hive = Table(RULESETS["necromunda"], "Grim", "Grim Dogs", start=False)
    hive.do("Grim", Found, rating=900, credits=100)
    hive.do("Grim", Hire, name="Grim", cost=50)
    hive.do("Grim", Rename, name="Jolly")
    assert hive.state.playing == ["Jolly", "Grim Dogs"]
    assert [fighter.name for fighter in hive.state.gangs["Jolly"].fighters] == ["Grim"]

    team = Season("team-map").state.book.teams[0]
    season = Season("team-map")
    season.do("late", Join, name=team)
    owners = season.state.owners
    season.do("late", Rename, name="Late")
    assert team in owners.values() and season.state.owners == owners


def test_a_name_within_another_is_left_alone_and_a_doubles_side_follows():
    season = Season("league", "Ann Bo Cy")
    season.do("Di", Join, name="Ann Lee")
    season.pair("Ann & Bo v Ann Lee & Cy")
    season.do("Ann", Rename, name="Anne")
    (battle,) = season.state.battles.values()
    assert (battle.title, battle.sides) == (
        "Anne & Bo v Ann Lee & Cy",
        {"Anne & Bo": "Anne", "Ann Lee & Cy": "Ann Lee"},
    )
    season.do(GM, Result, winner="Anne & Bo")
    assert [player.season.wins for player in season.state.players.values()] == [1, 1, 0, 0]


def test_a_new_name_brings_no_new_dice():
    def territories(name):
        hive = Table(RULESETS["necromunda"], "Grim", start=False)
        if name != "Grim":
            hive.do("Grim", Rename, name=name)
        hive.do("Grim", Found, rating=900)
        return hive.state.gangs[name].controlled

    assert territories("Grim") == territories("Jolly") == territories("Lucky")


@pytest.mark.parametrize(
    ("who", "values", "why"),
    [
        ("Ann", {"name": "bo"}, "The name Bo is taken"),
        ("Ann", {"name": "Cy"}, "as Cyd was once called that"),
        ("new", None, "as Cyd was once called that"),
        ("Ann", {"name": "A guest"}, "is taken"),
        ("Ann", {"name": "draw"}, "is taken"),
        ("Ann", {"name": "Ann"}, "already called"),
        ("Ann", {"name": "x" * 41}, "at most 40"),
        ("Ann", {"name": "Mine", "for_": "Bo"}, "Only the GM"),
        ("Ann", {"name": "Mine", "campaign": True}, "Only the GM"),
    ],
)
def test_refusals(who, values, why):
    season = Season("league")
    season.do("Cy", Rename, name="Cyd")
    with pytest.raises(Refused, match=why):
        season.do(who, Rename, **values) if values else season.do(who, Join, name="Cy")


@pytest.mark.parametrize("key", ["civil-war", "imperial-storm"])
def test_fixed_sides_keep_their_names_and_the_gm_renames_the_campaign(key):
    side = RULESETS[key].seating.sides[0]
    table = Table(RULESETS[key], side, start=False)
    with pytest.raises(Refused, match="keeps its name"):
        table.do(side, Rename, name="Us")
    table.do(GM, Rename, name="Winter War")
    assert table.state.name == "Winter War"


async def test_history_and_old_buttons_follow_the_seat(tmp_path):
    season = Season("league")
    season.do(GM, Adjust, seat="Ann", what="points", value="5", reason="Painting")
    season.pair("Ann v Bo")
    prompt = next(each for each in season.prompts if "Ann won" in (answer.label for answer in each.answers))
    old_button = next(answer for answer in prompt.answers if answer.label == "Ann won")
    renaming = season.do("Ann", Rename, name="Anne").entry.label
    async with on_disk(season, tmp_path) as (campaigns, campaign, _):
        ann = season.key("Ann")
        answer, _ = buttons.resolve(campaign, ann, buttons.Press(campaign.id, prompt.token, old_button.key))
        assert answer.label == "Anne won"
        journal = await campaigns.journal(campaign)
        page = words((await history.page(journal, ann, "Anne", None)).card)
        assert "Anne, points: 0 → 5" in page and "Ann is now called Anne" in page
        assert "→" not in words(await history.whole(journal, ann, journal.index[renaming]))


async def test_a_secret_entry_stays_its_seats_own_under_its_old_label(tmp_path):
    table = planet.play(0, moves=0)
    mine, rival = table.state.playing
    for hex_ in table.state.land:
        with suppress(Refused):
            table.do(mine, QueueTargets, first=hex_)
            break
    label = table.last.entry.label
    table.do(mine, Rename, name="Quux")
    async with on_disk(table, tmp_path) as (campaigns, campaign, _):
        journal = await campaigns.journal(campaign)
        assert label.startswith(f"{mine}-")
        card = await history.whole(journal, table.key(mine), history.find(journal, table.key(mine), label))
        assert hex_ in words(card)
        with pytest.raises(Refused, match="no entry"):
            history.find(journal, table.key(rival), label)
