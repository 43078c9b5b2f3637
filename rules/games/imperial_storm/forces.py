"""/fleet organise: forming, splitting, merging and naming task forces."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import find, match
from rules.core.words.text import listing
from rules.games.imperial_storm import lines, suggestions, typed, units
from rules.games.imperial_storm.bridge import Order, reply
from rules.games.imperial_storm.state import Team, War

NAME_LENGTH = 30


def _rename(team: Team, old: str, new: str) -> None:
    if taken := find(new, [*(name for name in team.forces if name != old), *team.ships, *team.wings]):
        raise Refused(f"You already have something called {taken}. Choose another name.")
    team.forces = {new if name == old else name: force for name, force in team.forces.items()}
    for ship in team.ships.values():
        if ship.force == old:
            ship.force = new


class Organise(Order):
    """Form, split, merge or name task forces."""

    kind = "fleet organise"
    phases = ("lobby", "live")
    naming = ("force", "ships", "into")

    force: Annotated[str, Option("The task force to change", suggestions.forces)]
    ships: Annotated[str | None, Option("To split off, or to transfer", suggestions.ships, many=True)] = None
    into: Annotated[str | None, Option("To merge: a task force in the same region", suggestions.forces)] = None
    name: Annotated[str | None, Option("To rename the force that results", most=NAME_LENGTH)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        source = match(self.force, team.forces, "task force")
        if not (self.ships or self.into or self.name):
            raise Refused("Say what to do: “ships” splits some off, “into” merges, and “name” renames.")
        target = self._transfer(known, team, source) if self.ships or self.into else source
        if self.name:
            _rename(team, target, self.name)
        changed = [name for name in dict.fromkeys((self.name or target, source)) if name in team.forces]
        told = [f"{lines.move(known, team, name)}\n↳ {listing(units.ships_of(team, name))}" for name in changed]
        reply(known, ctx, f"Organised: {self.name or target}", told)

    def _transfer(self, known: War, team: Team, source: str) -> str:
        ships, region = units.ships_of(team, source), team.forces[source].region
        if self.ships:
            ships = typed.read_names(self.ships, ships, f"ship in {source}")
        target = match(self.into, team.forces, "task force") if self.into else units.new_force(team, region)
        if target == source:
            raise Refused(f"Those ships are in {source} already. Leave “into” out to form a new task force.")
        if team.forces[target].region != region:
            raise Refused(
                f"{source} is at {region} and {target} at {team.forces[target].region}. They must meet first."
            )
        for name in (source, target):
            if units.ships_of(team, name) and (until := units.immobile_until(known, team, name)):
                raise Refused(f"{name} is damaged, and stays by itself until turn {until + 1}.")
        for ship in ships:
            team.ships[ship].force = target
        units.tidy(team)
        return target
