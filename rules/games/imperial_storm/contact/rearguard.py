"""The price of a withdrawal: a rearguard worth a quarter of the enemy, or clause 1."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from rules.core.model import Refused
from rules.core.words.text import listing
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.state import Ship, Team, War

SHORTFALL = 20
DAMAGED_TURNS = 3


def needed(threat: int) -> int:
    return ceil(threat / 4)


def _least_under_clause(threat: int) -> int:
    """The smallest rearguard that is short by less than 20."""
    return threat // 4 - SHORTFALL + 1


@dataclass(frozen=True)
class Withdrawal:
    war: War
    team: Team
    presence: Presence
    threat: int

    @property
    def stranded(self) -> dict[str, int]:
        """Damaged ships can't leave, so they are part of any rearguard."""
        return {ship.id: 1 for ship in self.presence.ships.values() if ship.damaged_until >= self.war.turn}

    def value(self, strength: Mapping[str, int]) -> int:
        return units.value(self.war.scenario, self.team, strength)

    @property
    def may_choose_damage(self) -> bool:
        """Whether clause 1 can apply, with more than one ship that it could damage."""
        fighters = {each.id: each.craft for each in self.presence.squadrons.values()}
        mobile = len(self.presence.ships) - len(self.stranded)
        return mobile > 1 and 4 * self.value(self.stranded | fighters) < self.threat

    def cheapest(self) -> dict[str, int] | None:
        """The rearguard that loses the fewest points, or None if nothing could get away."""
        strength = self.presence.strength
        if 4 * self.value(strength) < self.threat:
            return None
        fighters = {each.id: each.craft for each in self.presence.squadrons.values()}
        options = [self._cover(self.stranded, needed(self.threat))]
        if self.threat:
            options.append(self._cover(self.stranded | fighters, _least_under_clause(self.threat)))
        return min((each for each in options if each != strength), key=self.value, default=None)

    def check(self, rearguard: Mapping[str, int], damaged: Ship | None) -> str:
        """Refuse a rearguard that will not do. Returns the id of the ship that clause 1 damages, if it applies."""
        strength = self.presence.strength
        if left := [self.team.ships[id_].name for id_ in self.stranded if id_ not in rearguard]:
            raise Refused(f"A damaged ship can't withdraw, so the rearguard must include {listing(left)}.")
        if rearguard == strength:
            raise Refused("That is your whole force, and nothing would get away. Keep something back, or fight.")
        worth = self.value(rearguard)
        if 4 * worth >= self.threat:
            return ""
        short = f"That rearguard is worth {worth}, and you need {needed(self.threat)}: a quarter of {self.threat}."
        if worth < _least_under_clause(self.threat):
            raise Refused(short)
        if any(rearguard.get(each.id) != each.craft for each in self.presence.squadrons.values()):
            raise Refused(f"{short} Clause 1 applies only when every starfighter is given up.")
        ships = [ship for ship in self.presence.ships.values() if ship.id not in rearguard]
        if damaged and damaged not in ships:
            raise Refused(f"The ship that is damaged must be one that gets away: {listing(units.names(ships), 'or')}.")
        return (damaged or min(ships, key=lambda ship: self.value({ship.id: 1}))).id

    def _cover(self, given: Mapping[str, int], least: int) -> dict[str, int]:
        """`given`, with the cheapest additions that bring it to `least`."""
        short = least - self.value(given)
        if short <= 0:
            return dict(given)
        carriers = {wing.ship for wing in self.team.wings.values()}
        spare = {id_: number for id_, number in self.presence.strength.items() if id_ not in given}
        # Of equally cheap rearguards, the one that uses the earliest of these: fighters, and motherships last.
        ids = sorted(spare, key=lambda id_: (id_ in self.presence.ships, id_ in carriers))
        numbers = _least_reaching(short, [self.value({id_: 1}) for id_ in ids], [spare[id_] for id_ in ids])
        chosen = {id_: number for id_, number in zip(ids, numbers, strict=True) if number}
        return {**given, **dict(reversed(chosen.items()))}


def _least_reaching(least: int, values: Sequence[int], stock: Sequence[int]) -> list[int]:
    """How many of each value to take, from its stock, for the smallest total that reaches `least`."""
    # Bit n of sums[i] is set if the first i values can make exactly n points.
    sums = [1]
    mask = (1 << least + max(values)) - 1
    for value, number in zip(values, stock, strict=True):
        reach = sums[-1]
        for _ in range(number):
            reach = (reach | reach << value) & mask
        sums.append(reach)
    enough = sums[-1] >> least
    lowest_bit = (enough & -enough).bit_length() - 1
    total = least + lowest_bit
    taken: list[int] = []
    for index in reversed(range(len(values))):
        number = next(n for n in range(stock[index] + 1) if sums[index] >> total - n * values[index] & 1)
        total -= number * values[index]
        taken.insert(0, number)
    return taken
