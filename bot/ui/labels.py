"""After a paste or a change of channel, Discord's clients send a suggestion's label in place of its value."""

from collections import OrderedDict, defaultdict
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from discord import app_commands

from bot.ui.inputs import Suggestions
from bot.ui.replies import Interaction
from rules.core.model import Refused
from rules.core.words.text import clean

REMEMBERED = 10_000  # labels, of all members together
Complete = Callable[[Interaction, str], Awaitable[Suggestions]]
Run = Callable[[Mapping[str, Any]], Awaitable[None]]
# By member, command, option and label. The least recently offered comes first.
Offers = OrderedDict[tuple[int, str, str, str], str]


class Labels:
    """Lets each label that a command has offered stand for its value.

    Labels are remembered, since one that shows a figure changes with play. Working the suggestions out again finds
    those offered before a restart, but would slow every command, so that waits for a refusal.
    """

    def __init__(self, command: app_commands.Command[Any, ..., Any] | app_commands.ContextMenu, offers: Offers) -> None:
        self._command = command.qualified_name
        self._offers = offers
        self._shown_as: dict[str, str] = {}
        self._completers: dict[str, Complete] = {}
        if isinstance(command, app_commands.ContextMenu):
            return
        # discord.py has no public way to reach an option's autocomplete. Bots in one process share a cog's options.
        for name, option in list(command._params.items()):
            if option.autocomplete:
                self._shown_as[name] = option.display_name
                self._completers[name] = _bound(option.autocomplete, command.binding)
                command._params[name] = replace(option, autocomplete=self._remembering(name))

    async def run(self, interaction: Interaction, values: Mapping[str, Any], run: Run) -> None:
        """Run the command with values in place of any labels."""
        values = {**values, **self._recall(interaction)}
        try:
            await run(values)
        except Refused:
            meant = await self._work_out(interaction, values)
            if not meant:
                raise
            await run(values | meant)

    def _remembering(self, name: str) -> Callable[..., Any]:
        async def complete(interaction: Interaction, typed: str) -> Suggestions:
            # One option's suggestions may depend on another's value.
            self._recall(interaction)
            offered = await self._completers[name](interaction, typed)
            for each in offered:
                self._offers.pop(self._key(interaction, name, each.name), None)
                self._offers.pop(self._key(interaction, name, each.value), None)
            for label, value in _meanings(offered).items():
                self._offers[self._key(interaction, name, label)] = value
            while len(self._offers) > REMEMBERED:
                self._offers.popitem(last=False)
            return offered

        return complete

    def _recall(self, interaction: Interaction) -> dict[str, str]:
        """The options that have suggestions, as they were meant. The namespace is put right too."""
        meant = {}
        for name, shown_as in self._shown_as.items():
            typed = getattr(interaction.namespace, shown_as)
            if isinstance(typed, str):
                meant[name] = self._offers.get(self._key(interaction, name, typed), typed)
                setattr(interaction.namespace, shown_as, meant[name])
        return meant

    async def _work_out(self, interaction: Interaction, values: Mapping[str, Any]) -> dict[str, str]:
        meant = {}
        for name, complete in self._completers.items():
            typed = values.get(name)
            if not isinstance(typed, str):
                continue
            # Some suggestions, such as the usual dates, are made only while nothing has been typed.
            meanings = _meanings(await complete(interaction, "")) | _meanings(await complete(interaction, typed))
            if value := meanings.get(clean(typed)):
                setattr(interaction.namespace, self._shown_as[name], value)
                meant[name] = value
        return meant

    def _key(self, interaction: Interaction, name: str, label: str) -> tuple[int, str, str, str]:
        return (interaction.user.id, self._command, name, clean(label))


def _bound(complete: Any, cog: object) -> Complete:
    bound: Complete = complete.__get__(cog) if getattr(complete, "pass_command_binding", False) else complete
    return bound


def _meanings(offered: Suggestions) -> dict[str, str]:
    """A label that is itself a value, or that two values share, stands for nothing else."""
    values = defaultdict(set)
    for each in offered:
        values[clean(each.name)].add(each.value)
    own = {clean(each.value) for each in offered}
    return {label: meant.pop() for label, meant in values.items() if len(meant) == 1 and label not in own}
