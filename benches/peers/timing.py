"""The time and peak memory of a whole process."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 3
WORKLOADS = Path(__file__).resolve().parents[1] / "workloads"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(*command: str | Path, code: int = 0) -> Cost:
    """It must exit with `code`."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # GNU time, since a child of this process would be charged with Numba's memory.
        meter = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak.name}"]
        began = time.perf_counter()
        done = subprocess.run([*meter, *command], capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode != code:
            raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return Cost(seconds, int(peak.read()) / 1024)
