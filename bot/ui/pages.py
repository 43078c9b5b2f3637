"""Pages of HTML or Markdown that stand alone, to keep or to print."""

import io
import re
from functools import cache
from typing import TYPE_CHECKING, Any

from bot.ui.markup import Markup
from rules.core.notice import File
from rules.core.words.text import BOLD

if TYPE_CHECKING:
    from jinja2 import Environment

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|#~&!]|:(?=//)")
_LIST_MARK = re.compile(r"^([0-9]*)([-+=.)])(?=[-= ]|$)")


@cache
def _templates() -> "Environment":
    # Imported on first use, as start-up would wait for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

    loader = PackageLoader("bot.ui")
    return Environment(loader=loader, autoescape=select_autoescape(), undefined=StrictUndefined, trim_blocks=True)


def page(template: str, markup: Markup, zone: str, **values: Any) -> File:
    return File(name=template, text=render(template, markup, zone, **values).decode())


def render(template: str, markup: Markup, zone: str, **values: Any) -> bytes:
    """HTML shows the rules' text through the macro in `text.html`, and Markdown through `markdown`. Both escape it."""

    def runs(text: str) -> list[str]:
        """Every second one is bold."""
        return [markup.on_paper(run, zone) for run in text.split(BOLD)]

    def markdown(text: str) -> str:
        line = " ".join("**".join(_PUNCTUATION.sub(r"\\\g<0>", run) for run in runs(text)).split())
        return _LIST_MARK.sub(r"\1\\\2", line)

    out = io.BytesIO()
    # A piece at a time: as one string, a single emoji would make a page of photos take four times the memory.
    for piece in _templates().get_template(template).generate(runs=runs, markdown=markdown, **values):
        out.write(piece.encode())
    return out.getvalue()
