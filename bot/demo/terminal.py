"""The demo's session: open a campaign, then carry out lines until they end."""

import asyncio
import contextlib
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator
from concurrent.futures import Future
from pathlib import Path
from typing import TextIO

import click

from bot.demo.page import Page
from bot.demo.player import HELP, Player
from bot.demo.screen import Screen
from bot.demo.server import Server, simulate
from rules.core.model import Refused

# The opening of `--empty`. The page can act only as members who are in the server.
EMPTY = """\
as player1
as player2
as player3
as gm
note Begin with: /campaign create ruleset:{ruleset} name:Our campaign"""


def run(opening: str, script: TextIO, pictures: Path | None, *, browser: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_session(Path(folder) / "demo.db", opening, script, pictures, browser))


async def _session(database: Path, opening: str, script: TextIO, pictures: Path | None, browser: bool) -> None:
    async with simulate(database) as server:
        player = Player(server)
        screen = Screen(server, pictures)
        server.member(player.name)
        notes = [said for line in opening.splitlines() if isinstance(said := await player.do(line), str)]
        await server.keep_boards_current()
        news = [message for message in screen.unseen(player.name) if not message.flags.ephemeral]
        for name in server.members:
            screen.unseen(name)
        if browser:
            await _serve(server, player, screen, script, notes)
            return
        click.echo(f"Adjutant, on a simulated server. Nothing here is kept.\n\n{HELP}\n")
        for message in news[-2:]:
            await screen.show(message)
        click.echo(f"\nMembers: {', '.join(server.members)}. You are {player.name}.")
        click.echo("\n".join(notes))
        async for line in _lines(script, player):
            await _play(line, player, screen)


async def _serve(server: Server, player: Player, screen: Screen, script: TextIO, notes: list[str]) -> None:
    def announce(url: str) -> None:
        click.echo(f"Open {url}")
        if script.isatty():
            webbrowser.open(url)

    async def follow_keyboard() -> None:
        async for line in _lines(script, player):
            async with page.turn:
                await _play(line, player, screen)
            await page.show(player.name)
        if script.isatty():
            ended.set()

    ended = asyncio.Event()
    page = Page(server, on_open=announce, on_end=ended.set)
    await page.show(player.name)
    click.echo("Type / in its message box, and switch member with “Viewing as”.")
    click.echo("Here, “skip 3 days” lets time pass, “as NAME” adds a member, “help” has the rest, and Ctrl-C ends it.")
    click.echo("\n".join(notes))
    try:
        async with asyncio.TaskGroup() as tasks:
            keyboard = tasks.create_task(follow_keyboard())
            await ended.wait()
            keyboard.cancel()
    finally:
        await page.close()


async def _play(line: str, player: Player, screen: Screen) -> None:
    try:
        done = await player.do(line)
    except Refused as refusal:
        click.secho(f"demo: {refusal}", fg="red")
        return
    if isinstance(done, str):
        click.echo(done)
    elif isinstance(done, list):
        for message in done:
            await screen.show(message)
    elif done is not None and done.modal:
        screen.show_form(done.modal)
    for message in screen.unseen(player.name):
        await screen.show(message)


async def _lines(script: TextIO, player: Player) -> AsyncIterator[str]:
    while True:
        prompt = f"\n{player.name}> "
        line = await _read(script, prompt)
        if line is None or line.strip().lower() in ("quit", "exit"):
            return
        if line.strip() and not line.lstrip().startswith("#"):
            if not script.isatty():
                click.echo(prompt + line.strip())
            yield line


async def _read(script: TextIO, prompt: str) -> str | None:
    """The next line. A daemon thread waits for it, so that the page is served meanwhile and Ctrl-C is prompt."""
    line: Future[str | None] = Future()

    def read() -> None:
        line.set_running_or_notify_cancel()
        try:
            line.set_result(input(prompt) if script.isatty() else script.readline() or None)
        except (EOFError, ValueError):
            line.set_result(None)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
