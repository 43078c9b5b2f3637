"""Answering an interaction, whatever goes wrong."""

import asyncio
import functools
import logging
import sqlite3
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar

import aiohttp
import discord

from bot.expiry import Expiry
from bot.ui.markup import Markup
from bot.ui.messages import Message
from rules.campaigns.callers import Late, check_in_time
from rules.core.model import Refused
from rules.core.words.text import shorten
from rules.storage.files import Unreadable

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
PATIENCE = 1  # seconds; Discord allows 3
STRANGE = "That button no longer does anything."
Interaction = discord.Interaction[Any]


class NotInvited(Exception):
    """Its text is the invite link, which a refusal would escape."""


def on_private_message(interaction: Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


def _has_files(interaction: Interaction) -> bool:
    """Such a message is worth keeping, and an edit would leave its files behind."""
    message = interaction.message
    return message is not None and bool(message.attachments or any(embed.image.url for embed in message.embeds))


async def send(interaction: Interaction, messages: Sequence[Message], *, private: bool, replace: bool = False) -> None:
    """With `replace`, the first message takes the place of the one that was pressed."""
    response = interaction.response
    for message in messages:
        # Drawing and uploading a map could outlast Discord's three seconds on a slow host.
        if message.picture and not response.is_done():
            await response.defer(ephemeral=private, thinking=True)
        parts = await message.parts()
        if replace and not (response.is_done() or message.file or _has_files(interaction)):
            await response.edit_message(content=None, view=parts.get("view"), embed=message.embed)
        else:
            await reply(interaction, ephemeral=private, **parts)


async def reply(interaction: Interaction, **parts: Any) -> None:
    if interaction.response.is_done():
        await interaction.followup.send(**parts)
    else:
        await interaction.response.send_message(**parts)


async def patiently(interaction: Interaction, work: Coroutine[Any, Any, T]) -> T:
    """Wait for work that is usually quick, and defer only if it turns out not to be."""
    task = asyncio.create_task(work)
    await asyncio.wait([task], timeout=PATIENCE)
    if not task.done() and not interaction.response.is_done():
        try:
            await interaction.response.defer(ephemeral=True, thinking=True)
        except discord.HTTPException as error:
            # The work ends in Late, unless it had begun to save in time. Then its posts must still be sent.
            log.warning("Could not acknowledge an interaction: %s", error)
    return await task


async def say(interaction: Interaction, markdown: str) -> None:
    """A few words that only the caller sees."""
    await reply(interaction, content=shorten(markdown, 2000), ephemeral=True)


async def _in_time(interaction: Interaction, handle: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Handle an interaction. If it looks old when it comes to be saved, acknowledge it, and only then start again."""
    bot = interaction.client
    expiry = Expiry(interaction, bot.discord_clock, replayed=bot.presence.replaying(interaction.guild_id))
    await bot.greet(interaction)
    check_in_time.set(expiry.check)
    try:
        await handle()
    except Late:
        try:
            await expiry.acknowledge()
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.info("Did not play a command that had expired: %s", error)
            return
        await handle()


def answering(handler: Callable[P, Coroutine[Any, Any, None]]) -> Callable[P, Coroutine[Any, Any, None]]:
    """Give a handler's refusals, and its failures, a private answer."""

    @functools.wraps(handler)
    async def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        interaction = next(arg for arg in args if isinstance(arg, discord.Interaction))
        try:
            interaction.client.throttle.check(interaction.user.id)
            await _in_time(interaction, lambda: handler(*args, **kwargs))
            return
        except NotInvited as link:
            text = f"This server has my commands but not me, so I could post nothing here. Invite me first: <{link}>"
        except Refused as refusal:
            markup: Markup = await interaction.client.markup_here(interaction)
            text = markup.markdown(str(refusal))
        except discord.HTTPException as error:
            log.warning("Discord refused a reply: %s", error)
            text = "Discord would not take my answer. `/status` shows where things stand."
        except sqlite3.OperationalError as error:
            log.exception("The database refused a command")
            text = f"I could not save that ({error}), so nothing has changed. Try again, or tell whoever runs this bot."
        except Unreadable as error:
            log.warning("Something stored is damaged (%s). Run adjutant check", error)
            text = "Part of what that needs is damaged on my disk, so nothing has changed. Tell whoever runs this bot."
            if error.campaign is not None:
                with suppress(Refused, Unreadable, discord.HTTPException):
                    await interaction.client.repair.offer(interaction, error.campaign)
                    return
        except Exception:
            log.exception("Unexpected error in %s", getattr(interaction.command, "qualified_name", "a button"))
            text = "Something went wrong on my side, and nothing has changed. The fault is logged."
        try:
            await say(interaction, text)
        except discord.HTTPException as error:
            log.warning("Could not answer an interaction: %s", error)

    return guarded
