"""How long-running work tells a front end where it is."""

from collections.abc import Callable

# Called with what is being done, the steps finished, and the steps in all if known.
Progress = Callable[[str, int, int | None], None]


def silent(task: str, done: int, total: int | None) -> None:
    """The `Progress` that tells nobody."""
