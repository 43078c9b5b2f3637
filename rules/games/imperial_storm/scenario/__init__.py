"""A scenario: the map, the prices and the convoys. All of it is public."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

TEAMS = ("Red", "Blue", "Gold")
NEUTRAL = "Neutral"
PROBE = "Probe"
HOME = "home"
SQUADRON = 12
WING = 6


@dataclass(frozen=True)
class ShipClass:
    name: str
    short: str
    value: int
    squadrons: int
    interdictor: bool


@dataclass(frozen=True)
class Fighter:
    name: str
    value: int
    bomber: bool


@dataclass(frozen=True)
class PlanetType:
    name: str
    resources: int
    points: int
    garrison: Sequence[str]


@dataclass(frozen=True)
class Region:
    name: str
    x: int
    y: int
    planet: str  # its type; empty in deep space
    lanes: Sequence[str]


@dataclass(frozen=True)
class Convoy:
    name: str
    teams: int  # 0 for any number
    turn: int
    last: int
    region: str
    cargo: str
    escort: Sequence[str]
    resources: int
    points: int


@dataclass(frozen=True)
class Scenario:
    name: str
    ai: str
    probe: int
    ships: Mapping[str, ShipClass]
    fighters: Mapping[str, Fighter]
    planets: Mapping[str, PlanetType]
    regions: Mapping[str, Region]
    starts: Mapping[int, Mapping[str, Sequence[str]]]  # by the number of teams: each team's planets, home first
    convoys: Sequence[Convoy]
    fleets: Mapping[str, Sequence[Sequence[str]]]  # each ready-made fleet's task forces, as items to buy

    def price(self, item: str) -> int:
        if item == PROBE:
            return self.probe
        return self.ships[item].value if item in self.ships else SQUADRON * self.fighters[item].value

    def cost(self, fleet: str) -> int:
        return sum(self.price(item) for force in self.fleets[fleet] for item in force)

    def garrison(self, planet: PlanetType) -> int:
        """The value of its neutral fleet, at full strength."""
        return sum(map(self.price, planet.garrison))

    def planets_for(self, teams: int) -> dict[str, PlanetType]:
        """Each region's planet. The number of teams decides which are homes."""
        usual = {name: self.planets[region.planet] for name, region in self.regions.items() if region.planet}
        return usual | {own[0]: self.planets[HOME] for own in self.starts[teams].values()}

    @cached_property
    def distance(self) -> Mapping[str, Mapping[str, int]]:
        return {name: self._reach(name) for name in self.regions}

    def route(self, start: str, end: str) -> list[str]:
        """The regions passed through after `start`. It depends on the map alone, so it gives nothing away."""
        route = [start]
        away = self.distance[end]
        while route[-1] != end:
            route.append(min(self.regions[route[-1]].lanes, key=away.__getitem__))
        return route[1:]

    def _reach(self, start: str) -> dict[str, int]:
        steps = {start: 0}
        queue = [start]
        for here in queue:
            for there in self.regions[here].lanes:
                if there not in steps:
                    steps[there] = steps[here] + 1
                    queue.append(there)
        return steps
