"""One move's rows, and what the campaign and the caller learn once they are saved."""

import secrets
from collections.abc import Mapping

from rules.campaigns.callers import Played
from rules.campaigns.story import digest
from rules.core.engine import Move, Outcome
from rules.core.notice import EVERYONE, Card, Notice
from rules.core.story.telling import Telling
from rules.core.undo.adjust import Adjust
from rules.core.undo.corrections import Undo
from rules.storage import store, stories
from rules.storage.campaign import Base, Campaign, Member, Post, headline

# Of one base. They can't be read if it is damaged, and more would save little room.
MOST_FOLLOWERS = 9


class Draft:
    """A move that the rules allow, with its rows. The campaign knows nothing of it until they are committed."""

    def __init__(self, campaign: Campaign, move: Move, outcome: Outcome, members: Mapping[int, Member]) -> None:
        self._campaign = campaign
        self._move = move
        self._outcome = outcome
        self._members = members
        before = campaign.state if campaign.members else None
        public = [notice for notice in outcome.notices if notice.audience.everyone]
        if before and before.phase == "live" and outcome.position.state.phase == "ended":
            public.append(Notice(audience=EVERYONE, card=Card(title="The chronicle"), chronicle=True))
        if before and not isinstance(move.action, Undo):
            _add_digest(public, digest.card(campaign.rules, before, outcome.position.state))
        self._posts = [Post(secrets.token_hex(10), notice) for notice in public]
        self._base = _next_base(campaign.base, move, outcome)
        against = self._base.snapshot if self._base.followers else None
        self.rows = store.members(campaign.id, members) + store.entry(
            campaign.id, outcome, self._posts, before, against
        )
        if isinstance(move.action, Telling):
            self.rows.append(stories.written(campaign.id, move.action, outcome))

    def committed(self) -> Played:
        campaign = self._campaign
        move = self._move
        posts = self._posts
        is_gm = campaign.state.is_gm(move.member)
        campaign.position = self._outcome.position
        campaign.base = self._base
        campaign.text_size += sum(map(len, self._outcome.texts.values()))
        campaign.members.update(self._members)
        campaign.posts += posts
        campaign.latest = headline(posts) or campaign.latest
        seat = self._outcome.seat or campaign.state.seat_of(move.member)
        private = [each for each in self._outcome.notices if not each.audience.everyone and each.reaches(seat, is_gm)]
        own = [each for each in private if seat in each.audience.seats or not each.audience.seats]
        # An adjustment names its maker anyway, so only a game with secrets need hide the command's options.
        secret = move.action.secret and (campaign.rules.keeps_secrets or not isinstance(move.action, Adjust))
        # A GM may read every seat's notices, but is shown them here only if there is nothing else to show.
        return Played(campaign, own if own or posts else private, posts, secret)


def _next_base(base: Base | None, move: Move, outcome: Outcome) -> Base:
    # A correction rewrites the states before it, and the base may be one of them.
    if base is None or base.followers == MOST_FOLLOWERS or isinstance(move.action, Undo):
        return Base(outcome.position.snapshot)
    return Base(base.snapshot, base.followers + 1)


def _add_digest(public: list[Notice], card: Card | None) -> None:
    """Before the last card, which opens the next round. Its buttons should end up at the foot of the screen."""
    if card:
        public.insert(len(public) - 1, Notice(audience=EVERYONE, card=card, digest=True))
