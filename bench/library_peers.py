"""The work of `cases/cases_library.m` in torch and CuPy, wherever they have it. Dimensions are reversed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import torch
from cupyx.scipy import linalg, ndimage, signal, sparse, special, stats
from operation_peers import alike, doubles, fast_length, forms, standardised
from peers import Calls, normal
from torch.nn import functional

Works = dict[str, Callable[[], Calls]]


def uniform(*shape: int) -> Any:
    return torch.rand(*shape, device="cuda", dtype=torch.float64)


def steps(first: float, last: float, count: int, like: Any) -> Any:
    return torch.linspace(first, last, count, device="cuda", dtype=like.dtype)


def kurtosis(x: Any) -> object:
    squares = (x - x.mean(1, keepdims=True)) ** 2
    return (squares * squares).mean(1) / squares.mean(1) ** 2


def statistics(n: int) -> Works:
    x = normal(n, n)
    flat, whole = x.view(-1), torch.round(1000 * x)
    return {
        "median_all": lambda: alike([flat], lambda library, x: float(library.median(x))),
        "median": lambda: alike([x], lambda library, x: library.median(x, 1)),
        "quantile": lambda: alike([flat, steps(0.05, 0.95, 2, x)], lambda library, x, p: library.quantile(x, p)),
        "mode": lambda: alike(
            [(255 * uniform(n * n)).to(torch.uint8)], lambda library, x: int(library.bincount(x).argmax())
        ),
        "unique": lambda: alike([whole], lambda library, x: library.unique(x)),
        "ismember": lambda: alike([whole, steps(1, 2998, 1000, x)], lambda library, x, y: library.isin(x, y)),
        "sortrows": lambda: forms([torch.round(100 * normal(4, n * (n // 4)))], [], [lambda x: x[:, cupy.lexsort(x)]]),
        "histc": lambda: forms(
            [flat], [lambda x: torch.histc(x, 256, -4, 4)], [lambda x: cupy.histogram(x, 256, (-4, 4))]
        ),
        "greatest_at": lambda: forms(
            [(1000 * uniform(n * n)).long(), flat],
            [lambda k, x: x.new_zeros(1000).scatter_reduce_(0, k, x, "amax", include_self=False)],
            [],
        ),
        "cov": lambda: forms([x], [torch.cov], [lambda x: cupy.cov(x, dtype="f4")]),
        "zscore": lambda: forms([x], [standardised], [lambda x: stats.zscore(x, 1, 1)]),
        "kurtosis": lambda: forms([x], [kurtosis], [kurtosis]),
        "movmean": lambda: forms(
            [flat],
            [lambda x: functional.avg_pool1d(x[None], 9, 1, 4, count_include_pad=False)],
            [lambda x: ndimage.uniform_filter1d(x, 9)],
        ),
        "movmedian": lambda: forms([flat], [], [lambda x: ndimage.median_filter(x, 9)]),
        "pdist2": lambda: forms([normal(n, 8)], [lambda x: torch.cdist(x, x + 1)], []),
    }


def calculus(n: int) -> Works:
    x, u = normal(n, n), uniform(n, n)
    return {
        "interp1": lambda: forms([x.double(), steps(-9, 9, 1000, u), doubles(1000)], [], [cupy.interp]),
        "interp2": lambda: forms(
            [x, (2 * uniform(1, n, n, 2) - 1).float(), ((n - 1) * uniform(2, n, n)).float()],
            [lambda z, grid, _: functional.grid_sample(z[None, None], grid, align_corners=True)],
            [lambda z, _, places: ndimage.map_coordinates(z, places, order=1)],
        ),
        "lookup": lambda: alike([steps(-4, 4, 1000, u), x.double()], lambda library, t, x: library.searchsorted(t, x)),
        "gradient": lambda: forms([x], [lambda x: torch.gradient(x, dim=0)], [lambda x: cupy.gradient(x, axis=0)]),
        "cumtrapz": lambda: forms([x], [torch.cumulative_trapezoid], []),
        "unwrap": lambda: forms([6 * u], [], [cupy.unwrap]),
        "polyval": lambda: forms([steps(1, 8, 8, x), x], [], [cupy.polyval]),
        "long_filter": lambda: forms(
            [u.new_tensor([0.2, 0.3, 0.1]), u.new_tensor([1, -0.5, 0.25]), u.view(-1)], [], [signal.lfilter]
        ),
        "convn": lambda: forms(
            [normal(*[round(n ** (2 / 3))] * 3), normal(3, 3, 3)],
            [lambda x, k: functional.conv3d(x[None], k[None, None], padding=1)],
            [lambda x, k: ndimage.convolve(x, k, mode="constant")],
        ),
    }


def special_functions(n: int) -> Works:
    u = uniform(n, n)
    return {
        "erfinv": lambda: forms([u], [torch.special.erfinv], [special.erfinv]),
        "erfcx": lambda: forms([u], [torch.special.erfcx], [special.erfcx]),
        "norminv": lambda: forms([u], [torch.special.ndtri], [special.ndtri]),
        "psi": lambda: forms([u], [torch.special.digamma], [special.digamma]),
        "gammainc": lambda: forms([u.new_full((1,), 3), 8 * u], [torch.special.gammainc], [special.gammainc]),
        "besselj": lambda: forms([20 * u], [torch.special.bessel_j1], [special.j1]),
        "besseli": lambda: forms([20 * u], [torch.special.i1], [special.i1]),
        "besselk": lambda: forms([20 * u], [torch.special.modified_bessel_k1], [special.k1]),
        "gcd": lambda: alike([(1e6 * u).int()], lambda library, x: library.gcd(x, x.T)),
    }


def autocorrelation(library: Any, x: Any) -> object:
    length = fast_length(2 * len(x) - 1)
    return library.fft.irfft(abs(library.fft.rfft(x, length)) ** 2, length)


def pictures(n: int) -> Works:
    x = normal(n, n)
    return {
        "padarray": lambda: forms(
            [x], [lambda x: functional.pad(x[None], [9] * 4, "reflect")], [lambda x: cupy.pad(x, 9, "symmetric")]
        ),
        "imfilter": lambda: forms(
            [x, normal(5, 5)],
            [lambda x, k: functional.conv2d(functional.pad(x[None], [2] * 4, "replicate"), k[None, None])],
            [lambda x, k: ndimage.correlate(x, k, mode="nearest")],
        ),
        "medfilt2": lambda: forms([x], [], [lambda x: ndimage.median_filter(x, 3, mode="constant")]),
        "imdilate": lambda: forms(
            [x], [lambda x: functional.max_pool2d(x[None], 5, 1, 2)], [lambda x: ndimage.grey_dilation(x, (5, 5))]
        ),
        "imresize": lambda: forms(
            [x],
            [lambda x: functional.interpolate(x[None, None], scale_factor=1.5, mode="bicubic")],
            [lambda x: ndimage.zoom(x, 1.5, prefilter=False)],
        ),
        "imrotate": lambda: forms([x], [], [lambda x: ndimage.rotate(x, 31, order=1)]),
        "xcorr": lambda: alike([x.view(-1)], autocorrelation),
        "hilbert": lambda: forms([x], [], [signal.hilbert]),
    }


def poisson(n: int) -> Any:
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n))
    matrix = (sparse.kron(line, sparse.identity(n)) + sparse.kron(sparse.identity(n), line)).tocsr()
    matrix.eliminate_zeros()
    return matrix


def with_sparse(n: int, work: Callable[..., object]) -> Calls:
    """`work` takes Poisson's matrix and a vector."""
    in_cupy = poisson(n)
    in_torch = torch.sparse_csr_tensor(*map(torch.from_dlpack, [in_cupy.indptr, in_cupy.indices, in_cupy.data]))
    return forms([uniform(n * n)], [partial(work, in_torch)], [partial(work, in_cupy)])


