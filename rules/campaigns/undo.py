"""Carrying out an undo, at once or when those who must agree have done so."""

from datetime import datetime

from rules.campaigns.callers import Caller, Played
from rules.campaigns.service import Campaigns
from rules.campaigns.undo_plan import Plan, plan
from rules.core import engine
from rules.core.action import Action
from rules.core.engine import Move
from rules.core.model import Refused
from rules.core.notice import Card
from rules.core.prompt import Answer
from rules.core.state import State
from rules.core.undo.requests import AskUndo, UndoRequest
from rules.core.words.text import member
from rules.storage.campaign import Campaign


class _Overtaken(Refused):
    pass


async def accept(campaigns: Campaigns, proposal: Plan, now: datetime) -> Played:
    """The asker has accepted the preview: do it, or ask those who must agree."""
    if proposal.waiting is not None:
        return await _ask(campaigns, proposal, proposal.waiting, now)
    campaign, digest = proposal.journal.campaign, proposal.digest
    while True:
        try:
            return await _do(campaigns, proposal, now)
        except _Overtaken:
            # To say that someone moved would give away a secret order, so work it out again.
            journal, undo = await campaigns.journal(campaign), proposal.undo
            proposal = await plan(journal, campaign.members[proposal.asker].user, proposal.named, undo.winner)
            if proposal.digest != digest:
                raise


async def answer(campaigns: Campaigns, campaign: Campaign, caller: Caller, answer: Answer) -> Played:
    """A press of Agree or Let it stand, by someone whom the prompt allows."""
    key = campaign.key_of(caller.user)
    request = next(each for each in UndoRequest.open_in(campaign.state) if each.id == answer.values["decision"])
    if not (answer.values["agree"] and request.completed_by(campaign.state, key)):
        return await campaigns.act(caller, answer.action, answer.values)
    journal = await campaigns.journal(campaign)
    proposal = await plan(journal, campaign.members[request.member].user, request.target, request.winner)
    if proposal.digest == request.digest:
        return await _do(campaigns, proposal, caller.now, agreed=key)
    # Nobody has agreed to this outcome yet, not even whoever asked.
    seats = [*(proposal.waiting or ()), *filter(None, [campaign.state.seat_of(request.member)])]
    return await _ask(campaigns, proposal, seats if proposal.waiting else [], caller.now, again=True)


async def _ask(campaigns: Campaigns, proposal: Plan, waiting: list[str], now: datetime, again: bool = False) -> Played:
    undo = proposal.undo
    request = UndoRequest(
        member=proposal.asker, target=proposal.named, winner=undo.winner, digest=proposal.digest, seats=waiting
    )
    lines = ["Play has moved on since this was asked, and the outcome is now different."] * again + undo.card.lines
    card = Card(
        title=f"{member(proposal.asker)} asks to undo {undo.card.title}", lines=lines, sections=undo.card.sections
    )
    return await _save(campaigns, proposal, AskUndo(request=request, card=card), now, None)


async def _do(campaigns: Campaigns, proposal: Plan, now: datetime, agreed: int | None = None) -> Played:
    undo, position = proposal.undo, proposal.journal.position
    state = proposal.rewound
    for request in UndoRequest.open_in(state):
        if request.target in (proposal.named, undo.target, *undo.dropped):
            request.close(state)
    # Under fog of war, who gave an order is as secret as the order.
    if not position.rules.fog_of_war:
        undo.card.lines.append(
            f"By {member(proposal.asker)}" + (f", with {member(agreed)} agreeing." if agreed else ".")
        )
    undo.card.title = f"{'Corrected' if undo.winner else 'Undone'}: {undo.card.title}"
    undo.card.sections[1].title = "No longer standing"
    return await _save(campaigns, proposal, undo, now, state)


async def _save(
    campaigns: Campaigns, proposal: Plan, action: Action[State], now: datetime, rewound: State | None
) -> Played:
    campaign = proposal.journal.campaign
    async with campaigns.db.lock:
        if campaign.position is not proposal.journal.position:
            raise _Overtaken("Someone moved while that was being worked out, so nothing has changed. Press it again.")
        # The GM undoes a seat's secret for that seat, which puts it in the seat's own history.
        state, target = campaign.state, proposal.target
        secret = not target.public and target.seat in state.playing and state.is_gm(proposal.asker)
        move = Move(action, now, proposal.asker, target.seat if secret else None)
        return await campaigns.save(campaign, move, engine.play(campaign.position, move, campaign.secret, rewound), {})
