"""A club of 14 plays three nights. Once the GM has set the campaign up, nobody types a command."""

import re
from collections import Counter

from tests.bot.test_night import cards
from tests.harness.club import labels, text

MEMBERS = [f"m{number:02}" for number in range(14)]


async def tap(club, who, label, **typed):
    """Press a button. Fill in its form, if it has one."""
    reply = await club.do(who, f"press {label}")
    if reply.form:
        reply = await club.do(who, "fill " + " ".join(f"{name}:{value}" for name, value in typed.items()))
    assert reply.public, reply.text
    return reply


async def roll_call(club, absent):
    """From the end of one night to the next one's tables. Returns each table's players."""
    await club.skip("4 days")
    for who in MEMBERS:
        await tap(club, who, "Can't" if who in absent else "I'm coming")
    posted = [each for each in (await club.skip("2 days")).public if "tables" in each.embeds[0].title]
    assert all(len(labels(card)) <= 5 for card in posted)
    return re.findall(r"Table \d+: (m\d\d).* v (m\d\d)", "\n".join(map(text, posted)))


async def test_a_league_pairs_those_who_have_played_least_and_never_met(club):
    await club.do("gm", "/campaign create ruleset:club name:League")
    for who in MEMBERS:
        await tap(club, who, "Join", name=who)
    await tap(club, "gm", "Start")
    await club.do("gm", "/night set when:wednesday 10pm every:1 week")
    met = Counter()
    for absent, without_a_game in (([], 0), (["m00", "m01", "m02"], 1), (["m13"], 1)):
        tables = await roll_call(club, absent)
        playing = [who for table in tables for who in table]
        assert len(set(playing)) == len(playing) == 14 - len(absent) - without_a_game
        assert not set(playing) & set(absent)
        for number, (opener, rival) in enumerate(tables, 1):
            await tap(club, opener, f"Table {number}: Challenge")
            await tap(club, rival, "Accept")
            await tap(club, opener, f"{opener} won", score="85-60")
            await tap(club, rival, "Confirm")
            met[frozenset((opener, rival))] += 1
        await club.skip("1 day")
    assert {"m00", "m01", "m02"} <= set(playing), "those who missed a night must not be the ones left out"
    assert len(met) == 7 + 5 + 6 and len(cards(club, "Club night: who")) == 3


async def test_a_civil_war_fills_its_tables_with_those_who_have_not_flown(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:War")
    await club.do("gm", "/campaign set setting:tables value:3")
    for number, who in enumerate(MEMBERS):
        await tap(club, who, "Join Rebels" if number < 7 else "Join Empire")
    await tap(club, "gm", "Start")
    await club.do("gm", "/night set when:wednesday 10pm every:1 week")
    games = Counter()
    systems = ["Hoth", "Naboo", "Ilum", "Kessel", "Rodia", "Ryloth", "Dantooine", "Bothawui", "Kashyyyk"]
    for _ in range(3):
        tables = await roll_call(club, absent=[])
        assert len(tables) == 3
        for number, (attacker, defender) in enumerate(tables, 1):
            await tap(club, attacker, f"Table {number}: Attack", name=systems.pop())
            await tap(club, defender, "Draw")
            await tap(club, attacker, "Confirm")
            games.update((attacker, defender))
        await club.skip("1 day")
    assert sorted(games.values()) == [1] * 10 + [2] * 4
