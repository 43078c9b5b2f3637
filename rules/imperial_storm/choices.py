"""An admiral's sealed choice on contact."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.actions import Action, Option
from rules.core.calendar import DEADLINE
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import match
from rules.core.notices import GM, Card, Style
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, command, listing
from rules.imperial_storm import cards, turns, units
from rules.imperial_storm.bridge import HOUSE, check_admiral, own, reply
from rules.imperial_storm.rearguard import DAMAGED_TURNS, Withdrawal, needed
from rules.imperial_storm.state import Decision, Side, War
from rules.imperial_storm.tactics import SendTactics

_STYLES: Mapping[Decision, Style] = {"fight": "primary", "scuttle": "danger", "surrender": "danger"}
_NOUNS = {"withdraw": "withdrawal", "scuttle": "scuttling", "surrender": "surrender"}


def _typed(war: War, seat: str, rearguard: Mapping[str, int]) -> list[str]:
    return [name if name in war.teams[seat].ships else f"{name}: {number}" for name, number in rearguard.items()]


class _AtContact(Action[War]):
    slash = False
    secret = True

    region: str

    def side(self, war: War, ctx: Context, decision: Decision) -> Side:
        check_admiral(war, ctx.seat, ctx.member)
        contact = war.contacts.get(self.region)
        if contact is None or ctx.seat not in contact.sides or contact.battle:
            raise Refused(f"You have no choice to make at {self.region}. See {command('fleet report')}.")
        side = contact.sides[ctx.seat]
        if decision not in side.legal:
            raise Refused(f"At {self.region} you may {listing(side.legal, 'or')}.")
        side.proposals += 1
        return side

    def withdrawal(self, war: War, seat: str, side: Side) -> Withdrawal:
        return Withdrawal(war, war.teams[seat], units.positions(war.teams[seat])[self.region], side.threat)

    def propose(self, war: War, side: Side, rearguard: dict[str, int], damaged: str | None, ctx: Context) -> None:
        withdrawal = self.withdrawal(war, ctx.seat, side)
        side.damaged = withdrawal.check(rearguard, damaged)
        side.rearguard, side.proposed, side.decision = rearguard, "withdraw", None
        worth = withdrawal.value(rearguard)
        lines = [
            f"You need {needed(side.threat):,} points: a quarter of {side.threat:,}.",
            f"{bold('Rearguard')}, worth {worth:,}: {listing(_typed(war, ctx.seat, rearguard))}.",
        ]
        if side.damaged:
            lines.append(
                f"That is short by {side.threat / 4 - worth:g}, so under clause 1 {bold(side.damaged)} gets away "
                f"damaged: immobile for {DAMAGED_TURNS} turns, with No Orders in battle."
            )
        lines.append(
            f"The rearguard is lost, unless the enemy leaves too {HOUSE}. Nothing is sealed until you confirm."
        )
        reply(ctx, f"Withdraw from {self.region}?", lines)


class Choose(_AtContact):
    """What costs ships is proposed first, and sealed by a second tap."""

    kind = "fleet choose"

    decision: Decision
    confirmed: bool = False

    def apply(self, war: War, ctx: Context) -> None:
        side = self.side(war, ctx, self.decision)
        if self.decision not in _NOUNS or (self.confirmed and side.proposed == self.decision):
            side.decision, side.proposed = self.decision, None
            turn = war.turn
            turns.proceed(war, ctx)
            if war.halted and war.turn == turn:
                cards.brief(war, ctx.seat, ctx)
        elif self.decision == "withdraw":
            self.propose(war, side, self.withdrawal(war, ctx.seat, side).cheapest() or {}, None, ctx)
        else:
            side.proposed, side.decision = self.decision, None
            team = war.teams[ctx.seat]
            force = units.tally(team, units.positions(team)[self.region].strength)
            reply(ctx, f"{self.decision.capitalize()} at {self.region}?", [f"You would lose all of it: {force}."])


def _suggest_ships(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return list(units.positions(own(known, seat)).get(str(filled.get("region")), units.Presence()).ships)


class Rearguard(_AtContact):
    kind = "fleet rearguard"

    rearguard: Annotated[str, Option("One to a line: a ship, or a squadron and its craft (X-wing 1: 5)", long=True)] = (
        ""
    )
    damaged: Annotated[str | None, Option("Only if clause 1 applies", _suggest_ships, label="Ship to damage")] = None

    def apply(self, war: War, ctx: Context) -> None:
        side = self.side(war, ctx, "withdraw")
        presence = self.withdrawal(war, ctx.seat, side).presence
        counts = units.read_counts(self.rearguard, presence.strength, f"ship or squadron of yours at {self.region}")
        rearguard = {name: number or presence.strength[name] for name, number in counts.items() if number != 0}
        self.propose(war, side, rearguard, self.damaged and match(self.damaged, presence.ships, "ship"), ctx)


class Call(Action[War]):
    """The bot can't ping anyone about a battle without showing that there is one. Those in it may choose to."""

    kind = "fleet call"
    slash = False
    secret = True
    by = "seat or gm"

    region: str

    def apply(self, war: War, ctx: Context) -> None:
        contact = war.contacts.get(self.region)
        side = contact.sides.get(ctx.acting or "") if contact else None
        if contact is None or (ctx.acting and (side is None or side.called)):
            raise Refused("You have no call left to make.")
        turns.call(war, "Play is still halted", ["Someone is waiting. Please read your report."], ctx)
        title = "Everyone has been pinged, and nobody was told by whom"
        if side:
            side.called = True
            reply(ctx, title, [], *cards.prompt_ids(war, ctx.seat, ctx))
        else:
            ctx.tell(GM, Card(title=title), ask=cards.prompt_ids(war, None, ctx))


def prompts(war: War) -> Iterator[Prompt]:
    for region, contact in war.contacts.items():
        this = {"region": region}
        for seat, side in contact.sides.items():
            answers = []
            if side.proposed and not contact.battle:
                sealing = this | {"decision": side.proposed, "confirmed": True}
                answers.append(Answer(f"Confirm {_NOUNS[side.proposed]}", Choose, sealing, style="success"))
            if side.proposed == "withdraw" and not contact.battle:
                values = this | {"rearguard": "\n".join(_typed(war, seat, side.rearguard))[:4000]}
                answers.append(Answer("Change rearguard", Rearguard, values, ask=("rearguard", "damaged")))
            for each in () if contact.battle else side.legal:
                if each not in (side.proposed, side.decision):
                    style = _STYLES.get(each, "secondary")
                    answers.append(Answer(each.capitalize(), Choose, this | {"decision": each}, style=style))
            if contact.battle:
                text = f"send the GM your tactics for {region}"
                answers.append(Answer("Send tactics", SendTactics, {"battle": region}, ("text", "file"), "primary"))
                answers.append(Answer("Flight orders", SendTactics, {"battle": region}, ("groups", "order", "waves")))
            elif side.decision:
                text = f"your sealed choice at {region} is to {side.decision}, and you may still change it"
            else:
                text = f"choose what to do at {region}"
            if side.decision and not side.called:
                answers.append(Answer("Call the GM" if contact.battle else "Ping everyone", Call, this))
            if len([each for each in war.contacts.values() if seat in each.sides]) > 1:
                answers = [Answer(f"{a.label}: {region}", a.action, a.values, a.ask, a.style) for a in answers]
            id_ = f"{side.id}-{'battle' if contact.battle else side.proposals}"
            timer = "" if side.decision else DEADLINE
            yield Prompt(id_, text, answers, (seat,), timer=timer, optional=bool(side.decision), secret=True)
