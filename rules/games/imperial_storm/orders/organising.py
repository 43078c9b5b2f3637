"""/fleet organise: forming, splitting, merging and naming task forces."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import find
from rules.core.words.text import listing
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import ForceRef, ShipsRef
from rules.games.imperial_storm.orders.officers import Order
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import Force, Team, War

NAME_LENGTH = 30


class Organise(Order):
    """Form, split, merge or name task forces."""

    kind = "fleet organise"
    phases = ("lobby", "live")

    force: Annotated[ForceRef, Option("The task force to change")]
    ships: Annotated[ShipsRef | None, Option("To split off, or to transfer", many=True)] = None
    into: Annotated[ForceRef | None, Option("To merge: a task force in the same region")] = None
    name: Annotated[str | None, Option("To rename the force that results", most=NAME_LENGTH)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        source = self.force.resolve(known, ctx)
        if not (self.ships or self.into or self.name):
            raise Refused("Say what to do: “ships” splits some off, “into” merges, and “name” renames.")
        target = self._transfer(known, team, source, ctx) if self.ships or self.into else source
        if self.name:
            if taken := find(self.name, (each.name for each in units.commands(team) if each is not target)):
                raise Refused(f"You already have something called {taken}. Choose another name.")
            target.name = self.name
        changed = [target]
        if source is not target and source.id in team.forces:
            changed.append(source)
        lines = [
            f"{phrases.move(known, force)}\n↳ {listing(units.names(units.ships_of(team, force)))}" for force in changed
        ]
        reply(ctx, f"Organised: {target.name}", lines)

    def _transfer(self, known: War, team: Team, source: Force, ctx: Context) -> Force:
        ships = self.ships.resolve_each(known, ctx, force=source.name) if self.ships else units.ships_of(team, source)
        if not ships:
            raise Refused(f"Name a ship in {source.name}.")
        target = self.into.resolve(known, ctx) if self.into else units.new_force(team, source.region, ctx.secret_entry)
        if target is source:
            raise Refused(f"Those ships are in {source.name} already. Leave “into” out to form a new task force.")
        if target.region != source.region:
            raise Refused(
                f"{source.name} is at {source.region} and {target.name} at {target.region}. They must meet first."
            )
        for force in (source, target):
            if until := units.immobile_until(known, team, force):
                raise Refused(f"{force.name} is damaged, and stays by itself until turn {until + 1}.")
        for ship in ships:
            ship.force = target.id
        units.tidy(team)
        return target
