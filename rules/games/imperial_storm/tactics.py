"""/fleet tactics: what tactical officers hand the GM before a battle."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.names import find, match
from rules.core.words.text import command, listing, shorten
from rules.games.imperial_storm import typed, units
from rules.games.imperial_storm.bridge import owed, reply
from rules.games.imperial_storm.state import Side, Tactics, War
from rules.games.imperial_storm.suggestions import own
from rules.games.imperial_storm.units import Presence

MOST_BYTES = 128 * 1024
FlightOrder = Literal["Stationary", "Superiority", "Strike", "Escort", "Disable", "Capture", "Recon"]
_FIGHTERS_ONLY = ("Disable", "Capture", "Recon")


def _suggest_battles(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [region for region, contact in known.contacts.items() if seat in contact.sides]


def _suggest_groups(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    regions, positions = _suggest_battles(known, seat, filled), units.positions(own(known, seat))
    named = find(str(filled.get("battle")), regions)
    return [name for region in ([named] if named else regions) for name in positions[region].strength]


class SendTactics(Action[War]):
    """Give the GM your tactics for a battle: text, a .SKM file, or orders for flight groups."""

    kind = "fleet tactics"
    secret = True

    text: Annotated[str | None, Option("What is to happen, in detail", label="Tactics", long=True)] = None
    file: Annotated[Upload | None, Option("A .SKM skirmish file, passed on as it is", label="Skirmish file")] = None
    groups: Annotated[
        str | None, Option("The ships and squadrons to order", _suggest_groups, label="Flight groups", many=True)
    ] = None
    order: Annotated[FlightOrder | None, Option("Disable, Capture and Recon are for starfighters only")] = None
    waves: Annotated[Literal["2x6", "3x4"] | None, Option("A full squadron flies as 2 waves of 6, or 3 of 4")] = None
    battle: Annotated[str | None, Option("Where, if you are in several", _suggest_battles)] = None

    def apply(self, war: War, ctx: Context) -> None:
        regions = _suggest_battles(war, ctx.seat, {})
        if not regions:
            raise Refused(f"You are not in contact, so there is nothing to plan. See {command('fleet report')}.")
        if self.battle is None and len(regions) > 1:
            raise Refused(f"Say which battle: {listing(regions, 'or')}.")
        region = self.battle = match(self.battle or regions[0], regions, "battle of yours")
        side, lines = war.contacts[region].sides[ctx.seat], []
        if self.groups or self.order or self.waves:
            lines += self._order(war, side, units.presence(war.teams[ctx.seat], region))
        if self.text or self.file:
            lines += self._keep(war, side, region, ctx)
        if not lines:
            raise Refused("Give some text, a .SKM file, or flight groups and their order.")
        reply(war, ctx, f"Tactics for {region}", lines, *owed(war, ctx.seat, ctx))

    def _order(self, war: War, side: Side, presence: Presence) -> list[str]:
        if not self.groups or not (self.order or self.waves):
            raise Refused("Name the flight groups, and their order or their waves.")
        names = typed.read_names(self.groups, presence.strength, "flight group of yours in that battle")
        for name in names:
            if ship := presence.ships.get(name):
                if ship.damaged_until >= war.turn:
                    raise Refused(f"{name} is damaged, and fights with No Orders.")
                if self.order in _FIGHTERS_ONLY or self.waves:
                    raise Refused(f"{name} is a capital ship: it takes Stationary, Superiority, Strike or Escort.")
            if self.order:
                side.orders[name] = self.order
        if self.waves:
            side.short_waves = [name for name in side.short_waves if name not in names] + names * (self.waves == "3x4")
        return [f"{listing(names)}: {', in '.join(filter(None, (self.order, self.waves)))}."]

    def _keep(self, war: War, side: Side, region: str, ctx: Context) -> list[str]:
        assert ctx.member is not None
        tactics, lines = side.tactics.setdefault(ctx.member, Tactics()), []
        if self.text:
            tactics.text = self.text
            lines.append("Your text is with the GM, in place of any that you sent before.")
        if file := self.file:
            if not file.name.lower().endswith((".skm", ".txt")):
                raise Refused(f"{shorten(file.name, 60)} is not a .SKM or .txt file.")
            if not 0 < len(file.data) <= MOST_BYTES:
                raise Refused(f"A skirmish file can't be empty, or larger than {MOST_BYTES // 1024} KiB.")
            tactics.file, tactics.table = file.name[-80:], f"tactics:{region}:{ctx.seat}:{ctx.member}"
            war.put_table(tactics.table, b64encode(file.data).decode())
            lines.append(f"{tactics.file} is with the GM.")
        return lines
