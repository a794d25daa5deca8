"""`python -S stopwatch.py FILE COMMAND...` runs a command and writes what it used to FILE.

A child's peak memory starts at its parent's, so the parent must be as small as this.
"""

import os
import signal
import sys
import time

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: None)  # meant for the command, which is in the same group
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
    wall_s, peak_mb = (
        time.perf_counter() - began,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    )
    with open(sys.argv[1], "w") as file:  # noqa: PTH123
        print(wall_s, usage.ru_utime + usage.ru_stime, peak_mb, file=file)
    sys.exit(bool(status))
