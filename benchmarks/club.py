"""A club on the simulated server whose every command, button, form and autocomplete is timed."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import aiosqlite
import discord

from benchmarks.stopwatch import Lap, Stopwatch, bare_command
from bot.demo.player import Player
from bot.demo.server import Server, controls
from rules.core import engine
from rules.storage.campaign import Campaign

SAVES, READS, COMPLETES, BARE = "Saves", "Reads", "Autocomplete", "Bare"
Laps = dict[tuple[str, str], list[Lap]]  # by sort and name


class Club:
    def __init__(self, server: Server, watch: Stopwatch, folder: Path) -> None:
        self.server, self.laps, self.kinds = server, defaultdict(list), set()
        self._watch, self._folder, self._timing, self._players = watch, folder, True, {}
        self.campaign: Campaign | None = None
        self._bare = None
        staff = server.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
        server.members["staff"] = server.guild.add_member(server.env.create_user("staff"), roles=[staff])

    async def add_floor(self, db: aiosqlite.Connection) -> None:
        """Run the bare command after each interaction too, where it finds the processor's caches as cold."""
        self.server.bot.tree.add_command(await bare_command(db))
        await self.server.bot.registrar.start()
        self._bare = self.server.guild.create_text_channel("floor")

    @property
    def state(self) -> Any:
        return self.campaign.state

    @contextmanager
    def untimed(self) -> Iterator[None]:
        """For growing a campaign to its size."""
        was_timing = self._timing
        self._timing = False
        try:
            yield
        finally:
            self._timing = was_timing

    def file(self, name: str, content: str | bytes) -> Path:
        (self._folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self._folder / name

    def labels(self, who: str) -> list[str]:
        """The buttons and menu entries that the member can see, newest first."""
        shown = (control for message in reversed(self.server.history(who)) for control in controls(message))
        return [option.label for control in shown for option in getattr(control, "options", [control])]

    async def script(self, lines: str) -> None:
        """Lines of the demo's language, starting as gm."""
        who = "gm"
        for line in filter(None, map(str.strip, lines.splitlines())):
            if line.startswith("as "):
                who = line.removeprefix("as ")
            else:
                await self.do(who, line)

    async def do(self, who: str, line: str) -> Any:
        """One line of the demo's language. A refusal is an error, since it would time the wrong thing."""
        player = self._players.setdefault(who, Player(self.server, who))
        if self._timing and line.startswith("/"):
            await self._complete(player, line)
        before = self.campaign and self.campaign.position
        with _moves() as moves:
            result, lap = await self._watch.time(player.do(line))
        self.campaign = await self.server.bot.campaigns.find(self.server.channel.id)
        if lap is None:
            return result
        answer = result.followups[0] if result.followups and not result.response else result.response
        if not result.modal and answer and not answer.embeds:
            raise RuntimeError(f"{who}: {line}\n{answer.content}")
        if self._timing:
            self.kinds.update(move.action.kind for move in moves)
            saves = (self.campaign and self.campaign.position) is not before
            self.laps[SAVES if saves else READS, self._name(player, line, result, moves)].append(lap)
        if self._timing and self._bare:
            _, lap = await self._watch.time(self.server.member(who).slash(self._bare, "note", name="Naboo"))
            self.laps[BARE, "note"].append(lap)
        self._forget_old_messages()
        return result

    def _name(self, player: Player, line: str, result: Any, moves: list[engine.Move]) -> str:
        if line.startswith("/"):
            self.kinds.add(name := player.command(line)[0])
            return f"/{name}"
        verb, _, label = line.partition(" ")
        if result.modal:
            return "opening a form"
        return f"{'form' if verb == 'fill' else 'button'}: {moves[-1].action.kind if moves else label}"

    async def _complete(self, player: Player, line: str) -> None:
        """Each option that has suggestions, with the first letters of its value typed."""
        name, values = player.command(line)
        root, _, leaf = name.partition(" ")
        command = self.server.bot.tree.get_command(root)
        actor = self.server.member(player.name)
        for option in (command.get_command(leaf) if leaf else command).parameters:
            if option.autocomplete:
                key = option.display_name
                filled = {other: value for other, value in values.items() if other != key and isinstance(value, str)}
                typed = str(values.get(key, ""))[:2]
                _, lap = await self._watch.time(actor.autocomplete(self.server.channel, name, key, typed, **filled))
                self.laps[COMPLETES, f"/{name} {key}"].append(lap)

    def _forget_old_messages(self) -> None:
        """Finding a button converts the whole simulated channel, which would be most of a long run."""
        stored = self.server.env.backend.messages.get(self.server.channel.id, {})
        for id_ in list(stored)[:-12]:
            if not stored[id_].components or stored[id_].is_ephemeral:
                del stored[id_]


@contextmanager
def _moves() -> Iterator[list[engine.Move]]:
    """The moves that are played meanwhile, since a button's label does not say which action it is."""
    moves, play = [], engine.play

    def noted(before: engine.Position, move: engine.Move, *rest: Any) -> engine.Outcome:
        moves.append(move)
        return play(before, move, *rest)

    engine.play = noted
    try:
        yield moves
    finally:
        engine.play = play
