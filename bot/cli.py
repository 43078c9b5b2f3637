"""The `adjutant` command. Each subcommand imports what it needs, so that the others start quickly."""

import asyncio
import logging
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TextIO

import click

if TYPE_CHECKING:
    from bot.config import Config


@click.group()
@click.version_option(package_name="adjutant-campaigns")
def main() -> None:
    """Adjutant runs tabletop wargame campaigns in Discord."""


@main.command()
@click.option(
    "--config",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The settings file. Default: ./config.toml if there is one, else the one in your config folder.",
)
@click.option("--sync", is_flag=True, help="Register the slash commands even if they have not changed.")
def run(path: Path | None, sync: bool) -> None:
    """Connect to Discord and run until Ctrl-C."""
    from bot import config, live

    if path and not path.exists() and not sys.stdin.isatty():
        raise click.ClickException(f"There is no config file at {path}.")
    file = path or config.default_path()
    try:
        settings = config.load(file)
    except config.BadConfig as error:
        raise click.ClickException(str(error)) from None
    token = known = settings.token.get_secret_value().strip()
    if not token:
        if not sys.stdin.isatty():
            raise click.ClickException(f'No bot token. Set DISCORD_TOKEN, or put token = "..." in {file}.')
        click.echo("Make a bot at https://discord.com/developers/applications, and copy the token from its Bot page.")
        token = click.prompt("Bot token (hidden)", hide_input=True).strip()

    def keep_token() -> None:
        if not known:
            config.save_token(file, token)
            click.echo(f"The token is saved in {file}, which only you can read.")

    _start_log()
    asyncio.run(live.serve(settings, token, sync=sync, on_login=keep_token))


def _start_log() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in str(record.msg))


@main.command()
@click.argument("script", type=click.File(encoding="utf-8-sig", errors="replace"), required=False)
@click.option("--script", "named", type=click.File(encoding="utf-8-sig", errors="replace"), help="The same as SCRIPT.")
@click.option("--ruleset", default="civil-war", show_default=True, help="The game to try.")
@click.option("--empty", is_flag=True, help="Start from an empty channel, not from a campaign under way.")
@click.option("--browser", is_flag=True, help="Play on a Discord-like page, served on this machine only.")
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="The folder to save pictures in.")
def demo(
    script: TextIO | None, named: TextIO | None, ruleset: str, empty: bool, browser: bool, pictures: Path | None
) -> None:
    """Try the bot on a simulated server, with no token or network.

    Type at the prompt, or give a SCRIPT (a file, or standard input) of the same lines.
    """
    from rules.games.registry import RULESETS

    if ruleset not in RULESETS:
        raise click.BadParameter(f"choose from {', '.join(RULESETS)}.", param_hint="--ruleset")
    try:
        from bot.demo import terminal
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"The demo needs {error.name}: install Adjutant with its extra, as '.[demo]'."
        ) from None
    logging.basicConfig(level=logging.ERROR)
    opening = terminal.EMPTY.format(ruleset=ruleset) if empty else RULESETS[ruleset].demo()
    terminal.run(opening, script or named or sys.stdin, pictures, browser=browser)


@contextmanager
def _refusals() -> Iterator[None]:
    from rules.core.model import Refused

    try:
        yield
    except Refused as refusal:
        raise click.ClickException(str(refusal)) from None


def _echo(paragraphs: Iterable[list[str]]) -> None:
    from rules.core.words.text import BOLD

    parts = "\n\n".join(map("\n".join, paragraphs)).replace("\xa0", " ").split(BOLD)
    click.echo("".join(click.style(part, bold=True) if i % 2 else part for i, part in enumerate(parts)))


# An expression may start with a minus sign.
@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
def roll(expression: tuple[str, ...]) -> None:
    """Roll dice, such as 2D6+3 or '10d6 4+'."""
    from rules.dice import notation, rolling, working

    with _refusals():
        rolls = notation.parse(" ".join(expression))
    _echo(working.lines(rolling.roll(each, os.urandom)) for each in rolls)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("expression", nargs=-1, required=True)
@click.option("--chart", type=click.File("wb"), help="Save the chart to this PNG file.")
def odds(expression: tuple[str, ...], chart: BinaryIO | None) -> None:
    """Give the exact mean of a roll, and the chance of each result."""
    from bot import pictures
    from rules.dice import chances, effort, notation

    with _refusals():
        rolls = notation.parse(" ".join(expression))
        effort.check(rolls)
    from rules.dice.odds import odds as work_out

    every = [work_out(each) for each in rolls]
    tables = [chances.table(each, digits=12) for each in every]
    _echo([*chances.summary(each), table.title, *table.lines] for each, table in zip(every, tables, strict=True))
    if chart:
        chart.write(pictures.draw(chances.picture(every)))


_config_option = click.option(
    "--config", "path", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="As for run."
)
_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)


@contextmanager
def _settings(path: Path | None) -> Iterator["Config"]:
    """For a command that works on the database. Its failures become one message."""
    from bot import config
    from rules.storage.files import Unreadable, Unusable

    try:
        yield config.load(path or config.default_path())
    except (config.BadConfig, OSError, sqlite3.Error, Unusable, Unreadable) as error:
        raise click.ClickException(str(error)) from None


