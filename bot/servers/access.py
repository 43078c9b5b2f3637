"""What the bot may do in a channel, and how to tell a member what it lacks."""

import discord

from bot import permissions
from bot.permissions import Permission
from bot.ui import inputs
from bot.ui.replies import Interaction
from rules.core.model import Refused
from rules.core.words.text import listing


def granted(client: discord.Client, channel_id: int) -> discord.Permissions | None:
    """None where the gateway has not said, as for an archived thread."""
    channel = client.get_channel(channel_id)
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return None
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or channel.guild.me is None:
        return None
    return channel.permissions_for(channel.guild.me)


def may_attach(client: discord.Client, channel_id: int) -> bool:
    """Discord refuses a whole post for the sake of its picture."""
    rights = granted(client, channel_id)
    return rights is None or permissions.ATTACH_FILES.is_in(rights)


def check_home(interaction: Interaction) -> str:
    """Refuse a place where a campaign's turns would never arrive. Returns advice on anything less, or nothing."""
    channel = interaction.channel
    home = inputs.home_channel(interaction)
    rights = interaction.app_permissions
    in_thread = isinstance(channel, discord.Thread)
    if home != interaction.channel_id and (in_parent := granted(interaction.client, home)) is not None:
        rights = in_parent
    needed = permissions.required(thread=in_thread and home == interaction.channel_id)
    lacking = permissions.missing([*needed, permissions.PIN_MESSAGES], rights)
    if any(each in needed and each is not permissions.ATTACH_FILES for each in lacking):
        raise Refused(f"I could not post a campaign's turns here. {_remedy(lacking, in_thread)} Then try again.")
    # The gateway tells a bot only of the private threads that it has been let into.
    if inputs.in_private_thread(interaction) and interaction.guild and not interaction.guild.get_thread(home):
        raise Refused("I am not in this private thread, so I could not post here. Mention me in it, then try again.")
    return f"The campaign can be played as it is. {_remedy(lacking, in_thread)}" if lacking else ""


def _remedy(lacking: list[Permission], in_thread: bool) -> str:
    names = listing([f"{each.name} (to {each.purpose})" for each in lacking])
    where = "the channel that this thread is in" if in_thread else "this channel"
    return (
        f"I lack {names}. Someone with Manage Permissions can open Edit Channel for {where}, "
        f"add my role under Permissions, and allow {'it' if len(lacking) == 1 else 'them'}."
    )
