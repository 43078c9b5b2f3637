"""/battle report, and the form behind Write it up."""

from itertools import islice
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.moves import Moves
from bot.ui import controls, drafts, inputs, replies
from bot.ui.forms import Form
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns.service import Campaigns
from rules.campaigns.story import reports
from rules.core.action import options
from rules.core.model import Refused
from rules.core.prompt import Answer
from rules.core.ref import Choice
from rules.core.story import telling
from rules.core.story.telling import MOST_WORDS, Subject, WriteUp
from rules.core.words.names import handle
from rules.core.words.text import clean
from rules.storage.campaign import Campaign
from rules.storage.stories import Story

_ASKED = ("score", "scenario", "story", "photo")
_HELP = {name: options(WriteUp)[name].help for name in ("battle", *_ASKED)}
_MOST_SEARCHED = 200


class Stories(commands.Cog):
    group = app_commands.Group(name="battle", description="A battle's date and its story", guild_only=True)

    def __init__(self, campaigns: Campaigns, lookup: Lookup, moves: Moves) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._moves = moves

    @group.command(description=WriteUp.summary())
    @app_commands.describe(**_HELP)
    async def report(
        self,
        interaction: Interaction,
        battle: app_commands.Range[str, 1, 200] | None = None,
        score: app_commands.Range[str, 1, 40] | None = None,
        scenario: app_commands.Range[str, 1, 100] | None = None,
        story: app_commands.Range[str, 1, MOST_WORDS] | None = None,
        photo: discord.Attachment | None = None,
    ) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        subject = telling.subject(campaign.state, campaign.key_of(interaction.user.id), clean(battle or ""))
        values = {"score": score, "scenario": scenario, "story": story, "photo": photo}
        if _says_something(values):
            await self._moves.tell(interaction, campaign, WriteUp, {**values, "battle": subject.id})
        else:
            await self._open_form(interaction, campaign, subject)

    @report.autocomplete("battle")
    @inputs.suggesting
    async def _battles(self, interaction: Interaction, typed: str) -> inputs.Suggestions:
        campaign = await self._lookup.campaign_here(interaction)
        subjects = islice(telling.subjects(campaign.state, campaign.key_of(interaction.user.id)), _MOST_SEARCHED)
        return inputs.narrow((Choice(each.id, each.label) for each in subjects), typed)

    @route("write")
    async def _write(self, interaction: Interaction, id_: int, battle: int) -> None:
        """The button, the form that it opens, or the button on that form's refusal."""
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        key = campaign.key_of(interaction.user.id)
        subject = next((each for each in telling.subjects(campaign.state, key) if handle(each.id) == battle), None)
        if subject is None:
            raise Refused("Only those who played a battle, and the GM, can write it up, while its result stands.")
        if not replies.is_form(interaction):
            await self._open_form(interaction, campaign, subject)
            return
        earlier = await reports.written(self._campaigns, campaign, subject.id, key)
        values = _form(earlier).filled(interaction)
        if earlier is None and not _says_something(values):
            raise Refused("That report is empty. Give a score, a scenario, a story or a photo.")
        await self._moves.tell(interaction, campaign, WriteUp, {**values, "battle": subject.id, "whole": True})

    async def _open_form(self, interaction: Interaction, campaign: Campaign, subject: Subject) -> None:
        if interaction.response.is_done():
            raise Refused("That took too long for a form to open. Try it again.")
        earlier = await reports.written(self._campaigns, campaign, subject.id, campaign.key_of(interaction.user.id))
        form = _form(earlier, f"Write up {subject.title}")
        id_ = controls.write_up_id(campaign.id, subject.id)
        await interaction.response.send_modal(form.modal(id_, await drafts.kept(interaction)))


def _form(earlier: Story | None, title: str = "") -> Form:
    if earlier is None:
        return Form(Answer(title, WriteUp, ask=_ASKED))
    values = {"score": earlier.score, "scenario": earlier.scenario, "story": earlier.words}
    return Form(Answer(title, WriteUp, values, ask=(*_ASKED, "remove_photo") if earlier.photo_size else _ASKED))


def _says_something(values: dict[str, Any]) -> bool:
    return any(clean(value) if isinstance(value, str) else value for value in values.values())
