"""The table: as a card, a picture and a spreadsheet, with its awards."""

from rules.core.notice import Card, Picture, Section
from rules.core.words.reports import Standings
from rules.core.words.text import bold, listing
from rules.games.club.ranking import Ranking
from rules.games.club.rulebook.checks import FEWEST, HEAD_TO_HEAD, RESULTS
from rules.games.club.state import Club
from rules.views.league import League, Row

_MOST_COLUMNS = 3
_LEADERS = 5
_SINGULAR = {"points": "point", "wins": "win", "games": "game", "territories": "territory"}


def _figures(table: Ranking) -> list[str]:
    """Those that are worth showing beside the wins, draws and losses."""
    by = [name for name in table.book.standings.by if name != HEAD_TO_HEAD]
    return [name for index, name in enumerate(by) if name != "wins" or index == 0][:_MOST_COLUMNS]


def _record(table: Ranking, entrant: str) -> str:
    return "–".join(table.shown(entrant, name) for name in ("wins", "draws", "losses"))


def _amount(table: Ranking, entrant: str, figure: str) -> str:
    shown = table.shown(entrant, figure)
    name = figure.removeprefix(FEWEST)
    return f"{shown} {_SINGULAR.get(name, name) if shown == '1' else name}"


def headline(table: Ranking, entrant: str) -> str:
    return f"{_amount(table, entrant, table.book.standings.by[0])} · {_record(table, entrant)}"


def _lines(table: Ranking) -> list[str]:
    """Only players are numbered, so that the two lists can't be taken for one."""
    names = {name: name if table.teams else f"{place}. {name}" for name, place in table.places.items()}
    return [f"{bold(shown)} · {headline(table, name)}" for name, shown in names.items()]


def leaders(club: Club) -> list[str]:
    return _lines(Ranking(club, teams=bool(club.book.teams)))[:_LEADERS]


def stage(club: Club) -> str:
    return {"lobby": "Not yet started", "live": club.round_title, "ended": "Final"}[club.phase]


def picture(club: Club) -> Picture:
    def rows(table: Ranking) -> list[Row]:
        found = []
        for name, place in table.places.items():
            team = name if table.teams else club.players[name].team
            cells = [*(table.shown(name, figure) for figure in figures), _record(table, name)]
            found.append(Row(place=place, name=name, cells=cells, team=club.book.teams.index(team) if team else None))
        return found

    players = Ranking(club)
    figures = _figures(players)
    view = League(
        title=club.name,
        subtitle=stage(club),
        columns=[*(name.removeprefix(FEWEST) for name in figures), "W–D–L"],
        teams=rows(Ranking(club, teams=True)),
        players=rows(players),
    )
    top = listing(f"{row.place}. {row.name}" for row in view.players[:_LEADERS])
    return Picture.of(view, f"The standings of {club.name}. {stage(club)}. At the top: {top}.")


def awards(club: Club) -> list[str]:
    table = Ranking(club)
    lines = []
    for title, figure in club.book.standings.awards.items():
        groups = table.groups([figure])
        if figure.startswith(FEWEST):
            # Nobody concedes the fewest by staying at home.
            groups = [played for group in groups if (played := [each for each in group if table.figure(each, "games")])]
        if groups and (figure.startswith(FEWEST) or table.figure(groups[0][0], figure)):
            lines.append(
                f"{title}: {listing(map(bold, groups[0]), most=6)}, with {_amount(table, groups[0][0], figure)}."
            )
    return lines


def honours(club: Club) -> list[str]:
    return [*leaders(club)[:3], *awards(club), *club.round_winners]


def _cell(players: Ranking, seat: str, place: int, name: str) -> str | int:
    if name in (HEAD_TO_HEAD, "rung"):
        return place
    figure = players.figure(seat, name)
    return figure if isinstance(figure, int) else players.shown(seat, name)


def table(club: Club) -> Standings:
    players = Ranking(club)
    columns = [*club.book.counters, *RESULTS]
    if club.book.territories:
        columns.append("territories")
    rows: list[list[str | int]] = [
        [seat, *(int(players.figure(seat, name)) for name in columns)] for seat in players.places
    ]
    ranked_by = dict.fromkeys(name.removeprefix(FEWEST) for name in club.book.standings.by)
    score = next((name for name in ranked_by if name in columns), "")
    more = [name for name in ranked_by if name not in columns]
    if club.book.standings.ladder:
        more.append("rung")
    for row, (seat, place) in zip(rows, players.places.items(), strict=True):
        row += [_cell(players, seat, place, name) for name in more]
    # Head to head is no figure, so the place that it leads to stands for it.
    columns += ["place" if name == HEAD_TO_HEAD else name for name in more]
    card = Card(title=f"Standings: {club.name}", lines=[club.outcome or stage(club)])
    if club.book.teams:
        card.lines += _lines(Ranking(club, teams=True))
        card.sections.append(Section(title="Players", lines=_lines(players)))
    else:
        card.lines += _lines(players) or ["Nobody has joined yet."]
    card.sections += [Section(title="Awards", lines=awards(club)), Section(title="Rounds", lines=club.round_winners)]
    if rows:
        card.picture = picture(club)
    return Standings(card, ("name", *columns), rows, players.places, score)
