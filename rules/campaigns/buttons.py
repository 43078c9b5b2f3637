"""What a press of a button means now, for the member who pressed it."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.core.battles.results import late_prompts
from rules.core.decision import Decision
from rules.core.engine import check_gm
from rules.core.model import Refused
from rules.core.prompt import MOST_NAMED, Answer, Prompt
from rules.core.seats.seating import ways_in
from rules.core.words.text import command, listing
from rules.storage.campaign import Campaign


@dataclass(frozen=True)
class Press:
    campaign: int
    prompt: str
    answer: str
    seat: int | None = None  # the handle of the seat that the GM chose to act for


class ForWhom(Refused):
    """The GM pressed a button that is someone else's. Acting for them takes a second, deliberate tap."""

    def __init__(self, prompt: Prompt, answer: Answer) -> None:
        super().__init__(f"That is for {listing(prompt.seats, 'or')} to answer. As GM, you can act for them.")
        self.prompt = prompt
        self.answer = answer


class Stale(Refused):
    """The button's prompt is no longer open. Whoever pressed it is shown what is."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        if campaign.state.phase == "ended":
            super().__init__("That button is out of date: the campaign is over.")
        elif campaign.latest:
            super().__init__(
                f"That button is out of date, and nothing has changed.\nThe latest news: {campaign.latest}."
            )
        else:
            super().__init__("That button is out of date, and nothing has changed.")


def resolve(campaign: Campaign, user: int, press: Press) -> tuple[Answer, str | None]:
    """The answer chosen, and the other seat that it is given for, if any."""
    state = campaign.state
    prompt = next((each for each in _answerable(campaign, user) if each.token == press.prompt), None)
    offered = prompt.offered(state) if prompt else []
    answer = next((each for each in offered if press.answer in each.keys(state)), None)
    if prompt is None or answer is None:
        raise Stale(campaign)
    if press.seat is not None:
        check_gm(state, campaign.key_of(user))
        if (chosen := campaign.seat_with(press.seat)) not in prompt.seats:
            raise Stale(campaign)
        return answer, chosen
    if not prompt.seats:
        if prompt.gm:
            check_gm(state, campaign.key_of(user))
    elif campaign.seat_of(user) not in prompt.seats:
        if not campaign.is_gm(user):
            whose = listing(prompt.seats, "or", MOST_NAMED)
            if isinstance(prompt.decision, Decision) and prompt.decision.each and (seat := campaign.seat_of(user)):
                raise Refused(f"That is for {whose} to answer. It needs nothing more from {seat}.")
            raise Refused(f"That is for {whose} to answer. {command('status')} shows what you owe.")
        if not prompt.gm:
            raise ForWhom(prompt, answer)
    return answer, None


def _answerable(campaign: Campaign, user: int) -> Iterator[Prompt]:
    yield from campaign.prompts(user)
    yield from late_prompts(campaign.state)
    yield from ways_in(campaign.state, campaign.rules.seating.founded)
    yield from campaign.rules.corrections(campaign.state)
