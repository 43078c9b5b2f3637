"""Who holds what, as a picture and in words."""

from rules.core.notice import Card, Picture
from rules.core.words.text import bold, count, listing
from rules.games.necromunda.reports import standings
from rules.games.necromunda.state import Hive, Holding
from rules.games.necromunda.territories import CHECKS, Territory
from rules.views.turf import Kind, Plot, Street, Turf

_NOTES = {"held": "", "won": "just won", "coming": "on its way"}


def note(hive: Hive, seat: str, holding: Holding) -> str:
    notes = [] if holding.status == "held" else [_NOTES[holding.status]]
    if hive.contested(seat, holding.name):
        notes.append("under attack")
    return ", ".join(notes)


def _label(hive: Hive, seat: str, holding: Holding) -> str:
    return f"{holding.name} ({noted})" if (noted := note(hive, seat, holding)) else holding.name


def _kind(territory: Territory) -> Kind:
    if territory.rare:
        return "rare"
    if territory.effect in CHECKS:
        return "work"
    return "battle" if territory.boon or territory.effect == "workshop" else "downtime"


def _plot(hive: Hive, seat: str, holding: Holding) -> Plot:
    territory = hive.territories[holding.name]
    return Plot(
        name=holding.name,
        income=f"{territory.income} credits",
        kind=_kind(territory),
        note=_NOTES[holding.status],
        coming=holding.status == "coming",
        contested=hive.contested(seat, holding.name),
    )


def _words(hive: Hive) -> dict[str, str]:
    return {seat: listing(_label(hive, seat, each) for each in gang.holdings) for seat, gang in standings.ranked(hive)}


def picture(hive: Hive) -> Picture | None:
    if not hive.gangs:
        return None
    streets = [
        Street(
            name=seat,
            score=f"{count(gang.record.main_wins, 'main win')} · Rating {gang.rating}",
            colour=hive.colour(seat),
            emblem=list(hive.seats).index(seat),
            plots=[_plot(hive, seat, holding) for holding in gang.holdings],
        )
        for seat, gang in standings.ranked(hive)
    ]
    view = Turf(title=hive.name, subtitle=f"Cycle {hive.cycle}" if hive.cycle else "", streets=streets)
    return Picture.of(view, "Territories. " + " ".join(f"{seat}: {held}." for seat, held in _words(hive).items()))


def card(hive: Hive, reader: str | None) -> Card:
    lines = [f"{bold(seat)}: {held}" for seat, held in _words(hive).items()] or ["No gang has been founded yet."]
    return Card(title=f"Map: {hive.name}", lines=lines, picture=picture(hive))
