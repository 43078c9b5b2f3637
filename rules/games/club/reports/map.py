"""The territories: as cards, or as a drawn map where they have links."""

from rules.core.house import rewards
from rules.core.notice import Card, Picture
from rules.core.words.text import bold, listing
from rules.games.club import territories
from rules.games.club.reports import standings
from rules.games.club.state import Club
from rules.views.realm import Holder, Place, Realm


def _holders(club: Club) -> list[str]:
    """Those who have left keep their place here, so that nobody's colour changes."""
    return club.book.teams if club.book.map.held_by == "team" else list(club.players)


def picture(club: Club) -> Picture:
    holders = _holders(club)
    names = list(club.book.places)
    staked = territories.at_stake(club)
    places = [
        Place(
            name=name,
            holder=holders.index(club.owners[name]) if name in club.owners else None,
            text=rewards.in_words(each.income) if each.income else each.note,
            at=(each.at[0], each.at[1]) if each.at else None,
            links=[names.index(other) for other in each.links],
            contested=name in staked,
            safe=each.safe,
        )
        for name, each in club.book.places.items()
    ]
    view = Realm(
        title=club.name, subtitle=standings.stage(club), holders=[Holder(name=each) for each in holders], places=places
    )
    held = listing((f"{each} {len(club.held_by(each))}" for each in holders if club.held_by(each)), most=12)
    return Picture.of(view, f"The territories of {club.name}. Held: {held}.")


def card(club: Club, seat: str | None) -> Card:
    if not club.book.territories:
        table = standings.table(club).card
        table.lines.insert(0, "These rules have no territories, so here is the table.")
        return table
    groups = {holder: club.held_by(holder) for holder in _holders(club)}
    lines = [f"{bold(holder)}: {listing(held, most=128)}" for holder, held in groups.items() if held]
    if free := territories.unclaimed(club):
        lines.append(f"{bold('Unclaimed')}: {listing(free, most=128)}")
    if staked := territories.at_stake(club):
        lines.append(f"{bold('At stake')}: {listing(sorted(staked))}")
    return Card(title=f"Map: {club.name}", lines=lines, picture=picture(club))
