"""Creating, ending, deleting and moving campaigns."""

from typing import TYPE_CHECKING

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs.actions import perform
from bot.ui import controls, inputs, messages, replies
from bot.ui.replies import Interaction, answering
from rules.campaigns.registry import RULESETS
from rules.campaigns.service import here
from rules.core.actions import options
from rules.core.engine import check_gm
from rules.core.lifecycle import Create, End
from rules.core.model import Refused
from rules.core.names import match
from rules.core.notices import Card
from rules.core.periods import zones
from rules.core.text import command

if TYPE_CHECKING:
    from bot.client import Adjutant

_CREATE = {name: option.help for name, option in options(Create).items()}


class Lifecycle(commands.Cog):
    group = app_commands.Group(name="campaign", description="Set up and run this channel's campaign", guild_only=True)

    def __init__(self, bot: "Adjutant") -> None:
        self.bot = bot
        bot.handlers |= {"end": self._end, "delete": self._delete, "keep": self._keep}

    @group.command(description=Create.summary())
    @app_commands.describe(ruleset="The game to play", **_CREATE)
    @app_commands.choices(ruleset=[app_commands.Choice(name=rules.title, value=key) for key, rules in RULESETS.items()])
    @answering
    async def create(
        self,
        interaction: Interaction,
        ruleset: str,
        name: app_commands.Range[str, 1, 60],
        timezone: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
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
        theirs = {each.state.name: each for each in await self.bot.campaigns.run_by(caller)}
        campaign = theirs[match(name, theirs, "campaign of yours in another channel")]
        await self.bot.campaigns.move(caller, campaign)
        card = Card(title=f"{campaign.state.name} is now played here", lines=[f"{command('status')} has your buttons."])
        await replies.send(interaction, messages.of_card(card, self.bot.markup(campaign)), private=False)
        self.bot.delivery.wake(campaign)

    @move.autocomplete("name")
    async def _theirs(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        theirs = await self.bot.campaigns.run_by(inputs.caller(interaction))
        return inputs.narrow((each.state.name for each in theirs), typed)

    async def _ask(self, interaction: Interaction, verb: str, warning: str) -> None:
        campaign = await self.bot.campaign_here(interaction)
        check_gm(campaign.state, campaign.key_of(interaction.user.id))
        (message,) = messages.of_card(
            Card(title=f"{verb.title()} {campaign.state.name}?", lines=[warning]), self.bot.markup()
        )
        yes = controls.button(f"{verb.title()} the campaign", controls.custom_id(verb, campaign.id), "danger")
        message.rows = [[yes, controls.button("Keep it", "keep")]]
        await replies.send(interaction, [message], private=True)

    async def _end(self, interaction: Interaction, id_: str) -> None:
        campaign = here(await self.bot.campaigns.get(int(id_)), inputs.caller(interaction))
        if campaign.state.phase == "ended":
            raise Refused("That campaign is already over.")
        await perform(interaction, End, {})

    async def _delete(self, interaction: Interaction, id_: str) -> None:
        campaign = await self.bot.campaigns.delete(inputs.caller(interaction), int(id_))
        card = Card(title=f"{campaign.state.name} has been deleted by its GM")
        await replies.send(interaction, messages.of_card(card, self.bot.markup()), private=False)
        for post in campaign.posts:
            if post.message:
                await self.bot.delivery.set_buttons(campaign, post.message, [])

    async def _keep(self, interaction: Interaction) -> None:
        card = Card(title="Nothing has changed")
        await replies.send(interaction, messages.of_card(card, self.bot.markup()), private=True, replace=True)
