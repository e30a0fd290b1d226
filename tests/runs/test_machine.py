import os
import subprocess
import sys

import pytest

from callgauge.runs import machine


@pytest.mark.skipif(sys.platform != "linux", reason="containers' quotas are Linux's")
@pytest.mark.parametrize(
    ("quota", "cores"), [("150000 100000", 2), ("max 100000", 64), ("9900000 100000", 64)]
)
def test_a_container_gets_workers_for_its_share_of_the_cores(tmp_path, monkeypatch, quota, cores):
    (tmp_path / "cpu.max").write_text(f"{quota}\n", "ascii")
    monkeypatch.setattr(machine, "_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    assert machine.available_cores() == cores


def test_the_memory_is_known_on_every_system():
    assert 1 << 28 < machine.total_memory() < 1 << 45


@pytest.mark.skipif(os.name != "nt" and os.nice(0) >= 19, reason="no priority is lower")
def test_a_process_gives_way_once_however_often_it_is_asked():
    code = """
import ctypes, os
from callgauge.runs.machine import give_way
for _ in range(3):
    on_nt = os.name == "nt"
    print(ctypes.windll.kernel32.GetPriorityClass(ctypes.c_void_p(-1)) if on_nt else os.nice(0))
    give_way()
"""
    # On Windows, a child inherits a low priority.
    flags = getattr(subprocess, "NORMAL_PRIORITY_CLASS", 0)
    printed = subprocess.check_output([sys.executable, "-c", code], creationflags=flags)
    before, once, twice = printed.split()
    assert before != once == twice
