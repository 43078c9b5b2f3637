"""The honours that go to people, where a game's own go to sides, gangs and armies."""

from collections import Counter
from collections.abc import Collection, Sequence

from rules.core.battles.record import Played
from rules.core.state import State
from rules.core.words.reports import honour
from rules.core.words.text import bold, listing, member
from rules.storage.stories import Story


def cast(view: State, known: Collection[int]) -> list[str]:
    lines = []
    for name in view.playing:
        if players := [member(key) for key in view.seats[name].members if key in known]:
            lines.append(f"{bold(name)}: {listing(players)}")
    return lines


def of_players(view: State, battles: Sequence[Played], stories: Sequence[Story], known: Collection[int]) -> list[str]:
    winners = [key for seat in view.winners if seat in view.seats for key in view.seats[seat].members if key in known]
    lines = [f"Victory: {listing(bold(member(key)) for key in winners)}."] if winners else []
    games: Counter[int] = Counter()
    wins: Counter[int] = Counter()
    for result in (each.result for each in battles):
        games.update(result.players.values())
        if result.winner is not None:
            wins.update(key for seat, key in result.players.items() if result.side_of(seat) == result.winner)
    reports = Counter(story.member for story in stories if story.battle)
    everyone = [key for key in games | wins | reports if key in known]
    for title, tally in (("Most games won", wins), ("Most games played", games), ("Most reports written", reports)):
        lines += honour(title, ((bold(member(key)), tally[key]) for key in everyone), most=6)
    return lines
