"""A campaign as a whole: creating, ending, deleting, moving and exporting it."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery import Delivery
from bot.lookup import Lookup
from bot.moves import Moves
from bot.presence import Presence
from bot.scheduler import Scheduler
from bot.servers import access
from bot.ui import chronicles, controls, drafts, fields, inputs, messages, replies
from bot.ui.forms import Form
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import transfer
from rules.campaigns.service import Campaigns
from rules.core.action import options
from rules.core.engine import check_gm
from rules.core.lifecycle import Create, End, Export, Import
from rules.core.model import Refused
from rules.core.notice import Card, File
from rules.core.prompt import Answer
from rules.core.ref import Choice
from rules.core.seats.gms import check_owner
from rules.core.story.telling import MOST_WORDS, News
from rules.core.time.periods import zones
from rules.core.words.names import fold, match
from rules.core.words.text import command, count
from rules.games.registry import RULESETS
from rules.storage import archive
from rules.storage.campaign import Campaign

_CREATE = {name: option.help for name, option in options(Create).items()}
_MOST_UNSETTLED = 5


def _by_name(campaigns: list[Campaign]) -> dict[str, Campaign]:
    """Campaigns of one name are numbered, oldest first."""
    totals = Counter(fold(each.state.name) for each in campaigns)
    seen: Counter[str] = Counter()
    named = {}
    for campaign in campaigns:
        name = campaign.state.name
        folded = fold(name)
        seen[folded] += 1
        if totals[folded] > 1:
            name += f" ({seen[folded]})"
        named[name] = campaign
    return named


async def _advise(interaction: Interaction, advice: str) -> None:
    if advice:
        await replies.say(interaction, advice)


class Lifecycle(commands.Cog):
    group = app_commands.Group(name="campaign", description="Set up and run this channel's campaign")

    def __init__(
        self,
        campaigns: Campaigns,
        lookup: Lookup,
        delivery: Delivery,
        scheduler: Scheduler,
        moves: Moves,
        presence: Presence,
    ) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._delivery = delivery
        self._scheduler = scheduler
        self._moves = moves
        self._presence = presence
        games = [app_commands.Choice(name=rules.title, value=key) for key, rules in RULESETS.items()]
        app_commands.choices(ruleset=games)(self.create)

    @group.command(description=Create.summary())
    @app_commands.describe(ruleset="The game to play", **_CREATE)
    async def create(
        self,
        interaction: Interaction,
        ruleset: str,
        name: app_commands.Range[str, 1, 60],
        timezone: str | None = None,
        file: discord.Attachment | None = None,
    ) -> None:
        await self._create(interaction, ruleset, {"name": name, "timezone": timezone, "file": file})

    async def _create(self, interaction: Interaction, ruleset: str, given: Mapping[str, Any]) -> None:
        advice = self._check_home(interaction)
        values = await inputs.plain_values(interaction, given)
        played = await self._campaigns.create(inputs.caller(interaction), ruleset, values)
        await self._delivery.answer(interaction, played)
        await _advise(interaction, advice)

    @route("create")
    async def _create_by_form(self, interaction: Interaction) -> None:
        form = Form(Answer("Create a campaign", Create, ask=("name", "file")))
        if replies.is_form(interaction):
            ruleset = "".join(drafts.entered(interaction).get("ruleset", ()))
            await self._create(interaction, match(ruleset, RULESETS, "game"), form.filled(interaction))
            return
        self._check_home(interaction)
        await self._campaigns.check_room(inputs.caller(interaction))
        draft = await drafts.kept(interaction)
        games = [Choice(key, rules.title) for key, rules in RULESETS.items()]
        game = fields.menu(fields.Question("ruleset", "Game", "", required=True), games, draft.get("ruleset", ()))
        await interaction.response.send_modal(form.modal("create", draft, first=[game]))

    def _check_home(self, interaction: Interaction) -> str:
        """For a campaign that is about to arrive here. Returns any advice."""
        self._presence.check_invited(inputs.caller(interaction).guild)
        inputs.keep_private(interaction)
        return access.check_home(interaction)

    @create.autocomplete("timezone")
    @inputs.suggesting
    async def _zones(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return inputs.narrow(zones(), typed)

    @group.command(description=End.summary())
    async def end(self, interaction: Interaction) -> None:
        await self._ask_to_end(interaction, await self._lookup.campaign_here(interaction))

    @route("ending")
    async def _ending(self, interaction: Interaction, id_: int) -> None:
        await self._ask_to_end(interaction, await self._lookup.campaign_pressed(interaction, id_))

    async def _ask_to_end(self, interaction: Interaction, campaign: Campaign) -> None:
        if campaign.state.phase == "ended":
            raise Refused(f"This campaign is already over. Open another with {command('campaign create')}.")
        warning = "Play stops for good. The standings, rosters and map can still be seen."
        unsettled = [each for each in campaign.prompts(interaction.user.id) if each.result and each.text]
        if unsettled:
            lines = [each.line(campaign.state, dated=False) for each in unsettled[:_MOST_UNSETTLED]]
            warning = "\n".join([warning, f"{count(len(unsettled), 'result')} still to come will not count.", *lines])
        await self._ask(interaction, "end", warning)

    @group.command(description="Erase this channel's campaign and all its history")
    async def delete(self, interaction: Interaction) -> None:
        await self._ask(interaction, "delete", "Its whole history is erased, and can't be brought back.")

    @group.command(description="Bring a campaign that you run to this channel")
    @app_commands.describe(name="Which campaign")
    async def move(self, interaction: Interaction, name: str) -> None:
        advice = self._check_home(interaction)
        caller = inputs.caller(interaction)
        theirs = _by_name(await self._campaigns.run_by(caller))
        campaign = theirs[match(name, theirs, "other campaign of yours")]
        await self._campaigns.move(caller, campaign)
        card = Card(title=f"{campaign.state.name} is now played here", lines=[f"{command('status')} has your buttons."])
        try:
            await replies.send(interaction, messages.of_card(card, self._lookup.markup(campaign)), private=False)
        finally:
            self._delivery.wake(campaign)
        await _advise(interaction, advice)

    @group.command(description=Export.summary())
    async def export(self, interaction: Interaction) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        exporting = transfer.export(self._campaigns, campaign, inputs.caller(interaction))
        data, left_out = await replies.patiently(interaction, exporting)
        self._delivery.wake(campaign)
        lines = [f"{command('campaign import')} opens it in any channel, and “adjutant verify” checks its dice."]
        if left_out:
            lines.append(f"To fit Discord's file limit, it leaves out {count(left_out, 'older photo')}.")
        file = File(name="campaign.jsonl.gz", text=b64encode(data).decode(), base64=True)
        card = Card(title=f"Your copy of {campaign.state.name}", lines=lines, file=file)
        await replies.send(interaction, messages.of_card(card, self._lookup.markup(campaign)), private=True)

    @group.command(name="import", description=Import.summary())
    @app_commands.describe(file="A file from /campaign export")
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        advice = self._check_home(interaction)
        upload = (await inputs.plain_values(interaction, {"file": file}, archive.MOST_BYTES))["file"]
        played = await transfer.import_(self._campaigns, inputs.caller(interaction), upload.data)
        await self._delivery.answer(interaction, played)
        await _advise(interaction, advice)

    @group.command(description=News.summary())
    @app_commands.describe(**{name: option.help for name, option in options(News).items()})
    async def news(
        self,
        interaction: Interaction,
        text: app_commands.Range[str, 1, MOST_WORDS],
        photo: discord.Attachment | None = None,
    ) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        check_gm(campaign.state, campaign.key_of(interaction.user.id))
        await self._moves.tell(interaction, campaign, News, {"text": text, "photo": photo})

    @group.command(description="The story so far, with its reports, photos, maps and honours")
    @app_commands.describe(format="A page to read or print, which is the default, or Markdown for a forum")
    async def chronicle(self, interaction: Interaction, format: chronicles.Format = "html") -> None:
        campaign = await self._lookup.campaign_here(interaction)
        await interaction.response.defer(thinking=True)
        await replies.send(interaction, await self._delivery.chronicle(campaign, format), private=False)

    @move.autocomplete("name")
    @inputs.suggesting
    async def _theirs(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        inputs.keep_private(interaction)
        theirs = await self._campaigns.run_by(inputs.caller(interaction))
        return inputs.narrow(_by_name(theirs), typed)

    async def _ask(self, interaction: Interaction, verb: str, warning: str) -> None:
        campaign = await self._lookup.campaign_here(interaction)
        check_gm(campaign.state, campaign.key_of(interaction.user.id))
        if verb == "delete":
            check_owner(campaign.state, campaign.key_of(interaction.user.id))
        (message,) = messages.of_card(
            Card(title=f"{verb.title()} {campaign.state.name}?", lines=[warning]), self._lookup.markup(campaign)
        )
        yes = controls.button(f"{verb.title()} the campaign", controls.custom_id(verb, campaign.id), "danger")
        message.rows = [[yes, controls.button("Never mind", "keep")]]
        await replies.send(interaction, [message], private=True)

    @route("end")
    async def _end(self, interaction: Interaction, id_: int) -> None:
        campaign = await self._lookup.campaign_pressed(interaction, id_)
        if campaign.state.phase == "ended":
            raise Refused("That campaign is already over.")
        await self._moves.perform(interaction, End, {})

    @route("delete")
    async def _delete(self, interaction: Interaction, id_: int) -> None:
        await self._lookup.check_card(interaction)
        campaign = await replies.patiently(interaction, self._campaigns.delete(inputs.caller(interaction), id_))
        if not self._campaigns.scrubbed:
            self._scheduler.retry()
        card = Card(title=f"{campaign.state.name} has been deleted by its GM")
        await replies.announce(interaction, messages.of_card(card, self._lookup.markup()))
        self._delivery.boards.touch(campaign)
        for post in campaign.posts:
            if post.message:
                await self._delivery.set_buttons(campaign, post.message, [])

    @route("keep")
    async def _keep(self, interaction: Interaction) -> None:
        card = Card(title="Nothing has changed")
        await replies.send(interaction, messages.of_card(card, self._lookup.markup()), private=True, replace=True)
