"""What this machine offers a process: its cores, and memory that stays at hand."""

import os
import sys
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

# A container's share of the processor, as `QUOTA PERIOD` or `max PERIOD`.
_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_MEMORY_LIMIT = Path("/sys/fs/cgroup/memory.max")
# From glibc's malloc.h, and Linux's mman-common.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _MADV_HUGEPAGE = -1, -3, 14
# About what the arrays of one call take, in pieces that glibc still cuts from its heap.
_PIECES, _PIECE_BYTES = 3, 30 << 20
# On Linux, it leaves a process a quarter of a core that it shares with one other.
_NICENESS = 5
_THIS_PROCESS = -1  # Windows' handle for it.


def available_cores() -> int:
    """The cores that this process may run on; in a container, no more than its share."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = map(int, _QUOTA.read_bytes().split())
        return min(cores, ceil(quota / period))
    return cores


@cache
def give_way() -> None:
    """Let other processes go first when the cores are busy. Call it before starting threads."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll
        from subprocess import BELOW_NORMAL_PRIORITY_CLASS

        windll.kernel32.SetPriorityClass(c_void_p(_THIS_PROCESS), BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)


def total_memory() -> int | None:
    """The machine's memory in bytes or, in a container, its share; None where it is not told."""
    if sys.platform == "win32":
        from ctypes import c_uint64, windll

        # MEMORYSTATUSEX begins with its own size, and its second word is the machine's memory.
        status = (c_uint64 * 8)(64)
        return int(status[1]) if windll.kernel32.GlobalMemoryStatusEx(status) else None
    try:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (OSError, ValueError):
        return None
    with suppress(OSError, ValueError):
        return min(memory, int(_MEMORY_LIMIT.read_bytes()))
    return memory


def keep_memory() -> None:
    """Spare the page faults that take a sixth of a run's time. For callgauge's own processes.

    glibc would hand each call's arrays back to the system, and fault them in again for the next,
    4 kB at a time.
    """
    if sys.platform != "linux":
        return
    from ctypes import CDLL, c_size_t, c_void_p

    if not hasattr(libc := CDLL(None), "mallopt"):
        return
    libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
    libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)
    libc.malloc.restype = c_void_p
    for piece in [*filter(None, (libc.malloc(c_size_t(_PIECE_BYTES)) for _ in range(_PIECES)))]:
        page = piece - piece % os.sysconf("SC_PAGE_SIZE")
        libc.madvise(c_void_p(page), c_size_t(_PIECE_BYTES), _MADV_HUGEPAGE)
        libc.free(c_void_p(piece))
