"""Running the bot against Discord, or against whatever `api_url` names."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import platform
import re
import signal
import sys
from collections.abc import Callable
from datetime import timedelta

import aiohttp
import click
import discord
import yarl

from bot.client import Adjutant, create_bot
from bot.config import Config
from rules.storage.files import Unusable, sole_user

log = logging.getLogger(__name__)
TOKEN = re.compile(r"[\w.-]+", re.ASCII)
NOT_A_TOKEN = "That is not a bot token: one holds only letters, digits, dots, - and _."
WRONG_TOKEN = "Discord rejected the token. Reset it on the Bot page of the Developer Portal, and give me the new one."
# Discord resets a token after 1,000 logins in a day. These, and then one every two minutes, come to 820.
SPARE_LOGINS = 100
LOGIN_PAUSE = 120
_YOUNG_OBJECTS = 10_000  # more than a move makes
_NEVER = 10**9
_M_TRIM_THRESHOLD = -1  # these three are from malloc.h
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8


def use_api(config: Config) -> None:
    if config.api_url:
        discord.http.Route.BASE = str(config.api_url).rstrip("/")


def unreachable(config: Config, error: Exception) -> str:
    where = config.api_url.host if config.api_url else "Discord"
    return f"Cannot use {where}: {' '.join(str(error).split())[:200]}"


async def serve(config: Config, token: str, *, sync: bool, on_login: Callable[[], None]) -> None:
    if not TOKEN.fullmatch(token):
        raise click.ClickException(NOT_A_TOKEN)
    use_api(config)
    bot = create_bot(config.database)
    bot.always_sync = sync
    bot.contact = config.contact
    bot.throttle.per_minute = config.commands_per_minute
    bot.campaigns.per_server = config.campaigns_per_server
    bot.campaigns.cache.most_bytes = config.cache_mb * 10**6
    bot.backups.days = config.backups
    bot.backups.chosen_folder = config.backup_folder
    bot.presence.beat = timedelta(minutes=1)
    held = contextlib.ExitStack()
    try:
        async with bot:
            held.enter_context(sole_user(config.database))
            session = asyncio.create_task(_session(bot, token, on_login))
            for stop in (signal.SIGINT, signal.SIGTERM):
                # Windows has no such handlers; there, Ctrl-C cancels the main task instead.
                with contextlib.suppress(NotImplementedError):
                    asyncio.get_running_loop().add_signal_handler(stop, session.cancel)
            with contextlib.suppress(asyncio.CancelledError):
                await session
    except discord.LoginFailure:
        raise click.ClickException(WRONG_TOKEN) from None
    except discord.ConnectionClosed as error:
        raise click.ClickException(WRONG_TOKEN if error.code == 4004 else f"Discord hung up: {error}") from None
    except Unusable as error:
        raise click.ClickException(str(error)) from None
    except (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        raise click.ClickException(unreachable(config, error)) from None
    finally:
        with held:
            await bot.close()
    click.echo("Adjutant has stopped.")


def keep_moves_quick() -> None:
    """Set the interpreter up for short waits. All of it is for the whole process, so `create_bot` leaves it alone."""
    # A move gives up the interpreter at every read and write. Beside heavy work, it would wait 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    # A full collection stops every thread while it walks the cached campaigns, and heavy work would set off many.
    gc.set_threshold(_YOUNG_OBJECTS, 1, _NEVER)
    # What has been imported is never garbage.
    gc.freeze()
    _collect_each_minute()


def _collect_each_minute() -> None:
    _, _, young_collections = gc.get_count()
    if young_collections:
        gc.collect()
    asyncio.get_running_loop().call_later(60, _collect_each_minute)


def _give_memory_back() -> None:
    """Left alone, glibc keeps for each thread as much memory as the largest picture that it has drawn."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_ARENA_MAX, 1)
        # But not the little that each move uses, which the next would wait to get back.
        mallopt(_M_TRIM_THRESHOLD, 4 * 2**20)


async def _session(bot: Adjutant, token: str, on_login: Callable[[], None]) -> None:
    await bot.login(token)
    keep_moves_quick()
    _give_memory_back()
    on_login()
    click.echo(f"Logged in as {bot.user}. Campaigns are kept in {bot.campaigns.db.path}.")
    click.echo(f"Invite the bot to a server: {bot.presence.invite_link()}")
    # discord.py reconnects to a fixed address, which would take the token past a proxy to the real Discord.
    _, gateway, logins = await bot.http.get_bot_gateway()
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway)
    if (used := logins["total"] - logins["remaining"]) >= SPARE_LOGINS:
        log.warning("Waiting two minutes to connect, as the bot has logged in %s times today", used)
        await asyncio.sleep(LOGIN_PAUSE)
    await bot.connect()
