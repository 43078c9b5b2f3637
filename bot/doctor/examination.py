"""All the checks, in order. The doctor never joins the gateway, so it takes no command away from a running bot."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot import live, permissions
from bot.client import create_bot
from bot.config import Config
from bot.doctor import application, channels, commands, machine, trial
from bot.doctor.findings import Finding, failed, passed
from bot.servers import definitions
from rules.core.words.text import count

_NEW_TOKEN = "Press Reset Token on the Bot page of the Developer Portal, and put the new one in the token setting."
_CHANNEL_ID = "Turn on Developer Mode in Discord's Advanced settings, then choose Copy Channel ID in a channel's menu."


async def examine(config: Config, channel: int | None) -> AsyncIterator[Finding]:
    sqlite = machine.sqlite()
    yield sqlite
    if sqlite.verdict == "ok":
        for finding in machine.database(config.database):
            yield finding
    yield machine.backups(config)
    yield machine.contact(config)
    try:
        async for finding in _on_discord(config, channel):
            yield finding
    except discord.LoginFailure:
        yield failed("Discord rejected the token.", _NEW_TOKEN)
    except (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        yield failed(
            f"{live.unreachable(config, error)}\nThe remaining checks were not made.",
            "Check this machine's connection, the api_url setting if you have one, and https://discordstatus.com",
        )


async def _on_discord(config: Config, channel: int | None) -> AsyncIterator[Finding]:
    token = config.token.get_secret_value().strip()
    if not live.TOKEN.fullmatch(token):
        yield failed(live.NOT_A_TOKEN if token else "There is no token, so Discord was not asked.", _NEW_TOKEN)
        return
    live.use_api(config)
    clock = application.Clock()
    async with discord.Client(intents=discord.Intents(guilds=True), http_trace=clock.trace) as client:
        await client.login(token)
        assert client.application is not None
        yield passed(f"The token is that of {client.user}.")
        yield clock.finding()
        for finding in application.portal(client.application):
            yield finding
        yield await application.logins(client)
        async for finding in _servers(client, config.database):
            yield finding
        if channel is not None:
            async for finding in _try_channel(client, channel):
                yield finding


async def _tree() -> app_commands.CommandTree[Any]:
    bot = create_bot(Path("unopened.db"))
    await bot.add_cogs()
    return bot.tree


async def _servers(client: discord.Client, database: Path) -> AsyncIterator[Finding]:
    assert client.application_id is not None
    homes = machine.homes(database)
    tree = await _tree()
    yield await commands.registered(client, definitions.shared(tree))
    invite = discord.utils.oauth_url(client.application_id, permissions=permissions.INVITE)
    joined = {guild.id async for guild in client.fetch_guilds(limit=None)}
    if joined:
        yield passed(f"The bot is in {count(len(joined), 'server')}.")
    else:
        yield failed("The bot is in no server.", f"Invite it: {invite}")
    for guild_id in dict.fromkeys(home.guild for home in homes):
        if guild_id not in joined:
            yield failed(
                f"Server {guild_id} has a campaign, but the bot is not in it.",
                f"Its campaigns are deleted 30 days after the bot's removal. To keep them, invite it again: {invite}",
            )
            continue
        me = await _member(client, guild_id)
        own = definitions.of_games(tree, machine.games(database, guild_id))
        yield await commands.registered(client, own, me.guild)
        for finding in channels.events(me):
            yield finding
        for home in homes:
            if home.guild == guild_id:
                async for finding in channels.access(me, home.channel):
                    yield finding


async def _try_channel(client: discord.Client, channel_id: int) -> AsyncIterator[Finding]:
    try:
        channel = await client.fetch_channel(channel_id)
    except discord.NotFound:
        yield failed(f"There is no channel {channel_id}.", _CHANNEL_ID)
        return
    except discord.Forbidden:
        yield failed(
            f"The bot can't see channel {channel_id}.",
            "Invite the bot to that server, and allow it View Channel in the channel's settings, under Permissions.",
        )
        return
    if isinstance(channel, discord.abc.PrivateChannel) or not isinstance(channel, discord.abc.Messageable):
        yield failed(f"Channel {channel_id} can't hold a campaign.", "Name a text channel, a thread or a forum's post.")
        return
    async for finding in channels.access(await _member(client, channel.guild.id), channel_id):
        yield finding
    async for finding in trial.card(client.get_partial_messageable(channel_id)):
        yield finding


async def _member(client: discord.Client, guild_id: int) -> discord.Member:
    assert client.user is not None
    guild = await client.fetch_guild(guild_id, with_counts=False)
    return await guild.fetch_member(client.user.id)
