"""One timer, for all that the bot does unasked: deadlines, making up for outages, erasure and backups."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from datetime import date, datetime, timedelta

import discord

from bot.absences import Absences
from bot.delivery import Delivery
from bot.presence import Presence
from bot.tasks import Tasks
from rules.campaigns import privacy
from rules.campaigns.callers import Played
from rules.campaigns.outages import Outages
from rules.campaigns.service import Campaigns
from rules.storage.campaign import Campaign
from rules.storage.files import Unreadable
from rules.storage.upkeep.backups import Backups

log = logging.getLogger(__name__)
RETRY = timedelta(minutes=1)


class Scheduler:
    def __init__(
        self,
        campaigns: Campaigns,
        outages: Outages,
        backups: Backups,
        presence: Presence,
        delivery: Delivery,
        tasks: Tasks,
        absences: Absences,
    ) -> None:
        self._campaigns = campaigns
        self._outages = outages
        self._backups = backups
        self._presence = presence
        self._delivery = delivery
        self._tasks = tasks
        self._absences = absences
        self._timer: asyncio.TimerHandle | None = None
        self._wake: datetime | None = None
        self._running = asyncio.Lock()
        self._stopped = False
        self._servers_changed = True
        self._posts_resumed = False
        self._backed_up: date | None = None
        self._damaged: set[int] = set()

    def watch(self, campaign: Campaign) -> None:
        self._damaged.discard(campaign.id)
        self._wake_by(campaign.position.wake)

    def retry(self) -> None:
        self._wake_by(discord.utils.utcnow() + RETRY)

    def stop(self) -> None:
        self._stopped = True
        if self._timer:
            self._timer.cancel()

    async def servers_changed(self) -> None:
        self._servers_changed = True
        await self.run()

    async def run(self) -> None:
        """Do whatever is due. What fails is tried again later. Without a connection, it all waits for one."""
        async with self._running:
            if self._stopped or not self._presence.connected:
                return
            now = discord.utils.utcnow()
            self._wake_by(now + self._presence.beat)
            try:
                await self._keep_time(now)
                await self._tidy_up(now)
            except (sqlite3.OperationalError, Unreadable) as error:
                log.warning("Will look at the calendar again in a minute: %s", error)
                self.retry()
            except Exception:
                log.exception("Could not read the calendar")
                self.retry()
            if self._backups.days and self._backed_up != now.date():
                self._backed_up = now.date()
                self._tasks.spawn(self._back_up(now))

    async def restart_clocks(self, guild: int | None) -> None:
        """Before a command, which shows that its server is within reach."""
        for id_, its_guild in list(self._outages.stopped.items()):
            if its_guild == guild and not self._delivery.holds_up(id_):
                await self._advance(self._outages.restart, id_)

    async def _keep_time(self, now: datetime) -> None:
        await self._presence.catch_up()
        if not self._posts_resumed:
            await self._delivery.resume()
            self._posts_resumed = True
        if self._servers_changed:
            self._servers_changed = False
            try:
                await self._outages.stop_servers(self._presence.available(), now)
                await privacy.note_servers(self._campaigns, self._presence.servers(), now)
            except Exception:
                self._servers_changed = True
                raise
        if self._outages.stopped:
            available = self._presence.available()
            for id_, guild in list(self._outages.stopped.items()):
                if guild in available and not self._delivery.holds_up(id_):
                    await self._advance(self._outages.restart, id_)
        for id_ in await self._campaigns.due(now):
            await self._advance(self._tick, id_)
        self._wake_by(await self._campaigns.next_wake(after=now))

    async def _tick(self, id_: int, now: datetime) -> Played | None:
        played = await self._campaigns.tick(id_, now)
        if played:
            self._absences.look_for(played.campaign, now)
        return played

    async def _tidy_up(self, now: datetime) -> None:
        campaigns = self._campaigns
        self._wake_by(await privacy.purge(campaigns, now))
        self._presence.note()
        async with campaigns.db.lock:
            await campaigns.db.flush()
            if not campaigns.scrubbed:
                await campaigns.scrub()
        if not campaigns.scrubbed:
            self.retry()

    async def _advance(self, step: Callable[[int, datetime], Awaitable[Played | None]], id_: int) -> None:
        """One campaign's fault stops no other's clock."""
        if id_ in self._damaged:
            return
        try:
            if played := await step(id_, discord.utils.utcnow()):
                self.watch(played.campaign)
                self._delivery.wake(played.campaign)
        except sqlite3.OperationalError:
            raise
        except Unreadable as error:
            log.warning("Campaign %s is damaged, so its clock waits (%s). Run adjutant check", id_, error)
            self._damaged.add(id_)
        except Exception:
            log.exception("Could not advance the clock of campaign %s", id_)
            self.retry()

    async def _back_up(self, now: datetime) -> None:
        try:
            for loss in await asyncio.to_thread(self._backups.make, now):
                log.error("Today's backup leaves out what is damaged. %s", loss)
        except (OSError, sqlite3.Error, Unreadable) as error:
            log.error("Could not make today's backup, and will try again in an hour: %s", error)
            asyncio.get_running_loop().call_later(3600, self._forget_backup)

    def _forget_backup(self) -> None:
        self._backed_up = None

    def _wake_by(self, at: datetime | None) -> None:
        if self._stopped or at is None or (self._wake is not None and self._wake <= at):
            return
        if self._timer:
            self._timer.cancel()
        # The loop's clock stops while a computer sleeps, so no wait is longer than a beat.
        now = discord.utils.utcnow()
        self._wake = min(at, now + self._presence.beat)
        self._timer = asyncio.get_running_loop().call_later(max((self._wake - now).total_seconds(), 0), self._ring)

    def _ring(self) -> None:
        self._timer = None
        self._wake = None
        self._tasks.spawn(self.run())
