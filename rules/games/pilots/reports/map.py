"""The picture of the squadron, which stands in for a map."""

from rules.core.notice import Card, Picture
from rules.core.words.text import command, count
from rules.games.pilots import ranks
from rules.games.pilots.reports.standings import merit, record
from rules.games.pilots.state import REBEL_COLOUR, Squadron
from rules.views.squadron import Flyer, Lineup


def card(squadron: Squadron, seat: str | None) -> Card:
    return board(squadron, f"Map: {squadron.name}")


def board(squadron: Squadron, title: str) -> Card:
    leader = flight.leader if (flight := squadron.flight) else ""
    flyers = [
        Flyer(
            name=seat,
            ship=pilot.flies,
            skill=pilot.skill,
            kills=pilot.kills,
            credits=pilot.bank,
            rank=ranks.title(pilot.kills),
            stars=len(ranks.ranks(pilot.kills)),
            leader=seat == leader,
        )
        for seat, pilot in sorted(squadron.serving.items(), key=lambda each: merit(each[1]), reverse=True)
    ]
    toll = []
    if squadron.deaths:
        toll.append(f"{count(squadron.deaths, 'pilot')} lost")
    if squadron.dead_aces:
        toll.append(f"{count(len(squadron.dead_aces), 'Imperial ace')} killed")
    view = Lineup(title=squadron.name, subtitle=record(squadron), flyers=flyers, footer=" · ".join(toll))
    alt = "; ".join(map(_in_words, flyers))
    picture = Picture.of(view, f"The squadron, by kills. {alt or 'Nobody has enlisted'}.")
    return Card(
        title=title, lines=[f"{command('standings')} has the same as text."], colour=REBEL_COLOUR, picture=picture
    )


def _in_words(flyer: Flyer) -> str:
    words = f"{flyer.name}: {flyer.ship or 'no ship'}, skill {flyer.skill}, {count(flyer.kills, 'kill')}"
    return f"{words} ({flyer.rank})" if flyer.rank else words
