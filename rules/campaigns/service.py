"""The campaigns service. A move is played and saved under one lock, with no network call inside it."""

import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from rules.campaigns import buttons, heavy, reminders
from rules.campaigns.cache import Cache, Copies
from rules.campaigns.callers import Caller, Played, check_in_time
from rules.campaigns.requests import Options, Request
from rules.campaigns.saving import Draft
from rules.core import engine
from rules.core.action import Action, Query
from rules.core.engine import Move, Outcome
from rules.core.lifecycle import Create
from rules.core.model import Refused
from rules.core.seats.gms import check_owner
from rules.core.time.clock import Tick
from rules.core.upload import Upload
from rules.core.words.text import clean, command, listing
from rules.games.registry import RULESETS
from rules.storage import store
from rules.storage.campaign import EVENT, Campaign, Member
from rules.storage.database import Database, Statement
from rules.storage.files import Unreadable
from rules.storage.journal import Journal
from rules.storage.outbox import Outbox
from rules.storage.schema import REMEMBER
from rules.storage.upkeep import scrubbing

log = logging.getLogger(__name__)
ELSEWHERE = "That button belongs to a campaign that has been deleted, or is now in another channel."
NO_CAMPAIGN = f"There is no campaign in this channel. Open one with {command('campaign create')}."


