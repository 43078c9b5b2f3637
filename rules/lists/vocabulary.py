"""The words that lists use for roles, totals and battle sizes, in the languages that builders export."""

import re
from collections.abc import Iterable
from typing import Literal

from rules.core.words.names import fold
from rules.lists.roster import ARMY, Kind, Listed

ROLES = ("HQ", "Troops", "Elites", "Fast Attack", "Heavy Support", "Dedicated Transport", "Flyer", "Lord of War")
_SLOTS = {fold(role).removesuffix("s"): role for role in ROLES} | {"transport": "Dedicated Transport"}
_SECTIONS = {
    "Character": "char, personnage, charakter, charaktere, charaktermodelle, personaje, personaggi, personaggio, "
    "キャラクター, 캐릭터",
    "Epic Hero": "epic heroes, héros épique, héros épiques, epische helden, héroes épicos, eroi epici",
    "Battleline": "ligne, linientruppen, línea de batalla, linea di battaglia, battle line, バトルライン, 전선",
    "Dedicated Transport": "transport assigné, transports assignés, angeschlossene transportfahrzeuge, "
    "transportes dedicados, trasporti appositi, 専用輸送, 전속 수송",
    "Allied": "allied unit, allies, unités alliées, verbündete einheiten, unidades aliadas, unità alleate, "
    "同盟ユニット, 동맹 유닛",
    "Other": "other datasheet, autres fiches techniques, andere datenblätter, weitere datenblätter, "
    "otras hojas de datos, altre schede tecniche, attached unit, unités attachées, unité attachée, "
    "angeschlossene einheit, angeschlossene einheiten, unidades adjuntas, unidad adjunta, unità aggregate, "
    "unità aggregata, その他のデータシート, 合流ユニット, 기타 데이터시트, 합류 유닛, configuration",
    "Vehicle": "véhicule, fahrzeug, fahrzeuge, vehículo, veicoli",
    "Infantry": "infanterie, infantería, fanteria",
    "HQ": "qg",
    "Lord of War": "lords of war",
    "Hero": "heroes",
    "Monster": "monstre",
    "Beast": "bête",
    "Mounted": "monté",
    "Swarm": "nuée",
    "Aircraft": "aérodyne",
    "Fortification": "befestigungen",
}
_HEADINGS = _SLOTS | {
    fold(spelling).removesuffix("s"): role
    for role, spellings in _SECTIONS.items()
    for spelling in (role, *spellings.split(", "))
}
_RANKS = {
    fold(rank): rank
    for rank in ("Leader", "Champion", "Ganger", "Juve", "Prospect", "Specialist", "Brute", "Hanger-on", "Hired Gun")
}
_HEROIC = {"hq", "hero", "character", "epichero", "independentcharacter", "specialcharacter"}
_CREWED = {"vehicle", "dedicatedtransport", "flyer", "aircraft", "warmachine"}
_HULL = re.compile(r"\b(?:armou?red (?:tracks|hull|feet|limbs)|wraithbone hull|titanic feet)\b", re.I)
_MACHINES = re.compile(
    r"\b(?:dreadnought|warsuit|dreadknight|helbrute|forgefiend|maulerfiend|defiler|venomcrawler|heldrake|armiger"
    r"|war dog|(?:scout|armou?red) sentinel|deff dread|killa kan|gorkanaut|morkanaut|deffkopta|war walker|dunecrawler"
    r"|ironstrider|kastelan robot|penitent engine|mortifier|(?:triarch|canoptek) (?:doom)?stalker|piranha"
    r"|(?:broadside|riptide|ghostkeel|coldstar|enforcer) battlesuit|crisis (?:\w+ )?battlesuit)s?\b",
    re.I,
)
WARLORD = (
    r"warlord|seigneur de guerre|kriegsherr|señor de la guerra|signore della guerra|generale|ウォーロード|총사령관"
)

Summary = Literal["total", "subtotal", "credits", "stash", "item", "setting"]
_SUMMARIES: dict[Summary, re.Pattern[str]] = {
    "total": re.compile(
        r"(grand|army|list|gang|roster|points?)?totals?(army|gang)?(points?|pts|cost|credits|rating|value)?"
        r"|sum|summe|gesamt(punkte)?|totale|(gang)?rating|points"
    ),
    "subtotal": re.compile(r"subtotal.*|.*subtotals?|soustotal.*|zwischensumme.*"),
    "credits": re.compile(r"(stash|gang|spare|unspent)?(credits|creds)(left|remaining|instash)?"),
    "stash": re.compile(r"(gang)?stash"),
    "item": re.compile(r"stashitem"),
    "setting": re.compile(
        r"(gang|total)?wealth|reputation|(points?|pts)(limit|left|remaining)|limit|remaining|battlesize.*"
        r"|numberofunits|commandpoints|cp|powerlevel|drops"
    ),
}
_BATTLE_SIZE = re.compile(
    r"\d?(combatpatrol|incursion|strikeforce|onslaught|patrouille|forcedefrappe|offensive|kampfpatrouille"
    r"|einsatzverband|fuerzadechoque|forzadattacco)"
)


def summary(name: str, points: int | None = None) -> Summary | None:
    """What a line is, if it only looks like a unit."""
    word = fold(name)
    for meaning, pattern in _SUMMARIES.items():
        if pattern.fullmatch(word):
            return meaning
    if word.endswith("total") and heading(word.removesuffix("total"), ARMY):
        return "subtotal"
    if word.startswith("total") and heading(word.removeprefix("total"), ARMY):
        return "subtotal"
    if _BATTLE_SIZE.fullmatch(word) and (points is None or points >= 500):
        return "setting"
    return None


def heading(text: str, kind: Kind) -> str | None:
    """The role that a section's heading names, such as `CHARACTERS` or `Attached Unit 2`."""
    word = re.sub(r"\d", "", fold(text)).removesuffix("s")
    return (_HEADINGS if kind is ARMY else _RANKS).get(word)


def looks_like_a_vehicle(name: str, gear: str) -> bool:
    """Some apps print no keywords. Only vehicles ram with a hull, and the common walkers are known by name."""
    return bool(_HULL.search(gear) or _MACHINES.search(name))


def is_slot(text: str) -> bool:
    return fold(text).removesuffix("s") in _SLOTS


def cast(row: Listed, role: str, kind: Kind, keywords: Iterable[str] = ()) -> None:
    """Give a row its role, in the usual spelling, and the flags that the role and keywords suggest."""
    if kind is ARMY:
        role = _SLOTS.get(fold(role).removesuffix("s"), role.title() if role.isupper() else role)
    if role:
        row.give(role=role)
    marks = {fold(word) for word in keywords}
    if kind is ARMY:
        marks.add(fold(role))
    if marks & _HEROIC:
        row.give(hero=True)
    if marks & _CREWED:
        row.give(vehicle=True)
