"""Taking a list from a message, for one that is too long for a form."""

import discord
from discord import app_commands

from bot.lookup import Lookup
from bot.moves import Moves
from bot.ui.replies import Interaction
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.text import command


def use_as_my_list(lookup: Lookup, moves: Moves) -> app_commands.ContextMenu:
    async def use(interaction: Interaction, message: discord.Message) -> None:
        campaign = await lookup.campaign_here(interaction)
        action = campaign.rules.list_action
        if action is None:
            raise Refused(f"{campaign.rules.title} takes no list. {command('help')} says what it does take.")
        for_ = None
        if message.author.id != interaction.user.id:
            for_ = campaign.seat_of(message.author.id)
            if for_ is None or not campaign.is_gm(interaction.user.id):
                raise Refused("Pick a message of your own. Only the GM can pick a player's, and it is then their list.")
        await moves.perform(interaction, action, {"file": _list_in(message), "for": for_})

    return app_commands.ContextMenu(name="Use as my list", callback=use)


def _list_in(message: discord.Message) -> discord.Attachment | Upload:
    files = [each for each in message.attachments if not (each.content_type or "").startswith("image/")]
    if len(files) > 1:
        raise Refused("That message has several files. Post the list by itself, and pick that message.")
    if files:
        return files[0]
    if not message.content.strip():
        raise Refused("That message has no list that I can read. Post it as text or as a file, and not as a picture.")
    return Upload(name="list.txt", data=message.content.encode())
