"""Putting games into a database, as the bot would have, and noting their stops."""

import random
from collections.abc import Awaitable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from rules.campaigns.callers import Caller
from rules.campaigns.service import Campaigns
from rules.core.engine import Move, Outcome
from rules.storage.campaign import Member
from rules.storage.outbox import live_asks
from scripts.keeping import coverage
from scripts.keeping.games import Game
from tests.formats import recordings
from tests.formats.product import Played

GUILD = 1
_message_ids = count(5_000_000)


@dataclass
class Kept:
    """A campaign that is being recorded."""

    played: Played
    now: datetime
    rng: random.Random
    stops: list[dict[str, Any]] = field(default_factory=list)
    held: set[str] = field(default_factory=set)  # what its stops hold
    situations: list[str] = field(default_factory=list)

    def stop(self, why: str) -> None:
        campaign = self.played.campaign
        rows = recordings.rows_now(self.played.service.db.path, campaign.id)
        if self.stops and self.stops[-1]["rows"] == rows:
            return
        name = f"campaign {campaign.id} after {rows['entries']} entries ({why})"
        self.stops.append({"name": name, "now": self.now.isoformat(), "rows": rows, "shows": self.played.shows()})
        self.held |= coverage.of_position(campaign.position)

    async def do(self, move: Awaitable[Any]) -> Any:
        self.deliver()
        done = await move
        self.now += timedelta(minutes=1)
        return done

    async def command(self, user: int, kind: str, /, **values: Any) -> Any:
        return await self.do(self.played.command(user, kind, self.now, **values))

    def deliver(self) -> None:
        """Send what waits in the outbox, and take dead buttons off what was sent."""
        campaign = self.played.campaign
        for post in list(campaign.posts):
            message = post.message or next(_message_ids)
            self.played.service.outbox.shown(campaign, post, message, live_asks(campaign, post))


def choose_stops(games: list[list[tuple[Move, Outcome]]]) -> set[tuple[int, int]]:
    """The fewest positions, by game and entry, that hold all that any position does."""
    holds = {
        (number, index): coverage.of_position(outcome.position)
        for number, moves in enumerate(games)
        for index, (_, outcome) in enumerate(moves)
    }
    chosen = {(number, len(moves) - 1) for number, moves in enumerate(games)}
    wanted = set().union(*holds.values()).difference(*(holds[each] for each in chosen))
    while wanted:
        best = max(holds, key=lambda each: len(holds[each] & wanted))
        chosen.add(best)
        wanted -= holds[best]
    return chosen


async def store(
    service: Campaigns, number: int, game: Game, moves: list[tuple[Move, Outcome]], stops: set[int]
) -> Kept:
    # No account plays in two campaigns, so that an erasure touches only the one meant.
    members = {key: Member(number * 1000 + key, name) for name, key in game.keys.items()}
    first, outcome = moves[0]
    caller = Caller(members[1].user, members[1].name, GUILD, number, first.now)
    campaign = (await service.found(caller, game.secret, first, outcome, members)).campaign
    kept = Kept(Played(service, campaign), first.now, random.Random(number))
    for index, (move, outcome) in enumerate(moves):
        if index:
            kept.deliver()
            await service.save(campaign, move, outcome, {})
        kept.now = move.now
        if index in stops:
            kept.stop(move.action.kind)
    return kept
