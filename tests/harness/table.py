"""A campaign played on the engine alone, with no Discord and no database."""

from datetime import UTC, datetime, timedelta
from typing import Literal, get_args, get_origin

from rules.core import engine
from rules.core.action import field_type, options
from rules.core.lifecycle import Create, Start
from rules.core.prompt import DICE
from rules.core.ref import Choice
from rules.core.seats.seating import Join
from rules.core.time.clock import Tick
from rules.core.time.timers import next_tick
from rules.core.undo.adjust import Adjust
from rules.core.words.text import BOLD, MARK

GM = "GM"
START = datetime(2027, 1, 4, 12, tzinfo=UTC)


def plain(text):
    return MARK.sub(lambda found: found[2], str(text)).replace(BOLD, "")


def words(card):
    sections = (line for section in card.sections for line in (section.title, *section.lines))
    return plain("\n".join((card.title, *card.lines, *sections)))


class Table:
    """Members go by the name of the seat that they joined, or by GM. Any other name is an outsider."""

    def __init__(self, rules, *seats, seed=0, start=True, **create):
        self.rules, self.now, self.secret = rules, START, str(seed).encode()
        self.keys = {GM: 1}
        creating = Create.parse({"name": "Test", **create})
        self.last = engine.create(rules, creating, 1, self.now, self.secret)
        self.notices = list(self.last.notices)
        self.moves = [(engine.Move(creating, self.now, 1), self.last)]
        for seat in seats:
            self.do(seat, Join, name=seat)
        if start:
            self.do(GM, Start)

    @property
    def state(self):
        return self.last.position.state

    @property
    def prompts(self):
        return list(self.last.position.prompts_with(self.state.seats))

    @property
    def said(self):
        """Everything that the last move announced."""
        return "\n".join(words(notice.card) for notice in self.last.notices)

    def key(self, who):
        return self.keys.setdefault(who, len(self.keys) + 1)

    def view(self, who):
        return self.rules.view(self.state, self.state.seat_of(self.key(who)), self.key(who) == self.state.gm)

    def do(self, who, action, /, *, for_=None, dice=None, **values):
        return self._play(engine.Move(action.parse(values), self.now, self.key(who), for_, dice))

    def owed_by(self, seat):
        """The labels of the buttons that a seat, or the GM, is being waited on for."""
        owed = (p for p in self.prompts if not p.optional and (seat in p.seats or (seat == GM and not p.seats)))
        return [answer.label for prompt in owed for answer in prompt.answers]

    def press(self, who, label, /, **form):
        seat = self.state.seat_of(self.key(who))
        open_to = (p for p in self.prompts if seat in p.seats or (who == GM and p.gm) or not (p.seats or p.gm))
        answers = [answer for prompt in open_to for answer in prompt.answers if answer.label == label]
        assert answers, f"{who} has no button {label!r}, only {self.owed_by(who)}"
        return self.do(who, answers[0].action, **{**answers[0].values, **form})

    def skip(self, **time):
        """Let time pass, ticking at each moment that matters."""
        until = self.now + timedelta(**time)
        while (at := next_tick(self.state)) is not None and at <= until:
            self.now = max(self.now, at)
            self._play(engine.Move(Tick.at(self.state, self.now), self.now))
            assert next_tick(self.state) != at, "a tick left the clock where it was"
        self.now = until

    def outage(self, **time):
        """Let time pass with the bot down, then tick once."""
        self.now += timedelta(**time)
        return self._play(engine.Move(Tick.at(self.state, self.now), self.now))

    def answer_at_random(self, rng, prompt, answers=None):
        """Press one of a prompt's buttons, and fill its form from the suggestions. The rules may refuse it."""
        answer = rng.choice(list(answers or prompt.answers))
        seat = rng.choice(prompt.seats) if prompt.seats else None
        members = self.state.seats[seat].members if seat else []
        who = next((name for name, key in self.keys.items() if key in members), GM)
        form = {name: self.any_value(rng, who, seat, answer.action, name) for name in answer.ask if name != DICE}
        return self.do(who, answer.action, for_=None if members else seat, **{**answer.values, **form})

    def adjust_at_random(self, rng):
        """The GM sets some fact to some value. The rules may refuse it."""
        fact = rng.choice([each for each in self.rules.facts(self.state) if each.adjustable])
        value = rng.choice(list(fact.choices) or ["0", "1", "+1", "-1", "+7", "250"])
        return self.do(GM, Adjust, seat=fact.seat, what=fact.what, value=value, reason="A test")

    def any_value(self, rng, who, seat, action, name):
        option, kind = options(action)[name], field_type(action, name)
        if option.suggest and (offered := list(option.suggest(self.view(who), seat, {}))):
            picked = rng.choice(offered)
            return picked.value if isinstance(picked, Choice) else picked
        if get_origin(kind) is Literal:
            return rng.choice(get_args(kind))
        return {bool: rng.random() < 0.5, int: rng.randrange(6), str: f"Name {rng.randrange(100)}"}.get(kind)

    def _play(self, move):
        self.last = engine.play(self.last.position, move, self.secret)
        self.notices += self.last.notices
        if self.last.entry:
            self.moves.append((move, self.last))
        return self.last
