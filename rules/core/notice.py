"""What the rules say, and to whom."""

from typing import Literal

from rules.core.model import Model
from rules.core.seats.naming import SeatName

Style = Literal["primary", "secondary", "success", "danger"]
OUTDATED = "outdated"  # in place of the prompt on a card from before an upgrade. Its buttons show what is owed now


class Section(Model):
    title: str
    lines: list[str]


class Picture(Model):
    kind: str  # names a module in both rules.views and bot.pictures
    data: str
    alt: str

    @classmethod
    def of(cls, view: Model, alt: str) -> "Picture":
        data = view.model_dump_json(exclude_defaults=True)
        return cls(kind=type(view).__module__.rpartition(".")[2], data=data, alt=alt)


class File(Model):
    name: str
    text: str
    base64: bool = False  # `text` encodes a file that is not text


class Card(Model):
    """One message's worth of plain text. A card too long for one is split into pages."""

    title: str
    lines: list[str] = []
    sections: list[Section] = []
    colour: int | None = None
    picture: Picture | None = None
    file: File | None = None


class Audience(Model):
    """The GM is in every audience."""

    everyone: bool = False
    seats: list[SeatName] = []


EVERYONE = Audience(everyone=True)
GM = Audience()


def only(*seats: str) -> Audience:
    return Audience(seats=list(seats))


class Button(Model):
    key: str
    label: str
    style: Style


class Ask(Model):
    """A prompt as a message shows it."""

    prompt: str
    line: str
    buttons: list[Button]
    menu: str = ""
    owner: str = ""  # tells its buttons from another prompt's of the same label


class Notice(Model):
    audience: Audience
    card: Card
    asks: list[Ask] = []
    pings: list[int] = []
    reminder: bool = False  # members may mute these
    slot: str = ""  # it takes the place of the last post with this name, which is edited
    small_print: str = ""  # for the record, and hidden until it is tapped
    chronicle: bool = False  # stands for the chronicle, which is written when it is sent
    digest: bool = False  # sums up a round
    story: bool = False  # its words and photo are stored apart, and looked up when it is sent
    write_up: str = ""  # the battle that it has a button to write up
    author: int | None = None  # of its story
    # The byline: the entry, who made it, the seat they stood in for, and any dice thrown by hand.
    entry: str = ""
    member: int | None = None
    for_seat: str | None = None
    table_dice: str = ""

    def reaches(self, seat: str | None, gm: bool) -> bool:
        return gm or self.audience.everyone or seat in self.audience.seats
