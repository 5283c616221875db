"""Times warpmex and its peers on the same card in one run, and writes the tables and the chart.

    python3 bench/run.py [--output FOLDER] [--no-peers] [GROUP ...]

Each group is a file in `cases/`, which checks each result and times it from Octave. The peers are
timed here. With no groups, all run. A page goes to `docs/` if all of its groups have run, and its name
stands for them. Without a GPU, only the CPU groups run.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import charts
import report
from report import Row

HERE = Path(__file__).resolve().parent
DIST = Path(os.environ.get("WARPMEX_DIST", HERE.parent / "dist" / "warpmex"))
BYTES_PER_WORKER = 8e9
TYPES = ["single", "double", "complex", "int32", "uint8", "logical"]
# Each group's runs: the back end, then the case file and its arguments.
GROUPS = {
    "first": [("cuda", "first:empty"), ("cuda", "first:warm")],
    **{name: [("cuda", name)] for name in ["programs", "accelerated", "operations", "everyday"]},
    **{name: [("cuda", name)] for name in ["core", "calls", "mexcuda", "elementwise", "functions"]},
    **{name: [("cuda", name)] for name in ["rotations", "steermat", "scaling"]},
    "reductions": [("cuda", f"reductions:{name}") for name in TYPES],
    "library": [("cuda", "library:4096")],
    "crossover": [("cuda", "crossover")],
    "cpu": [("cpu", "tiny"), ("cpu", "cpu"), ("cpu", "sweep"), ("cpu", "library:1000"), ("cpu", "crossover")],
}

SUMMARISED = ["programs", "accelerated", "operations", "everyday"]
PAGES = {"figures": SUMMARISED, "kernel-figures": [group for group in GROUPS if group not in SUMMARISED]}


def run_octave(work: Path, backend: str, case: str, cache: str = "cache") -> list[Row]:
    paths = os.pathsep.join(map(str, [DIST, work, HERE, HERE / "cases", HERE / "programs", HERE.parent / "examples"]))
    settings = {
        "OCTAVE_PATH": paths,
        "WARPMEX_BACKEND": backend,
        "GROUP": case,
        "WARPMEX_CACHE_DIR": str(work / cache),
    }
    command = [os.environ.get("OCTAVE", "octave-cli"), "--quiet", "--norc", "--no-history", "--eval", "run_cases"]
    output = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True, check=True).stdout
    rows = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return [row | {"group": case.split(":")[0], "backend": backend} for row in rows]


def launch_from_c(work: Path) -> list[Row]:
    cuda = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    folders = [f"-I{DIST}/include", f"-I{cuda}/include", f"-L{DIST}/lib", f"-L{cuda}/lib64", f"-L{cuda}/lib64/stubs"]
    libraries = ["-lwarpmex", "-lcuda", "-lnvrtc", f"-Wl,-rpath,{DIST}/lib"]
    subprocess.run(["cc", "-O2", HERE / "launch.c", "-o", work / "launch", *folders, *libraries], check=True)
    times = subprocess.run(work / "launch", stdout=subprocess.PIPE, check=True).stdout.split()
    names = ["a launch through the C ABI", "a bare launch and synchronize"]
    return [
        {"name": name, "seconds": float(time) / 1e6, "group": "calls", "backend": "cuda", "peer": [""]}
        for name, time in zip(names, times, strict=True)
    ]


def in_parallel(work: Callable[[Any], Any], items: Iterable[Any], most: int = os.cpu_count() or 1) -> list[Any]:
    with ThreadPoolExecutor(most) as pool:
        return list(pool.map(work, items))


def run_python(script: str, *arguments: object) -> str:
    command = [sys.executable, str(HERE / script), *map(str, arguments)]
    settings = os.environ | {"TORCHINDUCTOR_COMPILE_THREADS": "1", "PYTHONWARNINGS": "ignore"}
    return subprocess.run(command, env=settings, stdout=subprocess.PIPE, text=True, check=True).stdout


def compile_kernels(work: Path, groups: list[str], workers: int) -> None:
    """An untimed pass, which compiles the hundreds of kernels on several cores. The longest runs come first."""
    cases = [
        "library:4096",
        "programs",
        "accelerated",
        *(f"reductions:{name}:{kind}" for name in TYPES for kind in ["sum", "max", "power"]),
        *(f"operations:{part}:{n}" for part in range(1, 7) for n in [1024, 3001, 4096]),
    ]
    wanted = [case for case in cases if case.split(":")[0] in groups]
    in_parallel(lambda case: run_octave(work, "cuda", case), wanted, workers)


def compile_peers(rows: list[Row], workers: int) -> None:
    """The same for the peers. CuPy's kernels serve for any size, and torch.compile's for one."""
    small = {(*row["peer"][:2], 128) for row in rows if row["peer"][0] in ["operation", "library"]}
    exact = [row["peer"] for row in rows if row["peer"][0] in ["reduction", "elementwise"] and "single" in row["peer"]]
    peers = [*small, *exact]
    shares = [json.dumps(peers[first::workers]) for first in range(min(workers, len(peers)))]
    in_parallel(lambda share: run_python("timing.py", share), shares)


def time_group(work: Path, group: str) -> list[Row]:
    rows = [row for backend, case in GROUPS[group] for row in run_octave(work, backend, case)]
    return rows + (launch_from_c(work) if group == "calls" else [])


def time_kernel_peers(rows: list[Row]) -> None:
    for row in rows:
        if row["peer"][0] not in ["", "program"]:
            import timing

            row["peers"] = timing.time_peers(*row["peer"])


def time_program_peers(work: Path, rows: list[Row]) -> None:
    """Times the peers of the whole programs, and checks that all agree on each result."""
    import program_peers

    def own_first_step(program: tuple[Any, ...]) -> Any:
        case = ":".join(["accelerated", *map(str, program)])
        return run_octave(work, "cuda", case, cache=case)[0]["seconds"]

    programs = list(dict.fromkeys(tuple(row["peer"][1:]) for row in rows))
    firsts = zip(
        in_parallel(own_first_step, programs),
        in_parallel(lambda program: float(run_python("program_peers.py", *program)), programs),
        strict=True,
    )
    found = {
        program: {"first": first, "peers": program_peers.time_peers(*program)}
        for program, first in zip(programs, firsts, strict=True)
    }
    for row in rows:
        row.update(found[tuple(row["peer"][1:])])
        for peer, timed in row["peers"].items():
            # The paths are random.
            if not math.isclose(row["value"], timed["value"], rel_tol=0.05 if row["name"] == "paths" else 1e-2):
                raise SystemExit(f"{row['name']} gave {row['value']}, and {timed['value']} in {peer}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join([*PAGES, *GROUPS]))
    parser.add_argument("--output", type=Path)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    has_gpu = Path("/dev/nvidiactl").exists()
    asked = [group for name in options.groups for group in PAGES.get(name, [name])]
    if unknown := set(asked) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    groups = [group for group in GROUPS if group in (asked or (GROUPS if has_gpu else ["cpu"]))]

    with tempfile.TemporaryDirectory() as folder:
        work, card = Path(folder), {}
        private = shutil.copytree(HERE / "@emptyArray", work / "@emptyArray") / "private"
        private.mkdir()
        (private / "warpmex.mex").symlink_to(DIST.resolve() / "@warpArray/private/warpmex.mex")
        os.environ.update(TORCHINDUCTOR_CACHE_DIR=str(work / "inductor"), TRITON_CACHE_DIR=str(work / "triton"))
        if groups != ["cpu"]:
            import timing

            card = timing.describe_card()
        workers = max(1, int(card.get("bytes", 0) / BYTES_PER_WORKER))
        compile_kernels(work, groups, workers)
        rows = [row for group in groups for row in time_group(work, group)]
        if not options.no_peers:
            # Before anything is compiled, so that a first call is the first.
            time_kernel_peers([row for row in rows if row["group"] == "first"])
            compile_peers(rows, workers)
            time_kernel_peers([row for row in rows if row["group"] != "first"])
            if programs := [row for row in rows if row["peer"][0] == "program"]:
                time_program_peers(work, programs)

    for name, members in PAGES.items():
        chosen = [row for row in rows if row["group"] in members or row["backend"] == "cpu" and "cpu" in members]
        is_whole = set(members) <= set(groups) and not options.no_peers
        page = report.summary_page(card, chosen) if name == "figures" and is_whole else report.page(card, chosen)
        print(page if chosen else "")
        if is_whole:
            output = options.output or HERE.parent / "docs"
            (output / f"{name}.md").write_text(page)
            charts.draw(name, card, chosen, output)


if __name__ == "__main__":
    main()
