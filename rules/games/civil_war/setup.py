"""Setting up: the map, the card table and the first turn."""

from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.rolls import COIN
from rules.core.seats.seating import line_up
from rules.core.state import Seat
from rules.core.upload import Upload
from rules.core.words.text import bold, command
from rules.games.civil_war import board, recruits, turns
from rules.games.civil_war.board import EMPIRE, REBELS, SIDES
from rules.games.civil_war.renown import pilots_of
from rules.games.civil_war.state import Settings, Side, War
from rules.lists import cards
from rules.lists.spreadsheets import has_columns


def new_war(name: str, gm: int, file: Upload | None) -> War:
    war = War(name=name, gm=gm, settings=Settings(), seats={side: Seat() for side in SIDES})
    war.put_table("cards", cards.first_edition())
    _lay_out(war, board.built_in("full"))
    if file:
        _take(war, file)
    return war


def _lay_out(war: War, table: str) -> None:
    war.put_table("board", table)
    war.owners = {war.home(side): side for side in SIDES}
    for side in SIDES:
        war.sides.setdefault(side, Side(base="")).base = war.home(side)


def _check_factions(war: War) -> None:
    for faction in map(war.faction, SIDES):
        if not pilots_of(war.cards, faction):
            raise Refused(f"The card table has no pilots whose faction is {faction.title()}, and one side needs them.")


def _take(war: War, file: Upload) -> str:
    """Use a file as the card table if it has a points column, and otherwise as the map."""
    if has_columns(file, cards.COLUMNS, ["points"]):
        if not has_columns(file, cards.COLUMNS, ["type"]):
            raise Refused(
                f"{file.name} has a points column, as a card table does, but no type column. A map has neither."
            )
        war.put_table("cards", file.text())
        table = war.cards
        _check_factions(war)
        return f"A card table of {len(table.pilots)} pilots and {len(table.upgrades)} upgrades."
    if war.phase != "lobby":
        raise Refused("The map is fixed once the campaign has started. A card table has a points column.")
    war.put_table("own board", board.uploaded(file))
    war.settings.map = "own"
    _lay_out(war, war.table("own board"))
    return f"A map of {len(war.systems)} systems, of which {war.majority} win."


def setting_changed(war: War, setting: str, ctx: Context) -> None:
    if setting == "map":
        if war.settings.map == "own" and "own board" not in war.tables:
            raise Refused(f"First upload your own map, with {command('war upload')}.")
        _lay_out(war, war.table("own board") if war.settings.map == "own" else board.built_in(war.settings.map))
    if setting == "scum":
        _check_factions(war)
    if setting in ("map", "scum"):
        recruits.drop_misfits(war, ctx)
    if setting == "battle_sizes" and str(war.points(3)) != war.settings.battle_sizes.rpartition(" ")[2]:
        ctx.told[-1][0].card.lines.append(f"Battles stop at {war.points(3)} points until you raise max_points.")


def start(war: War, ctx: Context) -> None:
    lines = line_up(war)
    if war.settings.first == "coin":
        (face,) = ctx.dice.faces("the first turn (heads is Rebels)", "", COIN)
        first = REBELS if face == "heads" else EMPIRE
        lines.append(f"The coin shows {face}: {bold(first)} first.")
    else:
        first = war.settings.first.title()
    ctx.tell(EVERYONE, Card(title=f"{war.name} begins", lines=lines))
    turns.begin_turn(war, first, ctx)


class UploadTable(Action[War]):
    """Use your group's own map (in the lobby) or card table."""

    kind = "war upload"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[Upload, Option("A map as CSV or TOML, or a card table as CSV")]

    def apply(self, war: War, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"Now playing with {self.file.name}", lines=[_take(war, self.file)]))
        if war.phase == "lobby":
            recruits.drop_misfits(war, ctx)
