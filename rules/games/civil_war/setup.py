"""Setting up: the map, the card table and the first turn."""

from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card
from rules.core.rolls import COIN
from rules.core.upload import Kept, Upload
from rules.core.words.reports import line_up
from rules.core.words.text import bold, command
from rules.games.civil_war import galaxy, turns
from rules.games.civil_war.galaxy import EMPIRE, REBELS, SIDES
from rules.games.civil_war.squadrons import forces, recruits
from rules.games.civil_war.state import Side, War
from rules.lists import cards
from rules.lists.spreadsheets import has_columns


class Table(Model):
    """A group's own map or card table."""

    of: Literal["map", "cards"]
    kept: Kept


def read_table(file: Upload) -> Table:
    """A file is the card table if it has a points column, and otherwise the map."""
    if has_columns(file, cards.COLUMNS, ["points"]):
        if not has_columns(file, cards.COLUMNS, ["type"]):
            raise Refused(
                f"{file.name} has a points column, as a card table does, but no type column. A map has neither."
            )
        return Table(of="cards", kept=Kept.of(file, cards.uploaded(file)))
    if not galaxy.is_map(file):
        raise Refused(
            f"{file.name} needs a header row with the columns name and symbols. A card table has a points column."
        )
    return Table(of="map", kept=Kept.of(file, galaxy.uploaded(file)))


def set_up(war: War, file: Upload | None, ctx: Context) -> None:
    war.put_table("cards", cards.first_edition())
    _lay_out(war, galaxy.built_in("full"))
    if file:
        _take(war, read_table(file))


def _lay_out(war: War, table: str) -> None:
    war.put_table("board", table)
    war.owners = {war.home(side): side for side in SIDES}
    for side in SIDES:
        war.sides.setdefault(side, Side(base="")).base = war.home(side)


def _take(war: War, table: Table) -> list[str]:
    if table.of == "cards":
        news = forces.take_cards(war, table.kept.read(war))
        return [f"A card table of {len(war.cards.pilots)} pilots and {len(war.cards.upgrades)} upgrades.", *news]
    if war.phase != "lobby":
        raise Refused("The map is fixed once the campaign has started. A card table has a points column.")
    war.put_table("own board", table.kept.read(war))
    war.settings.map = "own"
    _lay_out(war, war.table("own board"))
    return [f"A map of {len(war.systems)} systems, of which {war.majority} win."]


def setting_changed(war: War, setting: str, ctx: Context) -> None:
    if setting == "map":
        if war.settings.map == "own" and "own board" not in war.tables:
            raise Refused(f"First upload your own map, with {command('war upload')}.")
        _lay_out(war, war.table("own board") if war.settings.map == "own" else galaxy.built_in(war.settings.map))
    forces.setting_changed(war, setting, ctx)
    if war.phase == "lobby":
        recruits.drop_misfits(war, ctx)
    if setting == "battle_sizes" and str(war.points(3)) != war.settings.battle_sizes.rpartition(" ")[2]:
        ctx.add_lines(f"Battles stop at {war.points(3)} points until you raise max_points.")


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

    file: Annotated[Table, Option("A map as CSV or TOML, or a card table as CSV", reads=read_table)]

    def apply(self, war: War, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"Now playing with {self.file.kept.name}", lines=_take(war, self.file)))
        if war.phase == "lobby":
            recruits.drop_misfits(war, ctx)
