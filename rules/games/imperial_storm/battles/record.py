"""What is kept of a published battle, so that its result can be corrected."""

from rules.core.battles import record as played
from rules.core.context import Context
from rules.core.model import Model
from rules.core.state import Settled
from rules.games.imperial_storm.battles.aftermath import Outcome
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.state import Contact, Published, Team, War

MOST_KEPT = 25  # as many as a menu holds
_OF_A_TEAM = {"forces", "ships", "wings", "squadrons", "seen", "convoys_gone"}


class Scene(Model):
    """The fields of `War` that a result reads or changes, as they were just before it."""

    turn: int
    control: dict[str, str]
    teams: dict[str, Team]
    neutral: Team
    convoys: dict[str, str]
    captured: list[str] = []
    contacts: dict[str, Contact]


class Record(Model):
    """It is kept with the campaign's texts, so that snapshots do not grow with every battle."""

    region: str
    scene: Scene
    outcome: Outcome

    @classmethod
    def of(cls, war: War, published: Published) -> "Record":
        return cls.model_validate_json(war.texts[published.record])

    def store(self, war: War) -> str:
        return war.texts.put(self.model_dump_json())

    def restaged(self, war: War) -> War:
        """A war to play the result on again, which shares nothing that a result changes."""
        return war.model_copy(update=dict(self.scene.model_copy(deep=True)))


def keep(war: War, region: str, outcome: Outcome, ctx: Context) -> str:
    """Called just before the result is applied. Returns the id by which the battle is written up."""
    contact = war.contacts[region]
    sides = {seat: side.model_copy(update={"tactics": {}}) for seat, side in contact.sides.items()}
    scene = Scene(
        turn=war.turn,
        control=war.control,
        teams={seat: Team.model_validate(war.teams[seat].model_dump(include=_OF_A_TEAM)) for seat in sides},
        neutral=war.neutral,
        convoys=war.convoys,
        contacts={region: Contact(id=contact.id, sides=sides, battle=True)},
    )
    record = Record(region=region, scene=scene, outcome=outcome)
    war.results.append(Published(id=contact.id, region=region, turn=war.turn, record=record.store(war)))
    del war.results[:-MOST_KEPT]
    seats = {name: name if name in war.seats else None for name in units.sides_at(war, region)}
    result = Settled(battle=_id(war.results[-1]), title=f"the battle of {region}", sides=seats, winner=outcome.winner)
    played.add(war, result, ctx, _headline(region))
    return result.battle


def correct_winner(war: War, published: Published, winner: str | None) -> None:
    played.correct(war, _id(published), winner, _headline(published.region))


def _id(published: Published) -> str:
    """In the core's record. The teams that fought are shown it, so it must not count other teams' battles."""
    return f"{published.region}, turn {published.turn}"


def _headline(region: str) -> str:
    return f"The battle of {region}"
