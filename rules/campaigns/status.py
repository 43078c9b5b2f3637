"""One member's private picture of a campaign: what they owe, and who is being waited for."""

from rules.core.engine import seat_for
from rules.core.model import Refused
from rules.core.notice import GM, Card, Notice, Section, only
from rules.core.prompt import Prompt, asks
from rules.core.seats.seating import application, ways_in
from rules.core.words.reports import line_up
from rules.core.words.text import MARK, bold, channel_link, command, member, message_link
from rules.storage.campaign import Campaign


def _mine(campaign: Campaign, user: int) -> list[Prompt]:
    """The prompts that the member can answer. A GM answers for the seats that nobody holds."""
    state = campaign.state
    seat = campaign.seat_of(user)
    gm = campaign.is_gm(user)
    own = [
        prompt
        for prompt in campaign.prompts(user)
        if seat in prompt.seats
        or not (prompt.seats or prompt.gm)
        or (gm and (prompt.gm or any(not state.seats[each].members for each in prompt.seats)))
    ]
    if not (seat or gm or application(state, campaign.key_of(user))):
        own += ways_in(state, campaign.rules.seating.founded)
    return own


def status(campaign: Campaign, user: int) -> Notice:
    state = campaign.state
    seat = campaign.seat_of(user)
    gm = campaign.is_gm(user)
    roles = []
    if seat:
        roles.append(f"play {bold(seat)}")
    if gm:
        roles.append("are the GM")
    lines = [f"You {' and '.join(roles)}." if roles else f"You are watching. The GM is {member(state.gm)}."]
    if asked := application(state, campaign.key_of(user)):
        lines = [f"You have asked to join {bold(asked.seat)}. {command('campaign leave')} takes that back."]
    if state.phase == "live":
        lines += campaign.rules.reports.status(campaign.view(user), seat)
    else:
        lines += [state.outcome] if state.outcome else line_up(state)
    if state.paused_at:
        lines.append("The campaign's clock is paused.")
    own = _mine(campaign, user)
    shown = asks(own, state, seat)
    ids = {prompt.id for prompt in own}
    others = (prompt for prompt in campaign.prompts(user) if prompt.id not in ids and not prompt.optional)
    owed = Section(title="Next", lines=[ask.line for ask in shown if ask.line])
    if seat and not owed.lines and state.phase != "ended":
        lines.append("You owe nothing just now.")
    # The member's own business comes first, so its lines are taken off the buttons.
    for ask in shown:
        ask.line = ""
    waiting = Section(title="Waiting for", lines=[ask.line for ask in asks(others, state) if ask.line])
    card = Card(title=state.name, lines=lines, sections=[owed, waiting])
    return Notice(audience=only(seat) if seat else GM, card=card, asks=shown)


def owed_everywhere(campaigns: list[Campaign], user: int) -> Card:
    """For a DM. Moves are made in a campaign's channel, so each thing owed has a link to its buttons."""
    sections = []
    for campaign in campaigns:
        state = campaign.state
        channel = channel_link(campaign.guild, campaign.channel)
        posted = {ask.prompt: post.message for post in campaign.posts if post.message for ask in post.notice.asks}
        lines = []
        for ask in asks(_mine(campaign, user), state, campaign.seat_of(user)):
            message = posted.get(ask.prompt)
            if ask.line:
                lines.append(_with_names(ask.line, campaign))
                lines.append(message_link(campaign.guild, campaign.channel, message) if message else channel)
        if not lines:
            lines = ["It is over." if state.phase == "ended" else "You owe nothing just now.", channel]
        sections.append(Section(title=state.name, lines=lines))
    lines = [f"Follow a link to answer. In a campaign's channel, {command('status')} has all your buttons."]
    return Card(title="What you owe", lines=lines, sections=sections)


def _with_names(line: str, campaign: Campaign) -> str:
    """A member's key means nothing on a card about several campaigns."""
    return MARK.sub(lambda mark: campaign.members[int(mark[2])].name if mark[1] == "m" else mark[0], line)


def results_owed(campaign: Campaign, user: int, for_: str | None) -> Notice:
    """The buttons for a bare /result."""
    state = campaign.state
    gm = campaign.is_gm(user)
    seat = seat_for(state, campaign.key_of(user), for_)
    results = [prompt for prompt in campaign.prompts(user) if prompt.result]
    own = [prompt for prompt in results if seat in prompt.seats] or (results if gm else [])
    if not own:
        waiting = [prompt.line(state) for prompt in results[:3]] or [f"{command('status')} shows what is next."]
        raise Refused("\n".join(["You have no result to report.", *waiting]))
    shown = asks(own, state, campaign.seat_of(user))
    return Notice(audience=only(seat) if seat else GM, card=Card(title="How did it go?"), asks=shown)
