"""Putting the stored words and photo into the card of a report or of news."""

from rules.campaigns.service import Campaigns
from rules.core.model import Refused
from rules.core.notice import Notice
from rules.core.undo.journal import standing
from rules.core.words.text import bold, member
from rules.storage import stories
from rules.storage.campaign import Campaign
from rules.storage.stories import Story

MOST_PHOTOS = 500  # in a campaign, counting those that an edit has replaced


async def check_room(campaigns: Campaigns, campaign: Campaign) -> None:
    if await stories.count_photos(campaigns.db, campaign.id) >= MOST_PHOTOS:
        raise Refused(f"This campaign has {MOST_PHOTOS} photos, the limit. Send that again without one.")


async def written(campaigns: Campaigns, campaign: Campaign, battle: str, key: int | None) -> Story | None:
    """A member's report of a battle, as it now reads."""
    return await stories.report(campaigns.db, campaign.id, battle, key, await _struck(campaigns, campaign))


async def filled_in(campaigns: Campaigns, campaign: Campaign, notice: Notice) -> tuple[Notice, bytes]:
    """The notice with its words, and its photo if it has one."""
    if notice.write_up:
        story = await written(campaigns, campaign, notice.write_up, notice.author)
    else:
        story = await stories.news(campaigns.db, campaign.id, notice.entry, await _struck(campaigns, campaign))
    if story is None:
        lines = ["It has been taken back."]
    else:
        await stories.load_photos(campaigns.db, campaign.id, [story])
        lines = [*filter(None, [caption(story), story.words]), *notice.card.lines]
    card = notice.card.model_copy(update={"lines": lines})
    return notice.model_copy(update={"card": card}), story.photo if story else b""


def caption(story: Story) -> str:
    if not story.battle:
        return ""
    parts = [f"By {member(story.member)}"]
    if story.score:
        parts.append(f"Score: {bold(story.score)}")
    if story.scenario:
        parts.append(f"Scenario: {story.scenario}")
    return " · ".join(parts)


async def _struck(campaigns: Campaigns, campaign: Campaign) -> set[str]:
    return standing((await campaigns.journal(campaign)).undos).struck
