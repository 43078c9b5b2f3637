"""A campaign's beginning and end."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.ruleset import Ruleset
from rules.core.seats.seating import Application, joining
from rules.core.settings import Set
from rules.core.state import ANY_PHASE, State
from rules.core.time.periods import Zone
from rules.core.time.timers import NEXT_GAME, give_grace, set_deadline
from rules.core.undo.requests import UndoRequest
from rules.core.upload import Upload
from rules.core.words.reports import line_up
from rules.core.words.rewording import reworded
from rules.core.words.text import bold, command, listing

START = "start"  # the GM's prompt in the lobby


def _tell_with_seal(card: Card, ctx: Context) -> None:
    ctx.tell(EVERYONE, card).small_print = f"Dice seal, for checking the rolls later: {ctx.dice.seal}"


class Create(Action[State]):
    """Open a new campaign in this channel, with you as its GM."""

    kind = "campaign create"
    slash = False
    by = "gm"
    phases = ("lobby",)
    seals = True

    name: Annotated[str, Option("What to call the campaign", most=60)]
    timezone: Annotated[Zone | None, Option("The time zone for deadlines, such as Europe/London")] = None
    file: Annotated[Upload | None, Option("Your group's own map or tables"), Field(exclude=True)] = None

    def apply(self, state: State, ctx: Context) -> None:
        lines = [bold(ctx.rules.title), next(iter(ctx.rules.reports.topics.values()))[0], *line_up(state)]
        if self.file:
            lines.append(f"Played with {self.file.name}.")
        if self.timezone:
            state.settings.timezone = self.timezone
            lines.append(f"Deadlines are in {self.timezone} time.")
        else:
            lines.append("Deadlines are in UTC, until the GM sets a time zone.")
        _tell_with_seal(Card(title=state.name, lines=lines), ctx)


class Start(Action[State]):
    """Close the lobby and begin play."""

    kind = "campaign start"
    by = "gm"
    phases = ("lobby",)
    rolls = True

    def apply(self, state: State, ctx: Context) -> None:
        state.phase = "live"
        notices = ctx.told_by(lambda: ctx.rules.start(state, ctx))
        if state.first_deadline:
            set_deadline(state, NEXT_GAME, ctx)
        opening = next(notice.card for notice in notices if notice.audience.everyone)
        opening.lines += _missing_players(state, ctx)


def _missing_players(state: State, ctx: Context) -> list[str]:
    empty = [seat for seat in state.playing if not state.seats[seat].members]
    if ctx.rules.seating.founded or not empty:
        return []
    whom = listing(map(bold, empty))
    return [f"Nobody plays {whom} yet, so the GM acts for them until someone uses {command('campaign join')}."]


class End(Action[State]):
    """End the campaign as it stands."""

    kind = "campaign end"
    slash = False
    by = "gm"
    phases = ("lobby", "live")

    def apply(self, state: State, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"{state.name} is over", lines=["The GM has ended the campaign."]))
        finish(state, "Ended by the GM.", ctx)


class Export(Action[State]):
    """Get the campaign and its history as one file."""

    kind = "campaign export"
    slash = False
    by = "anyone"
    phases = ANY_PHASE
    seals = True

    def apply(self, state: State, ctx: Context) -> None:
        if ctx.acting is None and not ctx.is_gm:
            raise Refused("Only the players and the GM can export this campaign.")
        if ctx.rules.keeps_secrets and state.phase != "ended" and not ctx.is_gm:
            raise Refused("An export holds the game's secrets, so until the campaign ends only the GM can have one.")
        if ctx.acting and state.phase != "ended" and ctx.rules.view(state, ctx.acting, True) != state:
            raise Refused("An export would show you a rival's secret orders. Try again once they have been played.")
        lines = ["The file reveals the secret behind the dice so far, so a new one is now in use."]
        _tell_with_seal(Card(title=f"{state.name} has been exported", lines=lines), ctx)


class Import(Action[State]):
    """Carry on an exported campaign in this channel, with you as its GM."""

    kind = "campaign import"
    slash = False
    by = "anyone"
    phases = ANY_PHASE
    seals = True

    def apply(self, state: State, ctx: Context) -> None:
        assert ctx.member is not None
        state.gm = ctx.member
        state.deputies = []
        state.briefed = {}
        ctx.close(*Application.open_in(state), *UndoRequest.open_in(state))
        # The file gave these rolls away.
        state.freed = []
        for seat in state.seats.values():
            seat.members = []
        give_grace(state, ctx)
        lines = [bold(ctx.rules.title), state.outcome] if state.outcome else [bold(ctx.rules.title)]
        if state.playing and state.phase != "ended":
            lines.append(f"Claim your seat with the buttons of {command('status')}: {listing(state.playing, 'or')}.")
        _tell_with_seal(Card(title=f"{state.name} has been imported", lines=lines), ctx)


class Restore(Action[State]):
    """The database has been put back from a backup."""

    kind = "restore"
    slash = False
    by = "anyone"
    phases = ANY_PHASE
    seals = True

    def apply(self, state: State, ctx: Context) -> None:
        # An export that was made after the backup may have given these away, along with the secret.
        state.freed = []
        lines = [
            "Anything that was played after the backup is lost, and its cards no longer count.",
            f"{command('history')} has what stands, and {command('status')} has what is next.",
            "The dice have a new secret.",
        ]
        _tell_with_seal(Card(title=f"{state.name} has been restored from a backup", lines=lines), ctx)


class Recover(Action[State]):
    """Made on the last state that can be read, when those after it are damaged."""

    kind = "recover"
    slash = False
    by = "anyone"
    phases = ANY_PHASE

    entry: str

    def apply(self, state: State, ctx: Context) -> None:
        give_grace(state, ctx)
        lines = [
            "The saved game was damaged. What was played after that entry no longer counts, and can be entered again.",
            f"Any deputies must be appointed again. {command('status')} has what is next.",
        ]
        ctx.tell(EVERYONE, Card(title=f"{state.name} has gone back to #{self.entry}", lines=lines))


def finish(state: State, outcome: str, ctx: Context, winners: Sequence[str] = ()) -> None:
    """End the campaign, and post the final standings and map. The caller has announced why."""
    state.phase = "ended"
    state.outcome = outcome
    state.winners = list(winners)
    state.battles = {}
    state.decisions = []
    state.timers = {}
    state.night = None
    ctx.rules.ended(state, ctx)
    view = ctx.rules.view(state, None, False)
    card = ctx.rules.reports.standings(view).card
    card.title = f"Final standings: {state.name}"
    card.picture = ctx.rules.reports.map(view, None).picture
    ctx.tell(EVERYONE, card)


def lobby(rules: Ruleset[Any], state: State) -> Iterator[Prompt]:
    if state.phase != "lobby":
        return
    yield joining(state, rules.seating.founded, rules.seating.noun)
    answers = [Answer("Start", Start, style="success", rolls=rules.start_rolls(state))]
    if state.settings.timezone == "UTC":
        set_zone = reworded(Set, "value", label="Your nearest big city", help="Such as Paris or New York")
        answers.append(Answer("Set time zone", set_zone, {"setting": "timezone"}, ask=("value",)))
    yield Prompt(START, "start when everyone has joined", answers, gm=True)


ACTIONS = (Create, Start, End, Export, Import, Restore, Recover)
