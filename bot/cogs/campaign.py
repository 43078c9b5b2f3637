"""A campaign as a whole: creating, ending, deleting, moving and exporting it."""

from base64 import b64encode
from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import perform
from bot.ui import controls, inputs, messages, replies
from bot.ui.replies import Interaction, answering
from rules.campaigns import transfer
from rules.core.action import options
from rules.core.engine import check_gm
from rules.core.lifecycle import Create, End, Export, Import
from rules.core.model import Refused
from rules.core.notice import Card, File
from rules.core.seats.gms import check_owner
from rules.core.time.periods import zones
from rules.core.words.names import fold, match
from rules.core.words.text import command
from rules.games.registry import RULESETS
from rules.storage import archive
from rules.storage.campaign import Campaign

if TYPE_CHECKING:
    from bot.client import Adjutant

_CREATE = {name: option.help for name, option in options(Create).items()}


def _by_name(campaigns: list[Campaign]) -> dict[str, Campaign]:
    """Campaigns of one name are numbered, oldest first."""
    names = [fold(each.state.name) for each in campaigns]
    tags = (f" ({names[: i + 1].count(name)})" * (names.count(name) > 1) for i, name in enumerate(names))
    return {each.state.name + tag: each for each, tag in zip(campaigns, tags, strict=True)}


class Lifecycle(commands.Cog):
    group = app_commands.Group(name="campaign", description="Set up and run this channel's campaign", guild_only=True)

    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        games = [app_commands.Choice(name=rules.title, value=key) for key, rules in RULESETS.items()]
        app_commands.choices(ruleset=games)(self.create)
        bot.handlers |= {"end": self._end, "delete": self._delete, "keep": self._keep}

    @group.command(description=Create.summary())
    @app_commands.describe(ruleset="The game to play", **_CREATE)
    @answering
    async def create(
        self,
        interaction: Interaction,
        ruleset: str,
        name: app_commands.Range[str, 1, 60],
        timezone: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        self.bot.check_member_here(interaction)
        values = await inputs.plain_values(interaction, {"name": name, "timezone": timezone, "file": file})
        played = await self.bot.campaigns.create(inputs.caller(interaction), ruleset, values)
        await self.bot.delivery.answer(interaction, played)

    @create.autocomplete("timezone")
    async def _zones(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return inputs.narrow(zones(), typed)

    @group.command(description=End.summary())
    @answering
    async def end(self, interaction: Interaction) -> None:
        if (await self.bot.campaign_here(interaction)).state.phase == "ended":
            raise Refused(f"This campaign is already over. Open another with {command('campaign create')}.")
        await self._ask(interaction, "end", "Play stops for good. The standings, rosters and map can still be seen.")

    @group.command(description="Erase this channel's campaign and all its history")
    @answering
    async def delete(self, interaction: Interaction) -> None:
        await self._ask(interaction, "delete", "Its whole history is erased, and can't be brought back.")

    @group.command(description="Bring a campaign that you run to this channel")
    @app_commands.describe(name="Which campaign")
    @answering
    async def move(self, interaction: Interaction, name: str) -> None:
        caller = inputs.caller(interaction)
        theirs = _by_name(await self.bot.campaigns.run_by(caller))
        campaign = theirs[match(name, theirs, "other campaign of yours")]
        await self.bot.campaigns.move(caller, campaign)
        card = Card(title=f"{campaign.state.name} is now played here", lines=[f"{command('status')} has your buttons."])
        try:
            await replies.send(interaction, messages.of_card(card, self.bot.markup(campaign)), private=False)
        finally:
            self.bot.delivery.wake(campaign)

    @group.command(description=Export.summary())
    @answering
    async def export(self, interaction: Interaction) -> None:
        campaign = await self.bot.campaign_here(interaction)
        exporting = transfer.export(self.bot.campaigns, campaign, inputs.caller(interaction))
        data, played = await replies.patiently(interaction, exporting)
        self.bot.delivery.wake(campaign)
        lines = [f"{command('campaign import')} opens it in any channel, and “adjutant verify” checks its dice."]
        file = File(name="campaign.jsonl.gz", text=b64encode(data).decode(), base64=True)
        card = Card(title=f"Your copy of {played.campaign.state.name}", lines=lines, file=file)
        await replies.send(interaction, messages.of_card(card, self.bot.markup(campaign)), private=True)

    @group.command(name="import", description=Import.summary())
    @app_commands.describe(file="A file from /campaign export")
    @answering
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        self.bot.check_member_here(interaction)
        upload = (await inputs.plain_values(interaction, {"file": file}, archive.MOST_BYTES))["file"]
        played = await transfer.import_(self.bot.campaigns, inputs.caller(interaction), upload.data)
        await self.bot.delivery.answer(interaction, played)

    @group.command(description="The story so far, with honours, a chart and the map as a film")
    @answering
    async def chronicle(self, interaction: Interaction) -> None:
        campaign = await self.bot.campaign_here(interaction)
        await interaction.response.defer(thinking=True)
        await replies.send(interaction, await self.bot.delivery.chronicle(campaign), private=False)

    @move.autocomplete("name")
    async def _theirs(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        theirs = await self.bot.campaigns.run_by(inputs.caller(interaction))
        return inputs.narrow(_by_name(theirs), typed)

    async def _ask(self, interaction: Interaction, verb: str, warning: str) -> None:
        campaign = await self.bot.campaign_here(interaction)
        check_gm(campaign.state, campaign.key_of(interaction.user.id))
        if verb == "delete":
            check_owner(campaign.state, campaign.key_of(interaction.user.id))
        (message,) = messages.of_card(
            Card(title=f"{verb.title()} {campaign.state.name}?", lines=[warning]), self.bot.markup()
        )
        yes = controls.button(f"{verb.title()} the campaign", controls.custom_id(verb, campaign.id), "danger")
        message.rows = [[yes, controls.button("Never mind", "keep")]]
        await replies.send(interaction, [message], private=True)

    async def _end(self, interaction: Interaction, id_: int) -> None:
        campaign = await self.bot.campaign_pressed(interaction, id_)
        if campaign.state.phase == "ended":
            raise Refused("That campaign is already over.")
        await perform(interaction, End, {})

    async def _delete(self, interaction: Interaction, id_: int) -> None:
        await self.bot.check_card(interaction)
        campaign = await replies.patiently(interaction, self.bot.campaigns.delete(inputs.caller(interaction), id_))
        if not self.bot.campaigns.scrubbed:
            self.bot.scheduler.retry()
        card = Card(title=f"{campaign.state.name} has been deleted by its GM")
        await replies.send(interaction, messages.of_card(card, self.bot.markup()), private=False)
        for post in campaign.posts:
            if post.message:
                await self.bot.delivery.set_buttons(campaign, post.message, [])

    async def _keep(self, interaction: Interaction) -> None:
        card = Card(title="Nothing has changed")
        await replies.send(interaction, messages.of_card(card, self.bot.markup()), private=True, replace=True)
