"""Discord's documented limits, several of which the simulator does not enforce."""

import re

NAME = re.compile(r"[a-z0-9_'-]{1,32}")
MARKS = re.compile("[\x01-\x04]")
SUBCOMMANDS = (1, 2)
CHOICES = 8
MODAL = 9
RADIO_GROUP = 21
CHECKBOX_GROUP = 22


def check_commands(commands):
    assert len(commands) <= 100
    for command in commands:
        if command.get("type") == 3:
            assert 1 <= len(command["name"]) <= 32 and not command.get("description"), command
            continue
        assert _definition(command, 0) <= 8000, f"/{command['name']} is too large"


def _definition(node, depth):
    """Check a command or option, and return its size as Discord counts it."""
    assert NAME.fullmatch(node["name"]), node["name"]
    assert 1 <= len(node["description"]) <= 100, node
    assert not node["description"].endswith("…"), f"{node['name']} has no description, or one that was cut short"
    options = node.get("options", [])
    choices = node.get("choices", [])
    assert len(options) <= 25 and len({option["name"] for option in options}) == len(options)
    required = [option.get("required", False) for option in options]
    assert required == sorted(required, reverse=True), f"{node['name']}: required options come first"
    assert depth <= 2 or node["type"] not in SUBCOMMANDS
    assert node.get("max_length", 0) <= 6000
    assert not (choices and node.get("autocomplete"))
    check_choices(choices)
    own = len(node["name"]) + len(node["description"]) + sum(len(c["name"]) + len(str(c["value"])) for c in choices)
    return own + sum(_definition(option, depth + 1) for option in options)


def check_choices(choices):
    assert len(choices) <= 25
    for choice in choices:
        assert 1 <= len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100, choice


def check_message(body, files=()):
    assert len(body.get("content") or "") <= 2000
    assert len(str(body.get("nonce", ""))) <= 25
    assert len(files) <= 10 and all(len(file.fp.getvalue()) <= 10 * 2**20 for file in files)
    for attachment in body.get("attachments", []):
        assert len(attachment.get("description", "")) <= 1024
        assert attachment.get("description") or not attachment["filename"].endswith(".png"), "no alt text"
    embeds = body.get("embeds") or []
    assert len(embeds) <= 10 and sum(map(_embed, embeds)) <= 6000
    if body.get("content") or embeds:
        mentions = body["allowed_mentions"]
        assert not mentions.get("parse") and not mentions.get("roles"), "only named users may be pinged"
        assert len(mentions.get("users", [])) <= 100
    rows = body.get("components") or []
    assert len(rows) <= 5
    for row in rows:
        kinds = [control["type"] for control in row["components"]]
        assert 1 <= len(kinds) <= (5 if set(kinds) == {2} else 1)
    _controls([control for row in rows for control in row["components"]])


def _embed(embed):
    fields = embed.get("fields", [])
    assert len(fields) <= 25
    texts = [(embed.get("title", ""), 256), (embed.get("description", ""), 4096)]
    texts += [(embed.get("footer", {}).get("text", ""), 2048), (embed.get("author", {}).get("name", ""), 256)]
    texts += [pair for field in fields for pair in ((field["name"], 256), (field["value"], 1024))]
    assert all(len(text) <= most for text, most in texts)
    assert all(field["name"] and field["value"].strip() for field in fields)
    return sum(len(text) for text, _ in texts)


def _controls(controls):
    links = [control for control in controls if "url" in control]
    assert all(len(link["url"]) <= 512 and len(link["label"]) <= 80 for link in links)
    controls = [control for control in controls if "url" not in control]
    assert len({control["custom_id"] for control in controls}) == len(controls)
    for control in controls:
        assert 1 <= len(control["custom_id"]) <= 100
        assert len(control.get("label") or "") <= 80
        assert len(control.get("placeholder") or "") <= (100 if control["type"] == 4 else 150)
        assert control.get("max_length", 0) <= 4000
        assert len(control.get("value") or "") <= control.get("max_length", 4000)
        if "options" in control:
            options = control["options"]
            assert 1 <= len(options) <= 25 and len({option["value"] for option in options}) == len(options)
            assert control["type"] != RADIO_GROUP or 2 <= len(options) <= 10
            assert control["type"] != CHECKBOX_GROUP or len(options) <= 10
            assert sum(bool(option.get("default")) for option in options) <= (control.get("max_values") or 1)
            assert all(1 <= len(option[key]) <= 100 for option in options for key in ("label", "value"))


def check_modal(modal):
    assert 1 <= len(modal["title"]) <= 45 and 1 <= len(modal["custom_id"]) <= 100
    assert 1 <= len(modal["components"]) <= 5
    for label in modal["components"]:
        assert len(label["label"]) <= 45 and len(label.get("description") or "") <= 100
    _controls([label["component"] for label in modal["components"]])


def _strings(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    elif isinstance(value, str):
        yield value


def check_request(method, path, body, files):
    assert not any(map(MARKS.search, _strings(body))), f"a text mark reached Discord: {body}"
    if method == "PUT" and path.endswith("/commands"):
        check_commands(body)
    elif path.endswith("/callback") and body["type"] == CHOICES:
        check_choices(body["data"]["choices"])
    elif path.endswith("/callback") and body["type"] == MODAL:
        check_modal(body["data"])
    elif method in ("POST", "PATCH") and body:
        check_message(body.get("data") or {} if path.endswith("/callback") else body, files)
