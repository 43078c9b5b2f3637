"""Naming a team's own task forces, ships, wings and squadrons in a move."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from rules.core.context import Context
from rules.core.ref import Choice, Filled, Named, Ref
from rules.core.words.names import find
from rules.core.words.text import count
from rules.games.imperial_storm.fleets import shipyard, typed_lists, units
from rules.games.imperial_storm.fleets.units import Command
from rules.games.imperial_storm.state import Force, Ship, Squadron, Team, Unit, War

U = TypeVar("U", bound=Unit)


def own(known: War, seat: str | None) -> Team:
    """The asker's team; an empty one for whoever has none."""
    return known.teams.get(seat or "") or Team()


def named(each: Iterable[U]) -> list[Named[U]]:
    return [Named(unit.id, unit.name, unit) for unit in each]


def chosen(among: Iterable[U], filled: Filled) -> U | None:
    """The one that the option `force` names, if it has been filled in."""
    by_name = {unit.name: unit for unit in reversed(list(among))}
    name = find(str(filled["force"]), by_name) if "force" in filled else None
    return by_name[name] if name else None


class CountsRef(Ref[War, int]):
    """Several names, each with a number if one is given. Each is found as the most that its number may be."""

    @classmethod
    def suggest(cls, view: War, seat: str | None, filled: Filled) -> list[Choice]:
        """A menu can't take numbers, so a form shows a text box."""
        return []

    def resolve_counts(self, war: War, ctx: Context, noun: str = "", /, **filled: Any) -> Mapping[str, int | None]:
        """The numbers, by id."""
        known = {each.name: each for each in self.among(war, ctx.acting, filled)}

        def read() -> dict[str, int | None]:
            most = {name: each.thing for name, each in known.items()}
            counts = typed_lists.read_counts(self, most, noun or self.noun)
            return {known[name].id: number for name, number in counts.items()}

        return ctx.memory.once(self.noun, read)


class ForceRef(Ref[War, Force]):
    noun = "task force"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> Iterator[Named[Force]]:
        team = own(known, seat)
        sizes = Counter(ship.force for ship in team.ships.values())
        for force in team.forces.values():
            now = f"{force.region} → {force.to}" if force.to else f"at {force.region}"
            yield Named(force.id, force.name, force, f"{force.name}: {now} · {count(sizes[force.id], 'ship')}")


class CommandRef(Ref[War, Command]):
    noun = "task force, ship or wing"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Command]]:
        return named(units.commands(own(known, seat)))


class HullRef(Ref[War, str]):
    """A ship in play or on order, which is found as its id."""

    noun = "ship of yours"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[str]]:
        team = own(known, seat)
        return [Named(id_, team.name_of(id_), id_) for id_ in shipyard.hulls(team)]


class ShipsRef(Ref[War, Ship]):
    """Of the task force that the option `force` names."""

    noun = "ship in that task force"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> Iterator[Named[Ship]]:
        team = own(known, seat)
        force = chosen(team.forces.values(), filled)
        for ship in units.ships_of(team, force) if force else team.ships.values():
            yield Named(ship.id, ship.name, ship, f"{ship.name}: in {team.forces[ship.force].name}")


class SquadronsRef(Ref[War, Squadron]):
    """Of the task force, ship or wing that the option `force` names."""

    noun = "squadron of that force"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> Iterator[Named[Squadron]]:
        team = own(known, seat)
        command = chosen(units.commands(team), filled)
        wings = {wing.id: wing for wing in units.wings_of(team, command)} if command else team.wings
        for each in team.squadrons.values():
            if each.wing in wings:
                yield Named(each.id, each.name, each, f"{each.name}: {each.craft} craft · {wings[each.wing].name}")
