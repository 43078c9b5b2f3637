"""A file that a user has brought, and the text in it."""

import json
import re
import tomllib
from typing import Any, Self

from pydantic import ConfigDict, Field

from rules.core.model import Model, Refused
from rules.core.state import State, digest_of
from rules.core.words.text import clean

MOST_BYTES = 2 * 1024 * 1024
MOST_TOML = 128 * 1024
MOST_TOML_LINE = 1000
_CODE_MARKS = re.compile(r"```(?:[a-z]+(?=\r?\n)|json\b)?")


def unfenced(pasted: str) -> str:
    """Text copied from a Discord message brings the marks of its code block, or its inline code, along."""
    text = _CODE_MARKS.sub("", pasted)
    return bare.strip("`") if (bare := text.strip())[:1] == bare[-1:] == "`" else text


def is_link(pasted: str) -> bool:
    return re.fullmatch(r"<?(?:https?://|www\.)\S+", pasted.strip()) is not None


def check_size(name: str, size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise Refused(f"{clean(name)} is too large: a file may be at most {most // 2**20} MiB.")


class Upload(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: str
    data: bytes

    def text(self) -> str:
        from bs4.dammit import UnicodeDammit

        check_size(self.name, len(self.data))
        # A byte-order mark decides; then these, in order. Statistical detectors misread short files.
        read = UnicodeDammit(self.data or b" ", user_encodings=["utf-8", "windows-1252"])
        if (text := read.unicode_markup) is None or read.contains_replacement_characters or "\0" in text:
            raise Refused(f"{self.name} is not a text file. Save a spreadsheet as CSV, and upload that.")
        return text

    def read_json(self) -> Any:
        try:
            return json.loads(self.text())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise Refused(f"{self.name} is not valid JSON at {where}: {error.msg}. Export it again.") from None
        except (RecursionError, ValueError):
            raise Refused(f"{self.name} is nested too deeply, or holds an absurd number. Export it again.") from None

    def read_toml(self) -> dict[str, Any]:
        text = self.text()
        # tomllib takes quadratic time over a long dotted key.
        if len(text) > MOST_TOML or max(map(len, text.split("\n"))) > MOST_TOML_LINE:
            raise Refused(
                f"{self.name} is over the limit: {MOST_TOML // 1024} KiB, in lines of {MOST_TOML_LINE} characters."
            )
        try:
            return tomllib.loads(text)
        except (RecursionError, ValueError) as error:
            raise Refused(f"{self.name} is not valid TOML: {error}.") from None


class Kept(Model):
    """A long text that was read from a file, such as a card table. It is stored once, and journalled by its digest."""

    name: str  # the file's
    digest: str
    text: str | None = Field(default=None, exclude=True)

    @classmethod
    def of(cls, file: Upload, text: str) -> Self:
        return cls(name=file.name, digest=digest_of(text), text=text)

    def read(self, state: State) -> str:
        if self.text is not None:
            state.texts.put(self.text)
        return state.texts[self.digest]
