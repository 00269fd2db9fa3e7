"""Wall time and peak memory of the commands that a newcomer runs first."""

import os
import subprocess
import sys
import tempfile
import time


def timed(arguments: list[str], home: str) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process, of one `rig` command."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("RIG_", "NUMBA_"))}
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "rig", *arguments],
        env=environment | {"RIG_HOME": home},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"rig {' '.join(arguments)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main() -> None:
    measure = ["measure", "--core", "morus-unrolled5"]
    with tempfile.TemporaryDirectory() as home:
        for name, arguments in (
            ("rig --help", ["--help"]),
            ("rig cores", ["cores"]),
            ("first measurement", measure),
            ("repeat, with new keys", measure),
        ):
            seconds, megabytes = timed(arguments, home)
            print(f"{name:24}{seconds:6.1f} s{megabytes:7.0f} MB")


if __name__ == "__main__":
    main()
