"""A link from a roster to the site where its list is kept."""

from typing import Annotated

from pydantic import HttpUrl, ValidationError

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.state import State
from rules.core.words.text import command

_LONGEST = 512  # Discord's limit for a button's link


class Link(Action[State]):
    """Put a link to your list's own site on your roster."""

    kind = "campaign link"
    phases = ("lobby", "live")
    secret = True

    url: Annotated[str, Option("The address, starting https://, or none to take it off", most=_LONGEST)]

    def apply(self, state: State, ctx: Context) -> None:
        audience = only(ctx.seat) if ctx.rules.fog_of_war else EVERYONE
        if self.url.lower() == "none":
            state.seats[ctx.seat].link = ""
            ctx.tell(audience, Card(title=f"The roster of {ctx.seat} has no link"))
            return
        address = _address(self.url)
        state.seats[ctx.seat].link = str(address)
        lines = [f"{command('roster')} now has a button that opens {address.host}."]
        ctx.tell(audience, Card(title=f"The roster of {ctx.seat} has a link", lines=lines))


def _address(typed: str) -> HttpUrl:
    try:
        address = HttpUrl(typed.strip("<>"))
    except ValidationError:
        raise Refused(
            "That is not a web address. Copy it whole from your browser, with https:// at its start."
        ) from None
    if address.username or address.password or "." not in (address.host or "") or len(str(address)) > _LONGEST:
        raise Refused("Discord can't open that address. Use the site's own link for sharing the list.")
    return address
