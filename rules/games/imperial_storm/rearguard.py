"""The price of a withdrawal: a rearguard worth a quarter of the enemy, or clause 1."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.core.model import Refused
from rules.core.words.text import listing
from rules.games.imperial_storm import units
from rules.games.imperial_storm.state import Team, War
from rules.games.imperial_storm.units import Presence

SHORTFALL = 20
DAMAGED_TURNS = 3


def needed(threat: int) -> int:
    return -(-threat // 4)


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
        return {name: 1 for name, ship in self.presence.ships.items() if ship.damaged_until >= self.war.turn}

    def value(self, strength: Mapping[str, int]) -> int:
        return units.value(self.war.scenario, self.team, strength)

    def cheapest(self) -> dict[str, int] | None:
        """The rearguard that loses the fewest points, or None if nothing could get away."""
        strength = self.presence.strength
        if 4 * self.value(strength) < self.threat:
            return None
        fighters = {name: each.craft for name, each in self.presence.squadrons.items()}
        options = [self._cover(self.stranded, needed(self.threat))]
        if self.threat:
            options.append(self._cover(self.stranded | fighters, _least_under_clause(self.threat)))
        return min((each for each in options if each != strength), key=self.value, default=None)

    def check(self, rearguard: Mapping[str, int], damaged: str | None) -> str:
        """Refuse a rearguard that will not do. Returns the ship that clause 1 damages, if it applies."""
        strength = self.presence.strength
        if left := [name for name in self.stranded if name not in rearguard]:
            raise Refused(f"A damaged ship can't withdraw, so the rearguard must include {listing(left)}.")
        if rearguard == strength:
            raise Refused("That is your whole force, and nothing would get away. Keep something back, or fight.")
        worth = self.value(rearguard)
        if 4 * worth >= self.threat:
            return ""
        short = f"That rearguard is worth {worth}, and you need {needed(self.threat)}: a quarter of {self.threat}."
        if worth < _least_under_clause(self.threat):
            raise Refused(short)
        if any(rearguard.get(name) != each.craft for name, each in self.presence.squadrons.items()):
            raise Refused(f"{short} Clause 1 applies only when every starfighter is given up.")
        ships = [name for name in self.presence.ships if name not in rearguard]
        if damaged and damaged not in ships:
            raise Refused(f"The ship that is damaged must be one that gets away: {listing(ships, 'or')}.")
        return damaged or min(ships, key=lambda name: self.value({name: 1}))

    def _cover(self, given: Mapping[str, int], least: int) -> dict[str, int]:
        """`given`, with the cheapest additions that bring it to `least`."""
        short = least - self.value(given)
        if short <= 0:
            return dict(given)
        carriers = {wing.ship for wing in self.team.wings.values()}
        spare = {name: number for name, number in self.presence.strength.items() if name not in given}
        # Of equally cheap rearguards, the one that uses the earliest of these: fighters, and motherships last.
        names = sorted(spare, key=lambda name: (name in self.presence.ships, name in carriers))
        values = [self.value({name: 1}) for name in names]
        # Bit n of sums[i] is set if the first i names can make exactly n points.
        sums, mask = [1], (1 << short + max(values)) - 1
        for name, each in zip(names, values, strict=True):
            reach = sums[-1]
            for _ in range(spare[name]):
                reach = (reach | reach << each) & mask
            sums.append(reach)
        enough = sums[-1] >> short
        total, chosen = short + (enough & -enough).bit_length() - 1, dict(given)
        for index in reversed(range(len(names))):
            number = next(n for n in range(spare[names[index]] + 1) if sums[index] >> total - n * values[index] & 1)
            total -= number * values[index]
            if number:
                chosen[names[index]] = number
        return chosen
