"""An admiral's sealed choice on contact."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import GM, Card, Style
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import bold, command, listing
from rules.games.imperial_storm import situation, turns, typed, units
from rules.games.imperial_storm.bridge import check_admiral, owed, reply
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.rearguard import DAMAGED_TURNS, Withdrawal, needed
from rules.games.imperial_storm.state import Decision, Side, War
from rules.games.imperial_storm.suggestions import own
from rules.games.imperial_storm.tactics import SendTactics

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
        return Withdrawal(war, war.teams[seat], units.presence(war.teams[seat], self.region), side.threat)

    def propose(self, war: War, side: Side, rearguard: dict[str, int], damaged: str | None, ctx: Context) -> None:
        withdrawal = self.withdrawal(war, ctx.seat, side)
        side.damaged = withdrawal.check(rearguard, damaged)
        side.rearguard, side.proposed, side.decision = rearguard, "withdraw", None
        worth = withdrawal.value(rearguard)
        lines = [
            f"{bold('Rearguard')} · {worth} points",
            *(f"↳ {line}" for line in _typed(war, ctx.seat, rearguard)),
            f"It needs {needed(side.threat)}: a quarter of {side.threat}.",
        ]
        if side.damaged:
            lines.append(
                f"That is short by {side.threat / 4 - worth:g}, so under clause 1 {bold(side.damaged)} gets away "
                f"damaged: immobile for {DAMAGED_TURNS} turns, with No Orders in battle."
            )
        team = war.teams[ctx.seat]
        for wing, squadrons in units.by_wing(team).items():
            escapes = any(rearguard.get(name) != each.craft for name, each in squadrons.items())
            if escapes and (mothership := team.wings[wing].ship) in rearguard:
                lines.append(f"⚠️ Without {mothership}, {wing} must find a new base.")
        lines.append(f"You lose the rearguard, unless the enemy leaves too {HOUSE}.")
        reply(war, ctx, f"Withdraw from {self.region}?", lines)


class Choose(_AtContact):
    """What costs ships is proposed first, and sealed by a second tap."""

    kind = "fleet choose"

    decision: Decision
    confirmed: bool = False

    def apply(self, war: War, ctx: Context) -> None:
        side = self.side(war, ctx, self.decision)
        if self.decision not in _NOUNS or (self.confirmed and side.proposed == self.decision):
            side.decision, side.proposed = self.decision, None
            turn, told = war.turn, len(war.teams[ctx.seat].news)
            turns.proceed(war, ctx)
            if war.halted and war.turn == turn:
                situation.brief(war, f"Sealed at {self.region}: {self.decision}", ctx, told)
        elif self.decision == "withdraw":
            self.propose(war, side, self.withdrawal(war, ctx.seat, side).cheapest() or {}, None, ctx)
        else:
            side.proposed, side.decision = self.decision, None
            team = war.teams[ctx.seat]
            force = units.tally(team, units.presence(team, self.region).strength)
            reply(war, ctx, f"{self.decision.capitalize()} at {self.region}?", [f"You would lose all of it: {force}."])


def _suggest_ships(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return list(units.presence(own(known, seat), str(filled.get("region"))).ships)


class Rearguard(_AtContact):
    kind = "fleet rearguard"

    rearguard: Annotated[str, Option("One to a line: a ship, or a squadron and its craft (X-wing 1: 5)", long=True)] = (
        ""
    )
    damaged: Annotated[str | None, Option("Only if clause 1 applies", _suggest_ships, label="Ship to damage")] = None

    def apply(self, war: War, ctx: Context) -> None:
        side = self.side(war, ctx, "withdraw")
        presence = self.withdrawal(war, ctx.seat, side).presence
        counts = typed.read_counts(self.rearguard, presence.strength, f"ship or squadron of yours at {self.region}")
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
        turns.announce(war, "still halted", ["Someone is waiting."], ctx)
        title, lines = "Everyone has been pinged", ["Nobody was told who asked."]
        if side:
            side.called = True
            reply(war, ctx, title, lines, *owed(war, ctx.seat, ctx))
        else:
            ctx.tell(GM, Card(title=title, lines=lines), ask=owed(war, None, ctx))


def _choices(war: War, seat: str, side: Side, this: dict[str, Any]) -> list[Answer]:
    answers = []
    if side.proposed:
        sealing = this | {"decision": side.proposed, "confirmed": True}
        style: Style = "success" if side.proposed == "withdraw" else "danger"
        answers.append(Answer(f"Confirm {_NOUNS[side.proposed]}", Choose, sealing, style=style))
    if side.proposed == "withdraw":
        values = this | {"rearguard": "\n".join(_typed(war, seat, side.rearguard))[:4000]}
        answers.append(Answer("Change rearguard", Rearguard, values, ask=("rearguard", "damaged")))
    for each in side.legal:
        if each not in (side.proposed, side.decision):
            style = "secondary" if answers or side.decision else "primary"
            answers.append(Answer(each.capitalize(), Choose, this | {"decision": each}, style=style))
    return answers


def prompts(war: War) -> Iterator[Prompt]:
    contacts = Counter(seat for contact in war.contacts.values() for seat in contact.sides)
    for region, contact in war.contacts.items():
        for seat, side in contact.sides.items():
            if contact.battle:
                text, this = f"send tactics for {region}", {"battle": region}
                answers = [
                    Answer("Send tactics", SendTactics, this, ("text", "file"), "primary"),
                    Answer("Give flight orders", SendTactics, this, ("groups", "order", "waves")),
                ]
            else:
                text, answers = f"choose what to do at {region}", _choices(war, seat, side, {"region": region})
                if side.proposed:
                    text = f"confirm the {_NOUNS[side.proposed]} at {region}, or choose again"
                elif side.decision:
                    text = f"wait for the enemy at {region}, or change your choice ({side.decision})"
            if side.decision and not side.called:
                answers.append(Answer("Call the GM" if contact.battle else "Ping everyone", Call, {"region": region}))
            if contacts[seat] > 1:
                answers = [replace(each, label=f"{each.label}: {region}") for each in answers]
            yield Prompt(
                f"{side.id}-{'battle' if contact.battle else side.proposals}",
                text,
                answers,
                (seat,),
                timer="" if side.decision else DEADLINE,
                optional=bool(side.decision),
                secret=True,
                menu=f"At {region}…" * (contacts[seat] > 2 and not side.proposed),
            )
