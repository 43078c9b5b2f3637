"""A rule file said back in plain sentences. Each says one thing, so two files compare sentence by sentence."""

from collections.abc import Iterator

from rules.core.house.rewards import in_words
from rules.core.notice import Section
from rules.core.words.text import bold, count, listing
from rules.games.club.rulebook.checks import FEWEST, OPPONENTS, Rulebook
from rules.games.club.rulebook.parts import Battles, Claim, Round, Territory

_REPEATS = {
    "any": "You may play the same opponent again.",
    "not twice running": "You may not play the same opponent twice running.",
    "once a round": "You may play each opponent once a round.",
    "once": "You may play each opponent once.",
}
_OPPONENTS = {
    "anyone": "You may play anyone.",
    "other teams": "You play only the other teams.",
    "own team": "You play only your own team.",
}
PAIRINGS = {
    "free": "Arrange your own games.",
    "swiss": "The bot pairs players who are close in the table (Swiss).",
    "round robin": "The bot pairs everyone with everyone in turn.",
    "gm": "The GM pairs the games.",
    "none": "There are no games, unless the GM pairs one.",
}
STAKES = {
    "none": "",
    "unclaimed": "The winner takes an unclaimed territory, or a held one once none is left.",
    "held": "The winner takes a territory that one of the sides holds.",
    "any": "The winner takes a territory, held or unclaimed.",
}
_LADDERS = {
    "leapfrog": "A lower winner moves to just above the loser.",
    "swap": "A lower winner swaps places with the loser, and a higher winner climbs one.",
}


def sections(book: Rulebook) -> list[Section]:
    parts = {
        "Players": _players(book),
        "Battles": _battles(book.battles),
        "Rounds": _rounds(book),
        "Claims": map(_claim, book.claims),
        "Territories": _territories(book),
        "Tables": _tables(book),
        "Standings": _standings(book),
    }
    found = (Section(title=title, lines=list(lines)) for title, lines in parts.items())
    return [section for section in found if section.lines]


def sentences(book: Rulebook) -> list[str]:
    return [line for section in sections(book) for line in section.lines]


def _players(book: Rulebook) -> Iterator[str]:
    yield f"These are the rules of {book.name}{f', for {book.game}' if book.game else ''}."
    if book.teams:
        yield f"The teams are {listing(book.teams)}. A team's figures are the sum of its members'."
    if book.counters:
        yield f"Everyone starts with {in_words(dict(book.counters))}."


def _battles(part: Battles) -> Iterator[str]:
    def limit(number: int, noun: str, rest: str) -> str:
        return f"{count(number, noun) if number else f'Any number of {noun}s'} {rest}."

    said = {
        "scores": f"Each side reports its {listing(part.scores)}." if part.scores else "No scores are reported.",
        "win": f"A win gives {in_words(part.win)}.",
        "draw": f"A draw gives {in_words(part.draw)}.",
        "loss": f"A loss gives {in_words(part.loss)}.",
        "bye": f"A bye gives {in_words(part.bye or {})}.",
        "roll": f"After a battle each player rolls on {part.roll}.",
        "per_round": limit(part.per_round, "game", "a round can earn you something"),
        "per_campaign": limit(part.per_campaign, "game", "in the campaign can earn you something"),
        "challenges": limit(part.challenges, "challenge", "a round can come from each player"),
        "repeats": _REPEATS[part.repeats],
        "opponents": _OPPONENTS[part.opponents],
        "guests": f"You may play {count(part.guests, 'game')} a round against a guest.",
    }
    return (sentence for key, sentence in said.items() if key in part.model_fields_set)


def _rounds(book: Rulebook) -> Iterator[str]:
    if not book.rounds:
        yield f"There is one endless round. {PAIRINGS['free']}"
    for number, (written, stage) in enumerate(zip(book.rounds, book.stages, strict=False), 1):
        yield _round(number, written, stage)


def _round(number: int, written: Round, stage: Round) -> str:
    length = "rounds until all have met" if stage.until_all_have_met else count(stage.repeat or 1, "round")
    ends = f"of {stage.lasts}" if stage.lasts else "ended by the GM"
    said = [f"{bold(stage.name or f'Part {number}')}: {length}, {ends}.", stage.note, PAIRINGS[stage.pairing]]
    if stage.pairing == "swiss" and stage.bye is None:
        said.append("A bye gives what a win does.")
    if stage.everyone:
        said.append(f"As a round begins, everyone gets {in_words(stage.everyone)}.")
    return " ".join(filter(None, [*said, STAKES[stage.stake], *_battles(written)]))


def _claim(claim: Claim) -> str:
    said = [f"{bold(claim.name)} gives {in_words(claim.gives)}." if claim.gives else f"{bold(claim.name)}."]
    if claim.roll:
        said.append(f"Roll on {claim.roll}.")
    if claim.after:
        said.append(f"Tick it after a {claim.after}.")
    if claim.limit:
        said.append(f"Once a {claim.limit}.")
    if claim.approve:
        said.append("The GM approves it.")
    return " ".join(said)


def _territories(book: Rulebook) -> Iterator[str]:
    if book.map.deal:
        yield f"Each player is dealt {count(book.map.deal, 'territory', 'territories')} at random."
    if book.map.held_by == "team":
        yield "Teams hold the territories, and their members share the income."
    if book.map.adjacent:
        which = "Any territory" if book.map.adjacent == "always" else "A held territory"
        yield f"{which} can be attacked only from next to it, unless you hold none."
    if book.map.declined == "loses stake":
        yield "Declining a challenge gives its stake to the challenger."
    for name, each in book.territories.items():
        said = [f"{bold(name)}{f' × {each.copies}' if each.copies > 1 else ''}.", *territory(each)]
        if each.owner:
            said.append(f"It starts with {each.owner}.")
        if each.links:
            said.append(f"Next to {listing(each.links, most=60)}.")
        yield " ".join(said)


def territory(each: Territory) -> Iterator[str]:
    if each.income:
        yield f"Yields {in_words(each.income)} a round."
    if each.worth != 1:
        yield f"Counts as {each.worth}."
    if each.safe:
        yield "Safe from attack once held."
    if each.note:
        yield each.note


def _tables(book: Rulebook) -> Iterator[str]:
    for name, table in book.tables.items():
        for roll, outcome in table.results.items():
            gives = f" It gives {in_words(outcome.gives)}." if outcome.gives else ""
            yield f"{bold(name)}, {roll} on {table.dice}: {outcome.text}{gives}"


def _standings(book: Rulebook) -> Iterator[str]:
    table = book.standings
    if table.ladder:
        yield f"The ladder starts in the order of joining. {_LADDERS[table.ladder]}"
    else:
        figures = [f"opponents' mean {table.by[0]}" if each == OPPONENTS else each for each in table.by]
        yield f"Players rank by {', then '.join(figures)}. Those still level share the place."
    if table.reach:
        yield f"You may play anyone within {count(table.reach, 'place')} of you."
    if table.each_round:
        yield "Each round has a winner too."
    for title, figure in table.awards.items():
        yield f"The award {bold(title)} is for the {figure if figure.startswith(FEWEST) else f'most {figure}'}."
    for figure, target in table.ends_at.items():
        yield f"The campaign ends when a {'team' if book.teams else 'player'} has {target} {figure}."
