"""The same work in torch and CuPy. Each time is the median of synchronized calls."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy
import torch

Calls = dict[str, Callable[[], object]]
COUNT = 2**28


def median_seconds(call: Callable[[], object]) -> float:
    samples: list[float] = []
    while len(samples) < 4 or (len(samples) < 50 and sum(samples[1:]) < 0.1):
        torch.cuda.synchronize()
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:])


def card_name() -> str:
    return str(torch.cuda.get_device_name())


def card_rates() -> dict[str, float]:
    """Bytes a second by device events: read plus written for a copy, written for a fill."""

    def kernel_seconds(call: Callable[[], object]) -> float:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        call()
        start.record()
        for _ in range(20):
            call()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 20_000

    source, target = normal(COUNT), normal(COUNT)
    return {
        "copy": 8 * COUNT / kernel_seconds(lambda: target.copy_(source)),
        "fill": 4 * COUNT / kernel_seconds(lambda: target.fill_(1.5)),
    }


def normal(*shape: int, dtype: Any = torch.float32) -> Any:
    return torch.randn(*shape, device="cuda", dtype=dtype)


def both(x: Any, work: Callable[[Any, Any], object]) -> Calls:
    """`work(library, array)` for the spellings that the two libraries share."""
    y = cupy.asarray(x)
    return {"torch": lambda: work(torch, x), "CuPy": lambda: work(cupy, y)}


def total() -> Calls:
    return both(normal(COUNT), lambda _, x: x.sum())


def locate() -> Calls:
    return both(normal(COUNT), lambda _, x: x.argmax())


def power_sum() -> Calls:
    return both(normal(COUNT), lambda _, x: (abs(x) ** 4).sum())


def power(exponent: float) -> Calls:
    return both(normal(COUNT), lambda _, x: x**exponent if exponent % 1 == 0 else abs(x) ** exponent)


def sum_along(rows: int, columns: int, dimension: int) -> Calls:
    return both(normal(columns, rows), lambda _, x: x.sum(2 - dimension))


def steermat(order: int, count: int) -> Calls:
    """The Fourier form: a table of weights times the cosines and sines of each multiple of the angle."""
    angles, table = normal(count, 1, dtype=torch.float64), normal(order + 2, (order + 1) ** 2, dtype=torch.float64)
    multiples = torch.arange(order % 2, order + 1, 2, device="cuda")

    def product() -> object:
        phases = angles * multiples
        return torch.cat([phases.cos(), phases.sin()], 1) @ table[: 2 * len(multiples)]

    return {"torch": product}


def upload() -> Calls:
    host = numpy.random.default_rng(1).random(COUNT, dtype=numpy.float32)
    return {"torch": lambda: torch.from_numpy(host).cuda(), "CuPy": lambda: cupy.asarray(host)}


def gather() -> Calls:
    return both(normal(COUNT), lambda library, x: x.cpu() if library is torch else x.get())


def small_sum() -> Calls:
    return both(normal(256), lambda _, x: float(x.sum()))


def user_operator() -> Calls:
    x = cupy.asarray(normal(COUNT))
    kernel = cupy.ReductionKernel("T x", "T y", "x", "abs(a) + abs(b)", "y = a", "0", "absolute_sum")
    return {"CuPy ReductionKernel": lambda: kernel(x)}


def running_sum() -> Calls:
    return both(normal(COUNT), lambda _, x: x.cumsum(0))


MANDELBROT = """
extern "C" __global__ void escape_time(const double2* points, double* counts, double limit) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  double2 c = points[i], z = c;
  double count = 0;
  while (count < limit && hypot(z.x, z.y) <= 2) {
    z = make_double2(z.x * z.x - z.y * z.y + c.x, z.x * z.y + z.y * z.x + c.y);
    count += 1;
  }
  counts[i] = count;
}
"""


def mandelbrot(side: int, limit: int) -> Calls:
    """The loop of examples/escape_time.m, with CUDA's default fused multiply-adds."""
    points = cupy.linspace(-2, 1, side)[:, None] + 1j * cupy.linspace(-1.5, 1.5, side)[None, :]
    counts, kernel = cupy.empty(side * side), cupy.RawKernel(MANDELBROT, "escape_time")
    return {"hand-written CUDA": lambda: kernel((side * side // 256,), (256,), (points, counts, float(limit)))}


def steermax(side: int, order: int) -> Calls:
    """Samples 4N angles and takes one Newton step from the best, so it can miss the global maximum."""
    channels = normal(order + 1, side * side, dtype=torch.float64)
    to_harmonics = normal(2 * (order // 2 + 1), order + 1, dtype=torch.float64)
    multiples = torch.arange(order % 2, order + 1, 2, device="cuda", dtype=torch.float64)[:, None]
    angles = torch.arange(4 * order, device="cuda", dtype=torch.float64) * (torch.pi / (4 * order))
    to_samples = torch.cat([(multiples * angles).cos(), (multiples * angles).sin()]).T @ to_harmonics

    def search() -> object:
        peak, best = (to_samples @ channels).abs().max(0)
        real, imaginary = (to_harmonics @ channels).chunk(2)
        phases = multiples * angles[best]
        cos, sin = phases.cos(), phases.sin()
        slope = (multiples * (imaginary * cos - real * sin)).sum(0)
        curve = (multiples**2 * (real * cos + imaginary * sin)).sum(0)
        return angles[best] + slope / curve, peak

    return {"torch": search}


def fft2(side: int) -> Calls:
    return both(normal(side, side, dtype=torch.complex64), lambda library, x: library.fft.fft2(x))


def product(side: int, element_bytes: int) -> Calls:
    x = normal(side, side, dtype=torch.float32 if element_bytes == 4 else torch.float64)
    return {"torch": lambda: x @ x}


def transposed(rows: int, columns: int) -> Calls:
    x = normal(columns, rows)
    return {"torch": lambda: x.T.contiguous()}


def sort(count: int) -> Calls:
    x = normal(count)
    return {"torch": lambda: x.sort(stable=True)}


def select(count: int) -> Calls:
    return both(normal(count), lambda _, x: x[x > 0])


def heat(side: int, steps: int) -> Calls:
    u = cupy.random.rand(side, side)

    def run() -> None:
        for _ in range(steps):
            u[1:-1, 1:-1] += 0.2 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1])

    return {"CuPy": run}


def time_peers(name: str, parameters: list[Any]) -> dict[str, float]:
    times = {peer: median_seconds(call) for peer, call in globals()[name](*parameters).items()} if name else {}
    torch.cuda.empty_cache()
    cupy.get_default_memory_pool().free_all_blocks()
    return times
