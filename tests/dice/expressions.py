"""Seeded random rolls, from the whole notation."""


def pool(rng, counts, sides, depth=0):
    count = rng.choice(counts)
    die = rng.choice(sides)
    face = lambda: rng.choice([11, 35, 66]) if die == 66 else rng.randint(1, die)  # noqa: E731
    text = f"({pool(rng, counts[:2], sides[:3], 1)})" if not depth and rng.random() < 0.15 else str(count)
    text += f"d{die}"
    reroll = f"r{face()}"
    if rng.random() < 0.25:
        text += reroll
    text += rng.choice(["", "", "!", f"{rng.choice(['kh', 'kl', 'd', 'dh'])}{rng.randint(1, count)}"])
    targets = [
        rng.choice([" {}+", " {}+", "<={}", "={}"]).format(face()) for _ in range(rng.choice([0, 0, 0, 1, 2, 3]))
    ]
    return text + "".join(targets)


def expression(rng, counts=(1, 2, 3, 5), sides=(2, 3, 6, 10, 66)):
    """Nearly always one that can be read."""
    if rng.random() < 0.1:
        attack = rng.choice(["", " with focus", " with lock", " with focus and lock"])
        defence = rng.choice(["", " with focus", " with evade", " with focus and evade"])
        return f"{rng.choice(counts)} red{attack} vs {rng.choice(counts)} green{defence}"
    text = pool(rng, counts, sides)
    for _ in range(rng.choice([0, 0, 1, 2])):
        other = rng.choice([rng.randint(1, 9), f"({pool(rng, counts, sides)})"])
        text = f"({text}){rng.choice('+-*/')}{other}"
    return f"({text})>={rng.randint(0, 12)}" if rng.random() < 0.15 else text
