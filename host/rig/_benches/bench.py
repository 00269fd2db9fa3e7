"""What the workflows may ask of a bench."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from rig._base.progress import Progress
from rig._base.records import Mode
from rig._base.results import Build, Prediction, Provenance
from rig._cores.core import Core
from rig._harness.driver import Harness
from rig._measuring.interfaces import Meter, Timer


class Session(Protocol):
    """A bench with a core loaded."""

    @property
    def build(self) -> Build: ...

    @property
    def harness(self) -> Harness: ...

    @property
    def timer(self) -> Timer: ...

    @property
    def meter(self) -> Meter: ...

    def prediction(self, modes: Sequence[Mode]) -> Prediction | None:
        """The model behind the figures, on a bench that simulates."""

    def refusal(self, hertz: float) -> str | None:
        """Why the kernel may not run at this frequency, if it may not."""

    def set_clock(self, hertz: float) -> float:
        """Set the kernel's clock to the nearest that the board can make, and return that."""

    def harness_share(self) -> float | None:
        """The harness's part of the last run's dynamic energy, if the bench can tell."""


class Bench(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def provenance(self) -> Provenance: ...

    def open(
        self, core: Core, *, copies: int, seed: int, progress: Progress
    ) -> AbstractContextManager[Session]:
        """Build and load the core. `seed` is for whatever the bench simulates."""
