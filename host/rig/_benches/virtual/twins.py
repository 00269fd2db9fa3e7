"""Virtual twins: models fitted to a user's own bench, kept under `RIG_HOME` by name."""

import re
from pathlib import Path

from rig._base.errors import UsageError
from rig._base.paths import home

BUILT_IN = "virtual"


def twin_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(home("twins").glob("*.json"))}


def new_twin_path(name: str) -> Path:
    if name == BUILT_IN or not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", name, re.ASCII):
        raise UsageError(
            f"a twin cannot be called {name!r}: give a --name of letters, digits, '-', '_' "
            f"and '.', other than {BUILT_IN!r}."
        )
    return home("twins") / f"{name}.json"
