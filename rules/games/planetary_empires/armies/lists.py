"""Bringing an army list. It becomes the pool while that is open, and afterwards reprices it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, Implied, answer
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.prompt import Answer, Menu
from rules.core.seats.naming import SeatName
from rules.core.upload import Upload
from rules.core.words.names import fold
from rules.core.words.text import bold, command, listing
from rules.games.planetary_empires import pool
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.charts import LARGEST
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Planet
from rules.lists import reading, sheets
from rules.lists.roster import ARMY, Listed, Roster

_KEPT = {"name", "points", "role", "hero", "vehicle", "warlord", "status"}


class Muster(Implied[Planet]):
    """Owed by every army that has no pool."""

    kind = "planet muster"
    each = True
    phases = ("lobby", "live")
    order = Listing.MUSTER

    @classmethod
    def arising(cls, planet: Planet) -> list[Self]:
        seats = [seat for seat, army in planet.armies.items() if army.mustering and not planet.pool(seat)]
        return [cls(seats=seats)] if seats else []

    def question(self, planet: Planet) -> str:
        return f"muster up to {planet.settings.pool} points"

    def buttons(self, planet: Planet) -> list[Answer]:
        return _buttons()


def menus(planet: Planet) -> Iterator[Menu]:
    """A wrong list can be corrected or replaced for as long as the pool is open."""
    if seats := tuple(seat for seat, army in planet.armies.items() if army.mustering and planet.pool(seat)):
        answers = [
            # Two forms, so that each has room to list a large pool.
            Answer("Mark a hero or a vehicle", muster.Edit, ask=("name", "hero", "vehicle")),
            Answer("Correct a role or points", muster.Edit, ask=("name", "role", "points")),
            Answer("Add a unit", muster.Add, ask=("name", "points", "role", "hero", "vehicle")),
            Answer("Remove a unit", muster.Remove, ask=("name",)),
            *_buttons(careful=True),
        ]
        yield Menu(muster.CHANGE_POOL, "", answers, seats, menu="Change my pool…", order=Listing.ANOTHER_LIST)


def _buttons(**values: bool) -> list[Answer]:
    return [
        Answer("Upload a list", Import, values, ("file",), "primary"),
        Answer("Paste a list", Import, values, ("lines",)),
    ]


def sheet(planet: Planet, seat: str) -> str | None:
    """The pool as a spreadsheet that imports again unchanged."""
    if seat not in planet.armies or not planet.pool(seat):
        return None
    warlord = planet.armies[seat].warlord.unit
    rows = [
        Listed(
            name=unit.name,
            points=unit.points,
            role=unit.role,
            hero=unit.hero,
            vehicle=unit.vehicle,
            warlord=unit.id == warlord,
        )
        for unit in planet.pool(seat).values()
    ]
    return sheets.write(Roster(rows=rows), ARMY)


def _read(file: Upload) -> Roster:
    """The journal keeps every import, so wargear and the like are left behind here."""
    roster = reading.uploaded(file, ARMY)
    roster.rows = [Listed(**row.model_dump(include=_KEPT)) for row in roster.rows]
    return roster


def _as_pool(planet: Planet, seat: str, rows: Sequence[Listed], ctx: Context) -> list[Unit]:
    """A unit that the pool has by that name is the same unit. In a fixed pool only its price changes."""
    old = {fold(unit.name): unit for unit in planet.pool(seat).values()}
    added = ctx.memory.once("added units", lambda: {key: unit.added_in for key, unit in old.items() if unit.added_in})
    units = []
    for row in rows:
        key = fold(row.name)
        if key in old and not planet.armies[seat].mustering:
            units.append(old[key]._replace(points=row.points))
        else:
            name = old[key].name if key in old else row.name
            units.append(Unit(name, row.points, row.role, row.hero or row.warlord, row.vehicle, added.get(key, "")))
    return units


def _dropped(planet: Planet, seat: str, units: Sequence[Unit]) -> list[Unit]:
    kept = {unit.id for unit in units}
    return [unit for unit in planet.pool(seat).values() if unit.id not in kept]


def _changes(planet: Planet, seat: str, units: Sequence[Unit]) -> list[str]:
    old = planet.pool(seat)
    lines = []
    for unit in units:
        if unit.id not in old:
            lines.append(f"Added: {bold(unit.name)}, {unit.points} points")
        elif (before := old[unit.id].points) != unit.points:
            lines.append(f"{bold(unit.name)}: {before} → {unit.points} points")
    for unit in _dropped(planet, seat, units):
        advances = forces.advances_of(planet.armies[seat], unit.id)
        lost = f", with {listing(advances)}" if advances else ""
        lines.append(f"Removed: {bold(unit.name)}, {unit.points} points{lost}")
    if lines:
        lines.append(f"The pool: {planet.pool_points(seat)} → {bold(pool.total(units))} points.")
    return lines


def _why_the_gm(planet: Planet, seat: str, units: Sequence[Unit]) -> str | None:
    """House: a player may reprice a fixed pool, and anything more is for the GM to allow."""
    if planet.armies[seat].mustering:
        return None
    if {unit.id for unit in units} != planet.pool(seat).keys():
        return "Pools are fixed, so adding or removing a unit needs the GM (house rule)."
    if pool.total(units) > muster.limit(planet, seat):
        return f"That is over the limit of {planet.settings.pool} points, so it needs the GM (house rule)."
    return None


def _keep(planet: Planet, seat: str, units: Sequence[Unit]) -> str:
    if planet.armies[seat].mustering:
        return muster.keep(planet, seat, units)
    # Prices may rise past the limit, but a new unit must fit under it.
    nothing_new = all(unit.id in planet.pool(seat) for unit in units)
    forces.strike_off(planet, seat, [unit.id for unit in _dropped(planet, seat, units)])
    return muster.keep(planet, seat, units, over_limit=nothing_new)


def _take(planet: Planet, seat: str, units: Sequence[Unit], warlord: str, remarks: Sequence[str], ctx: Context) -> None:
    army = planet.armies[seat]
    if not army.mustering:
        lines = _changes(planet, seat, units)
        _keep(planet, seat, units)
        announce(planet, seat, f"{seat} updated the force pool", [*lines, *remarks], ctx)
        return
    dropped = _dropped(planet, seat, units)
    lines = [_keep(planet, seat, units)]
    if dropped:
        lines.append(f"No longer in the pool: {listing((unit.name for unit in dropped), most=10)}.")
    if pool.total(units) < min(LARGEST, planet.settings.pool):
        lines.append(f"⚠️ A pool should be able to field a legal army of {LARGEST} points.")
    if warlord:
        army.warlord.unit = warlord
        lines.append(f"Warlord: {planet.name_of(seat, warlord)}.")
    lines += [
        f"Heroes: {listing(unit.name for unit in units if unit.hero)}.",
        f"Vehicles: {listing(unit.name for unit in units if unit.vehicle)}.",
        *remarks,
    ]
    announce(planet, seat, f"{seat} mustered", lines, ctx, muster.next_steps(seat))


def _version(planet: Planet, seat: str) -> str:
    """Changes whenever a preview of the army's pool would."""
    return f"{planet.tables.get(planet.pool_table(seat), '')} {planet.armies[seat].mustering}"


