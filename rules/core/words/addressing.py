"""Ending a move's notices with whoever moves next."""

from collections.abc import Sequence
from typing import Any

from rules.core.action import Action, Query
from rules.core.context import Context
from rules.core.notice import Notice
from rules.core.prompt import Prompt, asks, picked
from rules.core.state import State

_MOST_REPEATED = 4
_MOST_BUTTONS = 5


def address(
    ctx: Context, action: Action[Any], state: State, before: Sequence[Prompt], after: Sequence[Prompt]
) -> list[Notice]:
    """Put each prompt on the notice that should carry it, and ping those whose move it has become."""
    old = {prompt.id for prompt in before}
    notices = [told.notice for told in ctx.told]
    for index, (notice, prompts) in enumerate(zip(notices, _carried(ctx, action, state, old, after), strict=True)):
        if isinstance(action, Query) or not notice.audience.everyone:
            known = [prompt for prompt in prompts if prompt.known_to(ctx.acting, ctx.is_gm)]
            notice.asks = asks(known, state, state.seat_of(ctx.member))
            continue
        public = [prompt for prompt in prompts if not prompt.secret]
        notice.asks = asks(public, state)
        if not notice.reminder:
            newly_owed = [prompt for prompt in public if prompt.id not in old and not prompt.optional]
            moving = dict.fromkeys(key for prompt in newly_owed for key in prompt.members(state))
            # Whoever acted is already looking at the first notice.
            looking = ctx.member if index == 0 and not action.secret else None
            notice.pings = [key for key in dict.fromkeys([*notice.pings, *moving]) if key != looking]
    return notices


def _carried(
    ctx: Context, action: Action[Any], state: State, old: set[str], after: Sequence[Prompt]
) -> list[list[Prompt]]:
    """For each notice, the prompts that it asked for. The last that can show them also gets the new ones."""
    carried = [picked(told.ask, after) for told in ctx.told]
    placed = {prompt.id for prompts in carried for prompt in prompts}
    last_public = None
    last_private = None
    any_in_public = False
    for (notice, _), prompts in zip(ctx.told, carried, strict=True):
        if notice.audience.everyone and (notice.reminder or notice.slot):
            continue
        if notice.audience.everyone:
            last_public = prompts
            any_in_public = any_in_public or bool(prompts)
        elif notice.reaches(ctx.acting, ctx.is_gm):
            last_private = prompts
    for prompt in after:
        home = last_private if prompt.secret or last_public is None else last_public
        if prompt.id not in old and prompt.id not in placed and home is not None:
            home.append(prompt)
    # Once play has begun, what was already due is on the board.
    if state.phase != "lobby" or last_public is None or any_in_public or isinstance(action, Query):
        return carried
    if all(prompt.optional for prompt in last_public):
        last_public[:] = _repeated(state, after, new=last_public)
    return carried


def _repeated(state: State, prompts: Sequence[Prompt], new: Sequence[Prompt]) -> list[Prompt]:
    """Nothing new is owed, so say again what is. What has newly come on offer is shown in any case."""
    public = [prompt for prompt in prompts if not prompt.secret]
    sizes = {prompt.id: 1 if prompt.menu else len(prompt.offered(state)) for prompt in public}
    first = public[:_MOST_REPEATED]
    shown = {prompt.id for prompt in first if not prompt.optional} | {prompt.id for prompt in new}
    room = _MOST_BUTTONS - sum(sizes[id_] for id_ in shown)
    for prompt in first:
        # What nobody is waiting for is left out once a phone's screen is full.
        if prompt.id not in shown:
            room -= sizes[prompt.id]
            if room >= 0:
                shown.add(prompt.id)
    return [prompt for prompt in public if prompt.id in shown]
