"""The shared commands that a member can reach from /status by taps. Each opens a form, or is easily taken back."""

from typing import Any

from rules.core import settings
from rules.core.action import Action
from rules.core.engine import CORE_ACTIONS
from rules.core.evenings.night import CancelNight, SetNight, ShowNight
from rules.core.prompt import Answer
from rules.core.seats.renaming import Rename
from rules.core.seats.seating import Leave
from rules.core.time.deadlines import ExtendDeadline, Pause, Resume, SetDeadline, ShowDeadline
from rules.core.time.timers import DEADLINE
from rules.storage.campaign import Campaign


def menus(campaign: Campaign, user: int) -> dict[str, list[Answer]]:
    """By each menu's placeholder."""
    found = {"Something else…": _for_anyone(campaign, user)}
    if campaign.is_gm(user) and campaign.state.phase != "ended":
        found["Run the campaign…"] = _for_the_gm(campaign)
        found[settings.CHANGE] = settings.changes(campaign.state)
    return found


def command_of(answer: Answer) -> type[Action[Any]]:
    """The answer's own action may be a copy in other words."""
    return next(action for action in CORE_ACTIONS if action.kind == answer.action.kind)


def _for_anyone(campaign: Campaign, user: int) -> list[Answer]:
    state = campaign.state
    answers = [Answer("See the settings", settings.ShowSettings)]
    if state.phase == "ended":
        return answers
    answers.append(Answer("See the deadlines", ShowDeadline))
    if state.night:
        answers.append(Answer("See club night", ShowNight))
    seat = campaign.seat_of(user)
    if seat and campaign.rules.seating.founded:
        answers.append(Answer(f"Rename {seat}", Rename, {"name": seat}, ask=("name",)))
    # Leaving a founded seat retires it, which is too much for a slip of the thumb.
    elif seat and state.phase == "lobby":
        answers.append(Answer(f"Leave {seat}", Leave))
    return answers


def _for_the_gm(campaign: Campaign) -> list[Answer]:
    state = campaign.state
    answers = [Answer("Set club night", SetNight, ask=("when", "every", "place"))]
    if state.night:
        answers.append(Answer("Call off the next club night", CancelNight, ask=("all",)))
    repeats = ("every",) if state.settings.period else ()
    answers.append(Answer("Set the deadline", SetDeadline, ask=("when", *repeats)))
    if DEADLINE in state.timers:
        answers.append(Answer("Extend the deadline", ExtendDeadline, ask=("extra",)))
    if state.phase == "live":
        answers.append(Answer("Start the clock again", Resume) if state.paused_at else Answer("Stop the clock", Pause))
    return answers
