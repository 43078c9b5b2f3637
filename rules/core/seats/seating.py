"""Who plays what: joining, leaving and being seated by the GM."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Action, Option, seat_names
from rules.core.battles.fighting import DRAW, void
from rules.core.context import Context
from rules.core.decision import Decision, answer, excuse
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.ref import SeatRef
from rules.core.seats.naming import SeatName
from rules.core.state import ANY_PHASE, Seat, State
from rules.core.undo.requests import UndoRequest
from rules.core.words.names import find, match
from rules.core.words.reports import line_up, players
from rules.core.words.rewording import reworded
from rules.core.words.text import command, listing, member

NAME_LENGTH = 40
JOIN = "join"  # the menu
_RESERVED = (DRAW, "locals", "gm", "none", "you")


class Application(Decision[State]):
    """A member asks to take a seat. Its players may answer, except under fog of war, and so may the GM."""

    kind = "admit"
    by = "seat or gm"
    phases = ("lobby", "live")
    order = 1000

    member: int
    seat: SeatName

    def question(self, state: State) -> str:
        text = f"say whether {member(self.member)} may join {self.seat}"
        seen = _rivals_seen(state, self.member, self.seat)
        if not seen:
            return text
        if self.member in state.briefed:
            return f"{text}, having seen the secrets of {listing(seen)}"
        return f"{text}. Someone who had seen the secrets of {listing(seen)} has erased their id, and could be anyone"

    def stands(self, state: State) -> bool:
        return self.seat in state.playing

    @classmethod
    def not_owed(cls, state: State, seat: str | None) -> str:
        return "That request has already been answered, or is not yours to answer."

    @answer("Welcome", style="success")
    def welcome(self, state: State, ctx: Context) -> None:
        _seat(state, self.member, self.seat, ctx)

    @answer("Turn away")
    def turn_away(self, state: State, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"{member(self.member)} does not join {self.seat}"))


def application(state: State, key: int | None) -> Application | None:
    return next((each for each in Application.open_in(state) if each.member == key), None)


def _rivals_seen(state: State, key: int, seat: str) -> list[str]:
    """Whose secrets, besides that seat's, a member may have read. A newcomer may be anyone who has been erased."""
    keys = [key] if key in state.briefed else state.erased
    return sorted({state.briefed.get(each, seat) for each in keys} - {seat})


def check_name(state: State, name: str, ctx: Context, own: str | None = None) -> None:
    """`own` is the seat that is to have the name, if it has been founded."""
    seating = ctx.rules.seating
    others = {each: now for each, now in state.now_called.items() if now != own}
    if taken := find(name, [*others, *_RESERVED, *seating.reserved]):
        why = f", as {others[taken]} was once called that" if others.get(taken, taken) != taken else ""
        raise Refused(f"The name {taken} is taken{why}. Choose another for your {seating.noun}.")


def found(state: State, name: str, ctx: Context, id_: str = "") -> None:
    """An entry that founds several seats gives each an `id_`."""
    check_name(state, name, ctx)
    if len(state.playing) >= ctx.rules.seating.most:
        raise Refused(f"This campaign is full: it takes at most {ctx.rules.seating.most} players.")
    state.seats[name] = Seat(id=id_ or ctx.entry)


def _check_may_play(state: State, key: int, ctx: Context) -> None:
    if ctx.rules.fog_of_war and state.is_gm(key):
        raise Refused("The GM sees every side's secrets, and so cannot play one.")


def unseat(state: State, key: int) -> None:
    if (held := state.seat_of(key)) is not None:
        state.seats[held].members.remove(key)
    if asked := application(state, key):
        asked.close(state)


def _seat(state: State, key: int, seat: str, ctx: Context) -> None:
    unseat(state, key)
    state.seats[seat].members.append(key)
    if ctx.rules.fog_of_war:
        state.briefed[key] = seat
    lines = line_up(state) if state.phase == "lobby" else []
    ctx.tell(EVERYONE, Card(title=f"{member(key)} joins as {seat}", lines=lines))


