"""Closing a season with honours, and naming the champions when the campaign ends."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.lifecycle import End
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.words.text import listing
from rules.games.necromunda import order
from rules.games.necromunda.battles.challenges import MainBattles
from rules.games.necromunda.reports import honours, standings
from rules.games.necromunda.state import Hive, Record

_END = Option("Play stops for good. Otherwise a new season begins, with fresh standings", label="End the campaign too")


def _under_way(hive: Hive) -> bool:
    return any(gang.record.battles for gang in hive.gangs.values())


def close(hive: Hive) -> list[str]:
    """Returns the lines to announce."""
    lines = honours.of_season(hive)
    for seat in honours.champions(hive):
        hive.gangs[seat].titles += 1
    for gang in hive.gangs.values():
        gang.record = Record()
    hive.season += 1
    hive.season_began = hive.cycle
    return [*lines, f"Season {hive.season} starts the standings afresh. Gangs keep all they have (house rule)."]


def crown(hive: Hive, ctx: Context) -> None:
    """The campaign has ended, and those at the top of its final standings have won it."""
    if champions := honours.champions(hive):
        hive.winners = champions
        hive.outcome += f" {listing(champions)} are the champions."
    elif most_titled := standings.most_titled(hive):
        hive.winners = most_titled
        hive.outcome += f" {listing(most_titled)} are the champions, by seasons won (house rule)."
    if _under_way(hive):
        ctx.add_lines(*honours.of_season(hive))


class CloseSeason(Action[Hive]):
    """Close the season with honours, and carry on or end the campaign."""

    kind = "gang season"
    by = "gm"

    end: Annotated[bool, _END] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        if self.end:
            End().apply(hive, ctx)
            return
        if not _under_way(hive):
            raise Refused(f"No battle has been fought in season {hive.season}, so there is nothing to honour yet.")
        card = Card(title=f"Season {hive.season} is over", sections=[standings.section(hive)])
        card.lines = close(hive)
        ctx.tell(EVERYONE, card, ask=[MainBattles])


_CLOSE = (Answer("Close the season", CloseSeason, ask=("end",)),)


def menus(hive: Hive) -> Iterator[Menu]:
    if hive.season > 1 or _under_way(hive):
        # Secret only to keep it off public cards.
        yield Menu("season", about=str(hive.season), answers=_CLOSE, gm=True, secret=True, order=order.SEASON)
