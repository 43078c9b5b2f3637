"""/help: this channel's commands and rules, and the next step."""

from collections.abc import Sequence
from typing import Any

from discord import app_commands
from discord.ext import commands

from bot.lookup import Lookup
from bot.servers.definitions import also_in_dms
from bot.ui import controls, inputs, messages, replies
from bot.ui.catalogue import listed
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import status
from rules.core.notice import GM, Card, Notice, Section
from rules.core.ruleset import Ruleset
from rules.core.words.names import match
from rules.core.words.text import command, listing
from rules.dice import topic as dice
from rules.games.registry import RULESETS
from rules.storage.campaign import Campaign

_SHARED = {
    "results": [
        f"Either player reports with {command('result')}, and the other presses Confirm or Dispute.",
        "A matching second report confirms too. A different one goes to the GM. Silence confirms after "
        "confirm_hours, which is 48 unless the GM has changed it.",
        "The report of a GM who is not in the battle is final. The bot never forfeits a battle for anyone.",
    ],
    "deadlines": [
        f"{command('deadline show')} says what is due. The GM moves it with {command('deadline set')} or "
        f"{command('deadline extend')}, and stops the clock with {command('campaign pause')}.",
        "Reminders come 3 days and 1 day before, and when due, unless the GM has changed that. They ping only those "
        f"who owe something. Mute them, get them by DM or mark yourself away with {command('reminders')}.",
        f"Agree when to play with {command('battle date')}. Once the GM has used {command('night set')}, I ask who is "
        "coming to each club night, and post the tables.",
    ],
    "dice": dice.HELP,
    "gm": [
        "Whoever creates a campaign is its GM. A member with Manage Server can take it over.",
        "To act for an absent player, add the option “for” to their command, or press their button.",
    ],
    "mistakes": [
        f"{command('undo')} takes back your last action, after a preview. If others are affected, they must agree.",
        f"{command('history')} lists every entry. Give {command('undo')} an entry's number to take back an older one.",
        "To change a winner, pick the result there. The games that have been played since will stand.",
        f"The GM can change any number, owner or status with {command('gm adjust')}.",
    ],
}


def _topics(campaign: Campaign | None) -> dict[str, Sequence[str]]:
    """A ruleset's own topics come first, and replace shared ones of the same name."""
    own = campaign.rules.reports.topics if campaign else {}
    return {**own, "commands": ["The GM's own are under the topic gm."], **_SHARED, **own}


class Guide(commands.Cog):
    def __init__(self, lookup: Lookup, tree: app_commands.CommandTree[Any]) -> None:
        self._lookup = lookup
        self._tree = tree

    @app_commands.command(description="How to play, and what to do next")
    @also_in_dms
    @app_commands.describe(topic="A part of the rules, or the list of commands")
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        await self._show(interaction, topic)

    @route("help")
    async def _turn_to(self, interaction: Interaction) -> None:
        await self._show(interaction, inputs.chosen(interaction))

    async def _show(self, interaction: Interaction, topic: str | None) -> None:
        campaign = await self._lookup.find(interaction)
        topics = _topics(campaign)
        rules = campaign.rules if campaign else None
        notice = Notice(audience=GM, card=_overview(campaign) if campaign else _welcome())
        if topic:
            name = match(topic, topics, "topic")
            notice.card = Card(title=f"Help: {name}", lines=["\n\n".join(topics[name])])
            if name in ("commands", "gm"):
                notice.card.sections = self._commands(rules, gm=name == "gm")
        elif campaign:
            now = status.status(campaign, interaction.user.id)
            owed, waiting = now.card.sections
            notice.card.sections.append(owed if owed.lines else waiting)
            notice.asks = now.asks
        menu = controls.menu("More help…", "help", ((each, f"Help: {each}") for each in topics))
        markup = self._lookup.markup(campaign)
        pages = messages.of_notice(notice, campaign.id if campaign else 0, markup, public=False, last=menu)
        await replies.send(interaction, pages, private=True, replace=replies.on_private_message(interaction))

    @help.autocomplete("topic")
    @inputs.suggesting
    async def _suggest(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return inputs.narrow(_topics(await self._lookup.find(interaction)), typed)

    def _commands(self, rules: Ruleset[Any] | None, *, gm: bool) -> list[Section]:
        sections = {rules: Section(title=rules.title, lines=[])} if rules else {}
        shared = Section(title="In every game", lines=[])
        for each, game, gm_only in listed(self._tree):
            if game in (None, rules) and gm_only == gm:
                (sections[game] if game else shared).lines.append(f"{command(each.qualified_name)} {each.description}")
        return [*sections.values(), shared]


def _welcome() -> Card:
    lines = [
        "You fight the battles on a table, and I keep the campaign's books in this channel.",
        f"Open one with {command('campaign create')}.",
        f"{command('roll')} and {command('odds')} work anywhere, with no campaign.",
    ]
    games = [
        Section(title=rules.title, lines=[next(iter(rules.reports.topics.values()))[0]]) for rules in RULESETS.values()
    ]
    return Card(title="Adjutant", lines=lines, sections=games)


def _overview(campaign: Campaign) -> Card:
    rules = campaign.rules
    everyday = [
        each.kind for each in rules.all_actions if each.slash and each.kind.split()[0] not in rules.command_groups
    ]
    everyday += ("result", "status", "roster", "standings", "map", "undo")
    own = Section(title="Commands", lines=[" ".join(map(command, everyday))])
    if rules.command_groups:
        own.lines.append(f"For the rest, type {listing(map(command, rules.command_groups), 'or')}.")
    lines = ["\n\n".join(next(iter(rules.reports.topics.values())))]
    return Card(title=rules.title, lines=lines, sections=[own, Section(title="Credit", lines=[rules.reports.credit])])
