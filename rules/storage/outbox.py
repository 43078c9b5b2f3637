"""Keeping track of posts: which are still to be sent, and which have buttons to take away."""

from rules.core.notice import OUTDATED, Ask
from rules.storage.campaign import Campaign, Post, Slot
from rules.storage.codec import FORMAT
from rules.storage.database import Database
from rules.storage.files import Unreadable

_ROW = "WHERE campaign = ? AND nonce = ?"
MOST_WATCHED = 12  # cards, each of which is looked at after every move


def live_asks(campaign: Campaign, post: Post) -> list[Ask]:
    """The post's prompts, with only the buttons that still work."""
    asks = []
    for ask in post.notice.asks:
        if ask.prompt == OUTDATED:
            asks.append(ask)
        elif prompt := campaign.position.by_token.get(ask.prompt):
            keys = {key for answer in prompt.offered(campaign.state) for key in answer.keys(campaign.state)}
            buttons = [button for button in ask.buttons if button.key in keys]
            asks.append(ask if len(buttons) == len(ask.buttons) else ask.model_copy(update={"buttons": buttons}))
    return asks


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def waiting(self) -> list[int]:
        """The campaigns that have posts to send."""
        async with self._db.lock:
            try:
                found = await self._db.rows("SELECT DISTINCT campaign FROM outbox WHERE message IS NULL")
            except Unreadable:
                # Each campaign's own rows may still be sound.
                found = await self._db.rows("SELECT id FROM campaigns WHERE live")
        return [id_ for (id_,) in found]

    def shown(self, campaign: Campaign, post: Post, message: int | None, asks: list[Ask]) -> None:
        """Record that the post stands in the channel with these buttons."""
        if message is not None and post.notice.slot:
            self.fill(campaign, post.notice.slot, Slot(message))
            for replaced in [each for each in campaign.posts if each.message == message and each is not post]:
                self.forget(campaign, replaced)
        if message is None or not any(ask.buttons for ask in asks):
            self.forget(campaign, post)
            return
        post.message = message
        post.notice.asks = asks
        notice = post.notice.model_dump_json(exclude={"card": {"picture", "file", "lines", "sections"}})
        self._db.later(
            f"UPDATE outbox SET message = ?, notice = ?, format = ? {_ROW}",
            message,
            notice,
            FORMAT,
            campaign.id,
            post.nonce,
        )
        self._let_go(campaign)

    def _let_go(self, campaign: Campaign) -> None:
        """Stop watching the oldest cards that only offer things. Their buttons stay, and work or say why not."""
        sent = [post for post in campaign.posts if post.message]
        awaited: set[str] = set()
        spare = []
        for post in reversed(sent):
            prompts = (campaign.position.by_token.get(ask.prompt) for ask in post.notice.asks)
            owed = {prompt.token for prompt in prompts if prompt and not prompt.optional}
            # The newest card that asks for something owed is always watched.
            if owed <= awaited:
                spare.append(post)
            awaited |= owed
        for post in spare[MOST_WATCHED:]:
            self.forget(campaign, post)

    def forget(self, campaign: Campaign, post: Post) -> None:
        campaign.posts = [other for other in campaign.posts if other is not post]
        self._db.later(f"DELETE FROM outbox {_ROW}", campaign.id, post.nonce)

    def fill(self, campaign: Campaign, name: str, slot: Slot | None) -> None:
        if campaign.deleted or campaign.slots.get(name) == slot:
            return
        if slot is None:
            del campaign.slots[name]
            self._db.later("DELETE FROM slots WHERE campaign = ? AND name = ?", campaign.id, name)
            return
        campaign.slots[name] = slot
        # The campaign may be deleted before this is written.
        sql = "INSERT OR REPLACE INTO slots SELECT id, ?, ?, ? FROM campaigns WHERE id = ?"
        self._db.later(sql, name, slot.id, slot.shown, campaign.id)

    async def save(self) -> None:
        await self._db.settle()
