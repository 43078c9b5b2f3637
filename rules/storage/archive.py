"""The export file: gzipped JSON Lines. docs/export.md describes it."""

import gzip
import hashlib
import io
import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

from pydantic import Field, ValidationError
from pydantic_core import from_json, to_json

from rules.core.battles import record
from rules.core.engine import Position
from rules.core.model import Model, Refused, first_fault
from rules.core.ruleset import Ruleset
from rules.core.state import Texts, digest_of
from rules.core.story import chapters
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry, check_told
from rules.core.words.text import clean, shorten
from rules.games.registry import RULESETS
from rules.storage import codec
from rules.storage.codec import FORMAT
from rules.storage.stories import Story

MOST_BYTES = 10 * 2**20
MOST_UNPACKED = 100 * 2**20
MOST_ENTRIES = 50_000
_PAST_THE_LIMIT = f"An export may unpack to at most {MOST_UNPACKED // 2**20} MiB and {MOST_ENTRIES} entries."
_TOO_LARGE = "This campaign is too large to export. Whoever runs the bot can copy it with adjutant backup."


class Header(Model):
    adjutant: int
    ruleset: str
    secrets: list[str] = Field(min_length=1)  # in hex, oldest first; none is still in use
    numbers: dict[str, int]
    members: int = Field(ge=1, le=10_000)
    texts: dict[str, str]
    stories: list[Story] = []


class Footer(Model):
    state: dict[str, Any]
    sha256: str


@dataclass(frozen=True)
class Archive:
    position: Position
    entries: Callable[[], Iterator[Entry]]  # one at a time, as all of them could take hundreds of megabytes
    secrets: list[bytes]
    members: int  # how many keys are in use. Nobody's id or name is exported
    stories: Sequence[Story] = ()


def write(archive: Archive) -> bytes:
    position = archive.position
    header = Header(
        adjutant=FORMAT,
        ruleset=position.rules.key,
        secrets=[secret.hex() for secret in archive.secrets],
        numbers=dict(position.numbers),
        members=archive.members,
        texts=position.state.texts.needed_by(position.snapshot),
        stories=list(archive.stories),
    )
    out = io.BytesIO()
    with gzip.GzipFile(fileobj=out, mode="wb", compresslevel=6, mtime=0) as file:
        for number, line in enumerate(_lines_of(header, archive), 1):
            file.write(line)
            if out.tell() > MOST_BYTES or file.tell() > MOST_UNPACKED or number > MOST_ENTRIES + 2:
                raise Refused(_TOO_LARGE)
    if out.tell() > MOST_BYTES:
        raise Refused(_TOO_LARGE)
    return out.getvalue()


def _lines_of(header: Header, archive: Archive) -> Iterator[bytes]:
    checksum = hashlib.sha256()
    entries = (b'%s,"notices":%s}\n' % (to_json(entry)[:-1], entry.told) for entry in archive.entries())
    for line in chain([to_json(header) + b"\n"], entries):
        checksum.update(line)
        yield line
    state = json.loads(archive.position.snapshot)
    checksum.update(to_json(state))
    yield to_json(Footer(state=state, sha256=checksum.hexdigest())) + b"\n"


def _damaged(why: str) -> Refused:
    return Refused(f"That export is damaged, so none of it was used: {shorten(clean(why), 300)}.")


def _lines(data: bytes) -> Iterator[bytes]:
    # Some browsers unpack a download, and an editor may then add a byte order mark or a blank line.
    data = data.removeprefix(BOM_UTF8)
    source = io.BytesIO(data) if data.startswith(b"{") else gzip.GzipFile(fileobj=io.BytesIO(data))
    try:
        for number in count(1):
            line = source.readline(MOST_UNPACKED + 1 - source.tell())
            if not line:
                return
            if source.tell() > MOST_UNPACKED or number > MOST_ENTRIES + 2:
                raise Refused(_PAST_THE_LIMIT)
            if not line.isspace():
                yield line.rstrip(b"\r\n")
    except gzip.BadGzipFile as error:
        if not data.startswith(b"\x1f\x8b"):
            raise Refused("That is not an Adjutant export. An export's name ends in .jsonl.gz.") from None
        raise _damaged(str(error)) from None
    except (EOFError, zlib.error):
        raise _damaged("it is cut short or corrupt") from None