def _existing(database: Path) -> Path:
    if not database.exists():
        raise click.ClickException(f"There is no database at {database}.")
    return database


@main.command()
@_config_option
@click.option(
    "--channel",
    type=click.IntRange(1, 2**63 - 1),
    metavar="ID",
    help="Also post, edit and remove a test card in this channel.",
)
def doctor(path: Path | None, channel: int | None) -> None:
    """Check this machine and the bot's place on Discord, and say how to fix each fault. The bot can keep running."""
    from bot.doctor.examination import examine
    from rules.core.words.text import count

    colours = {"ok": "green", "note": "yellow", "FAIL": "red"}

    async def report(settings: "Config") -> int:
        # The channel to try may also be a campaign's, and its findings are given once.
        seen = set()
        async for finding in examine(settings, channel):
            if finding not in seen:
                seen.add(finding)
                text = f"{finding.text}\nFix: {finding.fix}" if finding.fix else finding.text
                click.secho(finding.verdict.ljust(6), fg=colours[finding.verdict], nl=False)
                click.echo(text.replace("\n", "\n      "))
        return sum(finding.verdict == "FAIL" for finding in seen)

    _start_log()
    with _settings(path) as settings:
        failures = asyncio.run(report(settings))
    if failures:
        raise click.ClickException(f"{count(failures, 'check')} failed.")
    click.echo("No check failed." if channel else "No check failed. To try posting a card too, add --channel ID.")


@main.command()
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path), required=False)
@_config_option
def backup(target: Path | None, path: Path | None) -> None:
    """Copy the database to TARGET, even while the bot runs. By default, a dated file beside it."""
    from rules.storage.upkeep.copying import back_up

    with _settings(path) as settings:
        source = _existing(settings.database)
        target = target or source.with_name(f"{source.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db")
        if target.exists():
            raise click.ClickException(f"{target} already exists. Name a new file.")
        losses = back_up(source, target)
    click.echo(f"Saved {target}")
    if losses:
        click.echo("\n".join(["The database is damaged, so the copy leaves out:", *losses]), err=True)


@main.command()
@click.argument("file", type=_EXISTING, required=False)
@_config_option
def check(file: Path | None, path: Path | None) -> None:
    """Name whatever is damaged in the database, or in the backup FILE. The bot can keep running."""
    from rules.storage.upkeep.check import check as faults_in

    with _settings(path) as settings:
        file = file or _existing(settings.database)
        faults = faults_in(file)
    if faults:
        raise click.ClickException("\n".join([f"{file} is damaged:", *faults]))
    click.echo(f"Nothing in {file} is damaged.")


@main.command()
@click.argument("file", type=_EXISTING, required=False)
@_config_option
@click.option("--damaged", is_flag=True, help="Use the backup even if part of it is damaged.")
def restore(file: Path | None, path: Path | None, damaged: bool) -> None:
    """Put the backup FILE in the database's place, keeping what it replaces. Stop the bot first."""
    from rules.storage.upkeep import backups

    with _settings(path) as settings:
        if file is None:
            daily = backups.Backups(settings.database, chosen_folder=settings.backup_folder)
            made = [str(each) for each in daily.made()] or [f"none, in {daily.folder}"]
            raise click.ClickException("\n".join(["Name the backup to restore. The daily ones are:", *made]))
        replaced = backups.restore(file, settings.database, datetime.now(UTC), damaged=damaged)
    click.echo(f"Restored {file}. When the bot starts, it tells each campaign's channel.")
    if replaced:
        click.echo(f"The database that it replaced is {replaced}. Delete that once you are sure.")


@main.command()
@click.argument("file", type=click.File("rb"))
def verify(file: BinaryIO) -> None:
    """Check every campaign roll in an export against the seals that were posted."""
    from rules.core.model import Refused
    from rules.storage import archive
    from rules.storage.verify import verify as check

    try:
        verdict = check(archive.read(file.read(archive.MOST_UNPACKED + 1)))
    except Refused as refusal:
        raise click.ClickException(str(refusal)) from None
    click.echo("Compare each seal with the one that was posted in the channel:")
    for entry, seal in verdict.seals:
        click.echo(f"  #{entry.label}, {entry.at:%Y-%m-%d}: {seal}")
    click.echo(f"Dice rolled by the bot: {verdict.checked}. Table dice, which nothing can check: {verdict.table}.")
    if verdict.faults:
        raise click.ClickException("\n".join(["These dice do not match:", *verdict.faults]))
    if verdict.lost:
        labels = ", ".join(f"#{label}" for label in verdict.lost)
        raise click.ClickException(
            f"The dice in the file match, but a roll or a seal may be missing. Damaged: {labels}."
        )
    click.echo("Every roll by the bot follows from a secret that was sealed before it.")
    click.echo("This does not prove that the host kept the secret to themselves, or did not choose it for its rolls.")
