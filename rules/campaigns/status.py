"""One member's private picture of a campaign: what they owe, and who is being waited for."""

from rules.campaigns.campaign import Campaign
from rules.core.engine import seat_for
from rules.core.model import Refused
from rules.core.notices import Card, Notice, Section, only
from rules.core.prompts import Prompt
from rules.core.seats import line_up
from rules.core.text import bold, command, member


def _answerable(prompt: Prompt, seat: str | None, gm: bool) -> bool:
    return seat in prompt.seats or (gm and prompt.gm) or not (prompt.seats or prompt.gm)


def status(campaign: Campaign, user: int) -> Notice:
    state, seat, gm = campaign.state, campaign.seat_of(user), campaign.is_gm(user)
    role = " and ".join(filter(None, [seat and f"play {bold(seat)}", "are the GM" * gm]))
    lines = [f"You {role}." if role else f"You are watching. The GM is {member(state.gm)}."]
    if state.phase == "live":
        lines += campaign.rules.status(campaign.view(user), seat)
    else:
        lines += [state.outcome] if state.outcome else line_up(state)
    if state.paused_at:
        lines.append("The campaign's clock is paused.")
    own, others = [], []
    for prompt in campaign.prompts(user):
        unheld = gm and any(not state.seats[each].members for each in prompt.seats)
        if unheld or _answerable(prompt, seat, gm):
            own.append(prompt.shown(state))
        elif not prompt.optional:
            others.append(prompt.line(state))
    if seat and not own and state.phase != "ended":
        lines.append("You owe nothing just now.")
    card = Card(title=state.name, lines=lines, sections=[Section(title="Waiting for", lines=others)])
    return Notice(audience=only(*filter(None, [seat])), card=card, asks=own)


def results_owed(campaign: Campaign, user: int, for_: str | None) -> Notice:
    """The buttons for a bare /result."""
    state, gm = campaign.state, campaign.is_gm(user)
    seat = seat_for(state, campaign.key_of(user), for_)
    results = [prompt for prompt in campaign.prompts(user) if prompt.result]
    own = [prompt for prompt in results if seat in prompt.seats] or (results if gm else [])
    if not own:
        waiting = [prompt.line(state) for prompt in results[:3]] or [f"{command('status')} shows what is next."]
        raise Refused("\n".join(["You have no result to report.", *waiting]))
    asks = [prompt.shown(state) for prompt in own]
    return Notice(audience=only(*filter(None, [seat])), card=Card(title="How did it go?"), asks=asks)
