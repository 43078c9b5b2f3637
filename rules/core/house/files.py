"""Reading a TOML file that an organiser has edited. A mistake is refused with its line, its cause and the fix."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, ValidationError, model_validator

from rules.core.model import Model, Refused, first_fault
from rules.core.upload import Upload, unfenced
from rules.core.words.names import fold, match
from rules.core.words.text import clean, shorten

Path = tuple[str | int, ...]
_KEY = r"""(?:[\w .-]|"(?:[^"\\]|\\.)*"|'[^']*')+"""
_STARTS = re.compile(rf"\s*(?:(\[\[?)({_KEY})\]|({_KEY})=)")
_SHAPES = {
    "dict_type": "it should be in braces, such as { points = 3 }",
    "list_type": "it should be a list: [[double brackets]] for a heading, or [ ] around its values",
    "bool_type": "it should be true or false",
    "bool_parsing": "it should be true or false",
    "int_type": "it should be a whole number",
    "int_from_float": "it should be a whole number",
}


class Mistake(ValueError):
    """`path` leads from whatever is being checked to the key at fault."""

    def __init__(self, why: str, *path: str | int) -> None:
        super().__init__(why)
        self.path = path


def spelled(typed: object, words: Iterable[str], noun: str, *path: str | int) -> str:
    """The word that was meant, whatever its case and spacing."""
    try:
        return match(str(typed), words, noun)
    except Refused as refusal:
        raise Mistake(str(refusal), *path) from None


def one_of(noun: str, *words: str) -> BeforeValidator:
    return BeforeValidator(lambda typed: spelled(typed, words, noun))


def text_of(most: int, least: int = 0) -> BeforeValidator:
    def read(typed: object) -> str:
        if not isinstance(typed, str):
            raise Mistake('it should be text in quotes, such as "Round one"')
        if not least <= len(clean(typed)) <= most:
            raise Mistake(f"it should have {least} to {most} characters")
        return clean(typed)

    return BeforeValidator(read)


def _not_a_flag(typed: object) -> object:
    return str(typed) if isinstance(typed, bool) else typed


Whole = Annotated[int, BeforeValidator(_not_a_flag)]  # in quotes or not. Pydantic alone would read true as 1
Name = Annotated[str, text_of(40, least=1)]
Note = Annotated[str, text_of(500)]


def check_distinct(names: Iterable[str], *path: str | int) -> None:
    """Names match whatever their case and punctuation, so two that differ only in those could not be told apart."""
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise Mistake(f"the name {name} is used twice", *path, name)
        seen.add(fold(name))


class Part(Model):
    """A heading of a file, with its keys."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        given = cls.in_full(given)
        if not isinstance(given, dict):
            raise Mistake(f"it should have keys, such as {next(iter(cls.model_fields))} = …")
        check_distinct(given)
        return {spelled(key, cls.model_fields, "key", key): value for key, value in given.items()}

    @classmethod
    def in_full(cls, given: Any) -> Any:
        """For a part that has a shorter way of being written."""
        return given


P = TypeVar("P", bound=Part)


def file_text(file: Upload) -> str:
    return unfenced(file.text()).replace("\r\n", "\n").replace("\r", "\n")


def read(part: type[P], text: str, name: str) -> P:
    """The whole of a file, or a refusal. `name` is the file's."""
    try:
        given = Upload(name=name, data=text.encode()).read_toml()
    except Refused as refusal:
        raise Refused(f"{refusal}{_typing_hint(text, str(refusal))}") from None
    try:
        return part.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error")
        path = tuple(step for step in (*fault["loc"], *getattr(cause, "path", ())) if step != "[key]")
        why = _SHAPES.get(fault["type"]) or first_fault(error)[1]
        line = line_of(text, path)
        keys = shorten(clean(".".join(step for step in path if isinstance(step, str))), 100)
        where = ", ".join(filter(None, [name, f"line {line}" if line else "", keys]))
        raise Refused(f"{where}: {why}{'' if why.endswith('?') else '.'}") from None


def _typing_hint(text: str, refusal: str) -> str:
    found = re.search(r"at line ([0-9]+)", refusal)
    if not found:
        return ""
    line = text.split("\n")[int(found[1]) - 1]
    hint = 'Text, and a name with spaces, goes in quotes: "like this". Each key is given once.'
    if re.search("[“”‘’„]", line):
        hint = 'It has curly quotes. Use straight ones: "like this".'
    elif "\xa0" in line:
        hint = "It has a non-breaking space. Type its spaces again."
    return f" That line is: {shorten(clean(line), 100)}\n{hint}"


def keys_by_line(text: str) -> Iterator[tuple[int, Path]]:
    """The whole path of each heading and key. tomllib keeps no positions."""
    heading: Path = ()
    seen: Counter[Path] = Counter()
    for number, line in enumerate(text.split("\n"), 1):
        found = _STARTS.match(line)
        if not found or not (keys := _dotted(found[2] or found[3])):
            continue
        if not found[1]:
            yield number, (*heading, *keys)
            continue
        if found[1] == "[[":
            seen[keys] += 1
        # What is under a repeated heading, such as [[rounds]], belongs to the latest of them.
        heading = (keys[0], seen[keys[:1]] - 1, *keys[1:]) if seen[keys[:1]] else keys
        yield number, heading


def _dotted(key: str) -> Path:
    try:
        nested = tomllib.loads(f"{key} = 0")
    except ValueError:
        return ()
    path = []
    while isinstance(nested, dict):
        ((step, nested),) = nested.items()
        path.append(step)
    return tuple(path)


def line_of(text: str, path: Sequence[str | int]) -> int:
    """The line that has most of the path, or 0."""
    best = 0
    longest = 0
    for number, keys in keys_by_line(text):
        same = [fold(str(key)) == fold(str(step)) for key, step in zip(keys, path, strict=False)]
        if all(same) and len(same) > longest:
            best = number
            longest = len(same)
    return best