def read(data: bytes) -> Archive:
    """The whole file, checked, or a refusal with the cause."""
    lines = _lines(data)
    first = next(lines, b"")
    last = first
    length = 1
    checksum = hashlib.sha256()
    for line in lines:
        checksum.update(last + b"\n")
        last = line
        length += 1
    version = re.match(rb'{"adjutant":([0-9]{1,9}),', first)
    if version is None or length < 3:
        raise Refused("That is not a whole Adjutant export.")
    if int(version[1]) > FORMAT:
        raise Refused(f"That export is from a newer Adjutant: this one reads up to format {FORMAT}. Upgrade it first.")
    with _reading("line 1"):
        header = Header.model_validate_json(first)
    with _reading("the last line"):
        footer = Footer.model_validate_json(last)
    snapshot = to_json(footer.state)
    checksum.update(snapshot)
    if checksum.hexdigest() != footer.sha256:
        raise _damaged("its checksum does not match, so something in it has been changed or lost")
    if header.ruleset not in RULESETS:
        raise Refused(f"That export is of a game that this bot does not have: {shorten(clean(header.ruleset), 40)}.")
    rules = RULESETS[header.ruleset]

    def entries() -> Iterator[Entry]:
        for line in islice(_lines(data), 1, length - 1):
            yield _entry(rules, header.adjutant, line)

    labels = _check_entries(entries(), length - 2)
    with _reading("the final state"):
        texts = Texts(header.texts)
        position = Position.load(rules, codec.snapshot(rules, header.adjutant, snapshot, texts), texts, header.numbers)
        secrets = [bytes.fromhex(each) for each in header.secrets]
        archive = Archive(position, entries, secrets, header.members, header.stories)
        _check(archive, labels)
    return archive


@contextmanager
def _reading(where: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise _damaged("in {}, at {}, {}".format(where, *first_fault(error))) from None
    except (
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        ArithmeticError,
        AssertionError,
        StopIteration,
    ) as error:
        raise _damaged(f"{where} refers to something that is not there ({error})") from None


def _entry(rules: Ruleset[Any], format_: int, line: bytes) -> Entry:
    deed = from_json(line)
    told = to_json(deed.pop("notices"))
    return codec.entry(rules, format_, deed, told)


def _check_entries(entries: Iterator[Entry], length: int) -> list[str]:
    """Returns their labels."""
    labels = []
    undos = {}
    for number in range(2, length + 2):
        with _reading(f"line {number}"):
            entry = next(entries)
            check_told(entry.told)
            if entry.kind == Undo.kind:
                undo = Undo.model_validate(entry.action)
                undos[entry.label] = {undo.target, undo.start}
        labels.append(entry.label)
    every = set(labels)
    for label, undone in undos.items():
        if not undone <= every:
            raise _damaged(f"entry {label} undoes one that is not there")
    return labels


def _check(archive: Archive, labels: list[str]) -> None:
    position = archive.position
    rules = position.rules
    state = position.state
    issued = {
        f"{own}-{n}" if own else str(n)
        for own, last in position.numbers.items()
        for n in range(1, min(last, MOST_ENTRIES) + 1)
    }
    if len(set(labels)) != len(labels) or set(labels) != issued:
        raise _damaged("entries are missing or repeated")
    if any(digest_of(text) != digest for digest, text in state.texts.shared.items()):
        raise _damaged("a map or table does not match its digest")
    for story in archive.stories:
        if story.entry not in issued or not (story.battle or story.entry.isdigit()):
            raise _damaged("a report or some news belongs to no entry")
        if any(text != clean(text, lines=True) for text in (story.score, story.scenario, story.words)):
            raise _damaged(f"the words of entry {story.entry} hold control characters")
    # Whatever can be shown can be played on.
    list(chapters.newest_first(state))
    list(record.newest_first(state))
    view = rules.view(state, None, True)
    rules.reports.standings(view)
    rules.reports.map(view, None)
    rules.all_facts(view)
    for seat in state.seats:
        rules.reports.roster(view, seat)
    for prompt in position.prompts_with(state.seats):
        prompt.members(state)
        prompt.shown(state)
