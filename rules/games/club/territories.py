"""Territories: dealing them, what may be staked, taking one, and their income."""

from collections.abc import Iterable, Sequence
from functools import partial

from rules.core.context import Context
from rules.core.house import rewards
from rules.core.house.rewards import Gain
from rules.core.ref import Filled, Named, Ref
from rules.core.state import Owed
from rules.core.words.names import find
from rules.core.words.text import bold, listing
from rules.games.club import earnings
from rules.games.club.earnings import Payee
from rules.games.club.state import Club


class Staking(Owed):
    """Marks a decision that keeps a territory from being staked elsewhere."""

    territory: str = ""


def at_stake(club: Club) -> set[str]:
    staked = {fixture.territory for fixture in club.fixtures.values()}
    staked.update(each.territory for each in club.decisions if isinstance(each, Staking))
    return staked - {""}


def unclaimed(club: Club) -> list[str]:
    return [name for name in club.book.places if name not in club.owners]


def why_not(club: Club, name: str, one: str, other: str, *, challenging: bool = False) -> str:
    """Why those two can't fight for it, if they can't. A challenge is for what the other holds."""
    stake = club.now.stake
    owner = club.owners.get(name)
    holders = [club.holder(one), club.holder(other)]
    if stake == "none":
        return "No territory is at stake in this round. Leave the territory out."
    if name in at_stake(club):
        return f"{name} is already at stake in another battle."
    if holders[0] == holders[1]:
        return "Team-mates can't fight for a territory."
    if owner is None:
        if stake == "held":
            return f"{name} is unclaimed, and this round is for territories that are held."
        attackers = holders[:1] if challenging else holders
        return _out_of_reach(club, name, attackers) if club.book.map.adjacent == "always" else ""
    if owner not in holders:
        return f"{name} is held by {owner}, who is not in this battle."
    if challenging and owner == holders[0]:
        return f"{name} is already yours."
    if club.book.places[name].safe:
        return f"{name} is safe from attack."
    if stake == "unclaimed" and unclaimed(club):
        return f"{name} is held, and this round is for what is unclaimed: {listing(unclaimed(club), 'or', 10)}."
    return _out_of_reach(club, name, [each for each in holders if each != owner]) if club.book.map.adjacent else ""


def _out_of_reach(club: Club, name: str, attackers: Sequence[str]) -> str:
    beside = {club.owners.get(each) for each in club.book.neighbours[name]}
    if any(each in beside or not club.held_by(each) for each in attackers):
        return ""
    return f"{name} is not next to a territory of {listing(attackers, 'or')}."


class TerritoryRef(Ref[Club, str]):
    noun = "territory"

    @classmethod
    def among(cls, club: Club, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        return [Named(name, name, name) for name in club.book.places]


def describe(club: Club, name: str) -> str:
    income = club.book.places[name].income
    return f"{name} ({club.owners.get(name, 'unclaimed')})" + (f": {rewards.in_words(income)}" if income else "")


def endow(club: Club, holders: Sequence[str]) -> list[str]:
    """Give players or teams, as they enter, what the file names them for."""
    lines = []
    for holder in holders:
        given = [name for name in unclaimed(club) if find(club.book.places[name].owner or "", [holder])]
        club.owners |= dict.fromkeys(given, holder)
        if given:
            lines.append(f"{bold(holder)} starts with {listing(given)}.")
    return lines


def deal(club: Club, seats: Sequence[str], ctx: Context) -> list[str]:
    """One each in turn, for as long as the deck lasts."""
    staked = at_stake(club)
    deck = [name for name in unclaimed(club) if name not in staked and not club.book.places[name].owner]
    hands: dict[str, list[str]] = {}
    for seat in list(seats) * club.book.map.deal:
        # What was dealt stays dealt, whatever a correction does to the deck.
        name = ctx.memory.once(f"deal to {seat}", partial(_draw, club, deck, seat, ctx))
        if name in deck:
            deck.remove(name)
            club.owners[name] = club.holder(seat)
            hands.setdefault(seat, []).append(name)
    return [f"{bold(seat)} is dealt {listing(hand)}." for seat, hand in hands.items()]


def _draw(club: Club, deck: Sequence[str], seat: str, ctx: Context) -> str:
    return deck[ctx.dice.draw("a territory", club.seats[seat].id, len(deck))] if deck else ""


def take(club: Club, name: str, winner: str, seats: Sequence[str], ctx: Context) -> list[str]:
    """The winner takes the stake, unless it has gone to someone who was not there to defend it."""
    owner = club.owners.get(name)
    holder = club.holder(winner)
    if name not in club.book.places or not holder or owner not in (None, *map(club.holder, seats)):
        if ctx.memory.replaying:
            ctx.remark(f"{name} is no longer there to be won.")
            return []
        return [f"{name} is no longer there to be won."]
    club.owners[name] = holder
    if owner == holder:
        return [f"{bold(holder)} keeps {bold(name)}."]
    return [f"{bold(holder)} takes {bold(name)}{f' from {owner}' if owner else ''}."]


def pay_income(club: Club, ctx: Context) -> list[str]:
    by_team = club.book.map.held_by == "team"
    lines = []
    for holder in club.book.teams if by_team else club.playing:
        sharers = club.members(holder) if by_team else [holder]
        gains = []
        for name in club.held_by(holder):
            gains += rewards.work_out(club.book.places[name].income, {"round": club.round}, ctx.dice, "income", name)
        if not (gains and sharers):
            continue
        sums = {gain.counter: sum(each.amount for each in gains if each.counter == gain.counter) for gain in gains}
        for index, seat in enumerate(sharers):
            # What can't be shared evenly goes to different members each round.
            turn = (index + club.round) % len(sharers)
            shares = [Gain(counter, (amount + turn) // len(sharers)) for counter, amount in sums.items()]
            Payee(club, seat, ctx).take(shares, f"income in round {club.round}")
        totals = [
            Gain(counter, amount, "; ".join(each.working for each in gains if each.counter == counter and each.working))
            for counter, amount in sums.items()
        ]
        lines.append(f"{bold(holder)}: {earnings.total(totals)}{', shared' if len(sharers) > 1 else ''}.")
    return lines
