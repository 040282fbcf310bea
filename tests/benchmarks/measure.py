"""What every benchmark suite shares: a result row, a timer and a memory gauge."""

import subprocess
import sys
import time
from typing import NamedTuple


class Row(NamedTuple):
    """One figure beside its peer's. `met` is None for a figure with no target."""

    work: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


def seconds(work, repeats=3):
    """The least processor time that `work()` takes."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(code):
    """The peak resident memory of a new Python process that runs `code`. Linux only."""
    report = "print([s.split()[1] for s in open('/proc/self/status') if 'VmHWM' in s][0])"
    printed = subprocess.check_output([sys.executable, "-c", f"{code}\n{report}"], text=True)
    return int(printed.split()[-1]) * 1024 / 1e6
