"""Setting up: the group's own tables and the first cycle."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.lifecycle import START
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.seats.seating import JOIN
from rules.core.time.timers import set_deadline
from rules.core.upload import Kept, Upload
from rules.core.words.reports import line_up
from rules.core.words.text import command, count, listing
from rules.games.necromunda import holdings, territories
from rules.games.necromunda.battles.challenges import MainBattles
from rules.games.necromunda.downtime import injury_table
from rules.games.necromunda.downtime.injuries import Mould
from rules.games.necromunda.downtime.search import Exchange
from rules.games.necromunda.gangs.imports import Unfounded
from rules.games.necromunda.state import Hive


def set_up(hive: Hive, file: Upload | None, ctx: Context) -> None:
    _use_table(hive, territories.built_in())
    if file:
        _use_own(hive, _read_table(file))


def setting_changed(hive: Hive, setting: str, ctx: Context) -> None:
    if setting == "territory_limit":
        holdings.check_limit(hive)


def start(hive: Hive, ctx: Context) -> None:
    hive.cycle = 1
    set_deadline(hive, "Cycle 1", ctx)
    terms = (
        f"A cycle lasts {hive.settings.cycle}. In it each gang has {count(hive.settings.main_battles, 'main battle')} "
        "and 1 takeover. Any further battles are side ones, with no income."
    )
    ctx.tell(EVERYONE, Card(title="Cycle 1", lines=[*line_up(hive), terms]), ask=[MainBattles, Unfounded])


def _use_table(hive: Hive, table: str) -> None:
    hive.put_table("territories", table)
    holdings.check_limit(hive)
    in_use = {holding.name for gang in hive.gangs.values() for holding in gang.holdings}
    in_use.update(name for exchange in Exchange.open_in(hive) for name in exchange.finds)
    if missing := sorted(in_use - set(hive.territories)):
        raise Refused(f"Gangs hold or have found {listing(missing)}, so the new table must keep those names.")
    if waiting := [seat for seat, gang in hive.gangs.items() if gang.downtime.rolled]:
        raise Refused(f"Change the table once {listing(waiting)} have banked the income that they rolled.")


class OwnTable(Kept):
    injuries: bool = False


def _read_table(file: Upload) -> OwnTable:
    injuries = injury_table.is_one(file)
    table = OwnTable.of(file, injury_table.uploaded(file) if injuries else territories.uploaded(file))
    table.injuries = injuries
    return table


def _use_own(hive: Hive, table: OwnTable) -> None:
    if not table.injuries:
        _use_table(hive, table.read(hive))
    elif waiting := [mould.seat for mould in Mould.open_in(hive)]:
        raise Refused(f"Change the table once {listing(waiting)} have answered for their Stinger Mould.")
    else:
        hive.put_table(injury_table.NAME, table.read(hive))


class UploadTable(Action[Hive]):
    """Use your group's own territory table or injury table."""

    kind = "gang upload"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[OwnTable, Option("CSV with roll, name and income; or roll, result and effect", reads=_read_table)]

    def apply(self, hive: Hive, ctx: Context) -> None:
        _use_own(hive, self.file)
        if self.file.injuries:
            line = f"{count(len(injury_table.of(hive)), 'injury result')}. {command('gang injuries')} lists them."
        else:
            line = f"{len(hive.territories)} territories. {command('gang territories')} lists them."
        ctx.tell(
            EVERYONE, Card(title=f"Now playing with {self.file.name}", lines=[line]), ask=[START, JOIN, MainBattles]
        )
