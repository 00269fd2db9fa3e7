"""Known answers through a bench."""

from pathlib import Path

from rig._base.errors import UsageError
from rig._base.progress import Progress, silent
from rig._base.results import Verification
from rig._benches.registry import find_bench
from rig._ciphers.vectors import built_in, read_vectors
from rig._cores.catalogue import find_core
from rig._harness.adapters import adapter_for

_CLOCK_HZ = 50e6


def verify(
    core: str | Path,
    *,
    vectors: str | Path | None = None,
    bench: str = "virtual",
    progress: Progress = silent,
) -> Verification:
    """Take known answers through a core's kernel. See docs/python-api.md."""
    found = find_core(core)
    if vectors is None:
        known = built_in(found.algorithm)
    else:
        known = read_vectors(Path(vectors), [found.algorithm])
    if not known.vectors:
        raise UsageError(f"{found.algorithm.name} has no built-in vectors; give a vector file.")
    chosen, adapter = find_bench(bench), adapter_for(found)
    checks: dict[str, None] = {}
    failures = []
    with chosen.open(found, copies=1, seed=0, progress=progress) as session:
        session.set_clock(min(_CLOCK_HZ, session.build.fmax_hz))
        for number, vector in enumerate(known.vectors, 1):
            for check in adapter.check(session.harness, vector):
                checks[check.name] = None
                if check.problem:
                    failures.append(f"vector {number}, {check.name}: {check.problem}")
            progress("vectors", number, len(known.vectors))
    return Verification(
        core=found.name,
        algorithm=known.algorithm.name,
        provenance=chosen.provenance,
        source="built-in" if vectors is None else str(vectors),
        vectors=len(known.vectors),
        checks=tuple(checks),
        failures=tuple(failures),
    )
