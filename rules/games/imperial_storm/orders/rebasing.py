"""The admiral's choice of a wing's base. It is a menu, and not owed, since waiting for it would show in public."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ref import Filled, Named, Ref
from rules.games.imperial_storm.fleets import units, wings
from rules.games.imperial_storm.fleets.refs import named, own
from rules.games.imperial_storm.orders.officers import Order
from rules.games.imperial_storm.orders.replies import NEW_BASE, reply
from rules.games.imperial_storm.state import Team, War, Wing


class WingRef(Ref[War, Wing]):
    noun = "wing"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Wing]]:
        return named(own(known, seat).wings.values())


class Rebase(Order):
    kind = "fleet rebase"
    slash = False

    wing: WingRef
    base: str  # a ship's id, or a planet

    def give(self, known: War, team: Team, ctx: Context) -> None:
        wing = self.wing.resolve(known, ctx)
        if self.base not in _open_bases(known, ctx.seat, wing):
            raise Refused(f"That base is no longer open to {wing.name}.")
        lines = ["Its strike is called off, since its base has changed."] if wing.target else []
        wings.stand_down(team, wing)
        wings.rebase(team, wing, self.base)
        reply(ctx, f"{wing.name} is based on {team.name_of(self.base)}", lines, Topic(NEW_BASE, seat=ctx.seat))


def _open_bases(war: War, seat: str, wing: Wing) -> list[str]:
    """Those that tied when it lost its base, and any spare carrier that has called at its planet."""
    if not wing.offers and not wing.planet:
        return []
    team = war.teams[seat]
    spare = {ship.id: ship for ship in wings.spare_carriers(war, team, wing)}
    offers = [base for base in wing.offers if base in (*spare, *war.planets(seat)) and base != wing.planet]
    overhead = [ship.id for ship in spare.values() if units.region_of(team, ship) == wing.planet]
    return list(dict.fromkeys((*offers, *overhead)))


def menus(war: War, seat: str, order: int) -> Iterator[Menu]:
    team = war.teams[seat]
    for wing in team.wings.values():
        answers = [
            Answer(f"{wing.name} to {team.name_of(base)}", Rebase, {"wing": WingRef.to(wing.id), "base": base})
            for base in _open_bases(war, seat, wing)
        ]
        if answers:
            text = f"leave {wing.name} on {team.name_of(wing.ship or wing.planet)}, or choose another base"
            menu = f"A new base for {wing.name}…" if len(answers) > 2 else ""
            about = f"{seat} {wing.id}"
            yield Menu(NEW_BASE, text, answers, (seat,), secret=True, about=about, order=order, menu=menu)
