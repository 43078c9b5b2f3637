"""The map before the war, and armies that arrive and leave."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.action import Action, Option, Query, seat_names
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, File
from rules.core.ref import Choice
from rules.core.state import ANY_PHASE
from rules.core.upload import Upload
from rules.core.words.names import find
from rules.core.words.text import command, listing
from rules.games.planetary_empires import atlas, board, hexes, loans, terraform, territory
from rules.games.planetary_empires.orders import MUSTER, announce, hex_named
from rules.games.planetary_empires.state import Army, Debrief, Ordeal, Planet
from rules.lists.spreadsheets import write_csv
from rules.views.hexmap import BANNERS

_LEAST_EACH = 7


def set_up(planet: Planet, file: Upload | None, ctx: Context) -> None:
    if file:
        _use(planet, *board.uploaded(file))
    else:
        planet.seed = _seed(ctx)
    lay_out(planet)


def _seed(ctx: Context) -> int:
    return ctx.dice.draw("the map", "", 1000) * 1000 + ctx.dice.draw("the map", "", 1000)


def _use(planet: Planet, table: str, starts: Mapping[str, str]) -> None:
    planet.put_table("board", table)
    planet.seed, planet.starts = None, dict(starts)


def lay_out(planet: Planet) -> None:
    """Fit the map to those who have joined, and give each a start: their own, a marked one, or one with room."""
    if planet.seed is not None:
        players = max(2, len(planet.armies))
        size = max(planet.size or players * terraform.HEXES_EACH, players * _LEAST_EACH)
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
    if find(seat, [atlas.UNCLAIMED]):
        raise Refused(f"The name {seat} is taken. Choose another for your army.")
    flown = {army.banner for army in planet.armies.values()}
    planet.armies[seat] = Army(banner=next(index for index in range(len(BANNERS)) if index not in flown))
    if planet.phase == "lobby":
        lay_out(planet)
        return
    if (name := territory.land(planet, seat)) is None:
        raise Refused("Every hex is claimed or under attack, so a new army has nowhere to land.")
    now = planet.round
    now.initiative.append(seat)
    if now.stage == "construction":
        now.unready.append(seat)
    if now.stage != "battles":
        now.to_declare.append(seat)
    lines = ["A latecomer gets the unclaimed hex with most room (house rule)."]
    lines += ["Their first attack is in the next round."] * (now.stage == "battles")
    announce(planet, seat, f"{seat} landed at {name}", lines, ctx, [MUSTER])


def retire(planet: Planet, seat: str, ctx: Context) -> None:
    held, freed, now = planet.held_by(seat), planet.subordinates(seat), planet.round
    if planet.phase == "live":
        lines = [f"Unclaimed again, and razed: {listing(held)} (house rule)."] * bool(held)
        lines += [f"{listing(freed)} will land afresh when the round ends."] * bool(freed)
        lines += [line for fight in planet.fights.values() for line in loans.return_loans(planet, fight, seat)]
        announce(planet, seat, f"{seat} abandoned the planet", lines, ctx)
        for name in held:
            territory.transfer(planet, name, None)
    del planet.armies[seat]
    planet.tables.pop(f"pool {seat}", None)
    if planet.phase == "lobby":
        lay_out(planet)
        return
    for army in planet.armies.values():
        army.master, army.lost_to = (None if each == seat else each for each in (army.master, army.lost_to))
        army.betrayed_to = [each for each in army.betrayed_to if each != seat]
    now.drop(seat)
    for fight in planet.fights.values():
        fight.rival = None if fight.rival == seat else fight.rival
    planet.debriefs = [each for each in planet.debriefs if each.seat != seat]
    planet.cessions = [each for each in planet.cessions if each.seat != seat]
    planet.ordeals = [each for each in planet.ordeals if each.seat != seat]
    paperwork: list[Debrief | Ordeal] = [*planet.debriefs, *planet.ordeals]
    for item in paperwork:
        item.enemy = None if item.enemy == seat else item.enemy
    for debrief in planet.debriefs:
        debrief.opponent = None if debrief.opponent == seat else debrief.opponent


def _show(planet: Planet, title: str, ctx: Context) -> None:
    card = atlas.card(planet)
    card.title = title
    ctx.tell(EVERYONE, card)


def _suggest_hexes(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [Choice(name, f"{name}: {kind}") for name, kind in planet.land.items()]


class Reroll(Action[Planet]):
    """Generate a new map."""

    kind = "planet reroll"
    by = "gm"
    phases = ("lobby",)

    hexes: Annotated[int | None, Option(f"How many hexes, up to {board.MOST}; 8 a player if left out")] = None
    seed: Annotated[int | None, Field(ge=0, lt=10**6), Option("The number of an earlier map, to have it back")] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        least = _LEAST_EACH * max(2, len(planet.armies))
        if self.hexes is not None and not least <= self.hexes <= board.MOST:
            raise Refused(f"A generated map needs {_LEAST_EACH} hexes a player: choose from {least} to {board.MOST}.")
        planet.seed, planet.size = _seed(ctx) if self.seed is None else self.seed, self.hexes
        lay_out(planet)
        _show(planet, f"A new map: number {planet.seed}", ctx)


class UploadMap(Action[Planet]):
    """Use your club's own board."""

    kind = "planet upload"
    by = "gm"
    phases = ("lobby",)

    file: Annotated[Upload, Option("CSV or TOML, with hex, terrain and, if you like, start")]
    read: tuple[str, dict[str, str]] | None = None  # journalled in place of the file

    def apply(self, planet: Planet, ctx: Context) -> None:
        self.read = self.read or board.uploaded(self.file)
        self.file = Upload(name=self.file.name, data=b"")
        _use(planet, *self.read)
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
    start: Annotated[str | None, Option("The player who starts here", seat_names)] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        if not self.terrain and not self.start:
            raise Refused("Give the hex a terrain, or a player to start there.")
        adding = hexes.read(self.hex) if self.terrain and self.terrain != "none" else None
        name, land = adding or hex_named(planet, self.hex), dict(planet.land)
        if planet.phase != "lobby" and (self.start or self.terrain == "none" or name not in land):
            raise Refused("Once the campaign has started, only the terrain of a hex on the map can change.")
        if self.terrain == "none" and self.start:
            raise Refused("Nobody can start on a hex that is removed.")
        if self.terrain:
            land[name] = self.terrain
            planet.put_table("board", board.table({each: kind for each, kind in land.items() if kind != "none"}))
        if planet.phase == "lobby":
            self._move_starts(planet, name)
        _show(planet, f"{name} is {'removed' if self.terrain == 'none' else 'changed'}", ctx)

    def _move_starts(self, planet: Planet, name: str) -> None:
        starts = planet.starts | planet.owners
        if self.start:
            seat = planet.seat_named(self.start)
            (home,) = planet.held_by(seat)
            # Whoever was to start there swaps places.
            displaced = starts.pop(name, None)
            starts.pop(home, None)
            starts |= ({} if displaced is None else {home: displaced}) | {name: seat}
        planet.seed, planet.starts = None, {each: seat for each, seat in starts.items() if each in planet.land}
        lay_out(planet)


class ExportMap(Query[Planet]):
    """Get the map as a spreadsheet, to edit or to use again."""

    kind = "planet export"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, planet: Planet, ctx: Context) -> None:
        rows = [(name, kind, "yes" * (name in planet.starts)) for name, kind in planet.land.items()]
        file = File(name="map.csv", text=write_csv(("hex", "terrain", "start"), rows))
        lines = [f"In a lobby, the GM can use it with {command('planet upload')}."]
        ctx.tell(EVERYONE, Card(title=f"The map of {planet.name}", lines=lines, file=file))
