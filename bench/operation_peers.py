"""The work of `cases/cases_operations.m` in torch and CuPy, on arrays of n^2 elements.

A peer may have several forms, of which the fastest counts. Dimensions are reversed, so that memory lies as in Octave.
"""

from collections.abc import Callable
from typing import Any

import cupy
import cupyx.scipy.fft
import cupyx.scipy.ndimage
import cupyx.scipy.signal
import torch
from peers import Calls, normal
from torch.nn import functional

# Single precision means all of its bits, as it does in Octave.
torch.backends.cudnn.allow_tf32 = False

Forms = list[Callable[..., object]]


def forms(arrays: list[Any], in_torch: Forms, in_cupy: Forms) -> Calls:
    def bound(form: Callable[..., object], given: list[Any]) -> Callable[[], object]:
        return lambda: form(*given)

    shared = [cupy.from_dlpack(array) for array in arrays]
    calls = {f"torch {k}": bound(form, arrays) for k, form in enumerate(in_torch)}
    return calls | {f"CuPy {k}": bound(form, shared) for k, form in enumerate(in_cupy)}


def alike(arrays: list[Any], form: Callable[..., object]) -> Calls:
    """`form(library, ...)` for the spellings that the two libraries share."""
    return forms(arrays, [lambda *given: form(torch, *given)], [lambda *given: form(cupy, *given)])


def fast_length(length: int) -> int:
    return int(cupyx.scipy.fft.next_fast_len(length))


def convolution(signal: Any, kernel: Any) -> Calls:
    def by_transform(x: Any, k: Any) -> object:
        size = [fast_length(a + b - 1) for a, b in zip(x.shape, k.shape, strict=True)]
        return torch.fft.irfftn(torch.fft.rfftn(x, size) * torch.fft.rfftn(k, size), size)

    direct = functional.conv2d if signal.ndim == 2 else functional.conv1d
    in_torch: Forms = [by_transform]
    in_cupy: Forms = [lambda x, k: cupyx.scipy.signal.fftconvolve(x, k, "same")]
    if kernel.numel() < 2000:
        in_torch.append(lambda x, k: direct(x[None], k[None, None], padding="same"))
    if kernel.numel() < 1000:
        in_cupy.append(lambda x, k: cupyx.scipy.ndimage.convolve(x, k, mode="constant"))
    else:
        in_cupy.append(lambda x, k: cupyx.scipy.signal.oaconvolve(x, k, "same"))
    return forms([signal, kernel], in_torch, in_cupy)


def filtering(x: Any, is_recursive: bool) -> Calls:
    if is_recursive:
        above, below = (torch.tensor(taps, device="cuda") for taps in ([0.2, 0.3, 0.1], [1, -0.5, 0.25]))
        return forms([above, below, x], [], [cupyx.scipy.signal.lfilter])
    return forms(
        [x, normal(32)],
        [lambda x, k: functional.conv1d(x[:, None], k[None, None], padding=31)],
        [lambda x, k: cupyx.scipy.ndimage.convolve1d(x, k, mode="constant")],
    )


def accumulation(count: int, bins: int) -> Calls:
    return forms(
        [torch.randint(bins, (count,), device="cuda"), normal(count)],
        [lambda i, v: torch.bincount(i, v, bins), lambda i, v: v.new_zeros(bins).index_add_(0, i, v)],
        [lambda i, v: cupy.bincount(i, v, bins), lambda i, v: cupy.add.at(cupy.zeros(bins, "f4"), i, v)],
    )


def sorting(x: Any, axis: int) -> Calls:
    return alike([x], lambda library, x: library.sort(x, axis))


def soft_maximum(x: Any) -> object:
    powers = cupy.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def standardised(x: Any) -> object:
    deviation, mean = torch.std_mean(x, 1, keepdim=True)
    return (x - mean) / deviation


def doubles(*shape: int) -> Any:
    return normal(*shape, dtype=torch.float64)


def operation(kind: str, n: int) -> Calls:
    count, x = n * n, normal(n, n)
    flat, order = x.view(-1), torch.randperm(count, device="cuda")
    works: dict[str, Callable[[], Calls]] = {
        "conv2_3": lambda: convolution(x, normal(3, 3)),
        "conv2_15": lambda: convolution(x, normal(15, 15)),
        "conv2_63": lambda: convolution(x, normal(63, 63)),
        "conv": lambda: convolution(flat, normal(1025)),
        "fir": lambda: filtering(x, False),
        "iir": lambda: filtering(x, True),
        "var": lambda: alike([x], lambda _, x: x.var(1)),
        "std": lambda: alike([x], lambda _, x: float(x.std())),
        "softmax": lambda: forms([x], [lambda x: torch.softmax(x, 1)], [soft_maximum]),
        "zscore": lambda: forms(
            [x],
            [standardised, lambda x: functional.layer_norm(x, (n,), eps=0)],
            [lambda x: (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)],
        ),
        "diff": lambda: alike([x], lambda library, x: library.diff(x)),
        "kron": lambda: alike([normal(n // 8, n // 8), normal(8, 8)], lambda library, a, b: library.kron(a, b)),
        "repmat": lambda: alike([normal(n // 4, n // 4)], lambda library, a: library.tile(a, (4, 4))),
        "circshift": lambda: alike([x], lambda library, x: library.roll(x, (5, 3), (0, 1))),
        "fftshift": lambda: alike([x], lambda library, x: library.fft.fftshift(x)),
        "bins": lambda: accumulation(count, 256),
        "wide": lambda: accumulation(count, count // 4),
        "find": lambda: alike([flat], lambda library, x: library.nonzero(x > 0)),
        "read": lambda: alike([flat, order], lambda _, x, i: x[i]),
        "write": lambda: alike([flat, order, normal(count)], lambda _, x, i, v: x.__setitem__(i, v)),
        "mask": lambda: forms([x, x > 0], [lambda x, m: x.masked_fill_(m, 0)], [lambda x, m: x.__setitem__(m, 0)]),
        "sort_long": lambda: sorting(flat, 0),
        "sort_columns": lambda: sorting(x, 1),
        "sort_rows": lambda: sorting(x, 0),
        "sort_short": lambda: sorting(normal(count // 16, 16), 1),
        "randn": lambda: forms([], [lambda: normal(count)], [lambda: cupy.random.standard_normal(count, "f4")]),
        "randperm": lambda: forms(
            [], [lambda: torch.randperm(count, device="cuda")], [lambda: cupy.random.permutation(count)]
        ),
        "fft": lambda: alike([x], lambda library, x: library.fft.fft(x)),
        "fft2": lambda: alike([x], lambda library, x: library.fft.irfft2(library.fft.rfft2(x), x.shape)),
        "matvec": lambda: alike([doubles(n, n).T, doubles(n)], lambda _, a, v: a @ v),
        "solve": lambda: alike([doubles(n, n).T, doubles(n)], lambda library, a, v: library.linalg.solve(a, v)),
        "inv": lambda: alike([doubles(n // 2, n // 2).T], lambda library, a: library.linalg.inv(a)),
        "page_products": lambda: alike([doubles(count // 16, 3, 3), doubles(count // 16, 3, 3)], lambda _, a, b: a @ b),
        "page_solves": lambda: alike(
            [doubles(count // 256, 16, 16).mT, doubles(count // 256, 16, 1)],
            lambda library, a, b: library.linalg.solve(a, b),
        ),
    }
    return works[kind]()
