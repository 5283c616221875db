"""Times the peers' work, on the card and by the host's clock."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import library_peers
import operation_peers
import peers
import rotation_peers
import torch

# The card waits this many cycles first, so that a peer's time in Python is not counted as kernel time.
HEAD_START = 400_000


def kernel_seconds(call: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.cuda._sleep(HEAD_START)
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / 1000


def host_seconds(call: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    call()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def medians(call: Callable[[], object]) -> dict[str, float]:
    """After one call to warm up. Work of over 50 ms is timed once, and that stands for both."""
    call()
    first = host_seconds(call)
    if first > 0.05:
        return {"inside": first, "seconds": first}
    samples = range(9 if first < 0.003 else 3)
    return {
        "inside": statistics.median(kernel_seconds(call) for _ in samples),
        "seconds": statistics.median(host_seconds(call) for _ in samples),
    }


def free_memory() -> None:
    torch.cuda.empty_cache()
    cupy.get_default_memory_pool().free_all_blocks()


def describe_card() -> dict[str, Any]:
    """The rates are bytes a second: read plus written for a copy, written for a fill."""
    source, target = peers.normal(peers.COUNT), peers.normal(peers.COUNT)
    copy = medians(lambda: [target.copy_(source) for _ in range(20)])["inside"] / 20
    fill = medians(lambda: [target.fill_(1.5) for _ in range(20)])["inside"] / 20
    source = target = None
    free_memory()
    return {
        "name": torch.cuda.get_device_name(),
        "software": f"CUDA {torch.version.cuda}, torch {torch.__version__.split('+')[0]}, CuPy {cupy.__version__}",
        "bytes": torch.cuda.mem_get_info()[1],
        "copy": 8 * peers.COUNT / copy,
        "fill": 4 * peers.COUNT / fill,
    }


def calls_of(name: str, *parameters: Any) -> peers.Calls:
    homes = [peers, operation_peers, library_peers, rotation_peers]
    calls: peers.Calls = next(getattr(home, name) for home in homes if hasattr(home, name))(*parameters)
    return calls


def fill_caches(name: str, *parameters: Any) -> None:
    for call in calls_of(name, *parameters).values():
        call()
    torch.compiler.reset()


def time_peers(name: str, *parameters: Any) -> dict[str, dict[str, float]]:
    calls = calls_of(name, *parameters)
    timed = [
        (form.split()[0], {"seconds": host_seconds(call)} if name == "first_call" else medians(call))
        for form, call in calls.items()
    ]
    # A peer's fastest form comes last, and stays.
    times = dict(sorted(timed, key=lambda form: -form[1]["seconds"]))
    del calls
    torch.compiler.reset()
    if torch.cuda.mem_get_info()[0] < torch.cuda.mem_get_info()[1] / 2:
        free_memory()
    return times


if __name__ == "__main__":
    for peer in json.loads(sys.argv[1]):
        fill_caches(*peer)
        free_memory()
