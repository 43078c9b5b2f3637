"""A long Civil War on the simulated server. Most of its moves go straight to the service, which is quicker."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from bot.demo.player import Player
from bot.demo.server import Server
from rules.campaigns.callers import Caller
from rules.core.action import Action
from rules.core.battles.results import Result
from rules.games.civil_war.attacks import AttackSystem

_messages = count(1)


async def act(server: Server, kind: type[Action[Any]], values: Mapping[str, Any]) -> None:
    """As the GM. Its cards count as posted, with their buttons."""
    service = server.bot.campaigns
    gm = Caller(server.member("gm").id, "gm", server.guild.id, server.channel.id, server.env.now())
    played = await service.act(gm, kind, values)
    for post in played.posts:
        service.outbox.shown(played.campaign, post, next(_messages), post.notice.asks)


async def _sync(server: Server, level: str) -> None:
    await server.bot.campaigns.db.rows(f"PRAGMA synchronous={level}")


async def civil_war(server: Server, entries: int) -> None:
    """In the server's channel. Its battles are drawn, so that it lasts."""
    for who, line in (
        ("gm", "/campaign create ruleset:civil-war name:Timed"),
        ("rebel", "/campaign join name:Rebels"),
        ("imperial", "/campaign join name:Empire"),
        ("gm", "/campaign start dice:heads"),
    ):
        await Player(server, who).do(line)
    await _sync(server, "OFF")
    for turn in range(entries // 4 * 2):
        await act(server, AttackSystem, {"name": "Ilum", "for": ("Rebels", "Empire")[turn % 2]})
        await act(server, Result, {"winner": "draw"})
    await _sync(server, "FULL")