def algebra(n: int) -> Works:
    half = (n + 1) // 2
    a = doubles(half, half).T
    return {
        "svd": lambda: forms([a], [torch.linalg.svdvals], [lambda a: cupy.linalg.svd(a, compute_uv=False)]),
        "eig": lambda: alike([a + a.T], lambda library, a: library.linalg.eigvalsh(a)),
        "qr": lambda: alike([a], lambda library, a: library.linalg.qr(a, "r")),
        "det": lambda: alike([a / half], lambda library, a: float(library.linalg.det(a))),
        "expm": lambda: forms([a / half], [torch.linalg.matrix_exp], [linalg.expm]),
        "least_squares": lambda: alike(
            [doubles(32, 32 * n).T, doubles(32 * n, 1)], lambda library, a, b: library.linalg.lstsq(a, b, rcond=None)
        ),
        "sparse_vector": lambda: with_sparse(n, lambda a, x: a @ x),
        # torch's takes thirty times as long as CuPy's at n = 128.
        "sparse_sum": lambda: forms([], [], [partial(poisson(n).sum, 0)]),
        "sparse_sparse": lambda: with_sparse(n, lambda a, x: (a @ a) @ x),
    }


def library(kind: str, n: int) -> Calls:
    # Both libraries raise errors for these: in cuSOLVER for so many points, and in cuSPARSE's sum.
    if kind in ["polyfit", "sparse_add"]:
        return {}
    topics = (topic(n) for topic in [statistics, calculus, special_functions, pictures, algebra])
    return next(works[kind]() for works in topics if kind in works)