class Proposal(Decision[Planet]):
    """A list that has been read, and is not yet the pool."""

    phases = ("lobby", "live")
    order = Listing.MUSTER - 1

    army: SeatName
    table: str  # the digest of the pool that it would make
    version: str
    warlord: str = ""
    remarks: list[str] = []

    def units(self, planet: Planet) -> list[Unit]:
        return list(pool.units(planet.texts[self.table]).values())

    def stands(self, planet: Planet) -> bool:
        return self.army in planet.armies and self.version == _version(planet, self.army)

    def take(self, planet: Planet, ctx: Context) -> None:
        _take(planet, self.army, self.units(planet), self.warlord, self.remarks, ctx)

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return f"That list is no longer waiting. Bring it again with {command('army import')}."


class Preview(Proposal):
    kind = "planet list"
    by = "seat or gm"
    optional = True
    secret = True

    def question(self, planet: Planet) -> str:
        return f"accept the list of {pool.total(self.units(planet))} points, or cancel it"

    @answer("Accept", style="success", secret=False)
    def accept(self, planet: Planet, ctx: Context) -> None:
        units = self.units(planet)
        why = ctx.memory.once("why the GM", lambda: None if ctx.is_gm else _why_the_gm(planet, self.army, units))
        if why is None:
            self.take(planet, ctx)
            return
        request = ctx.open(Request(**self.model_dump(exclude={"id", "seats"})))
        lines = [*_changes(planet, self.army, units), why]
        announce(planet, self.army, f"{self.army} asked to change the force pool", lines, ctx, [request])

    @answer("Cancel")
    def cancel(self, planet: Planet, ctx: Context) -> None:
        ctx.tell(only(self.army), Card(title="Your pool is unchanged"), ask=[Muster, muster.CHANGE_POOL])


