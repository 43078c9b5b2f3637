"""Posting, editing and removing a card, built as the bot builds its own."""

from collections.abc import AsyncIterator
from typing import Any

import discord

from bot.doctor.findings import Finding, failed, passed
from bot.ui import controls, messages
from bot.ui.markup import Markup
from rules.core.notice import Card
from rules.dice import chances, notation
from rules.dice.odds import odds

_AUTOMOD = 200000
_PERMISSIONS = "Give the bot the permissions that are named above. If none are, check that it has not been timed out."


async def card(channel: discord.PartialMessageable) -> AsyncIterator[Finding]:
    first = await _parts("2d6")
    if "files" not in first:
        yield failed("The test card's picture could not be drawn.", "Install Adjutant again, which renews Pillow.")
        return
    try:
        message = await channel.send(**first)
    except discord.HTTPException as error:
        yield _refused("post", error)
        return
    yield _arrival("posted", message)
    second = await _parts("3d6")
    try:
        yield _arrival("edited", await message.edit(attachments=second.pop("files"), **second))
    except discord.HTTPException as error:
        yield _refused("edit", error)
    try:
        await message.delete()
    except discord.HTTPException as error:
        yield failed(f"Discord would not remove the test card: {error.text}", "Delete it by hand.")
    else:
        yield passed("The test card was removed.")


async def _parts(roll: str) -> dict[str, Any]:
    picture = chances.picture([odds(each) for each in notation.parse(roll)])
    test = Card(title="A test by the bot's host", lines=["This card will be gone in a moment."], picture=picture)
    (message,) = messages.of_card(test, Markup({}, {}))
    message.rows = [[controls.button("Yes", "doctor:yes", "primary"), controls.button("No", "doctor:no")]]
    return await message.parts()


def _arrival(done: str, message: discord.Message) -> Finding:
    """Discord may accept a message and leave out a part that the bot has no right to send."""
    if message.embeds and message.embeds[0].image.url and message.components:
        return passed(f"The test card was {done}, with its picture and buttons.")
    return failed(f"The test card was {done}, but not all of it arrived.", "Allow Embed Links and Attach Files there.")


def _refused(verb: str, error: discord.HTTPException) -> Finding:
    if error.code == _AUTOMOD:
        fix = "In the server's AutoMod rules, exempt the bot's role."
    elif isinstance(error, discord.Forbidden):
        fix = _PERMISSIONS
    elif error.status >= 500:
        fix = "Discord is failing. Try again later."
    else:
        fix = "Name a text channel or a thread. If you did, see whether another bot deletes posts there."
    return failed(f"Discord would not {verb} the test card: {error.text}", fix)
