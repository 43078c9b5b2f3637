"""The map before the war, and armies that arrive and leave."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from rules.core import settings
from rules.core.action import Action, Option, Query, seat_names
from rules.core.battles.fighting import void
from rules.core.context import Context
from rules.core.lifecycle import START
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, File, Section
from rules.core.prompt import Answer, Menu
from rules.core.ref import Choice, Filled, SeatRef
from rules.core.seats.seating import JOIN
from rules.core.state import ANY_PHASE
from rules.core.upload import Upload
from rules.core.words.names import find
from rules.core.words.text import bold, command, listing
from rules.games.planetary_empires import roll_tables, territory
from rules.games.planetary_empires.armies.lists import Muster
from rules.games.planetary_empires.battles import loans
from rules.games.planetary_empires.decisions import Listing, Ordeal
from rules.games.planetary_empires.land import board, hexes, terraform
from rules.games.planetary_empires.land.terraform import LEAST_EACH
from rules.games.planetary_empires.orders import SET_UP, announce, hex_named
from rules.games.planetary_empires.reports import map as maps
from rules.games.planetary_empires.rounds import construction, reckoning
from rules.games.planetary_empires.rounds.declarations import SeeMap
from rules.games.planetary_empires.settings import MOST_EACH
from rules.games.planetary_empires.state import Army, Planet
from rules.lists.spreadsheets import write_csv
from rules.views.hexmap import BANNERS

_SEEDS = 10**6
_PLAIN_NUMBER = 8  # hexes an army, on a map whose number has no millions
_TABLES = Option("A CSV with kind, table, roll and name. /planet export gives one to edit", reads=roll_tables.uploaded)


def set_up(planet: Planet, file: Upload | None, ctx: Context) -> None:
    if file:
        _use(planet, board.uploaded(file))
    else:
        planet.seed = _seed(ctx)
    lay_out(planet)


def _seed(ctx: Context) -> int:
    return ctx.dice.draw("the map", "", 1000) * 1000 + ctx.dice.draw("the map", "", 1000)


def _use(planet: Planet, own: board.Board) -> None:
    planet.put_table("board", own.table)
    planet.seed = None
    planet.starts = dict(own.starts)


def lay_out(planet: Planet) -> None:
    """Fit the map to those who have joined, and give each a start: their own, a marked one, or one with room."""
    if planet.seed is not None:
        players = max(2, len(planet.armies))
        size = max(planet.size or players * planet.settings.hexes_each, players * LEAST_EACH)
        land, starts = terraform.generate(players, size, planet.seed)
        planet.put_table("board", board.table(land))
        planet.starts = dict.fromkeys(starts, "")
    if len(planet.land) < len(planet.armies):
        raise Refused(f"A map of {len(planet.land)} hexes has no room for {len(planet.armies)} armies.")
    claims = {find(player, planet.armies): name for name, player in planet.starts.items()}
    homes = {seat: claims[seat] for seat in planet.armies if seat in claims}
    waiting = [seat for seat in planet.armies if seat not in homes]
    free = sorted((name for name in planet.starts if name not in homes.values()), key=lambda n: bool(planet.starts[n]))
    free += terraform.spread(planet.land, [*homes.values(), *free], max(0, len(waiting) - len(free)))
    planet.owners = {name: seat for seat, name in (homes | dict(zip(waiting, free, strict=False))).items()}


def found(planet: Planet, seat: str, ctx: Context) -> None:
    flown = {army.banner for army in planet.armies.values()}
    planet.armies[seat] = Army(banner=next(index for index in range(len(BANNERS)) if index not in flown))
    if planet.phase == "lobby":
        lay_out(planet)
        return
    name = reckoning.land(planet, seat, ctx)
    if name is None:
        ctx.forbid("Every hex is claimed or under attack, so a new army has nowhere to land.")
    now = planet.round
    now.initiative.append(seat)
    if now.stage == "construction":
        construction.wait_for(planet, ctx, seat)
    if now.stage != "battles":
        now.to_declare.append(seat)
    lines = ["A latecomer gets the unclaimed hex with most room (house rule)."]
    if now.stage == "battles":
        lines.append("Their first attack is in the next round.")
    announce(planet, seat, f"{seat} landed at {name}" if name else f"{seat} found no land", lines, ctx, [Muster])


def retire(planet: Planet, seat: str, ctx: Context) -> None:
    if planet.phase == "live":
        _abandon(planet, seat, ctx)
        _forget(planet, seat)
    del planet.armies[seat]
    planet.tables.pop(planet.pool_table(seat), None)
    if planet.phase == "lobby":
        lay_out(planet)


def _abandon(planet: Planet, seat: str, ctx: Context) -> None:
    # The core has voided the battles that the army fights, but not one that a subordinate fights for it.
    for id_, fight in list(planet.fights.items()):
        if fight.defender == seat:
            void(planet, planet.battles[id_], f"{seat} left the campaign.", ctx)
    lines = []
    if held := planet.held_by(seat):
        lines.append(f"Unclaimed again, and razed: {listing(held)} (house rule).")
    if freed := planet.subordinates(seat):
        lines.append(f"{listing(freed)} will land afresh when the round ends.")
    for fight in planet.fights.values():
        lines += loans.return_loans(planet, fight, ctx, seat)
    announce(planet, seat, f"{seat} abandoned the planet", lines, ctx)
    for name in held:
        territory.transfer(planet, name, None)


def _forget(planet: Planet, seat: str) -> None:
    """Take an army that has left out of the others' records."""
    planet.round.drop(seat)
    for army in planet.armies.values():
        if army.master == seat:
            army.master = None
        if army.lost_to == seat:
            army.lost_to = None
        army.betrayed_to = [each for each in army.betrayed_to if each != seat]
    for debrief in planet.debriefs.values():
        if debrief.enemy == seat:
            debrief.enemy = None
        if debrief.opponent == seat:
            debrief.opponent = None
    for ordeal in Ordeal.open_in(planet):
        if ordeal.enemy == seat:
            ordeal.enemy = None


