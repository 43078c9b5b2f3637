"""The campaign's printed charts and figures."""

from typing import Literal

SMALLEST = 500  # a battle, in points
LARGEST = 2500
BUILDERS = 300
CEASEFIRES = 2
LOCALS = "locals"

Structure = Literal["Power Station", "Shield Generator", "Manufactorum", "Bastion"]
# What each does, for a number that is 1 next to the structure and D3 on its own hex.
STRUCTURES: dict[str, tuple[str, str]] = {
    "Power Station": (
        "terrain piece",
        "Power for {} (6 by 6 inches): a single unit in such a piece re-rolls its missed shots.",
    ),
    "Shield Generator": (
        "terrain piece",
        "Shields on {} (6 by 6 inches), picked when deployment ends: nothing moves or fires through. A shield is "
        "armour 12, falls to any penetrating hit, and may cover your own units in your deployment zone.",
    ),
    "Manufactorum": ("destroyed unit", "Replace {} at once, into reserve. Structures can't be replaced."),
    "Bastion": ("dilapidated bastion", "Place {} anywhere on the table during deployment."),
}
PURPOSES = {
    "Power Station": "re-roll shots",
    "Shield Generator": "block terrain",
    "Manufactorum": "replace losses",
    "Bastion": "deploy bastions",
}

PEOPLES_HERO = "People's Hero"
IRON_DIPLOMAT = "Iron Diplomat"
WARRIOR_KING = "Warrior King"
TRUSTED_ALLY = "Trusted Ally"
REVERED_HERO = "Revered Hero"
TACTICAL_GENIUS = "Tactical Genius"
HERO_ADVANCES = (PEOPLES_HERO, IRON_DIPLOMAT, WARRIOR_KING, TRUSTED_ALLY, REVERED_HERO, TACTICAL_GENIUS)
ADVANCES: dict[str, tuple[str, ...]] = {
    "Field Craft": ("Infiltrate", "Move Through Cover or Skilled Rider", "Stealth", "Scouts", "Fleet", "Fearless"),
    "Melee": ("Feel No Pain", "Furious Charge", "Counter Attack", "Hit and Run", "Shred", "Preferred Enemy"),
    "Gunnery": ("Night Vision", "Relentless", "Split Fire", "Tank Hunters", "Interceptor", "Monster Hunter"),
    "Vehicle Crew": (
        "+1 BS",
        "Skyfire",
        "Re-roll Dangerous Terrain",
        "Ignore Shaken",
        "It Will Not Die",
        "+1 AV",
    ),
    "Hero": HERO_ADVANCES,
}
EFFECTS = {
    "Skyfire": "For one weapon that is neither blast nor template.",
    "+1 AV": "On every facing, up to 14.",
    PEOPLES_HERO: "10% off one hired PDF unit, when this hero is in the battle. Several such heroes add up.",
    IRON_DIPLOMAT: "10% off allies hired from one codex, when this hero is in the battle.",
    WARRIOR_KING: "D6 × 5 GP at the end of each round, while this hero can be fielded.",
    TRUSTED_ALLY: "Borrow one unit of another player's for a battle, for half its points in GP.",
    REVERED_HERO: "Costs 10% more, and gains a banner bearer, played as Jarren Kell with this hero as Creed.",
    TACTICAL_GENIUS: "One strategic asset, at 20% more in a battle where it is used. An Apocalypse template "
    "becomes a large blast.",
}
ASSETS = ("Ambush", "Camouflage", "Recon", "Orbital Bombardment", "Blind Barrage", "Scheduled Bombardment")
ATTRIBUTES = {
    "WS": "Weapon Skill",
    "BS": "Ballistic Skill",
    "S": "Strength",
    "T": "Toughness",
    "W": "Wounds",
    "I": "Initiative",
    "A": "Attacks",
    "LD": "Leadership",
}

TRAITS: dict[str, tuple[str, ...]] = {
    "Command": (
        "Inspiring Presence",
        "Intimidating Presence",
        "The Dust of a Thousand Worlds",
        "Master of the Vanguard",
        "Target Priority",
        "Coordinated Assault",
    ),
    "Personal": (
        "Master of Defence",
        "Master of Offence",
        "Master of Manoeuvre",
        "Legendary Fighter",
        "Tenacity",
        "Immovable Object",
    ),
    "Strategic": (
        "Conqueror of Cities",
        "Night Attacker",
        "Master of Ambush",
        "Strategic Genius",
        "Divide to Conquer",
        "Princeps of Deceit",
    ),
}


def per_cent(number: int, share: int) -> int:
    """A share of a number, rounded up."""
    return -(-number * share // 100)
