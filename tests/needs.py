"""What a test may need beyond the Python packages. Each skips, saying why, if it is absent."""

import shutil
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


def tool(name, package):
    path = shutil.which(name)
    if path is None:
        pytest.skip(f"needs {name} (Debian: apt install {package})")
    return path


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}, which is other people's work and not shipped")
    return path
