"""Saving moves. Those of different campaigns that arrive together share one commit, since its sync is the main cost."""

import asyncio
import secrets
import sqlite3
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from itertools import islice

from rules.campaigns.callers import Played
from rules.core.engine import Move, Outcome
from rules.core.notice import EVERYONE, Card, Notice
from rules.core.undo.adjust import Adjust
from rules.storage import store
from rules.storage.campaign import Campaign, Member, Post
from rules.storage.database import Database

_MOST_TOGETHER = 32


class Draft:
    """A move that the rules allow, with its rows. The campaign knows nothing of it until they are committed."""

    def __init__(self, campaign: Campaign, move: Move, outcome: Outcome, members: Mapping[int, Member]) -> None:
        self._campaign, self._move, self._outcome, self._members = campaign, move, outcome, members
        before = campaign.state if campaign.members else None
        public = [notice for notice in outcome.notices if notice.audience.everyone]
        if before and before.phase == "live" and outcome.position.state.phase == "ended":
            public.append(Notice(audience=EVERYONE, card=Card(title="The chronicle"), chronicle=True))
        self._posts = [Post(secrets.token_hex(10), notice) for notice in public]
        self.rows = store.members(campaign.id, members) + store.entry(campaign.id, outcome, self._posts, before)

    def committed(self) -> Played:
        campaign, move, outcome, posts = self._campaign, self._move, self._outcome, self._posts
        is_gm = campaign.state.is_gm(move.member)
        campaign.position = outcome.position
        campaign.members.update(self._members)
        campaign.posts += posts
        if posts:
            campaign.latest = posts[0].notice.card.title
        seat = outcome.seat or campaign.state.seat_of(move.member)
        private = [n for n in outcome.notices if not n.audience.everyone and n.reaches(seat, is_gm)]
        own = [n for n in private if seat in n.audience.seats or not n.audience.seats]
        # An adjustment names its maker anyway, so only a game with secrets need hide the command's options.
        secret = move.action.secret and (campaign.rules.keeps_secrets or not isinstance(move.action, Adjust))
        # A GM may read every seat's notices, but is shown them here only if there is nothing else to show.
        return Played(campaign, own if own or posts else private, posts, secret)


Play = Callable[[Campaign], Awaitable[Draft | Played]]


@dataclass(eq=False)
class _Turn:
    find: Callable[[], Awaitable[Campaign]]
    play: Play
    result: Played | Exception | None = None


class Queue:
    """Moves that wait for the lock. Whichever gets it first plays and saves the others too."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: list[_Turn] = []

    async def play(self, find: Callable[[], Awaitable[Campaign]], play: Play) -> Played:
        """Both run under the lock. `play` gives a move to save, or the answer to a question."""
        self._waiting.append(turn := _Turn(find, play))
        try:
            async with self._db.lock:
                while turn.result is None:
                    await self._round()
        finally:
            self._waiting.remove(turn)
        if isinstance(turn.result, Exception):
            raise turn.result
        return turn.result

    async def _round(self) -> None:
        """A turn waits until it has a result, so if this round is cancelled, the next one plays it."""
        drafts: dict[int, tuple[_Turn, Draft]] = {}
        for turn in list(islice((each for each in self._waiting if each.result is None), _MOST_TOGETHER)):
            if drafts:
                await asyncio.sleep(0)
            try:
                campaign = await turn.find()
                # A campaign's second move is played on what its first has saved, and so in the next round.
                if campaign.id in drafts:
                    continue
                if isinstance(made := await turn.play(campaign), Draft):
                    drafts[campaign.id] = (turn, made)
                else:
                    turn.result = made
            except Exception as error:
                turn.result = error
        if drafts:
            await self._save(list(drafts.values()))

    async def _save(self, drafts: list[tuple[_Turn, Draft]]) -> None:
        try:
            await self._db.commit([row for _, draft in drafts for row in draft.rows])
        except Exception as error:
            # A full or locked database would refuse each of them again. Any other fault is one campaign's.
            if len(drafts) == 1 or isinstance(error, sqlite3.OperationalError):
                for turn, _ in drafts:
                    turn.result = error
            else:
                for each in drafts:
                    await self._save([each])
        else:
            for turn, draft in drafts:
                turn.result = draft.committed()
