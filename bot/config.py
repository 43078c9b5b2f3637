"""Settings for running the bot: the environment first, then config.toml."""

import os
import re
import tomllib
from pathlib import Path

import platformdirs
from pydantic import Field, HttpUrl, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from rules.campaigns.cache import DEFAULT_MB
from rules.core.model import first_fault
from rules.storage.upkeep.backups import DAYS_KEPT


class BadConfig(Exception):
    """One line for whoever runs the bot."""


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ADJUTANT_", env_ignore_empty=True, extra="forbid", str_strip_whitespace=True
    )

    token: SecretStr = Field(default=SecretStr(""), validation_alias="DISCORD_TOKEN")
    database: Path = Field(default_factory=lambda: platformdirs.user_data_path("adjutant") / "adjutant.db")
    contact: str = Field(default="", max_length=200)
    backups: int = Field(default=DAYS_KEPT, ge=0, le=3650)
    backup_folder: Path | None = None
    api_url: HttpUrl | None = None
    commands_per_minute: int = Field(default=300, ge=1)
    campaigns_per_server: int = Field(default=500, ge=1)
    cache_mb: int = Field(default=DEFAULT_MB, ge=1)

    @field_validator("backups", mode="before")
    @classmethod
    def _on_or_off(cls, value: object) -> object:
        """`true` would otherwise be read as one day."""
        words = {"true": DAYS_KEPT, "on": DAYS_KEPT, "false": 0, "off": 0}
        return words.get(str(value).lower(), value)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def default_path() -> Path:
    local = Path("config.toml")
    return local if local.exists() else platformdirs.user_config_path("adjutant") / "config.toml"


def load(path: Path) -> Config:
    try:
        typed = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise BadConfig(f"Cannot read {path}: {error}") from None
    values = {key.lower(): value for key, value in typed.items() if value != ""}
    if unknown := values.keys() - Config.model_fields.keys():
        raise BadConfig(f"{path} has no setting {min(unknown)!r}. The settings are {', '.join(Config.model_fields)}.")
    if "token" in values:
        values["DISCORD_TOKEN"] = values.pop("token")
    for name in ("database", "backup_folder"):
        if isinstance(values.get(name), str):
            values[name] = path.parent / Path(values[name]).expanduser()
    try:
        return Config(**values)
    except ValidationError as error:
        name, why = first_fault(error)
        raise BadConfig(
            f"Check {name.replace('DISCORD_TOKEN', 'token')} in {path} or the environment: {why}."
        ) from None


def save_token(path: Path, token: str) -> None:
    """Write the token into the config file, which only its owner can then read."""
    rest = re.sub(r"(?im)^[ \t]*token[ \t]*=.*\n?", "", path.read_text("utf-8-sig")) if path.exists() else ""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    draft.touch(mode=0o600, exist_ok=False)
    draft.write_text(f'token = "{token}"\n{rest}', "utf-8")
    draft.replace(path)