def retire(state: State, seat: str, ctx: Context) -> None:
    state.seats[seat].members = []
    state.seats[seat].retired = True
    for battle in list(state.battles.values()):
        if seat in battle.seats and battle.id in state.battles:
            void(state, battle, f"{seat} left the campaign.", ctx)
    ctx.rules.seat_left(state, seat, ctx)
    excuse(state, seat)


class Join(Action[State]):
    """Take a side, or found your own pilot, gang or army."""

    kind = "campaign join"
    by = "anyone"
    phases = ("lobby", "live")

    name: Annotated[
        str, Option("Your side, or a name for your pilot, gang or army", seat_names, free=True, most=NAME_LENGTH)
    ]

    def apply(self, state: State, ctx: Context) -> None:
        assert ctx.member is not None
        _check_may_play(state, ctx.member, ctx)
        held = state.seat_of(ctx.member)
        # A seat that nobody holds, such as one just imported, can be claimed with the GM's yes.
        unheld = find(self.name, (name for name in state.playing if not state.seats[name].members))
        if ctx.rules.seating.founded and not unheld:
            if held:
                raise Refused(f"You already play {held}. To start afresh, first use {command('campaign leave')}.")
            found(state, self.name, ctx)
            _seat(state, ctx.member, self.name, ctx)
            ctx.rules.seat_founded(state, self.name, ctx)
            return
        seat = match(self.name, state.playing, ctx.rules.seating.noun)
        if held == seat:
            raise Refused(f"You already play {seat}.")
        if held:
            raise Refused(f"You play {held}, and nobody holds opposing seats. First use {command('campaign leave')}.")
        open_to_all = state.phase == "lobby" and not ctx.rules.seating.founded
        if ctx.is_gm or (open_to_all and not _rivals_seen(state, ctx.member, seat)):
            _seat(state, ctx.member, seat, ctx)
            return
        if (asked := application(state, ctx.member)) and asked.seat == seat:
            raise Refused(f"You have already asked to join {seat}, and are waiting for a yes.")
        unseat(state, ctx.member)
        asked_of = [] if ctx.rules.fog_of_war else [seat]
        ctx.open(Application(member=ctx.member, seat=seat), *asked_of)
        ctx.tell(EVERYONE, Card(title=f"{member(ctx.member)} asks to join {seat}"))


class Leave(Action[State]):
    """Give up your seat, or your request for one."""

    kind = "campaign leave"
    phases = ("lobby", "live")

    def apply(self, state: State, ctx: Context) -> None:
        if ctx.acting is None and (asked := application(state, ctx.member)):
            unseat(state, asked.member)
            ctx.tell(EVERYONE, Card(title=f"{member(asked.member)} no longer asks to join {asked.seat}"))
            return
        seat = state.seats[ctx.seat]
        leaving = [ctx.member] if ctx.member in seat.members else seat.members
        if not leaving and not ctx.rules.seating.founded:
            raise Refused(f"Nobody plays {ctx.seat}, so there is nobody to leave it.")
        who = listing(member(key) for key in leaving if key is not None) if leaving else "The GM"
        seat.members = [key for key in seat.members if key not in leaving]
        card = Card(title=f"{who} left {ctx.seat}")
        ctx.tell(EVERYONE, card)
        if seat.members:
            return
        if not ctx.rules.seating.founded:
            card.lines.append(f"Until someone joins with {command('campaign join')}, the GM acts for {ctx.seat}.")
            return
        card.lines.append(f"The {ctx.rules.seating.noun} is retired. If that was a slip, use {command('undo')}.")
        retire(state, ctx.seat, ctx)


