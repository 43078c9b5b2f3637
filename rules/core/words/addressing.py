"""Ending a move's notices with whoever moves next."""

from collections.abc import Sequence
from typing import Any

from rules.core.action import Action, Query
from rules.core.context import Context
from rules.core.notice import Notice
from rules.core.prompt import Prompt, asks
from rules.core.state import State

_MOST_REPEATED, _MOST_BUTTONS = 4, 8


def address(
    ctx: Context, action: Action[Any], state: State, before: Sequence[Prompt], after: Sequence[Prompt]
) -> list[Notice]:
    """Put each prompt on the notice that should carry it, and ping those whose move it has become."""
    is_open = {prompt.id: prompt for prompt in after}
    old = {prompt.id for prompt in before}
    carried = [[is_open[id_] for id_ in ask if id_ in is_open] for _, ask in ctx.told]
    placed = {prompt.id for prompts in carried for prompt in prompts}
    public = [i for i, (notice, _) in enumerate(ctx.told) if notice.audience.everyone and not notice.reminder]
    private = [i for i, (notice, _) in enumerate(ctx.told) if notice.reaches(ctx.acting, ctx.is_gm) and i not in public]
    for prompt in after:
        homes = private if prompt.secret else public or private
        if prompt.id not in old and prompt.id not in placed and homes:
            carried[homes[-1]].append(prompt)
    if public and not isinstance(action, Query) and not any(carried[i] for i in public):
        # Nothing new is owed, so say again what is; the player's own business first.
        waiting = [prompt for prompt in after if not prompt.secret]
        own = [] if action.secret else [p for p in waiting if ctx.acting in p.seats and not p.optional]
        carried[public[-1]] = _fitting(own if own and state.phase == "live" else waiting, state)
    for index, ((notice, _), prompts) in enumerate(zip(ctx.told, carried, strict=True)):
        everyone = notice.audience.everyone and not isinstance(action, Query)
        prompts = [p for p in prompts if (not p.secret if everyone else p.known_to(ctx.acting, ctx.is_gm))]
        notice.asks = asks(prompts, state, None if everyone else state.seat_of(ctx.member))
        if everyone and not notice.reminder:
            moving = [key for p in prompts if p.id not in old and not p.optional for key in p.members(state)]
            # Whoever acted is already looking at the first notice.
            looking = ctx.member if index == 0 and not action.secret else None
            notice.pings = [key for key in dict.fromkeys(moving) if key != looking]
    return [notice for notice, _ in ctx.told]


def _fitting(prompts: Sequence[Prompt], state: State) -> list[Prompt]:
    """The first few to repeat. Those that nobody is waiting for are left out once a phone's screen is full."""
    first = prompts[:_MOST_REPEATED]
    sizes = {prompt.id: 1 if prompt.menu else len(prompt.offered(state)) for prompt in first}
    room = _MOST_BUTTONS - sum(sizes[prompt.id] for prompt in first if not prompt.optional)
    return [prompt for prompt in first if not prompt.optional or (room := room - sizes[prompt.id]) >= 0]
