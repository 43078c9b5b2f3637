"""Every command that takes a file, given rubbish and given files past the limits."""

import gzip
import io
import random
import re
import subprocess
import sys
import zipfile

import pytest

from rules.core.action import field_type, options
from rules.core.model import Refused
from rules.core.upload import MOST_BYTES, Upload
from rules.games.registry import RULESETS
from rules.storage import archive
from tests.harness.table import GM, Table

EXTENSIONS = ("csv", "toml", "json", "ros", "rosz", "txt")
WORDS = re.findall(
    r"[^ \n]+",
    """name type points role symbols home hex terrain cost faction ship skill roll income gang gangers roster forces
    selections costs pilots upgrades system region Pilot Rebels Empire unit A1 city yes -1 0 3 250 1e9 null true""",
)


def readers():
    """For each command that takes a file, a function that gives it one."""
    for rules in RULESETS.values():
        yield lambda file, rules=rules: Table(rules, start=False, file=file)
        seat = "Ours" if rules.seating.founded else Table(rules, start=False).state.playing[0]
        for action in rules.actions:
            for field in (name for name in options(action) if field_type(action, name) is Upload):

                def read(file, table=Table(rules, seat, start=False), action=action, field=field, seat=seat):  # noqa: B008
                    before = table.last
                    try:
                        table.do(GM if action.by == "gm" else seat, action, **{field: file})
                    finally:
                        table.last = before

                yield read


def rubbish(rng):
    """Text in the shape of one of the formats, made of the words that they use."""
    word = lambda: rng.choice(WORDS)  # noqa: E731

    def json(depth):
        kind = rng.randrange(5 if depth < 4 else 2)
        if kind < 2:
            return rng.choice([f'"{word()}"', "3", "-1", "1e999", "null", "true"])
        items = [json(depth + 1) for _ in range(rng.randrange(4))]
        return f"[{','.join(items)}]" if kind == 2 else "{" + ",".join(f'"{word()}":{item}' for item in items) + "}"

    def xml(depth):
        tag = rng.choice(["forces", "force", "selections", "selection", "costs", "cost", "categories", "category"])
        inner = "".join(xml(depth + 1) for _ in range(rng.randrange(3) if depth < 5 else 0))
        return f'<{tag} name="{rng.choice(["pts", word()])}" type="{word()}" value="{word()}">{inner}</{tag}>'

    width = rng.randrange(1, 7)
    return rng.choice(
        [
            lambda: "\n".join(",".join(word() for _ in range(width)) for _ in range(rng.randrange(9))),
            lambda: (
                f"name,{rng.choice(['points', 'symbols', 'cost'])},{word()}\n"
                + "".join(f"{word()},{word()},{word()}\n" for _ in range(6))
            ),
            lambda: f'{{"{rng.choice(["gang", "roster", "pilots"])}":{json(0)},"faction":"rebel"}}',
            lambda: f"<roster>{xml(0)}</roster>",
            lambda: "\n".join(rng.choice([f"[[{word()}]]", f"[{word()}]", f"{word()} = {json(3)}"]) for _ in range(5)),
            lambda: rng.randbytes(40).decode("latin-1"),
        ]
    )()


def test_rubbish_is_read_or_refused_and_never_crashes(request):
    rng, every, refused = random.Random(0), list(readers()), 0
    for _ in range(request.config.getoption("campaigns") or 150):
        file = Upload(name=f"a.{rng.choice(EXTENSIONS)}", data=rubbish(rng).encode())
        for read in every:
            try:
                read(file)
            except Refused:
                refused += 1
    assert len(every) > 10 and refused


def bombs():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive_, archive_.open("a.ros", "w") as member:
        for _ in range(600):
            member.write(b" " * 2**20)
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    yield "rosz", packed.getvalue()
    yield "ros", f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e0 "ha">{laughs}]><roster>&e9;</roster>'.encode()
    yield "ros", b"<roster>" + b"<forces><force>" * 50_000 + b"</force></forces>" * 50_000 + b"</roster>"
    yield "json", b'{"roster":' + b"[" * 1_000_000
    yield "toml", b"a = " + b"[" * 1_000_000
    yield "toml", b"a" + b".a" * 500_000 + b" = 1"
    yield "toml", b"a" + b".a" * 60_000 + b" = 1"
    yield "csv", b"name,points,symbols,cost\n" + b"a,1,1,1\n" * 250_000
    yield "csv", b"name,points,symbols,cost\n" + b"," * 2_000_000
    yield "csv", b"name,points,symbols,cost" + b"\n" * 2_000_000
    yield "txt", b"Krag, Champion, " + b"9" * 2_000_000
    yield "csv", b"a" * (MOST_BYTES + 1)


def refuse_every_bomb():
    every = list(readers())
    for extension, data in bombs():
        for read in every:
            with pytest.raises(Refused):
                read(Upload(name=f"a.{extension}", data=data))
    with pytest.raises(Refused, match="at most 100 MiB"):
        archive.read(gzip.compress(bytes(2**20)) * 4000)


def test_files_past_the_limits_are_refused_within_500_mb_and_a_minute():
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20,) * 2)"
    run = "from tests.core.test_hostile_files import refuse_every_bomb; refuse_every_bomb()"
    done = subprocess.run([sys.executable, "-c", f"{cap}; {run}"], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr[-3000:]
