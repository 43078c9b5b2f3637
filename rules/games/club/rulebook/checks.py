"""What makes a rule file playable: every name in it means something, and no rule lacks what it needs."""

from functools import lru_cache
from typing import Self

from pydantic import model_validator

from rules.core.house import files, rewards, tables
from rules.core.house.files import Mistake, check_distinct, spelled
from rules.core.words.names import find
from rules.games.club.rulebook.parts import FIRST, Battles, Parts

MOST_ON_A_MAP = 60
MOST_CARDS = 128
FEWEST = "fewest "
HEAD_TO_HEAD = "head to head"
OPPONENTS = "opponents"
RESULTS = ("games", "wins", "draws", "losses")
_RESERVED = (*RESULTS, "name", "team", "win rate", "territories", HEAD_TO_HEAD, OPPONENTS, "round", "amount", "rung")


class Rulebook(Parts):
    @model_validator(mode="after")
    def _playable(self) -> Self:
        _names(self)
        _battles(self, self.battles, self.battles.scores, "battles")
        for index, each in enumerate(self.rounds):
            _battles(
                self, each, each.scores if "scores" in each.model_fields_set else self.battles.scores, "rounds", index
            )
            each.everyone = rewards.checked(each.everyone, self.counters, ["round"], "rounds", index, "everyone")
            if each.stake != "none" and not self.territories:
                raise Mistake("there is a stake, but there are no [territories]", "rounds", index, "stake")
        tables.check(self.tables, self.counters, ["round"])
        _claims(self)
        _territories(self)
        _map(self)
        _standings(self)
        return self


# Every move needs the rules, and reading them takes longer than the move.
@lru_cache(maxsize=256)
def read(text: str, name: str = "The rule file") -> Rulebook:
    return files.read(Rulebook, text, name)


def _names(book: Rulebook) -> None:
    check_distinct(book.teams, "teams")
    check_distinct(book.counters, "counters")
    if len(book.teams) == 1:
        raise Mistake("give at least two teams, or none", "teams")
    for name in book.counters:
        if find(name, _RESERVED):
            raise Mistake(f"the bot already counts {name}, so choose another name", "counters", name)


def _battles(book: Rulebook, part: Battles, scores: list[str], *path: str | int) -> None:
    check_distinct(part.scores, *path, "scores")
    for name in part.scores:
        if find(name, [*_RESERVED, *book.counters]):
            raise Mistake(f"{name} is already a counter or a figure, so choose another name", *path, "scores")
        if not name[0].isalpha() or "," in name or ";" in name:
            raise Mistake("a score's name starts with a letter, and has no comma or semicolon", *path, "scores")
    for key in ("win", "draw", "loss", "bye"):
        if reward := getattr(part, key):
            setattr(part, key, rewards.checked(reward, book.counters, [*scores, "round"], *path, key))
    if part.roll:
        part.roll = spelled(part.roll, book.tables, "table", *path, "roll")
    if part.opponents != "anyone" and not book.teams:
        raise Mistake(f"“{part.opponents}” needs teams, at the top of the file", *path, "opponents")


def _claims(book: Rulebook) -> None:
    for index, claim in enumerate(book.claims):
        if find(claim.name, (each.name for each in book.claims[:index])):
            raise Mistake(f"the name {claim.name} is used twice", "claims", index, "name")
        if claim.after and ("," in claim.name or ";" in claim.name):
            raise Mistake("a claim that is ticked has no comma or semicolon in its name", "claims", index, "name")
        names = [*book.scores, "round"] if claim.after else ["amount", "round"]
        claim.gives = rewards.checked(claim.gives, book.counters, names, "claims", index, "gives")
        if claim.roll:
            claim.roll = spelled(claim.roll, book.tables, "table", "claims", index, "roll")
    if sum(bool(claim.after) for claim in book.claims) > 25:
        raise Mistake("at most 25 claims can be ticked with a result", "claims")


