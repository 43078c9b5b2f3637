"""What an interaction brings: who is calling, their files, and what they have typed so far."""

import functools
import logging
from collections.abc import Callable, Coroutine, Iterable, Mapping
from itertools import islice
from typing import Any, ParamSpec

import discord
from discord import app_commands

from bot.ui.replies import Interaction
from rules.campaigns.callers import Caller, Person
from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.upload import MOST_BYTES, Upload, check_size
from rules.core.words.names import fold, near
from rules.core.words.text import clean, shorten
from rules.storage.files import Unreadable

log = logging.getLogger(__name__)
P = ParamSpec("P")
SUGGESTIONS = 25
LONGEST_LABEL = 100
_STANDS_ALONE = "stands alone"
Typed = app_commands.Range[str, 1, 100]
Suggestions = list[app_commands.Choice[str]]


def home_channel(interaction: Interaction) -> int:
    """A thread shares its channel's campaign. A forum has no messages of its own, so each post stands alone."""
    channel = interaction.channel
    if interaction.extras.get(_STANDS_ALONE):
        return interaction.channel_id or 0
    if isinstance(channel, discord.Thread) and not isinstance(channel.parent, discord.ForumChannel):
        return channel.parent_id
    return interaction.channel_id or 0


def in_private_thread(interaction: Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private()


def keep_private(interaction: Interaction) -> None:
    """Make a private thread the home of its own campaign, whose posts would otherwise reach the whole channel."""
    interaction.extras[_STANDS_ALONE] = in_private_thread(interaction)


def by_user_install(interaction: Interaction) -> bool:
    """Whether a member has brought the command to a place that does not have the bot."""
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def caller(interaction: Interaction) -> Caller:
    if interaction.guild_id is None:
        raise Refused("Campaigns live in a server's channel. Use that command there.")
    return Caller(
        user=interaction.user.id,
        name=interaction.user.display_name,
        guild=interaction.guild_id,
        channel=home_channel(interaction),
        now=discord.utils.utcnow(),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        month_first=interaction.locale is discord.Locale.american_english,
    )


def chosen(interaction: Interaction) -> str | None:
    """The value that was picked, if a menu was used."""
    data: Any = interaction.data or {}
    return next(iter(data.get("values", ())), None)


async def plain_values(interaction: Interaction, values: Mapping[str, Any], most: int = MOST_BYTES) -> dict[str, Any]:
    """The options, with Discord's attachments and members turned into the rules' own."""
    plain = dict(values)
    for name, value in values.items():
        if isinstance(value, discord.Attachment):
            check_size(value.filename, value.size, most)
            if not interaction.response.is_done():
                await interaction.response.defer(ephemeral=True, thinking=True)
            try:
                plain[name] = Upload(name=clean(value.filename), data=await value.read())
            except discord.HTTPException:
                raise Refused("Discord would not hand that file over. Attach it again.") from None
        elif isinstance(value, discord.User | discord.Member):
            if value.bot:
                raise Refused("That member is a bot. Choose a person.")
            plain[name] = Person(value.id, value.display_name)
    return plain


def _labels(suggested: Iterable[Choice | str]) -> dict[str, str]:
    """Each value that Discord accepts, once."""
    pairs = ((each, each) if isinstance(each, str) else each for each in suggested)
    return {value: label or value for value, label in pairs if len(value) <= 100}


def choices(suggested: Iterable[Choice | str]) -> list[Choice]:
    return [Choice(value, shorten(label, LONGEST_LABEL)) for value, label in _labels(suggested).items()]


def narrow(suggested: Iterable[Choice | str], typed: str) -> Suggestions:
    """The suggestions that fit what has been typed, best first."""
    labels = _labels(suggested)
    values: Iterable[str] = labels
    if wanted := fold(typed):
        found = [value for value, label in labels.items() if wanted in fold(label) or wanted in fold(value)]
        found.sort(key=lambda value: (fold(value) != wanted, not fold(labels[value]).startswith(wanted)))
        values = found or near(typed, labels)
    return [
        app_commands.Choice(name=shorten(labels[value], LONGEST_LABEL), value=value)
        for value in islice(values, SUGGESTIONS)
    ]


def suggesting(
    complete: Callable[P, Coroutine[Any, Any, Suggestions]],
) -> Callable[P, Coroutine[Any, Any, Suggestions]]:
    """For every autocomplete. discord.py gives their errors to no handler, and leaves the member waiting."""

    @functools.wraps(complete)
    async def guarded(*args: P.args, **kwargs: P.kwargs) -> Suggestions:
        try:
            return await complete(*args, **kwargs)
        except (Refused, Unreadable):
            # The command itself will give the reason.
            return []
        except Exception:
            log.exception("Could not make suggestions")
            return []

    return guarded