class Reseat(Action[State]):
    """Put a member in a seat or take them out, or add a seat for a guest."""

    kind = "gm seat"
    by = "gm"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The seat", seat_names, free=True, most=NAME_LENGTH)]
    member: Annotated[int | None, Option("Who plays it; leave out for a guest whom you act for", member=True)] = None
    remove: Annotated[bool, Option("Take that member out of the seat; with no member, everyone")] = False

    def apply(self, state: State, ctx: Context) -> None:
        if self.remove:
            self._remove(state, SeatRef(self.name).resolve(state, ctx), ctx)
            return
        founding = ctx.rules.seating.founded and find(self.name, state.playing) is None
        if founding:
            found(state, self.name, ctx)
        seat = match(self.name, state.playing, ctx.rules.seating.noun)
        if self.member is not None:
            if self.member in state.seats[seat].members:
                raise Refused(f"They already play {seat}.")
            _check_may_play(state, self.member, ctx)
            _seat(state, self.member, seat, ctx)
        elif founding:
            ctx.tell(EVERYONE, Card(title=f"{seat} joins", lines=["The GM acts for this guest."]))
        else:
            raise Refused(f"Name the member who is to play {seat}.")
        if founding:
            ctx.rules.seat_founded(state, seat, ctx)

    def _remove(self, state: State, seat: str, ctx: Context) -> None:
        leaving = [key for key in state.seats[seat].members if self.member in (None, key)]
        if not leaving:
            raise Refused(f"There is nobody like that to take out. {seat}: {players(state, seat)}.")
        for key in leaving:
            unseat(state, key)
        ctx.tell(EVERYONE, Card(title=f"{listing(map(member, leaving))} left {seat}", lines=line_up(state)))


class Retire(Action[State]):
    """Retire a pilot, gang or army whose player has gone."""

    kind = "gm retire"
    by = "gm"
    phases = ("lobby", "live")

    name: Annotated[SeatRef, Option("The seat")]

    def apply(self, state: State, ctx: Context) -> None:
        seat = self.name.resolve(state, ctx)
        if not ctx.rules.seating.founded:
            raise Refused(f"{seat} stays in the game. Give it to a substitute with {command('gm seat')}.")
        ctx.tell(EVERYONE, Card(title=f"{seat} has retired"))
        retire(state, seat, ctx)


def give_up_all(state: State, key: int) -> None:
    """For a member who has been erased."""
    unseat(state, key)
    state.deputies = [deputy for deputy in state.deputies if deputy != key]
    for request in UndoRequest.open_in(state):
        if request.member == key:
            request.close(state)
    if key in state.briefed and key not in state.erased:
        state.erased.append(key)


class Erase(Action[State]):
    """A member whose name and id are being erased gives up everything but the GM's chair."""

    kind = "erase"
    slash = False
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, state: State, ctx: Context) -> None:
        assert ctx.member is not None
        if ctx.rules.fog_of_war and ctx.is_gm:
            state.briefed[ctx.member] = "the GM"
        give_up_all(state, ctx.member)
        if state.phase != "ended" and ctx.acting:
            lines = [f"The GM acts for the seat, or fills it with {command('gm seat')}."]
            ctx.tell(EVERYONE, Card(title=f"A player of {ctx.acting} has left", lines=lines))
        if state.phase != "ended" and ctx.member == state.gm:
            lines = [f"A member with Manage Server can take over, with {command('gm takeover')}."]
            ctx.tell(EVERYONE, Card(title="The GM has left", lines=lines))


def joining(state: State, founded: bool, noun: str = "player") -> Menu:
    if founded:
        label = "The name that you play under" if noun == "player" else f"Your {noun}'s name"
        join = reworded(Join, "name", label=label, help="You can change it later")
        return Menu(JOIN, answers=[Answer("Join", join, ask=("name",), style="primary")])
    sides = [Answer(f"Join {seat}", Join, {"name": seat}, style="primary") for seat in state.playing]
    return Menu(JOIN, answers=sides)


def ways_in(state: State, founded: bool) -> Iterator[Menu]:
    """What /status offers to someone who is watching, besides the lobby's own buttons."""
    if state.phase == "live":
        yield joining(state, founded)
    empty = [Answer(f"Join {seat}", Join, {"name": seat}) for seat in state.playing if not state.seats[seat].members]
    if founded and empty and state.phase != "ended":
        yield Menu("claim", answers=empty, menu="Take an empty seat…")


ACTIONS = (Join, Leave, Reseat, Retire, Erase)
