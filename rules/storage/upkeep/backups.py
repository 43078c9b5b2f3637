"""The daily backups, and putting one back."""

import os
import re
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from rules.storage.files import Unusable, connect, sole_user, table_version
from rules.storage.upkeep.check import check
from rules.storage.upkeep.copying import back_up

DAYS_KEPT = 7


@dataclass
class Backups:
    database: Path
    days: int = DAYS_KEPT  # with 0, none are made
    chosen_folder: Path | None = None

    @property
    def folder(self) -> Path:
        return self.chosen_folder or self.database.parent / "backups"

    def made(self) -> list[Path]:
        """Oldest first. The folder's other files are never touched."""
        ours = re.compile(rf"{re.escape(self.database.stem)}-\d{{4}}-\d\d-\d\d\.db")
        return sorted(file for file in self.folder.glob("*.db") if ours.fullmatch(file.name))

    def make(self, now: datetime) -> list[str]:
        """Make today's, unless it is there, and only then delete the old ones. Returns what was left out."""
        losses = []
        if not self._file(now).exists():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            losses = back_up(self.database, self._file(now))
        for file in self.made():
            if file <= self._file(now - timedelta(days=self.days)):
                file.unlink()
        return losses

    def _file(self, day: datetime) -> Path:
        return self.folder / f"{self.database.stem}-{day:%Y-%m-%d}.db"


def restore(backup: Path, database: Path, now: datetime, *, damaged: bool = False) -> Path | None:
    """Put a backup in the database's place. Returns where the file that it replaced is now."""
    database = database.resolve()
    if database.exists() and backup.samefile(database):
        raise Unusable(f"{backup} is the database itself. Name a backup.")
    lock = database.with_name(f"{database.name}-lock")
    had_lock = lock.exists()
    with sole_user(database):
        owned_like = database if database.exists() else database.parent
        if not had_lock:
            _same_owner(lock, owned_like)
        if (faults := check(backup)) and not damaged:
            advice = "Nothing has changed. Choose another backup, or add --damaged to use this one as it is."
            raise Unusable("\n".join([f"{backup} is damaged:", *faults, advice]))
        draft = database.with_name(f"{database.name}.restoring")
        try:
            back_up(backup, draft)
            with closing(connect(draft)) as db:
                table_version(db)
            _same_owner(draft, owned_like)
            if database.exists():
                shutil.copymode(database, draft)
            replaced = _set_aside(database, now)
            draft.replace(database)
        finally:
            draft.unlink(missing_ok=True)
    return replaced


def _same_owner(file: Path, model: Path) -> None:
    """A restore that is run with sudo must leave files that the bot can open."""
    wanted = model.stat()
    if file.stat().st_uid != wanted.st_uid and os.geteuid() == 0:
        os.chown(file, wanted.st_uid, wanted.st_gid)
    elif file.stat().st_gid != wanted.st_gid:
        with suppress(PermissionError):
            os.chown(file, -1, wanted.st_gid)


def _set_aside(database: Path, now: datetime) -> Path | None:
    """Byte for byte and with its log, as it may be damaged. A crash here leaves a database at the usual path."""
    aside = Path(f"{database}.replaced-{now:%Y%m%d-%H%M%S}")
    while aside.exists():
        aside = Path(f"{aside}+")
    found = [suffix for suffix in ("", "-wal") if Path(f"{database}{suffix}").exists()]
    for suffix in found:
        copy = Path(f"{aside}{suffix}")
        copy.touch(mode=0o600)
        with Path(f"{database}{suffix}").open("rb") as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    return aside if found else None
