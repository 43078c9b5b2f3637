"""Pages of HTML that stand alone, to keep or to print."""

from functools import cache
from typing import TYPE_CHECKING, Any

from bot.ui.markup import Markup
from rules.core.notice import File
from rules.core.words.text import BOLD

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _templates() -> "Environment":
    # Imported on first use, as start-up would wait for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(loader=PackageLoader("bot.ui"), autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def page(template: str, markup: Markup, zone: str, **values: Any) -> File:
    """A template shows the rules' text through the macro in `text.html`, which escapes it."""

    def runs(text: str) -> list[str]:
        """Every second one is bold."""
        return [markup.on_paper(run, zone) for run in text.split(BOLD)]

    return File(name=template, text=_templates().get_template(template).render(runs=runs, **values))
