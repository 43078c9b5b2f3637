"""Getting public notices into their channel: at least once, in order, and as the reply itself where possible."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable

import discord

from bot.boards import Boards
from bot.expiry import ALREADY_ACKNOWLEDGED
from bot.lookup import Lookup
from bot.servers import access
from bot.tasks import Tasks
from bot.ui import chronicles, controls, messages, replies
from bot.ui.markup import escape
from bot.ui.replies import UNREACHABLE
from rules.campaigns import heavy, reminders
from rules.campaigns.callers import Played
from rules.campaigns.outages import Outages
from rules.campaigns.service import Campaigns
from rules.campaigns.story import reports
from rules.core.model import Refused
from rules.core.notice import Ask, Card, Notice
from rules.core.words.text import command
from rules.storage.campaign import Campaign, Post, headline
from rules.storage.files import Unreadable
from rules.storage.outbox import live_asks

log = logging.getLogger(__name__)
# An archived or locked thread. Discord gives these with more than one status.
_THREAD_CLOSED = (50083, 160005)
_BLOCKED = "Discord would not take an announcement"
FIRST_RETRY = 10  # seconds
LONGEST_RETRY = 600


class Delivery:
    def __init__(
        self,
        campaigns: Campaigns,
        lookup: Lookup,
        outages: Outages,
        tasks: Tasks,
        client: discord.Client,
        on_move: Callable[[Campaign], None],
        on_unblocked: Callable[[int], Awaitable[None]],
    ) -> None:
        """`on_unblocked` is given the server of a campaign whose channel takes its posts again."""
        self._campaigns = campaigns
        self._lookup = lookup
        self._outages = outages
        self._tasks = tasks
        self._client = client
        self._on_move = on_move
        self._on_unblocked = on_unblocked
        self._outbox = campaigns.outbox
        self.boards = Boards(client, campaigns.outbox, lookup, tasks)
        # The campaigns that a task is working on, so that no second task sends the same post.
        self._sending: set[int] = set()
        self._tidying: set[int] = set()
        self._retries: dict[int, tuple[int, asyncio.TimerHandle]] = {}
        self._parked: dict[int, Campaign] = {}
        self._unwarned: set[int] = set()

    async def resume(self) -> None:
        for id_ in await self._outbox.waiting():
            try:
                if campaign := await self._campaigns.get(id_):
                    self.wake(campaign)
            except Unreadable as error:
                log.warning("The posts of a damaged campaign wait (%s). Run adjutant check", error)

    def holds_up(self, id_: int) -> bool:
        """Whether the campaign has news that its channel would not take. Nobody can be expected to answer that."""
        posts = self._parked[id_].posts if id_ in self._parked else []
        return any(post.message is None and not post.notice.reminder for post in posts)

    def stop(self) -> None:
        self.boards.stop()
        for _, timer in self._retries.values():
            timer.cancel()

    async def answer(self, interaction: replies.Interaction, played: Played) -> None:
        """Show the caller their move, which is already saved: whatever fails here, the outbox still posts it."""
        try:
            if not await self._reply_in_public(interaction, played):
                await self._reply_in_private(interaction, played)
        except UNREACHABLE as error:
            log.warning("Could not answer an interaction: %s", error)
        except Exception:
            log.exception("Could not show a move")
            await replies.say(interaction, "That was done, but I failed to show it. `/status` has where things stand.")
        finally:
            self._on_move(played.campaign)
            self.wake(played.campaign)

    def wake(self, campaign: Campaign) -> None:
        if campaign.id not in self._sending:
            self._sending.add(campaign.id)
            self._tasks.spawn(self._drain(campaign))

    async def chronicle(self, campaign: Campaign, format_: chronicles.Format = "html") -> list[messages.Message]:
        async with heavy.turn():
            return await chronicles.write(self._campaigns, campaign, self._lookup.markup(campaign), format_)

    async def warn_gm(self, interaction: replies.Interaction) -> None:
        """Tell a GM, once, of a campaign whose posts are parked."""
        for id_ in list(self._unwarned):
            campaign = self._parked[id_]
            if _unsent(campaign) and campaign.guild == interaction.guild_id and campaign.is_gm(interaction.user.id):
                self._unwarned.discard(id_)
                await replies.say(interaction, _trouble(campaign))

    async def _reply_in_public(self, interaction: replies.Interaction, played: Played) -> bool:
        campaign = played.campaign
        if (
            played.secret
            or played.private
            or not played.posts
            or played.posts[0] is not _unsent(campaign)
            or campaign.id in self._sending
            or interaction.channel_id != campaign.channel
            or interaction.response.is_done()
            or replies.on_private_message(interaction)
        ):
            return False
        post = played.posts[0]
        replaced = _replaced(campaign, post)
        if replaced and (interaction.message is None or interaction.message.id != replaced):
            return False
        self._sending.add(campaign.id)
        try:
            message, *more = await self._messages(campaign, post, post.notice.asks)
            if more or message.picture or message.image:
                return False
            if replaced:
                await interaction.response.edit_message(**await message.changes())
                self._outbox.shown(campaign, post, replaced, post.notice.asks)
            else:
                sent = await interaction.response.send_message(**await message.parts())
                self._outbox.shown(campaign, post, sent.message_id, post.notice.asks)
        except discord.HTTPException as error:
            # discord.py tried again after losing the answer, and the first try had landed.
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
            self._outbox.forget(campaign, post)
        finally:
            self._sending.discard(campaign.id)
        return True

    async def _reply_in_private(self, interaction: replies.Interaction, played: Played) -> None:
        campaign = played.campaign
        markup = self._lookup.markup(played.campaign)
        reply = [page for notice in played.private for page in await self._pages(campaign, notice, public=False)]
        if not reply:
            title = headline(played.posts) or "Done"
            reply = messages.of_card(Card(title=title), markup)
            if played.posts and reply[0].embed:
                done = "Done." if interaction.channel_id == campaign.channel else f"Done. See <#{campaign.channel}>."
                reply[0].embed.description = _trouble(campaign) if campaign.id in self._parked else done
        await replies.send(interaction, reply, private=True, replace=replies.on_private_message(interaction))

    async def _pages(self, campaign: Campaign, notice: Notice, *, public: bool) -> list[messages.Message]:
        photo = b""
        if notice.story:
            notice, photo = await reports.filled_in(self._campaigns, campaign, notice)
        pages = messages.of_notice(notice, campaign.id, self._lookup.markup(campaign), public=public)
        if photo:
            pages[-1].image = messages.Attachment("photo.jpg", photo, f"A photo. {notice.card.title}")
        return pages

    async def _messages(self, campaign: Campaign, post: Post, asks: list[Ask]) -> list[messages.Message]:
        notice = _wanted(campaign, post).model_copy(update={"asks": asks})
        pages = await self._pages(campaign, notice, public=True)
        if asks or not post.notice.asks:
            pages[-1].pings = [user for key in notice.pings if (user := campaign.members[key].user)]
        return pages

    async def _drain(self, campaign: Campaign) -> None:
        was_held_up = self.holds_up(campaign.id)
        try:
            while (post := _unsent(campaign)) and await self._send(campaign, post):
                pass
        finally:
            self._sending.discard(campaign.id)
        if campaign.id not in self._parked:
            await self._tidy(campaign)
            self.boards.touch(campaign)
        try:
            if self.holds_up(campaign.id):
                await self._outages.stop_one(campaign.id, discord.utils.utcnow())
            elif was_held_up:
                await self._on_unblocked(campaign.guild)
            await self._outbox.save()
        except sqlite3.OperationalError as error:
            log.warning("Sent posts will be marked at the next commit: %s", error)

    async def _send(self, campaign: Campaign, post: Post) -> bool:
        channel = self._client.get_partial_messageable(campaign.channel)
        asks = live_asks(campaign, post)
        if post.notice.reminder and (not asks or any(_repeats(each, asks) for each in _after(campaign, post))):
            # Held up for so long that it no longer matters, or that a newer one says the same.
            self._outbox.forget(campaign, post)
            return True
        wait, timer = self._retries.pop(campaign.id, (FIRST_RETRY, None))
        if timer:
            timer.cancel()
        try:
            pages = await (self.chronicle(campaign) if post.notice.chronicle else self._messages(campaign, post, asks))
            for page, message in enumerate(pages):
                over = _replaced(campaign, post) if message is pages[-1] else None
                attach = access.may_attach(self._client, channel.id)
                sent = await message.put(channel, over, f"{post.nonce}{page}", attach=attach)
                self._lookup.lost_cards.note(sent)
        except (Unreadable, Refused) as error:
            log.warning("Left out a chronicle or a report, which is damaged or deleted (%s). Run adjutant check", error)
            self._outbox.forget(campaign, post)
            return True
        except UNREACHABLE as error:
            status = getattr(error, "status", 500)
            if status in (403, 404) or getattr(error, "code", 0) in _THREAD_CLOSED:
                # Retrying these gets a bot banned, so they wait for the campaign's next move.
                log.warning("Parked the posts of campaign %s: %s", campaign.id, error)
                if campaign.id not in self._parked:
                    self._unwarned.add(campaign.id)
                self._parked[campaign.id] = campaign
                return False
            if status not in (400, 413):
                log.warning("Will try campaign %s again in %s s: %s", campaign.id, wait, error)
                timer = asyncio.get_running_loop().call_later(wait, self.wake, campaign)
                self._retries[campaign.id] = (min(wait * 2, LONGEST_RETRY), timer)
                return False
            log.warning("Discord refused a post of campaign %s: %s", campaign.id, error)
            if post.notice.card.title == _BLOCKED:
                self._outbox.forget(campaign, post)
            else:
                post.notice = _stand_in(post.notice)
            return True
        self._parked.pop(campaign.id, None)
        self._unwarned.discard(campaign.id)
        self._outbox.shown(campaign, post, sent, asks)
        if post.notice.reminder:
            await self._copy_by_dm(campaign, post)
        return True

    async def _copy_by_dm(self, campaign: Campaign, post: Post) -> None:
        """For those who asked. The channel has the reminder already, so a DM that fails is let go."""
        members = [campaign.members[key] for key in _wanted(campaign, post).pings]
        for member in (each for each in members if each.reminders == "dm"):
            lines = [ask.line for ask in post.notice.asks if ask.line]
            message = messages.of_card(post.notice.card, self._lookup.markup(campaign), lines)[0]
            where = f"Answer in <#{campaign.channel}>, where `/reminders` also turns these DMs off."
            try:
                await (await self._client.create_dm(discord.Object(member.user))).send(where, **await message.parts())
            except UNREACHABLE as error:
                log.info("Could not send a reminder by DM: %s", error)

    async def _tidy(self, campaign: Campaign) -> None:
        """Take the buttons off decided prompts. One that is missed does no harm: it explains itself when pressed."""
        if campaign.id in self._tidying:
            return
        self._tidying.add(campaign.id)
        try:
            while post := next(
                (p for p in campaign.posts if p.message and live_asks(campaign, p) != p.notice.asks), None
            ):
                assert post.message is not None
                asks = live_asks(campaign, post)
                self._outbox.shown(campaign, post, post.message, asks)
                await self.set_buttons(campaign, post.message, asks, post.notice.write_up)
        finally:
            self._tidying.discard(campaign.id)

    async def set_buttons(self, campaign: Campaign, message_id: int, asks: list[Ask], write_up: str = "") -> None:
        view = controls.Layout(controls.public_rows(campaign.id, asks, write_up))
        message = self._client.get_partial_messageable(campaign.channel).get_partial_message(message_id)
        try:
            await message.edit(view=view)
        except UNREACHABLE as error:
            log.info("Left old buttons on a message: %s", error)


def _stand_in(notice: Notice) -> Notice:
    """The same pings and buttons, without the words that AutoMod may have objected to."""
    lines = [f"{command('history')} has what it said, and {command('status')} has what is next."]
    asks = [ask.model_copy(update={"line": ""}) for ask in notice.asks]
    bare = Notice(audience=notice.audience, card=Card(title=_BLOCKED, lines=lines), asks=asks, entry=notice.entry)
    return bare.model_copy(update={"pings": notice.pings, "reminder": notice.reminder})


def _unsent(campaign: Campaign) -> Post | None:
    return next((post for post in campaign.posts if post.message is None), None)


def _after(campaign: Campaign, post: Post) -> list[Post]:
    return campaign.posts[campaign.posts.index(post) + 1 :]


def _repeats(post: Post, asks: list[Ask]) -> bool:
    return post.notice.reminder and {ask.prompt for ask in asks} <= {ask.prompt for ask in post.notice.asks}


def _replaced(campaign: Campaign, post: Post) -> int | None:
    """The message to edit. A reminder is always a new one, since an edit pings nobody."""
    slot = campaign.slots.get(post.notice.slot)
    return slot.id if slot and not post.notice.reminder else None


def _wanted(campaign: Campaign, post: Post) -> Notice:
    return reminders.as_wanted(campaign, post.notice, discord.utils.utcnow()) if post.notice.reminder else post.notice


def _trouble(campaign: Campaign) -> str:
    return (
        f"My last post of {escape(campaign.state.name)} in <#{campaign.channel}> failed, so others may be waiting. "
        "Give me View Channel, Send Messages (in a forum, Send Messages in Threads), Embed Links and Attach Files "
        "there, then use `/status` in it. "
        "If the channel is gone, the GM can use `/campaign move` in another."
    )