def _territories(book: Rulebook) -> None:
    linked = any(each.links for each in book.territories.values())
    most = MOST_ON_A_MAP if linked else MOST_CARDS
    if sum(each.copies for each in book.territories.values()) > most:
        raise Mistake(f"there may be at most {most} territories{' on a map' if linked else ''}", "territories")
    check_distinct(book.territories, "territories")
    single = [name for name, each in book.territories.items() if each.copies == 1]
    check_distinct([*single, *(name for name in book.places if name not in single)], "territories")
    if len(book.places) != sum(each.copies for each in book.territories.values()):
        raise Mistake("a territory has the name of another's numbered copy", "territories")
    for name, each in book.territories.items():
        path = ("territories", name)
        each.income = rewards.checked(each.income, book.counters, ["round"], *path, "income")
        each.links = [spelled(link, book.territories, "territory", *path, "links") for link in each.links]
        if name in each.links:
            raise Mistake("a territory can't link to itself", *path, "links")
        if each.copies > 1 and linked:
            raise Mistake("a map with links has no copies, so give each place its own name", *path, "copies")
        if each.income and not book.rounds:
            raise Mistake("income is paid as a round ends, and there are no [[rounds]]", *path, "income")
        if each.owner and book.map.held_by == "team" and book.teams:
            each.owner = spelled(each.owner, book.teams, "team", *path, "owner")
        elif each.owner and find(each.owner, book.teams):
            raise Mistake('for a team to own it, put held_by = "team" under [map]', *path, "owner")


def _map(book: Rulebook) -> None:
    for key in book.map.model_fields_set:
        if not book.territories:
            raise Mistake("there are no [territories]", "map", key)
    if book.map.held_by == "team" and not book.teams:
        raise Mistake("there are no teams, at the top of the file", "map", "held_by")
    if book.map.adjacent and not book.neighbours:
        raise Mistake("no territory has links, so nothing is adjacent", "map", "adjacent")
    for name in book.territories if book.map.adjacent else ():
        if name not in book.neighbours:
            raise Mistake("it has no links, so it could never be attacked", "territories", name)
    held = bool(book.map.deal) or any(each.owner for each in book.territories.values())
    for index, each in enumerate(book.rounds):
        if each.stake == "held" and not held:
            raise Mistake("nobody could hold a territory yet, so deal some under [map]", "rounds", index, "stake")
        held = held or each.stake != "none"


def _standings(book: Rulebook) -> None:
    table = book.standings
    plain = [*book.counters, *book.scores, *(f"{name} difference" for name in book.scores), *RESULTS, "win rate"]
    if book.territories:
        plain.append("territories")

    def figure(typed: str, others: list[str], *path: str) -> str:
        if typed.lower().startswith(FEWEST) and not find(typed, plain):
            return FEWEST + spelled(typed[len(FEWEST) :], plain, "figure", "standings", *path)
        return spelled(typed, [*plain, *others], "figure", "standings", *path)

    if table.ladder and table.by:
        raise Mistake("a ladder has its own order, so give either ladder or by", "standings", "by")
    if table.reach and not table.ladder:
        raise Mistake("reach is for a ladder, and there is none", "standings", "reach")
    if table.each_round and not book.rounds:
        raise Mistake("there are no [[rounds]]", "standings", "each_round")
    usual = ["wins"] if table.ladder else [*list(book.counters)[:1], "wins"]
    table.by = [figure(each, [HEAD_TO_HEAD, OPPONENTS], "by") for each in table.by or usual]
    if table.by[0] in (HEAD_TO_HEAD, OPPONENTS):
        raise Mistake(f"{table.by[0]} only breaks ties, so put another figure first", "standings", "by")
    table.awards = {title: figure(each, [], "awards", title) for title, each in table.awards.items()}
    targets = {table.by[0] if name == FIRST else name: target for name, target in table.ends_at.items()}
    table.ends_at = {spelled(name, plain, "figure", "standings", "ends_at"): each for name, each in targets.items()}
    for name, target in table.ends_at.items():
        if book.counters.get(name, 0) >= target:
            raise Mistake(f"everyone starts with that much {name}", "standings", "ends_at")
