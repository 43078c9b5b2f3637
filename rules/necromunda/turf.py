"""Who holds what, as a picture and in words."""

from rules.core.notices import Card, Picture
from rules.core.text import bold, count, listing
from rules.necromunda import books, standings
from rules.necromunda.state import Hive, Holding
from rules.necromunda.territories import CHECKS
from rules.views.turf import Plot, Street, Turf

_NOTES = {"held": "", "won": "just won", "coming": "on its way"}


def _contested(hive: Hive, seat: str, holding: Holding) -> bool:
    threat = hive.threat(seat)
    return hive.phase == "live" and threat is not None and threat[1] == holding.name


def label(hive: Hive, seat: str, holding: Holding) -> str:
    notes = [note for note in (_NOTES[holding.status], "under attack" * _contested(hive, seat, holding)) if note]
    return holding.name + f" ({', '.join(notes)})" * bool(notes)


def _plot(hive: Hive, seat: str, holding: Holding) -> Plot:
    territory = hive.territories[holding.name]
    on_table = territory.boon or territory.effect == "workshop"
    return Plot(
        name=holding.name,
        income=f"{territory.income} cr",
        kind="rare"
        if territory.rare
        else "work"
        if territory.effect in CHECKS
        else "battle"
        if on_table
        else "downtime",
        note=_NOTES[holding.status],
        coming=holding.status == "coming",
        contested=_contested(hive, seat, holding),
    )


def _words(hive: Hive) -> dict[str, str]:
    return {seat: listing(label(hive, seat, each) for each in gang.holdings) for seat, gang in standings.ranked(hive)}


def picture(hive: Hive) -> Picture | None:
    if not hive.gangs:
        return None
    streets = [
        Street(
            name=seat,
            score=f"{count(gang.record.main_wins, 'win')} · rating {gang.rating}",
            colour=books.colour(hive, seat),
            emblem=list(hive.seats).index(seat),
            plots=[_plot(hive, seat, holding) for holding in gang.holdings],
        )
        for seat, gang in standings.ranked(hive)
    ]
    view = Turf(title=hive.name, subtitle=f"Cycle {hive.cycle}" if hive.cycle else "", streets=streets)
    return Picture.of(view, "Territories. " + " ".join(f"{seat}: {held}." for seat, held in _words(hive).items()))


def card(hive: Hive) -> Card:
    lines = [f"{bold(seat)}: {held}" for seat, held in _words(hive).items()] or ["No gang has been founded yet."]
    return Card(title=f"Territories: {hive.name}", lines=lines, picture=picture(hive))
