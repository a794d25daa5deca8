"""How many cores this process may use, which in a container or a cluster's job is fewer than it can see."""

import math
import os
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
# The processor time allowed and the period that it is for, in versions 2 and 1 of Linux's control groups.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in _QUOTA_FILES:
        try:
            quota, period = map(int, " ".join((_CGROUPS / file).read_text() for file in files).split())
        except (OSError, ValueError):  # no such file, or "max"
            continue
        if quota > 0:
            cores = min(cores, math.ceil(quota / period))
    return cores
