"""The campaigns service. A move is played and saved under one lock, with no network call inside it."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from rules.campaigns import buttons, reminders
from rules.campaigns.callers import Caller, Person, Played
from rules.campaigns.saving import Draft, Queue
from rules.core import engine
from rules.core.action import Action, Query, field_type, options
from rules.core.engine import Move, Outcome
from rules.core.lifecycle import Create
from rules.core.model import Refused
from rules.core.prompt import DICE
from rules.core.seats.gms import check_owner
from rules.core.time.clock import Tick
from rules.core.upload import Upload
from rules.core.words.text import clean, command, listing
from rules.games.registry import RULESETS
from rules.storage import store
from rules.storage.campaign import Campaign, Member
from rules.storage.database import Database, Statement
from rules.storage.journal import Journal
from rules.storage.outbox import Outbox

CACHED = 2000
NO_CAMPAIGN = f"There is no campaign in this channel. Open one with {command('campaign create')}."


class Campaigns:
    def __init__(self, path: Path) -> None:
        self.db = Database(path)
        self.outbox = Outbox(self.db)
        self._queue = Queue(self.db)
        self.per_server: int | None = None
        # A campaign has one object for as long as anything holds it, and the recently used are held here.
        self._loaded: WeakValueDictionary[int, Campaign] = WeakValueDictionary()
        self._recent: OrderedDict[int, Campaign] = OrderedDict()

    async def find(self, channel: int) -> Campaign | None:
        """The channel's live campaign, or else its last."""
        if channel in self._recent:
            return self._recent[channel]
        async with self.db.lock:
            return await self._in_channel(channel)

    async def get(self, id_: int) -> Campaign | None:
        if campaign := self._loaded.get(id_):
            return campaign
        async with self.db.lock:
            return await self._with_id(id_)

    async def journal(self, campaign: Campaign) -> Journal:
        return await Journal.open(self.db, campaign)

    async def create(self, caller: Caller, ruleset: str, values: Mapping[str, Any]) -> Played:
        action, secret = Create.parse(values), secrets.token_bytes(32)
        # A game's first campaign also builds its models, which takes a while.
        outcome = await asyncio.to_thread(engine.create, RULESETS[ruleset], action, 1, caller.now, secret)
        return await self.found(
            caller, secret, Move(action, caller.now, 1), outcome, {1: Member(caller.user, clean(caller.name))}
        )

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
            await self._check_free(caller.channel)
            ((kept,),) = await self.db.rows("SELECT count(*) FROM campaigns WHERE guild = ?", caller.guild)
            if self.per_server is not None and kept >= self.per_server:
                raise Refused(
                    f"This server has {kept} campaigns, the limit. Make room with {command('campaign delete')}."
                )
            ((last,),) = await self.db.rows("SELECT max(seq) FROM sqlite_sequence WHERE name = 'campaigns'")
            campaign = Campaign((last or 0) + 1, caller.guild, caller.channel, secret, outcome.position, {}, [])
            played = await self.save(campaign, move, outcome, members, store.founding(campaign), *history(campaign.id))
            self._loaded[campaign.id] = self._recent[campaign.channel] = campaign
            return played

    async def act(self, caller: Caller, action: type[Action[Any]], values: Mapping[str, Any]) -> Played:
        """A command. `values` may hold `for` and `dice` besides the action's own fields."""

        async def find() -> Campaign:
            if (campaign := await self._in_channel(caller.channel)) is None:
                raise Refused(NO_CAMPAIGN)
            return campaign

        async def play(campaign: Campaign) -> Draft | Played:
            own = next((each for each in campaign.rules.actions if action in each.replaces), action)
            if own not in engine.CORE_ACTIONS and own not in campaign.rules.all_actions:
                raise Refused(_wrong_ruleset(campaign, own))
            return await _play(campaign, caller, own, values)

        return await self._queue.play(find, play)

    async def press(self, caller: Caller, press: buttons.Press, form: Mapping[str, Any]) -> Played:
        """A button, with its form filled in if it has one. Checked under the lock, so two presses have one effect."""

        async def find() -> Campaign:
            return here(await self._with_id(press.campaign), caller)

        async def play(campaign: Campaign) -> Draft | Played:
            answer, for_ = buttons.resolve(campaign, caller.user, press)
            values = {**answer.values, **{name: form.get(name) for name in answer.ask}, "for": for_}
            return await _play(campaign, caller, answer.action, values)

        return await self._queue.play(find, play)

    async def prefer(self, campaign: Campaign, caller: Caller, mode: str, away: str) -> Member:
        """Save any change to the caller's reminders, and return them."""
        async with self.db.lock:
            campaign.check_kept()
            if (key := campaign.key_of(caller.user)) is None:
                raise Refused(f"You get no reminders, as you are not playing. Join with {command('campaign join')}.")
            member = reminders.choose(campaign.members[key], mode, away, caller.now, campaign.state.settings.timezone)
            if member != campaign.members[key]:
                await self.db.commit(store.members(campaign.id, {key: member}))
                campaign.members[key] = member
            return member

    async def delete(self, caller: Caller, id_: int) -> Campaign:
        async with self.db.lock:
            campaign = here(await self._with_id(id_), caller)
            check_owner(campaign.state, campaign.key_of(caller.user))
            await self.discard(id_)
            return campaign

    async def discard(self, id_: int) -> None:
        """Erase a campaign. The caller holds the lock."""
        await self.db.commit([("DELETE FROM campaigns WHERE id = ?", (id_,))])
        if campaign := self._loaded.pop(id_, None):
            self._recent.pop(campaign.channel, None)
            campaign.deleted = True
            campaign.posts = [post for post in campaign.posts if post.message]
        await self.db.scrub()

    async def run_by(self, caller: Caller) -> list[Campaign]:
        """The server's campaigns, ended or not, that the caller is GM of, but for the one that this channel shows."""
        async with self.db.lock:
            sql = "SELECT id FROM campaigns JOIN members ON campaign = id WHERE guild = ? AND user = ? ORDER BY id"
            found = []
            for (id_,) in await self.db.rows(sql, caller.guild, caller.user):
                with suppress(store.Unreadable):
                    found.append(await self._with_id(id_))
            shown = await self._in_channel(caller.channel)
        return [each for each in found if each and each.is_gm(caller.user) and each is not shown]

    async def move(self, caller: Caller, campaign: Campaign) -> None:
        """Bring a campaign, with its unsent posts, to the caller's channel."""
        async with self.db.lock:
            campaign.check_kept()
            await self._check_free(caller.channel)
            await self.db.commit(store.moving(campaign, caller.channel))
            self._recent.pop(campaign.channel, None)
            campaign.channel, campaign.posts = caller.channel, [post for post in campaign.posts if not post.message]
            self._recent[caller.channel] = campaign

    async def next_wake(self, after: datetime | None = None) -> datetime | None:
        async with self.db.lock:
            since = after.timestamp() if after else 0
            ((wake,),) = await self.db.rows("SELECT min(wake_at) FROM campaigns WHERE wake_at > ?", since)
        return None if wake is None else datetime.fromtimestamp(wake, UTC)

    async def due(self, now: datetime) -> list[int]:
        async with self.db.lock:
            return [
                id_
                for (id_,) in await self.db.rows(
                    "SELECT id FROM campaigns WHERE wake_at <= ? AND removed_at IS NULL", now.timestamp()
                )
            ]

    async def tick(self, id_: int, now: datetime) -> Played | None:
        async with self.db.lock:
            if (campaign := await self._with_id(id_)) is None or campaign.state.phase == "ended":
                return None
            move = Move(Tick.at(campaign.state, now), now)
            return await self.save(campaign, move, engine.play(campaign.position, move, campaign.secret), {})

    async def recall(self, key: str) -> str | None:
        async with self.db.lock:
            return next((value for (value,) in await self.db.rows("SELECT value FROM meta WHERE key = ?", key)), None)

    async def remember(self, key: str, value: str) -> None:
        async with self.db.lock:
            await self.db.commit([("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))])

    async def _check_free(self, channel: int) -> None:
        if (running := await self._in_channel(channel)) and running.state.phase != "ended":
            raise Refused(
                f"This channel already has a campaign, {running.state.name}. "
                f"Use another channel, or have its GM use {command('campaign end')}."
            )

    async def _in_channel(self, channel: int) -> Campaign | None:
        if channel not in self._recent:
            sql = "SELECT id FROM campaigns WHERE channel = ? ORDER BY live DESC, arrival DESC LIMIT 1"
            found = await self.db.rows(sql, channel)
            if not found or (campaign := await self._with_id(found[0][0])) is None:
                return None
            self._recent[channel] = campaign
        self._recent.move_to_end(channel)
        while len(self._recent) > CACHED:
            self._recent.popitem(last=False)
        return self._recent[channel]

    async def _with_id(self, id_: int) -> Campaign | None:
        campaign = self._loaded.get(id_) or await store.load(self.db, id_)
        if campaign is not None:
            self._loaded[id_] = campaign
        return campaign

    async def save(
        self, campaign: Campaign, move: Move, outcome: Outcome, members: Mapping[int, Member], *first: Statement
    ) -> Played:
        """Commit a move, after any statements that come `first`. The caller holds the lock."""
        campaign.check_kept()
        if campaign.state.phase == "ended" != outcome.position.state.phase:
            await self._check_free(campaign.channel)
        draft = Draft(campaign, move, outcome, members)
        await self.db.commit([*first, *draft.rows])
        return draft.committed()


async def _play(
    campaign: Campaign, caller: Caller, kind: type[Action[Any]], values: Mapping[str, Any]
) -> Draft | Played:
    changed: dict[int, Member] = {}
    key = _enrol(campaign, caller, changed)
    fields = {name: _enrol(campaign, v, changed) if isinstance(v, Person) else v for name, v in values.items()}
    for_, dice = (clean(str(fields.pop(name, None) or "")) for name in ("for", DICE))
    # Before any file is read.
    engine.admit(campaign.state, kind, key, for_ or None)

    def playing() -> tuple[Move, Outcome]:
        move = Move(kind.parse(fields), caller.now, key, for_ or None, dice or None, caller.manages_server)
        return move, engine.play(campaign.position, move, campaign.secret)

    move, outcome = await asyncio.to_thread(playing) if _reads_files(kind) else playing()
    if issubclass(kind, Query):
        return Played(campaign, outcome.notices, [], secret=True)
    return Draft(campaign, move, outcome, changed)


@cache
def _reads_files(kind: type[Action[Any]]) -> bool:
    """Such an action may take long enough to hold up the event loop."""
    return any(field_type(kind, name) is Upload for name in options(kind))


def here(campaign: Campaign | None, caller: Caller) -> Campaign:
    """The campaign that a button names, provided that it is this channel's."""
    if campaign is None or (campaign.guild, campaign.channel) != (caller.guild, caller.channel):
        raise Refused("That button belongs to a campaign that has been deleted, or is now in another channel.")
    return campaign


def _enrol(campaign: Campaign, person: Person, changed: dict[int, Member]) -> int:
    """The person's key. A new member or a new name goes into `changed`, to be saved only if the move stands."""
    known, name = campaign.members | changed, clean(person.name)
    key = next((key for key, member in known.items() if member.user == person.user), max(known) + 1)
    if key not in known:
        changed[key] = Member(person.user, name)
    elif known[key].name != name:
        changed[key] = replace(known[key], name=name)
    return key


def _wrong_ruleset(campaign: Campaign, action: type[Action[Any]]) -> str:
    own = [each.kind for each in campaign.rules.all_actions if each.slash]
    alike = [kind for kind in own if kind.split()[0] == action.kind.split()[0]] or list(campaign.rules.command_groups)
    return (
        f"{command(action.kind)} is for another game. This channel plays {campaign.rules.title}: "
        f"use {listing(map(command, [*alike, 'help']), 'or')}."
    )
