"""Sending the reply to an interaction."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar

import aiohttp
import discord

from bot.ui.messages import Message
from rules.core.words.text import shorten

log = logging.getLogger(__name__)
T = TypeVar("T")
PATIENCE = 0.25  # seconds, after which a player starts to wonder whether the tap was taken
QUEUED = "Other requests are ahead of this one. I will answer here when its turn comes."
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
Interaction = discord.Interaction[Any]
_THINKING = discord.InteractionResponseType.deferred_channel_message


def is_form(interaction: Interaction) -> bool:
    return interaction.type is discord.InteractionType.modal_submit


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
        if (message.picture or message.image) and not response.is_done():
            await response.defer(ephemeral=private, thinking=True)
        parts = await message.parts()
        if replace and not (response.is_done() or message.file or _has_files(interaction)):
            await response.edit_message(content=None, view=parts.get("view"), embed=message.embed)
        else:
            await reply(interaction, ephemeral=private, **parts)


async def reply(interaction: Interaction, **parts: Any) -> None:
    response = interaction.response
    first = not interaction.extras.get("replied")
    interaction.extras["replied"] = True
    if not response.is_done():
        await response.send_message(**parts)
    elif first and response.type is _THINKING:
        # Who sees it was fixed by the defer.
        parts.pop("ephemeral", None)
        parts["attachments"] = [parts.pop("file")] if "file" in parts else parts.pop("files", [])
        await interaction.edit_original_response(**parts)
    else:
        await interaction.followup.send(**parts)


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


async def announce(interaction: Interaction, messages: Sequence[Message]) -> None:
    """For everyone, even if `patiently` has made the first answer a private one."""
    if interaction.response.is_done():
        await say(interaction, "That is done.")
    await send(interaction, messages, private=False)


async def say_queued(interaction: Interaction) -> None:
    """Unless part of the answer has been sent already."""
    if interaction.extras.get("replied"):
        return
    interaction.extras["replied"] = True
    try:
        if not interaction.response.is_done():
            await interaction.response.send_message(QUEUED, ephemeral=True)
        elif interaction.response.type is _THINKING:
            await interaction.edit_original_response(content=QUEUED)
    except UNREACHABLE as error:
        log.info("Could not say that a request is waiting: %s", error)


async def say(interaction: Interaction, markdown: str, **parts: Any) -> None:
    """A few words that only the caller sees."""
    await reply(interaction, content=shorten(markdown, 2000), ephemeral=True, **parts)
