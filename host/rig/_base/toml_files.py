"""Reading the TOML that users write, with one line for what is wrong."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rig._base.errors import UsageError
from rig._base.files import read_limited

MOST_BYTES = 64 * 1024
Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(read_limited(path, what, MOST_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError:
        problem = "it is not UTF-8; save it so"
    except tomllib.TOMLDecodeError as error:
        problem = f"it is not valid TOML: {error}"
    raise UsageError(f"{what} {str(path)!r}: {problem}.")


def validated(model: type[Model], fields: object, where: str, manual: str) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A misspelt name is both unknown and missing, and the first says more.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    field = f" {'.'.join(map(str, first['loc']))!r}:" if first["loc"] else ""
    problem = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
    problem = problem.removeprefix("Value error, ").rstrip(".")
    raise UsageError(f"{where}:{field} {problem}; see {manual}.")