class Request(Proposal):
    kind = "planet list request"
    by = "gm"

    def question(self, planet: Planet) -> str:
        return f"allow or refuse the new list for {self.army}"

    @answer("Allow the list", style="success")
    def allow(self, planet: Planet, ctx: Context) -> None:
        self.take(planet, ctx)

    @answer("Refuse the list")
    def refuse(self, planet: Planet, ctx: Context) -> None:
        announce(planet, self.army, f"The GM refused the new list for {self.army}", ["The pool is unchanged."], ctx)


_FILE = Option("Your app's text, a .rosz, .ros or JSON roster, or a CSV", label="Army list", reads=_read)
_LINES = Option(
    "Your app's text, or a unit a line: Captain, 165, HQ. In a command, put ; between", label="Army list", long=True
)


class Import(Action[Planet]):
    """Bring your army list. It sets your force pool, and after the start reprices it."""

    kind = "army import"
    phases = ("lobby", "live")

    file: Annotated[Roster | None, _FILE] = None
    lines: Annotated[str | None, _LINES] = None
    careful: bool = False  # from a button, which could be taken for a way to add to the pool

    def apply(self, planet: Planet, ctx: Context) -> None:
        if bool(self.file) == bool(self.lines):
            raise Refused("Give either a file or lines, such as: Captain, 150, HQ; Tactical Squad, 170, Troops.")
        seat = ctx.seat
        roster = self.file or reading.pasted(self.lines or "", ARMY)
        units = _as_pool(planet, seat, roster.living, ctx)
        warlord = next((unit.id for unit, row in zip(units, roster.living, strict=True) if row.warlord), "")
        remarks = roster.remarks()
        if dead := [row.name for row in roster.rows if row.status == "dead"]:
            remarks.append(f"Left out, as the list has them dead: {listing(dead)}.")
        questions = roster.questions(ARMY)
        is_open = planet.armies[seat].mustering
        ctx.close(*(each for each in Proposal.open_in(planet) if each.army == seat))
        if not is_open and not _changes(planet, seat, units):
            note("Your pool is unchanged", ctx, "The list has the same units, at the same prices.", *remarks)
        elif ctx.memory.once("previewed", lambda: bool(questions) or not is_open or self._risky(planet, seat, units)):
            table = planet.texts.put(pool.table(units))
            preview = Preview(army=seat, table=table, version=_version(planet, seat), warlord=warlord, remarks=remarks)
            _show(planet, preview, questions, ctx)
        else:
            _take(planet, seat, units, warlord, remarks, ctx)

    def _risky(self, planet: Planet, seat: str, units: Sequence[Unit]) -> bool:
        """A unit that was added on its own is in no list that the player could bring again."""
        return any(self.careful or unit.added_in for unit in _dropped(planet, seat, units))


def _show(planet: Planet, preview: Preview, questions: Sequence[str], ctx: Context) -> None:
    seat = preview.army
    units = preview.units(planet)
    lines = [f"⚠️ {each}" for each in questions]
    try:
        _keep(planet.model_copy(deep=True), seat, units)
    except Refused as refusal:
        # A misread line may be the very cause.
        raise Refused(" ".join([str(refusal), *questions])) from None
    lines += _changes(planet, seat, units) or ["The units and prices are those that you have."]
    if not planet.armies[seat].mustering:
        lines.append("Units that stay keep their advances, wounds, roles and flags.")
    if not ctx.is_gm and (why := _why_the_gm(planet, seat, units)):
        lines.append(f"{why} Accept asks them.")
    ctx.tell(only(seat), Card(title=f"Check the list for {seat}", lines=lines), ask=[ctx.open(preview, seat)])
