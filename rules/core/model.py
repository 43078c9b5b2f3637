"""The base of everything that is stored, and the refusal that everything may raise."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Model(BaseModel):
    # Forbidding extras makes a renamed field an error, where it would otherwise load as a silent default.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Refused(Exception):
    """A request that the rules do not allow. Its text names the cause and the fix, and is shown in private."""


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where a validation first failed, and why, in words for a user."""
    fault = error.errors()[0]
    why = fault["msg"].removeprefix("Value error, ").replace("Input should be", "it should be")
    plain = {
        "bool_parsing": "it should be on or off",
        "int_parsing": "it should be a whole number",
        "missing": "it is missing",
        "extra_forbidden": "there is no such key",
    }
    return ".".join(map(str, fault["loc"])), plain.get(fault["type"], why).rstrip(".")
