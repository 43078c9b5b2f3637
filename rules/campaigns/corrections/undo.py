"""Carrying out a correction, at once or when those who must agree have done so."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime

from rules.campaigns import heavy
from rules.campaigns.callers import Caller, Played
from rules.campaigns.corrections.plans import Plan, plan, turn_for
from rules.campaigns.service import Campaigns
from rules.core import engine
from rules.core.action import Action
from rules.core.engine import Move
from rules.core.model import Refused
from rules.core.notice import Card
from rules.core.prompt import Answer
from rules.core.state import State
from rules.core.undo.corrections import Undo
from rules.core.undo.replay import Rewound
from rules.core.undo.requests import AskUndo, UndoRequest
from rules.core.words.text import member
from rules.storage import retellings
from rules.storage.campaign import Campaign
from rules.storage.database import Statement


class _Overtaken(Refused):
    pass


async def accept(
    campaigns: Campaigns, campaign: Campaign, caller: Caller, label: str, winner: str | None, digest: str
) -> Played | Plan:
    """The asker has accepted the preview that had this digest. If the outcome is now different, returns its plan."""

    async def attempt() -> Played | Plan:
        proposal = await plan(await campaigns.journal(campaign), caller.user, label, winner)
        if proposal.digest != digest:
            return proposal
        return await carry_out(campaigns, proposal, caller.now)

    while True:
        # To say that someone moved would give away a secret order, so it is worked out again.
        with suppress(_Overtaken):
            async with _one_turn(campaigns, campaign, label):
                return await attempt()


async def carry_out(campaigns: Campaigns, proposal: Plan, now: datetime) -> Played:
    """Do it, or ask those who must agree."""
    if proposal.waiting is None:
        return await _do(campaigns, proposal, now)
    return await _ask(campaigns, proposal, proposal.waiting, now)


@asynccontextmanager
async def _one_turn(campaigns: Campaigns, campaign: Campaign, label: str) -> AsyncIterator[None]:
    """For both planning and saving. A plan that waited between them would fill memory, and go out of date."""
    async with turn_for(await campaigns.journal(campaign), label):
        yield


async def answer(campaigns: Campaigns, campaign: Campaign, caller: Caller, answer: Answer) -> Played:
    """A press of Agree or Let it stand, by someone whom the prompt allows."""
    key = campaign.key_of(caller.user)
    request = next(each for each in UndoRequest.open_in(campaign.state) if each.id == answer.values["decision"])
    if not (answer.values["agree"] and request.completed_by(campaign.state, key)):
        return await campaigns.act(caller, answer.action, answer.values)
    async with _one_turn(campaigns, campaign, request.target):
        journal = await campaigns.journal(campaign)
        proposal = await plan(journal, campaign.members[request.member].user, request.target, request.winner)
        if proposal.digest == request.digest:
            return await _do(campaigns, proposal, caller.now, agreed=key)
        # Nobody has agreed to this outcome yet, not even whoever asked.
        seats = list(proposal.waiting or ())
        if seats and (own := campaign.state.seat_of(request.member)):
            seats.append(own)
        return await _ask(campaigns, proposal, seats, caller.now, again=True)


async def _ask(campaigns: Campaigns, proposal: Plan, waiting: list[str], now: datetime, again: bool = False) -> Played:
    request = UndoRequest(
        member=proposal.asker, target=proposal.named, winner=proposal.winner, digest=proposal.digest, seats=waiting
    )
    card = await heavy.run(proposal.announcement, proposal.trials, done=False)
    card.title = f"{member(proposal.asker)} asks to {request.verb} {card.title}"
    if again:
        card.lines.insert(0, "Play has moved on since this was asked, and the outcome is now different.")
    return await _save(campaigns, proposal, AskUndo(request=request, card=card), now)


async def _do(campaigns: Campaigns, proposal: Plan, now: datetime, agreed: int | None = None) -> Played:
    undo, rewound, rows = await heavy.run(_prepare, proposal, agreed)
    for request in UndoRequest.open_in(rewound):
        if request.target in (proposal.named, undo.target, *undo.dropped):
            request.close(rewound)
    return await _save(campaigns, proposal, undo, now, rewound, rows)


def _prepare(proposal: Plan, agreed: int | None) -> tuple[Undo, State, list[Statement]]:
    """The undo's entry, the state that it is made on, and the rows that make history tell what then stands."""
    replay = proposal.replay
    rewound = replay.for_real(proposal.trials)
    held = {entry.label: replay.will.rolls.get(entry.label, entry.rolls) for entry in replay.entries}
    found = {
        "dropped": list(rewound.dropped),
        "thrown": {label: rolls for label, rolls in rewound.rolls.items() if rolls != held[label]},
        "audience": proposal.audience,
        "card": _card(proposal, rewound, agreed),
    }
    return replay.undo.model_copy(update=found), rewound.state, retellings.rows(replay.journal, replay.entries, rewound)


def _card(proposal: Plan, rewound: Rewound, agreed: int | None) -> Card:
    target = proposal.target
    card = proposal.announcement([rewound.with_dice_known()], done=True)
    if proposal.winner:
        corrected = target.retelling(rewound.retold[target.label])
        card.title = f"Corrected: {proposal.listener.heading(corrected)}"
        card.lines = [f"It was recorded as “{proposal.listener.title(target)}”."]
    else:
        card.title = f"Undone: {card.title}"
    # Under fog of war, who gave an order is as secret as the order.
    if not proposal.journal.position.rules.fog_of_war:
        by = f"By {member(proposal.asker)}"
        card.lines.append(f"{by}, with {member(agreed)} agreeing." if agreed else f"{by}.")
    return card


async def _save(
    campaigns: Campaigns,
    proposal: Plan,
    action: Action[State],
    now: datetime,
    rewound: State | None = None,
    rows: Sequence[Statement] = (),
) -> Played:
    campaign = proposal.journal.campaign
    async with campaigns.db.lock:
        if campaign.position is not proposal.journal.position:
            raise _Overtaken("Someone moved while that was being worked out, so nothing has changed. Press it again.")
        # The GM undoes a seat's secret for that seat, which puts it in the seat's own history.
        seat = proposal.target.seat and campaign.state.present_name(proposal.target.seat)
        for_seat = not proposal.audience.everyone and seat in campaign.state.playing
        move = Move(action, now, proposal.asker, seat if for_seat and campaign.state.is_gm(proposal.asker) else None)
        outcome = engine.play(campaign.position, move, campaign.secret, rewound)
        return await campaigns.save(campaign, move, outcome, {}, *rows)
