"""Known answers through a bench."""

from pathlib import Path

from rig._base.errors import UsageError
from rig._base.progress import Progress, silent
from rig._base.results import Verification
from rig._benches.bench import Request
from rig._benches.registry import find_bench
from rig._ciphers.kinds import HostMode
from rig._ciphers.registry import host_modes
from rig._ciphers.vectors import built_in, read_vectors
from rig._cores.catalogue import find_core
from rig._harness.adapters import adapter_for
from rig._harness.adapters.block import BlockAdapter
from rig._harness.host_mode import check_host_mode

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
    accepted = [found.algorithm, *host_modes(found.algorithm)]
    if vectors is None:
        sets = [built_in(algorithm) for algorithm in accepted]
        source = ", with ".join(["built-in", *(mode.name for mode in accepted[1:])])
    else:
        sets, source = [read_vectors(Path(vectors), accepted)], str(vectors)
    cases = [(known.algorithm, vector) for known in sets for vector in known.vectors]
    if not cases:
        raise UsageError(f"{found.algorithm.name} has no built-in vectors; give a vector file.")
    chosen, adapter = find_bench(bench), adapter_for(found)
    checks: dict[str, None] = {}
    failures = []
    with chosen.open(found, Request(), progress) as session:
        session.set_clock(min(_CLOCK_HZ, session.top_hz))
        for number, (algorithm, vector) in enumerate(cases, 1):
            if isinstance(algorithm, HostMode) and isinstance(adapter, BlockAdapter):
                outcomes = check_host_mode(session.harness, adapter, algorithm, vector)
            else:
                outcomes = adapter.check(session.harness, vector)
            for check in outcomes:
                checks[check.name] = None
                if check.problem:
                    failures.append(f"vector {number}, {check.name}: {check.problem}")
            progress("vectors", number, len(cases))
    return Verification(
        core=found.name,
        algorithm=sets[0].algorithm.name,
        provenance=session.provenance,
        source=source,
        vectors=len(cases),
        checks=tuple(checks),
        failures=tuple(failures),
    )