def _show(planet: Planet, title: str, ctx: Context) -> None:
    card = maps.card(planet)
    card.title = title
    ctx.tell(EVERYONE, card, ask=[JOIN, START, SET_UP])


def _suggest_hexes(planet: Planet, seat: str | None, filled: Filled) -> list[Choice]:
    return [Choice(name, f"{name}: {kind}") for name, kind in planet.land.items()]


def _map_number(planet: Planet) -> int:
    """Its millions are the hexes for each army, so that it gives the same map in any campaign."""
    each = planet.settings.hexes_each
    millions = 0 if each == _PLAIN_NUMBER or planet.size else each
    return millions * _SEEDS + (planet.seed or 0)


def _bring_back(planet: Planet, number: int, *, resize: bool) -> None:
    millions, planet.seed = divmod(number, _SEEDS)
    if millions and not LEAST_EACH <= millions <= MOST_EACH:
        raise Refused(f"No map has the number {number}. Leave out seed for a new one.")
    if resize:
        planet.settings.hexes_each = millions or _PLAIN_NUMBER


class Reroll(Action[Planet]):
    """Generate a new map."""

    kind = "planet reroll"
    by = "gm"
    phases = ("lobby",)

    hexes: Annotated[
        int | None,
        Option(
            f"How many hexes, up to {board.MOST}; if left out, by the seed or the setting hexes_each",
            span=(2 * LEAST_EACH, board.MOST),
        ),
    ] = None
    seed: Annotated[
        int | None,
        Field(ge=0),
        Option("The number of an earlier map, to have it back", span=(0, (MOST_EACH + 1) * _SEEDS - 1)),
    ] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        least = LEAST_EACH * max(2, len(planet.armies))
        if self.hexes is not None and not least <= self.hexes <= board.MOST:
            raise Refused(f"A generated map needs {LEAST_EACH} hexes a player: choose from {least} to {board.MOST}.")
        before = planet.settings.hexes_each
        if self.seed is None:
            planet.seed = _seed(ctx)
        else:
            _bring_back(planet, self.seed, resize=self.hexes is None)
        planet.size = self.hexes
        lay_out(planet)
        _show(planet, f"A new map: number {_map_number(planet)}", ctx)
        if (each := planet.settings.hexes_each) != before:
            ctx.add_lines(f"That map has {each} hexes an army, so the setting hexes_each is now {each}.")


class UploadMap(Action[Planet]):
    """Use your club's own board."""

    kind = "planet upload"
    by = "gm"
    phases = ("lobby",)

    file: Annotated[board.Board, Option("CSV or TOML, with hex, terrain and, if you like, start", reads=board.uploaded)]

    def apply(self, planet: Planet, ctx: Context) -> None:
        _use(planet, self.file)
        lay_out(planet)
        _show(planet, f"Now playing with {self.file.name}", ctx)


