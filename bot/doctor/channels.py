"""What the bot may do in a channel."""

from collections.abc import AsyncIterator

import discord

from bot import permissions
from bot.doctor.findings import Finding, advice, failed, passed

_GRANT = "In the settings of #{channel}, under Permissions, add {bot} and allow that."


async def access(me: discord.Member, channel_id: int) -> AsyncIterator[Finding]:
    guild = me.guild
    try:
        channel = await guild.fetch_channel(channel_id)
        # A thread has the permissions of its channel.
        home = await guild.fetch_channel(channel.parent_id) if isinstance(channel, discord.Thread) else channel
    except discord.NotFound:
        yield failed(
            f"Channel {channel_id} of {guild.name} has been deleted.",
            "The campaign's GM can use /campaign move in another channel.",
        )
        return
    except discord.Forbidden:
        yield failed(
            f"The bot can't see https://discord.com/channels/{guild.id}/{channel_id} in {guild.name}.",
            f"In that channel's settings, under Permissions, add {me.name} and allow View Channel. "
            "If it is a private thread, mention the bot in it.",
        )
        return
    assert not isinstance(home, discord.Thread)
    place = f"#{channel.name} of {guild.name}"
    grant = _GRANT.format(channel=home.name, bot=me.name)
    # A text channel's own method would also deny all that depends on Send Messages, which a thread does not need.
    granted = discord.abc.GuildChannel.permissions_for(home, me)
    lacking = permissions.missing(permissions.required(thread=home is not channel), granted)
    for each in lacking:
        yield failed(f"In {place}, the bot needs {each.name} to {each.purpose}.", grant)
    if isinstance(channel, discord.Thread) and channel.locked and not granted.manage_threads:
        yield failed(f"The thread {place} is locked.", "Ask a moderator to unlock it.")
    elif not lacking:
        yield passed(f"The bot can post in {place}.")
    pin = permissions.PIN_MESSAGES
    if not pin.is_in(granted):
        yield advice(f"In {place}, the bot needs {pin.name} to {pin.purpose}.", grant)


def events(me: discord.Member) -> list[Finding]:
    """Club night is held outside Discord, so it is the server's permission that counts, not a channel's."""
    fix = f"In the server's settings, under Roles, allow that for {me.name}."
    return [
        advice(f"In {me.guild.name}, the bot needs {each.name} to {each.purpose}.", fix)
        for each in permissions.missing([permissions.CREATE_EVENTS], me.guild_permissions)
    ]