class Campaigns:
    def __init__(self, path: Path) -> None:
        self.db = Database(path)
        self.outbox = Outbox(self.db)
        self.scrubbed = True  # nothing that has been erased is waiting to leave the disk
        self.per_server: int | None = None
        self.on_games_changed: Callable[[int], None] = lambda guild: None  # `games_in` may now differ for that server
        # A campaign has one object for as long as anything holds it, and the cache holds the recently used.
        self._loaded: WeakValueDictionary[int, Campaign] = WeakValueDictionary()
        self.cache = Cache()
        self.copies = Copies()

    async def find(self, channel: int) -> Campaign | None:
        """The channel's live campaign, or else its last."""
        if campaign := self.cache.get(channel):
            return campaign
        async with self.db.lock:
            return await self._in_channel(channel)

    async def has_one(self, channel: int) -> bool:
        """Whether the channel has a campaign, even a damaged one."""
        async with self.db.lock:
            return await self._id_in(channel) is not None

    async def get(self, id_: int) -> Campaign | None:
        if campaign := self._loaded.get(id_):
            return campaign
        async with self.db.lock:
            return await self.with_id(id_)

    async def journal(self, campaign: Campaign) -> Journal:
        journal = await Journal.open(self.db, campaign)
        self.cache.reweigh(campaign)
        return journal

    async def create(self, caller: Caller, ruleset: str, values: Mapping[str, Any]) -> Played:
        await self.check_room(caller)
        action = Create.parse(values)
        secret = secrets.token_bytes(32)
        # A game's first campaign also builds its models, which takes a while.
        outcome = await heavy.run_brief(engine.create, RULESETS[ruleset], action, 1, caller.now, secret)
        return await self.found(
            caller, secret, Move(action, caller.now, 1), outcome, {1: Member(caller.user, clean(caller.name))}
        )

    async def check_room(self, caller: Caller) -> None:
        """Refuse a campaign that could not be opened here, before its file is read."""
        async with self.db.lock:
            await self._check_room(caller)

    async def found(
        self,
        caller: Caller,
        secret: bytes,
        move: Move,
        outcome: Outcome,
        members: Mapping[int, Member],
        history: Callable[[int], list[Statement]] = lambda id_: [],
    ) -> Played:
        """Open a campaign in the caller's channel. `history` gives the rows of earlier play, for its id."""
        async with self.db.lock:
            await self._check_room(caller)
            ((last,),) = await self.db.rows("SELECT max(seq) FROM sqlite_sequence WHERE name = 'campaigns'")
            campaign = Campaign((last or 0) + 1, caller.guild, caller.channel, secret, outcome.position, {}, [])
            played = await self.save(campaign, move, outcome, members, store.founding(campaign), *history(campaign.id))
            self.hold(campaign)
            return played

    async def act(self, caller: Caller, action: type[Action[Any]], values: Mapping[str, Any]) -> Played:
        """A command. `values` may hold `for` and `dice` besides the action's own fields."""

        async def request() -> Request:
            if (campaign := await self._in_channel(caller.channel)) is None:
                raise Refused(NO_CAMPAIGN)
            own = next((each for each in campaign.rules.actions if action in each.replaces), action)
            if own not in engine.CORE_ACTIONS and own not in campaign.rules.all_actions:
                raise Refused(_wrong_ruleset(campaign, own))
            return Request(campaign, own, values)

        return await self._play(caller, request)

    async def press(self, caller: Caller, press: buttons.Press, form: Mapping[str, Any]) -> Played:
        """A button, with its form filled in if it has one. Checked under the lock, so two presses have one effect."""

        async def request() -> Request:
            # Looking in the channel first keeps a campaign that is played only by its buttons in the cache.
            with suppress(Unreadable):
                await self._in_channel(caller.channel)
            campaign = here(await self.with_id(press.campaign), caller)
            answer, for_ = buttons.resolve(campaign, caller.user, press)
            filled = {name: form.get(name) for name in answer.ask}
            return Request(campaign, answer.action, {**answer.values, **filled, "for": for_})

        return await self._play(caller, request)

    async def prefer(self, campaign: Campaign, caller: Caller, mode: str, away: str) -> Member:
        """Save any change to the caller's reminders, and return them."""
        async with self.db.lock:
            campaign.check_kept()
            if (key := campaign.key_of(caller.user)) is None:
                raise Refused(f"You get no reminders, as you are not playing. Join with {command('campaign join')}.")
            member = reminders.choose(campaign.members[key], mode, away, caller.now, campaign.state.settings.timezone)
            if member != campaign.members[key]:
                await self.commit(store.members(campaign.id, {key: member}))
                campaign.members[key] = member
            return member

    async def delete(self, caller: Caller, id_: int) -> Campaign:
        async with self.db.lock:
            campaign = here(await self.with_id(id_), caller)
            check_owner(campaign.state, campaign.key_of(caller.user))
            await self.discard(id_)
            await self.scrub()
            return campaign

    async def discard(self, id_: int) -> None:
        """Erase a campaign. The caller holds the lock."""
        servers = await self.db.rows("SELECT guild FROM campaigns WHERE id = ?", id_)
        try:
            await self.commit([("DELETE FROM campaigns WHERE id = ?", (id_,)), *scrubbing.CAMPAIGN_ERASED])
        except Unreadable:
            log.warning("Campaign %s is deleted, but its moves lie on a damaged page. Backups leave them out", id_)
            await self.commit([*store.abandoning(id_), scrubbing.MEMBER_ERASED])
        if campaign := self._loaded.pop(id_, None):
            self.cache.drop(campaign.channel)
            campaign.deleted = True
            campaign.posts = [post for post in campaign.posts if post.message]
        self.scrubbed = False
        for (guild,) in servers:
            self.on_games_changed(guild)

    async def scrub(self, *, starting: bool = False) -> None:
        """Take what has been erased off the disk. The caller holds the lock."""
        self.scrubbed = await scrubbing.scrub(self.db, starting=starting)

    def hold(self, campaign: Campaign) -> None:
        """Make it the campaign that its channel shows."""
        self._loaded[campaign.id] = campaign
        self.cache.put(campaign)
        self.on_games_changed(campaign.guild)

    async def games_in(self, guild: int) -> set[str]:
        """The rulesets of the campaigns that the server's channels show."""
        async with self.db.lock:
            return {ruleset for (ruleset,) in await self.db.rows(store.GAMES_IN, guild)}

    async def run_by(self, caller: Caller) -> list[Campaign]:
        """The server's campaigns, ended or not, that the caller is GM of, but for the one that this channel shows."""
        async with self.db.lock:
            sql = "SELECT id FROM campaigns JOIN members ON campaign = id WHERE guild = ? AND user = ? ORDER BY id"
            found = []
            for (id_,) in await self.db.rows(sql, caller.guild, caller.user):
                with suppress(Unreadable):
                    found.append(await self.with_id(id_))
            shown = await self._id_in(caller.channel)
        return [each for each in found if each and each.is_gm(caller.user) and each.id != shown]

    async def played_by(self, user: int) -> list[Campaign]:
        """The campaigns, on any server and ended or not, in which the member has a seat or is a GM."""
        async with self.db.lock:
            found = []
            for (id_,) in await self.db.rows("SELECT campaign FROM members WHERE user = ? ORDER BY campaign", user):
                with suppress(Unreadable):
                    found.append(await self.with_id(id_))
        return [each for each in found if each and (each.seat_of(user) or each.is_gm(user))]

    async def move(self, caller: Caller, campaign: Campaign) -> None:
        """Bring a campaign, with its unsent posts, to the caller's channel."""
        async with self.db.lock:
            campaign.check_kept()
            await self.check_free(caller.channel)
            await self.commit(store.moving(campaign, caller.channel))
            self.cache.drop(campaign.channel)
            campaign.channel = caller.channel
            campaign.posts = [post for post in campaign.posts if not post.message]
            campaign.slots = {name: slot for name, slot in campaign.slots.items() if name == EVENT}
            self.hold(campaign)

    async def next_wake(self, after: datetime | None = None) -> datetime | None:
        async with self.db.lock:
            since = after.timestamp() if after else 0
            ((wake,),) = await self.db.rows("SELECT min(wake_at) FROM campaigns WHERE wake_at > ?", since)
        return None if wake is None else datetime.fromtimestamp(wake, UTC)

    async def due(self, now: datetime) -> list[int]:
        sql = "SELECT id FROM campaigns WHERE wake_at <= ? AND stopped_at IS NULL AND removed_at IS NULL"
        async with self.db.lock:
            return [id_ for (id_,) in await self.db.rows(sql, now.timestamp())]

    async def tick(self, id_: int, now: datetime) -> Played | None:
        async with self.db.lock:
            if (campaign := await self.with_id(id_)) is None or campaign.state.phase == "ended":
                return None
            move = Move(Tick.at(campaign.state, now), now)
            return await self.save(campaign, move, engine.play(campaign.position, move, campaign.secret), {})

    async def announce(self, campaign: Campaign, action: Action[Any], now: datetime) -> Played:
        """A move that the bot makes unasked."""
        async with self.db.lock:
            move = Move(action, now)
            return await self.save(campaign, move, engine.play(campaign.position, move, campaign.secret), {})

    async def remember(self, key: str, value: str) -> None:
        async with self.db.lock:
            await self.db.commit([(REMEMBER, (key, value))])

    async def forget(self, key: str) -> None:
        async with self.db.lock:
            await self.db.commit([("DELETE FROM meta WHERE key = ?", (key,))])

    async def _check_room(self, caller: Caller) -> None:
        await self.check_free(caller.channel)
        ((kept,),) = await self.db.rows("SELECT count(*) FROM campaigns WHERE guild = ?", caller.guild)
        if self.per_server is not None and kept >= self.per_server:
            raise Refused(f"This server has {kept} campaigns, the limit. Make room with {command('campaign delete')}.")

    async def check_free(self, channel: int, but: int = 0) -> None:
        """The caller holds the lock."""
        for (id_,) in await self.db.rows(
            "SELECT id FROM campaigns WHERE channel = ? AND live AND id != ?", channel, but
        ):
            if running := await self.with_id(id_):
                raise Refused(
                    f"This channel already has a campaign, {running.state.name}. "
                    f"Use another channel, or have its GM use {command('campaign end')}."
                )

    async def _id_in(self, channel: int) -> int | None:
        sql = "SELECT id FROM campaigns WHERE channel = ? ORDER BY live DESC, arrival DESC LIMIT 1"
        return next((id_ for (id_,) in await self.db.rows(sql, channel)), None)

    async def _in_channel(self, channel: int) -> Campaign | None:
        if campaign := self.cache.get(channel):
            return campaign
        id_ = await self._id_in(channel)
        if id_ is None or (campaign := await self.with_id(id_)) is None:
            return None
        self.cache.put(campaign)
        return campaign

    async def with_id(self, id_: int) -> Campaign | None:
        """The caller holds the lock."""
        campaign = self._loaded.get(id_) or await store.load(self.db, id_)
        if campaign is not None:
            self._loaded[id_] = campaign
        return campaign

    async def save(
        self, campaign: Campaign, move: Move, outcome: Outcome, members: Mapping[int, Member], *first: Statement
    ) -> Played:
        """Commit a move, after any statements that come `first`. The caller holds the lock."""
        campaign.check_kept()
        if campaign.state.phase == "ended" and outcome.position.state.phase != "ended":
            await self.check_free(campaign.channel, but=campaign.id)
        draft = Draft(campaign, move, outcome, members)
        await self.commit([*first, *draft.rows])
        played = draft.committed()
        self.cache.reweigh(campaign)
        return played

    async def commit(self, statements: list[Statement]) -> None:
        """Save a change, provided that whoever asked for it is still waiting. The caller holds the lock."""
        if check := check_in_time.get():
            check()
        await self.db.commit(statements)

    async def _play(self, caller: Caller, request: Callable[[], Awaitable[Request]]) -> Played:
        """`request` runs under the lock: once, or twice if there is a file, which is read between the two."""
        async with self.db.lock:
            asked = await request()
            options = asked.options(caller)
            if not any(isinstance(value, Upload) for value in options.fields.values()):
                return await self._make(caller, asked.campaign, asked.kind.parse(options.fields), options)
        action = await heavy.run(asked.kind.parse, options.fields)
        async with self.db.lock:
            again = await request()
            if again.campaign is not asked.campaign or again.options(caller).fields != options.fields:
                raise Refused("The campaign changed while I was reading that file. Send it again.")
            return await self._make(caller, again.campaign, action, again.options(caller))

    async def _make(self, caller: Caller, campaign: Campaign, action: Action[Any], options: Options) -> Played:
        move = Move(action, caller.now, options.member, options.for_, options.dice, caller.manages_server)
        outcome = engine.play(campaign.position, move, campaign.secret, self.copies.take(campaign))
        if isinstance(action, Query):
            return Played(campaign, outcome.notices, [], secret=True)
        return await self.save(campaign, move, outcome, options.changed)


def here(campaign: Campaign | None, caller: Caller) -> Campaign:
    """The campaign that a button names, provided that it is this channel's."""
    if campaign is None or (campaign.guild, campaign.channel) != (caller.guild, caller.channel):
        raise Refused(ELSEWHERE)
    return campaign


def _wrong_ruleset(campaign: Campaign, action: type[Action[Any]]) -> str:
    own = [each.kind for each in campaign.rules.all_actions if each.slash]
    alike = [kind for kind in own if kind.split()[0] == action.kind.split()[0]] or list(campaign.rules.command_groups)
    return (
        f"{command(action.kind)} is for another game. This channel plays {campaign.rules.title}: "
        f"use {listing(map(command, [*alike, 'help']), 'or')}."
    )