class EditHex(Action[Planet]):
    """Change a hex's terrain; in the lobby, also add or remove a hex, or move a start."""

    kind = "planet edit"
    by = "gm"
    phases = ("lobby", "live")

    hex: Annotated[str, Option("The hex, such as C4", _suggest_hexes, free=True)]
    terrain: Annotated[
        Literal["city", "town", "outpost", "jungle", "forest", "mountain", "swamp", "plain", "none"] | None,
        Option("Its terrain; none removes the hex"),
    ] = None
    start: Annotated[SeatRef | None, Option("The player who starts here", seat_names)] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        if not self.terrain and not self.start:
            raise Refused("Give the hex a terrain, or a player to start there.")
        adding = hexes.read(self.hex) if self.terrain and self.terrain != "none" else None
        name = adding or hex_named(planet, self.hex)
        land = dict(planet.land)
        if planet.phase != "lobby" and (self.start or self.terrain == "none" or name not in land):
            raise Refused("Once the campaign has started, only the terrain of a hex on the map can change.")
        if self.terrain == "none" and self.start:
            raise Refused("Nobody can start on a hex that is removed.")
        if self.terrain:
            land[name] = self.terrain
            planet.put_table("board", board.table({each: kind for each, kind in land.items() if kind != "none"}))
        if planet.phase == "lobby":
            self._move_starts(planet, name, ctx)
        _show(planet, f"{name} is {'removed' if self.terrain == 'none' else 'changed'}", ctx)

    def _move_starts(self, planet: Planet, name: str, ctx: Context) -> None:
        starts = planet.starts | planet.owners
        if self.start:
            seat = self.start.resolve(planet, ctx)
            (home,) = planet.held_by(seat)
            # Whoever was to start there swaps places.
            displaced = starts.pop(name, None)
            starts.pop(home, None)
            if displaced is not None:
                starts[home] = displaced
            starts[name] = seat
        planet.seed = None
        planet.starts = {each: seat for each, seat in starts.items() if each in planet.land}
        lay_out(planet)


class ReplaceTables(Action[Planet]):
    """Replace the tables of advances or warlord traits, such as for a newer edition."""

    kind = "planet tables"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[roll_tables.Tables, _TABLES]

    def apply(self, planet: Planet, ctx: Context) -> None:
        old = planet.roll_tables
        new = roll_tables.Tables(advances=self.file.advances or old.advances, traits=self.file.traits or old.traits)
        planet.put_table("roll tables", new.model_dump_json())
        sections = [
            Section(title=title, lines=[f"{bold(name)}: {', '.join(table.results)}" for name, table in tables.items()])
            for title, tables in (("Advances", self.file.advances), ("Warlord traits", self.file.traits))
            if tables
        ]
        lines = ["Units and warlords keep what they have already rolled."]
        ctx.tell(EVERYONE, Card(title="The GM replaced the tables", lines=lines, sections=sections))


class Export(Query[Planet]):
    """Get the map, or the tables of advances and traits, as a spreadsheet to edit."""

    kind = "planet export"
    by = "anyone"
    phases = ANY_PHASE

    what: Annotated[Literal["map", "tables"], Option("The map, or the tables of advances and warlord traits")] = "map"

    def apply(self, planet: Planet, ctx: Context) -> None:
        if self.what == "tables":
            file = File(name="tables.csv", text=roll_tables.sheet(planet.roll_tables))
            lines = [f"The GM can edit them, and bring them back with {command('planet tables')}."]
            ctx.tell(EVERYONE, Card(title=f"The tables of {planet.name}", lines=lines, file=file))
            return
        rows = [(name, kind, "yes" if name in planet.starts else "") for name, kind in planet.land.items()]
        file = File(name="map.csv", text=write_csv(("hex", "terrain", "start"), rows))
        lines = [f"In a lobby, the GM can use it with {command('planet upload')}."]
        ctx.tell(EVERYONE, Card(title=f"The map of {planet.name}", lines=lines, file=file))


_MAIN_SETTINGS = ("rounds", "round", "victory_share", "pool", "hexes_each", "usual_points", "xenos")
_MAP_TOOLS = (
    Answer("See the map", SeeMap),
    Answer("Make a new map", Reroll, ask=("hexes", "seed")),
    Answer("Change a hex", EditHex, ask=("hex", "terrain", "start")),
    Answer("Upload a board", UploadMap, ask=("file",)),
)


def menus(planet: Planet) -> Iterator[Menu]:
    if planet.phase == "lobby":
        changes = [each for each in settings.changes(planet) if each.values["setting"] in _MAIN_SETTINGS]
        yield Menu(SET_UP, "", [*_MAP_TOOLS, *changes], gm=True, menu="Set up the planet (GM)…", order=Listing.SET_UP)
