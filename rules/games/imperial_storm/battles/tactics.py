"""/fleet tactics: what tactical officers hand the GM before a battle."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Filled, Named, Ref
from rules.core.upload import Kept, Upload
from rules.core.words.names import find
from rules.core.words.text import command, listing, shorten
from rules.games.imperial_storm.contact.calling import MayCall
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import named, own
from rules.games.imperial_storm.orders.replies import all_buttons, reply
from rules.games.imperial_storm.state import Ship, Side, Squadron, Tactics, War

MOST_BYTES = 128 * 1024
FlightOrder = Literal["Stationary", "Superiority", "Strike", "Escort", "Disable", "Capture", "Recon"]
_FIGHTERS_ONLY = ("Disable", "Capture", "Recon")


class PlanBattle(MayCall, Implied[War]):
    """The GM plays the battle with or without a team's tactics, so nobody waits for them."""

    kind = "fleet plan"
    optional = True

    @classmethod
    def arising(cls, war: War) -> Iterator[Self]:
        for region, contact in war.contacts.items():
            if contact.battle:
                for seat, side in contact.sides.items():
                    yield cls(region=region, about=side.id, seats=[seat])

    def question(self, war: War) -> str:
        side = self.side(war)
        if side.tactics or side.orders or side.short_waves:
            return f"wait for the GM to play {self.region}, or change your tactics"
        return f"send tactics for {self.region}"

    def buttons(self, war: War) -> Sequence[Answer]:
        this = {"battle": self.region}
        answers = [
            Answer("Send tactics", SendTactics, this, ask=("text", "file"), style="primary"),
            Answer("Give flight orders", SendTactics, this, ask=("groups", "order", "waves")),
        ]
        if not self.side(war).called:
            answers.append(self.button(PlanBattle.call, "Call the GM"))
        return self.told_apart(answers, self.own_contacts(war))

    def prompts(self, war: War) -> Iterator[Prompt]:
        yield self.prompt(war, menu=self.menu(war), order=self.place(war))


def _in_contact(known: War, seat: str | None) -> list[str]:
    return [region for region, contact in known.contacts.items() if seat in contact.sides]


class OwnBattleRef(Ref[War, str]):
    """One of the team's contacts, which is found as its region."""

    noun = "battle of yours"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> Iterator[Named[str]]:
        for region, contact in known.contacts.items():
            if side := contact.sides.get(seat or ""):
                yield Named(side.id, region, region)


class GroupsRef(Ref[War, Ship | Squadron]):
    """Those in the battle that the option `battle` names, or else in any."""

    noun = "flight group of yours in that battle"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Ship | Squadron]]:
        regions = _in_contact(known, seat)
        if region := find(str(filled.get("battle")), regions):
            regions = [region]
        return named(unit for region in regions for unit in units.presence(own(known, seat), region).units)


def read_skirmish(file: Upload) -> Kept:
    """The file is passed on to the GM as it is."""
    if not file.name.lower().endswith((".skm", ".txt")):
        raise Refused(f"{shorten(file.name, 60)} is not a .SKM or .txt file.")
    if not 0 < len(file.data) <= MOST_BYTES:
        raise Refused(f"A skirmish file can't be empty, or larger than {MOST_BYTES // 1024} KiB.")
    kept = Kept.of(file, b64encode(file.data).decode())
    kept.name = file.name[-80:]
    return kept


_FILE = Option("A .SKM skirmish file, passed on as it is", label="Skirmish file", reads=read_skirmish)
_GROUPS = Option("The ships and squadrons to order", label="Flight groups", many=True)


class SendTactics(Action[War]):
    """Give the GM your tactics for a battle: text, a .SKM file, or orders for flight groups."""

    kind = "fleet tactics"
    secret = True

    text: Annotated[str | None, Option("What is to happen, in detail", label="Tactics", long=True)] = None
    file: Annotated[Kept | None, _FILE] = None
    groups: Annotated[GroupsRef | None, _GROUPS] = None
    order: Annotated[FlightOrder | None, Option("Disable, Capture and Recon are for starfighters only")] = None
    waves: Annotated[Literal["2x6", "3x4"] | None, Option("A full squadron flies as 2 waves of 6, or 3 of 4")] = None
    battle: Annotated[OwnBattleRef | None, Option("Where, if you are in several")] = None

    def apply(self, war: War, ctx: Context) -> None:
        region = self._region(war, ctx)
        side = war.contacts[region].sides[ctx.seat]
        lines = []
        if self.groups or self.order or self.waves:
            lines.append(self._order(war, side, region, ctx))
        if self.text or self.file:
            lines += self._keep(war, side, ctx)
        if not lines:
            raise Refused("Give some text, a .SKM file, or flight groups and their order.")
        reply(ctx, f"Tactics for {region}", lines, *all_buttons(ctx.seat))

    def _region(self, war: War, ctx: Context) -> str:
        regions = _in_contact(war, ctx.seat)
        if not regions:
            raise Refused(f"You are not in contact, so there is nothing to plan. See {command('fleet report')}.")
        if self.battle:
            return self.battle.resolve(war, ctx)

        def only_one() -> str:
            if len(regions) > 1:
                raise Refused(f"Say which battle: {listing(regions, 'or')}.")
            return war.contacts[regions[0]].sides[ctx.seat].id

        return OwnBattleRef.assume(war, ctx, only_one)

    def _order(self, war: War, side: Side, region: str, ctx: Context) -> str:
        groups = self.groups.resolve_each(war, ctx, battle=region) if self.groups else []
        if not groups or not (self.order or self.waves):
            raise Refused("Name the flight groups, and their order or their waves.")
        for group in groups:
            if isinstance(group, Ship):
                if group.damaged_until >= war.turn:
                    raise Refused(f"{group.name} is damaged, and fights with No Orders.")
                if self.order in _FIGHTERS_ONLY or self.waves:
                    raise Refused(
                        f"{group.name} is a capital ship: it takes Stationary, Superiority, Strike or Escort."
                    )
            if self.order:
                side.orders[group.id] = self.order
            if self.waves == "3x4" and group.id not in side.short_waves:
                side.short_waves.append(group.id)
            if self.waves == "2x6" and group.id in side.short_waves:
                side.short_waves.remove(group.id)
        return f"{listing(units.names(groups))}: {', in '.join(filter(None, (self.order, self.waves)))}."

    def _keep(self, war: War, side: Side, ctx: Context) -> list[str]:
        assert ctx.member is not None
        tactics = side.tactics.setdefault(ctx.member, Tactics())
        lines = []
        if self.text:
            tactics.text = self.text
            lines.append("Your text is with the GM, in place of any that you sent before.")
        if self.file:
            self.file.read(war)  # which puts it with the campaign's texts
            tactics.file = self.file
            lines.append(f"{self.file.name} is with the GM.")
        return lines
