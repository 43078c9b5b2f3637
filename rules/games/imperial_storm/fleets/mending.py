"""Carrying a corrected result into a team's fleet as it is today. The team's news says what changes."""

from collections import defaultdict
from dataclasses import dataclass

from rules.core.context import Context
from rules.core.words.names import find
from rules.core.words.text import bold, count, listing
from rules.games.imperial_storm.fleets import shipyard, units, wings
from rules.games.imperial_storm.fleets.losses import book, lose
from rules.games.imperial_storm.orders.moves import call_off
from rules.games.imperial_storm.scenario import PROBE, SQUADRON
from rules.games.imperial_storm.state import Force, Purchase, Ship, Squadron, Team, War, Wing, money


def strength_after(team: Team, id_: str, gain: int) -> int:
    """What a correction leaves of a unit. One that two battles both destroy returns only if both are corrected."""
    left = units.strength(team).get(id_, 0) - team.lost_twice.pop(id_, 0) + gain
    if left < 0:
        team.lost_twice[id_] = -left
    return max(0, min(left, SQUADRON))


def _has_base(team: Team, wing: str) -> bool:
    return wing in team.wings and not team.wings[wing].adrift


@dataclass(frozen=True)
class Mending:
    war: War
    seat: str
    region: str
    # The team as it went into the battle, as the wrong result left it, and as the right one leaves it.
    before: Team
    wrong: Team
    right: Team
    fresh: bool  # no fleet has moved since, so forces can still be put where the right result leaves them
    ctx: Context

    @property
    def team(self) -> Team:
        return self.war.teams[self.seat]

    @property
    def origin(self) -> str:
        """For ids. The entry's own number would tell the team how much other secret business the GM has had."""
        return f"corrected {self.ctx.now.timestamp()}"

    def mend(self) -> None:
        team = self.team
        gains = {id_: self._gain(id_) for id_ in self.before.ships}
        afloat = {id_: strength_after(team, id_, gain) for id_, gain in gains.items() if gain}
        for id_, left in afloat.items():
            if not left and id_ in team.ships:
                self._destroy(team.ships[id_])
        if self.fresh:
            self._redeploy()
        for id_, left in afloat.items():
            if left and id_ not in team.ships:
                self._return_ship(id_)
        for wing in self.before.wings.values():
            self._mend_wing(wing)
        for wing in list(team.wings.values()):
            if wing.adrift or not any(each.striking for each in units.squadrons_of(team, wing)):
                wings.stand_down(team, wing)
            if wing.adrift:
                wings.rehome(self.war, self.seat, wing, self.ctx, turn=self.war.turn - 1)

    def _gain(self, id_: str) -> int:
        return units.strength(self.right).get(id_, 0) - units.strength(self.wrong).get(id_, 0)

    def _destroy(self, ship: Ship) -> None:
        self.team.news.append(f"☠️ {bold(ship.name)} is lost.")
        self.team.news += call_off(self.war, self.team, ship)
        lose(self.war, self.team, {ship.id: 1}, self.ctx)

    def _redeploy(self) -> None:
        """Move the ships that the wrong result left elsewhere, unless something else has moved them since."""
        team = self.team
        moving: dict[tuple[str, str], list[Ship]] = defaultdict(list)
        for id_, ship in team.ships.items():
            if id_ in self.wrong.ships and id_ in self.right.ships:
                left_at = units.region_of(self.wrong, self.wrong.ships[id_])
                belongs = self.right.forces[self.right.ships[id_].force]
                if units.region_of(team, ship) == left_at != belongs.region:
                    moving[ship.force, belongs.id].append(ship)
        for (now_in, belongs_in), ships in moving.items():
            belongs = self.right.forces[belongs_in]
            force = team.forces[now_in]
            if len(ships) < len(units.ships_of(team, force)):
                force = self._form(belongs)
            for ship in ships:
                ship.force = force.id
                ship.arrived = self.right.ships[ship.id].arrived
            call_off(self.war, team, force)
            force.region = belongs.region
            force.to = "" if units.immobile_until(self.war, team, force) else belongs.to
            team.news.append(f"{bold(force.name)} is at {force.region}. This turn's orders for it are called off.")

    def _form(self, like: Force) -> Force:
        """A task force comes back as itself, unless another has taken its place or its name."""
        team = self.team
        if like.id in team.forces or find(like.name, units.names(units.commands(team))):
            return units.new_force(team, like.region, self.origin)
        team.forces[like.id] = Force(id=like.id, name=like.name, region=like.region, to=like.to if self.fresh else "")
        return team.forces[like.id]

    def _return_ship(self, id_: str) -> None:
        """It rejoins its task force, wherever that has gone."""
        team = self.team
        ship = self.right.ships[id_].model_copy()
        belongs = self.right.forces[ship.force]
        force = team.forces.get(belongs.id)
        if force is None or units.immobile_until(self.war, team, force):
            force = self._form(belongs)
        ship.force = force.id
        if force.region != belongs.region or not self.fresh:
            ship.arrived = min((each.arrived for each in units.ships_of(team, force)), default=ship.arrived)
        team.ships[id_] = ship
        if ship.damaged_until >= self.war.turn:
            units.detach(team, ship, self.origin)
            team.forces[ship.force].to = ""
        book(team, self.war.scenario.price(ship.kind) + ship.probes * self.war.scenario.probe)
        team.news.append(f"{bold(ship.name)} is back, in {team.forces[ship.force].name} at {force.region}.")

    def _mend_wing(self, was: Wing) -> None:
        """`was` is the wing as it went into the battle."""
        team = self.team
        had_base = _has_base(self.wrong, was.id)
        has_base = _has_base(self.right, was.id)
        goes_home = has_base and not had_base and self._base_is_open(was)
        gains = {each.id: self._gain(each.id) for each in units.squadrons_of(self.before, was)}
        wing = team.wings.get(was.id)
        if self.fresh and had_base and not has_base and wing and was.planet and wing.planet == was.planet:
            wing.adrift = wing.planet
            wing.planet = ""
        if not goes_home and not any(gains.values()):
            return
        replacements = self._set_aside(wing.ship if wing and not goes_home else was.ship)
        if goes_home:
            self._send_home(was)
        for id_, gain in gains.items():
            if goes_home:
                gain += team.stranded.pop(id_, 0)
            if id_ in team.stranded:
                team.stranded[id_] += gain
            elif gain:
                self._set_craft(self.before.squadrons[id_], strength_after(team, id_, gain))
        units.tidy(team)
        self._put_back(replacements)

    def _base_is_open(self, was: Wing) -> bool:
        if was.planet:
            return self.war.control.get(was.planet) == self.seat
        aboard = units.carried(self.team).get(was.ship)
        return was.ship in self.team.ships and (aboard is None or aboard.id == was.id)

    def _send_home(self, was: Wing) -> None:
        team = self.team
        wing = team.wings.setdefault(was.id, Wing(id=was.id, name=was.name))
        # On a larger carrier it may have been given more squadrons than its own ship holds.
        berths = self.war.scenario.ships[team.ships[was.ship].kind].squadrons if was.ship else SQUADRON
        if len(units.squadrons_of(team, wing)) > berths:
            return
        wings.stand_down(team, wing)
        wings.rebase(team, wing, was.ship or was.planet)
        wing.offers = []
        team.news.append(f"{bold(wing.name)} is back on {team.name_of(was.ship or was.planet)}.")

    def _set_craft(self, was: Squadron, craft: int) -> None:
        team = self.team
        squadron = team.squadrons.get(was.id)
        had = squadron.craft if squadron else 0
        if craft == had:
            return
        if squadron is None:
            squadron = Squadron(id=was.id, name=was.name, kind=was.kind, wing=self._wing_for(was).id)
            team.squadrons[was.id] = squadron
        squadron.craft = craft
        if not craft:
            del team.squadrons[was.id]
        book(team, (craft - had) * self.war.scenario.fighters[was.kind].value)
        team.news.append(f"{bold(was.name)} has {craft} craft, not {had}.")

    def _wing_for(self, was: Squadron) -> Wing:
        """A squadron whose place has been filled since forms a wing of its own, which must find a base."""
        team = self.team
        name = self.before.wings[was.wing].name
        wing = team.wings.setdefault(was.wing, Wing(id=was.wing, name=name, adrift=self.region))
        squadrons = units.squadrons_of(team, wing)
        if wing.ship:
            fits = shipyard.room(self.war.scenario, team, was.kind)[wing.ship] > 0
        else:
            fits = len(squadrons) < len(units.squadrons_of(self.before, wing))
        if fits:
            return wing
        adrift = wing.adrift or units.region_of(team, wing)
        own = Wing(id=team.new_id("wing", self.origin), name=team.new_name("Wing"), adrift=adrift)
        team.wings[own.id] = own
        return own

    def _set_aside(self, ship: str) -> list[Purchase]:
        """Squadrons that return come before those that are on order for their ship."""
        team = self.team
        aside = [each for each in team.purchases if each.at == ship and each.item != PROBE]
        team.purchases = [each for each in team.purchases if each not in aside]
        return aside

    def _put_back(self, purchases: list[Purchase]) -> None:
        team = self.team
        refunded = []
        for each in purchases:
            if shipyard.room(self.war.scenario, team, each.item)[each.at] > 0:
                team.purchases.append(each)
            else:
                refunded.append(each.item)
        if refunded:
            refund = sum(map(self.war.scenario.price, refunded))
            ship = team.name_of(purchases[0].at)
            team.funds.add(refund, f"Refund of what was on order for {ship}", self.ctx)
            what = f"{count(len(refunded), 'squadron')} on order ({listing(refunded)})"
            team.news.append(f"{ship} no longer has room for {what}: {money(refund)} refunded.")
