"""The ways into a battle: a game that has been played, a challenge, and the GM's pairing."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.battles import results
from rules.core.battles.fighting import BattleRef, open_battle
from rules.core.battles.scores import ClaimRef
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.offer import Offer
from rules.core.ref import Choice, Filled, Named, Ref, SeatRef
from rules.core.state import Battle
from rules.core.time.timers import DEADLINE
from rules.core.words.names import find
from rules.core.words.text import bold, command, count, listing
from rules.games.club import territories
from rules.games.club.rulebook.wording import PAIRINGS
from rules.games.club.state import Club, Fixture
from rules.games.club.territories import Staking, TerritoryRef

GUEST = "a guest"
MOST_SIDES = 6


def open_between(club: Club, seat: str, other: str) -> Battle | None:
    for battle in club.battles.values():
        if seat in battle.seats and len(battle.sides) == 2 and other in (*battle.against(seat), *battle.sides):
            return battle
    return None


def why_not(club: Club, seat: str, other: str) -> str:
    """Why those two can't begin a game now, if they can't."""
    rules = club.now
    player = club.players[seat]
    if rules.pairing != "free":
        return f"You are not paired with {other} in this round. {PAIRINGS[rules.pairing]}"
    if club.book.teams and not player.team:
        return f"First choose a team, with the buttons of {command('status')}."
    if other == GUEST:
        used_up = player.in_round(club.round).guests >= rules.guests
        return f"You may play {count(rules.guests, 'game')} a round against a guest." if used_up else ""
    rival = club.players[other]
    if club.book.teams and not rival.team:
        return f"{other} has yet to choose a team."
    if rules.opponents == "other teams" and player.team == rival.team:
        return f"{other} is on your team, and you play only the other teams."
    if rules.opponents == "own team" and player.team != rival.team:
        return f"{other} is on another team, and you play only your own."
    if rules.repeats == "once" and other in player.season.met:
        return f"You have played {other}, and you may play each opponent once."
    if rules.repeats == "once a round" and other in player.in_round(club.round).met:
        return f"You have played {other} in this round, and you may play each opponent once a round."
    if rules.repeats == "not twice running" and (other in player.last or seat in rival.last):
        return f"You may not meet {other} twice running. Each of you must first play someone else."
    reach = club.book.standings.reach
    if reach and (apart := abs(club.rungs.index(seat) - club.rungs.index(other))) > reach:
        return f"{other} is {apart} places from you on the ladder, and you may reach {reach}."
    return ""


def challenges_left(club: Club, seat: str) -> int:
    """With no limit, there is one for every player."""
    if not club.now.challenges:
        return len(club.players)
    waiting = sum(each.maker == seat for each in Challenge.open_in(club))
    return club.now.challenges - club.players[seat].in_round(club.round).challenges - waiting


def why_no_challenge(club: Club, seat: str, other: str) -> str:
    if other == GUEST:
        return f"A guest can't answer a challenge. Report the game with {command('club played')}."
    if club.closing:
        return "The round is ending. Challenge in the next one."
    if open_between(club, seat, other):
        return f"You already have a battle open with {other}."
    if any({each.maker, *each.seats} == {seat, other} for each in Challenge.open_in(club)):
        return f"There is already a challenge between you and {other}. {command('status')} has its buttons."
    if challenges_left(club, seat) < 1:
        return f"You may make {count(club.now.challenges, 'challenge')} a round."
    return why_not(club, seat, other)


def begin(club: Club, sides: Sequence[Sequence[str]], ctx: Context, territory: str = "", id_: str = "") -> Battle:
    """Open a battle. Each side is its players."""
    named = {" & ".join(side): side for side in sides}
    speakers = {name: None if name == GUEST else side[0] for name, side in named.items()}
    battle = open_battle(club, " v ".join(named), speakers, ctx, id_=id_)
    battle.allies = {seat: name for name, side in named.items() for seat in side[1:]}
    battle.scoring = list(club.now.scores)
    battle.claimable = {claim.name: claim.after == "win" for claim in club.book.claims if claim.after}
    club.fixtures[battle.id] = Fixture(round=club.round, stage=club.stage)
    _stake(club, battle, territory)
    return battle


def _stake(club: Club, battle: Battle, territory: str) -> None:
    if territory:
        club.fixtures[battle.id].territory = territory
        battle.title += f" for {territory}"


def _forbid(why: str, ctx: Context) -> None:
    if why:
        ctx.forbid(why)


class Opponent(Ref[Club, str]):
    noun = "opponent"

    @classmethod
    def among(cls, club: Club, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        for other in club.playing:
            if other != seat:
                yield Named(club.seats[other].id, other, other)
        yield Named(GUEST, GUEST, GUEST, aliases=["guest"], offered=bool(club.now.guests))

    @classmethod
    def suggest(cls, club: Club, seat: str | None, filled: Filled) -> Iterable[Choice]:
        others = (each.name for each in cls.among(club, seat, filled))
        return [Choice(other) for other in others if seat and club.phase == "live" and cls.legal(club, seat, other)]

    @classmethod
    def legal(cls, club: Club, seat: str, other: str) -> bool:
        return bool(open_between(club, seat, other)) or not why_not(club, seat, other)


class Challenged(Opponent):
    @classmethod
    def legal(cls, club: Club, seat: str, other: str) -> bool:
        return not why_no_challenge(club, seat, other)


class Stake(TerritoryRef):
    challenging = False

    @classmethod
    def suggest(cls, club: Club, seat: str | None, filled: Filled) -> Iterable[Choice]:
        if seat is None or club.now.stake == "none":
            return
        others = [other for other in club.playing if club.holder(other) != club.holder(seat)]
        if named := find(str(filled.get("opponent", "")), club.playing):
            others = [named]
        by_holder = {club.holder(other): other for other in others}
        for name in club.book.places if others else ():
            other = by_holder.get(club.owners.get(name, ""), others[0])
            if not territories.why_not(club, name, seat, other, challenging=cls.challenging):
                yield Choice(name, territories.describe(club, name))

    def between(self, club: Club, other: str, ctx: Context) -> str:
        if other == GUEST:
            raise Refused("No territory is at stake against a guest. Leave the territory out.")
        name = self.resolve(club, ctx)
        _forbid(territories.why_not(club, name, ctx.seat, other, challenging=self.challenging), ctx)
        return name


class Target(Stake):
    challenging = True


def _ticks(club: Club, seat: str | None, filled: Filled) -> list[str]:
    return [claim.name for claim in club.book.claims if claim.after]


class Played(Action[Club]):
    """Report a game. Your opponent confirms it."""

    kind = "club played"

    opponent: Annotated[Opponent, Option("Whom you played")]
    result: Annotated[Literal["won", "lost", "draw"], Option("How it went for you")]
    score: Annotated[str | None, Option("Yours, then theirs, such as 85-60. Commas between several", most=200)] = None
    territory: Annotated[Stake | None, Option("What you fought for, if anything")] = None
    claims: Annotated[ClaimRef | None, Option("What you claim from it", _ticks, "Your claims", many=True)] = None

    def apply(self, club: Club, ctx: Context) -> None:
        other = self.opponent.resolve(club, ctx)
        # A pairing, an accepted challenge or the opponent's own report has already opened this game.
        found = open_between(club, ctx.seat, other)
        if id_ := ctx.memory.once("battle", lambda: found.id if found else ""):
            battle = BattleRef.to(id_).resolve(club, ctx)
            self._check_stake(club, battle, other, ctx)
        else:
            battle = self._open(club, other, ctx)
        mine = battle.side_of(ctx.seat)
        theirs = next(side for side in battle.sides if side != mine)
        winner = {"won": mine, "lost": theirs, "draw": None}[self.result]
        results.give(club, battle, winner, ctx, self.score, self.claims)

    def _open(self, club: Club, other: str, ctx: Context) -> Battle:
        _forbid(why_not(club, ctx.seat, other), ctx)
        territory = ""
        # They played without answering the challenge, which is as good as accepting it.
        for challenge in Challenge.open_in(club):
            if {challenge.maker, *challenge.seats} == {ctx.seat, other}:
                territory = challenge.territory
                challenge.use_up(club)
                ctx.close(challenge)
        if self.territory:
            territory = self.territory.between(club, other, ctx)
        return begin(club, [[ctx.seat], [other]], ctx, territory)

    def _check_stake(self, club: Club, battle: Battle, other: str, ctx: Context) -> None:
        staked = club.fixtures[battle.id].territory
        if not self.territory or self.territory.resolve(club, ctx) == staked:
            return
        if staked or battle.report:
            raise Refused(f"The battle that is open is {battle.title}. Report that, or have the GM void it.")
        _stake(club, battle, self.territory.between(club, other, ctx))


class MakeChallenge(Action[Club]):
    """Challenge someone to a game."""

    kind = "club challenge"

    opponent: Annotated[Challenged, Option("Whom you challenge")]
    territory: Annotated[Target | None, Option("What to fight for, if anything")] = None

    def apply(self, club: Club, ctx: Context) -> None:
        other = self.opponent.resolve(club, ctx)
        _forbid(why_no_challenge(club, ctx.seat, other), ctx)
        territory = self.territory.between(club, other, ctx) if self.territory else ""
        ctx.open(Challenge(maker=ctx.seat, territory=territory), other)
        lines = [f"At stake: {territories.describe(club, territory)}."] if territory else []
        if territory and club.book.map.declined == "loses stake":
            lines.append(f"If {other} declines, {ctx.seat} takes it.")
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} challenges {other}", lines=lines))


class Challenge(Offer[Club], Staking):
    kind = "club gauntlet"
    timer = DEADLINE

    def question(self, club: Club) -> str:
        return f"answer the challenge from {self.maker}"

    def use_up(self, club: Club) -> None:
        club.players[self.maker].records(club.round)[1].challenges += 1

    def accepted(self, club: Club, ctx: Context) -> None:
        self.use_up(club)
        battle = begin(club, [[self.maker], [ctx.seat]], ctx, self.territory)
        ctx.tell(EVERYONE, Card(title=battle.title, lines=list(filter(None, [club.round_title, club.now.note]))))

    def dropped(self, club: Club, ctx: Context) -> None:
        if ctx.seat == self.maker:
            ctx.tell(EVERYONE, Card(title=f"{self.maker} withdraws the challenge to {self.seats[0]}"))
            return
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} declines the challenge from {self.maker}"))
        if self.territory and club.book.map.declined == "loses stake":
            self.use_up(club)
            ctx.add_lines(*territories.take(club, self.territory, self.maker, [self.maker, ctx.seat], ctx))


class Pair(Action[Club]):
    """Open any battle, past any limit: a make-up game, a play-off, doubles, or up to six sides."""

    kind = "club pair"
    by = "gm"

    players: Annotated[str, Option("Such as Ann v Bo; or Ann & Bo v Cy & Di; or Ann, Bo, Cy", most=600)]
    territory: Annotated[TerritoryRef | None, Option("What they fight for, if anything")] = None

    def apply(self, club: Club, ctx: Context) -> None:
        typed = ctx.memory.once("sides", lambda: self._sides(club))
        sides = [[SeatRef(name).resolve(club, ctx) for name in side] for side in typed]
        seats = [seat for side in sides for seat in side]
        if not 2 <= len(sides) <= MOST_SIDES:
            raise Refused(f"Name 2 to {MOST_SIDES} sides, such as Ann v Bo, or Ann & Bo v Cy & Di.")
        if twice := {seat for seat in seats if seats.count(seat) > 1}:
            raise Refused(f"{listing(sorted(twice))} can be in the battle only once.")
        if len(seats) > 2 * MOST_SIDES:
            raise Refused(f"A battle takes at most {2 * MOST_SIDES} players.")
        territory = self.territory.resolve(club, ctx) if self.territory else ""
        if territory in territories.at_stake(club):
            ctx.forbid(f"{territory} is already at stake in another battle.")
        if (owner := club.owners.get(territory)) not in (None, *map(club.holder, seats)):
            ctx.forbid(f"{territory} is held by {owner}, who is not in this battle.")
        battle = begin(club, sides, ctx, territory)
        club.fixtures[battle.id].past_limits = True
        ctx.tell(EVERYONE, Card(title=battle.title, lines=[f"Paired by the GM. {bold(club.round_title)}."]))

    def _sides(self, club: Club) -> list[list[str]]:
        """Between v's, commas join partners. With no v, they part the sides."""
        versus = r"\s+(?:v|vs|versus)\.?\s+"
        between = versus if re.search(versus, self.players, re.IGNORECASE) else "[,;]"
        sides = _split(self.players, between, club.playing)
        return [_split(side, r"[,&+]|\s+and\s+", club.playing) for side in sides]


def _split(typed: str, between: str, names: Sequence[str]) -> list[str]:
    """A name that has a separator of its own, such as Salt & Vinegar, stays whole."""
    pieces = re.split(f"({between})", typed, flags=re.IGNORECASE)
    parts = []
    while pieces:
        ends = range(min(len(pieces), 7), 1, -2)
        size = next((end for end in ends if find("".join(pieces[:end]), names)), 1)
        parts.append("".join(pieces[:size]).strip())
        pieces = pieces[size + 1 :]
    return [part for part in parts if part]
