"""Working out a correction that a member has asked for."""

import hashlib
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property

from rules.campaigns import heavy, history
from rules.campaigns.corrections import consent, preview, targets
from rules.campaigns.corrections.effects import Effects, effects
from rules.campaigns.corrections.targets import ADJUST, FOR_GOOD
from rules.campaigns.history import Viewer
from rules.core.battles.fighting import DRAW, claim
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Audience, Card, Section, only
from rules.core.rolls import Loaded, Secret
from rules.core.seats.renaming import Renaming
from rules.core.undo import replay
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry, Standing, standing
from rules.core.undo.replay import Rewound
from rules.core.words.names import find, match
from rules.storage.journal import Journal, Snapshot

_SHALLOW = 10  # entries


@dataclass
class Replay:
    """The play that a correction goes over again."""

    journal: Journal
    base: Snapshot
    entries: list[Entry]
    undo: Undo

    @cached_property
    def was(self) -> Standing:
        return standing(self.journal.undos)

    @cached_property
    def will(self) -> Standing:
        return standing([*self.journal.undos, ("", self.undo)])

    def trials(self) -> list[Rewound]:
        """Without the campaign's secret, so that nobody can read a coming die off a preview."""
        low = self._run(Loaded(highest=False))
        return [low, self._run(Loaded(highest=True))] if low.unrolled else [low]

    def for_real(self, trials: list[Rewound]) -> Rewound:
        return self._run(Secret(self.journal.secret)) if trials[0].unrolled else trials[0]

    def seen_by(self, viewer: Viewer, trials: list[Rewound]) -> Effects:
        return effects(viewer, self.entries, self.was, self.will, trials)

    def _run(self, dice: Secret) -> Rewound:
        position = self.journal.position
        now = position.state
        rewound = replay.rewind(position, self.journal.state(self.base), self.entries, self.was, self.will, dice)
        after = rewound.state
        if why := rewound.dropped.get(self.undo.target):
            raise Refused(f"That result can't be applied there: {why}")
        fallen = {entry.kind for entry in self.entries if entry.label in rewound.dropped}
        if (after.gm, after.deputies) != (now.gm, now.deputies) or fallen.intersection(FOR_GOOD):
            raise Refused(f"That would also take back a change of GM or deputy, which can't be undone. {ADJUST}")
        if position.rules.era(after) != position.rules.era(now):
            raise Refused(f"Without that entry play would have moved on, and revealed secrets. {ADJUST}")
        return rewound


@dataclass(frozen=True)
class Plan:
    replay: Replay
    trials: list[Rewound]
    asker: int
    named: str  # the entry that was asked about: the target, or a report of its battle
    target: Entry
    audience: Audience
    preview: Card
    waiting: list[str] | None  # as in UndoRequest; None if nobody need agree

    @property
    def journal(self) -> Journal:
        return self.replay.journal

    @property
    def winner(self) -> str | None:
        return self.replay.undo.winner

    @property
    def digest(self) -> str:
        """Of what the asker is shown, and so of nothing that they may not know."""
        shown = self.preview.model_copy(update={"sections": self.preview.sections[:-1]})
        return hashlib.blake2s(shown.model_dump_json().encode(), digest_size=8).hexdigest()

    @property
    def listener(self) -> Viewer:
        """What is announced holds only what its audience may know, whoever asked for it."""
        if self.audience == GM:
            return Viewer.of(self.journal, self.journal.campaign.members[self.asker].user)
        return Viewer(self.journal, next(iter(self.audience.seats), None), False)

    def announcement(self, trials: list[Rewound], *, done: bool) -> Card:
        found = self.replay.seen_by(self.listener, trials)
        sections = preview.sections(found, [trial.state for trial in trials], done=done)
        return Card(title=self.listener.heading(self.target), lines=_as_asked(self.replay), sections=sections)


async def plan(journal: Journal, user: int, label: str | None, winner: str | None) -> Plan:
    """The undo of an entry, or of the member's last action. With `winner`, its battle's result is replaced instead."""
    key = journal.campaign.key_of(user)
    if key is None:
        raise Refused("You are not playing in this campaign, so you have nothing to undo.")
    index = history.find(journal, user, label) if label else targets.last_move(journal, user)
    (target,) = await journal.entries([index])
    targets.check_target(journal, user, target)
    named = target.label
    battle = None
    if winner is not None:
        target, result = await targets.result_of(journal, target)
        battle = result.battle
        # The replay needs the side as it was called then.
        sides = dict(zip(journal.position.state.with_present_names(result).sides, result.sides, strict=True))
        if not find(winner, result.sides):
            winner = sides.get(match(winner, [*sides, DRAW], "side in that battle"), DRAW)
        winner = find(winner, result.sides) or DRAW
        if winner == (result.winner or DRAW):
            raise Refused(f"That battle already stands as {claim(result.winner)}.")
    async with turn_for(journal, target.label):
        base, entries = await targets.replay_from(journal, target)
        if targets.in_fog(journal, user):
            targets.check_not_adjusted(journal, entries, journal.campaign.seat_of(user))
        renamed = Renaming.among(target.memory)
        back = renamed.back if renamed else None
        undo = Undo(target=target.label, winner=winner, battle=battle, start=entries[0].label, renaming=back)
        return await heavy.run(_work_out, Replay(journal, base, entries, undo), user, key, named, target)


def turn_for(journal: Journal, label: str) -> AbstractAsyncContextManager[None]:
    """Taking back a recent move should not wait behind a chronicle."""
    replayed = journal.length - targets.first_replayed(journal, label)
    return heavy.turn(brief=replayed <= _SHALLOW)


def _work_out(replaying: Replay, user: int, key: int, named: str, target: Entry) -> Plan:
    journal = replaying.journal
    viewer = Viewer.of(journal, user)
    winner = replaying.undo.winner
    trials = replaying.trials()
    after = [trial.state for trial in trials]
    found = replaying.seen_by(viewer, trials)
    audience = _audience(replaying, trials, target)
    waiting = consent.second_person(found, key, target)
    lines = _as_asked(replaying)
    if waiting is not None:
        if not audience.everyone:
            raise Refused("Undoing that needs a second person, and it is secret. Ask the GM to undo it.")
        lines.append(f"{consent.who(waiting, journal.campaign.is_gm(user))} must agree.")
    if audience.everyone and not target.public:
        lines.append("It set off play in public, so everyone is told.")
    sections = [*preview.sections(found, after), Section(title="Then owed", lines=preview.newly_owed(viewer, after))]
    card = Card(title=f"{'Correct' if winner else 'Undo'} {viewer.heading(target)}?", lines=lines, sections=sections)
    return Plan(replaying, trials, key, named, target, audience, card, waiting)


def _as_asked(replaying: Replay) -> list[str]:
    state = replaying.journal.position.state
    renaming = replaying.undo.renaming
    if renaming and renaming.old in state.seats:
        return [f"{renaming.old} is called {renaming.new} again."]
    if replaying.undo.winner is None:
        return []
    winner = state.present_name(replaying.undo.winner)
    return [f"The result becomes {claim(None if winner == DRAW else winner)}."]


def _audience(replaying: Replay, trials: list[Rewound], target: Entry) -> Audience:
    """Those who saw the original, or everyone if anything that everyone has seen would change."""
    journal = replaying.journal
    if target.public or replaying.seen_by(Viewer(journal, None, False), trials).noticeable:
        return EVERYONE
    if journal.position.rules.fog_of_war:
        return only(target.seat) if target.seat else GM
    return journal.position.state.with_present_names(target.notices[0].audience) if target.notices else EVERYONE
