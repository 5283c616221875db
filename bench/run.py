"""Times warpmex and its peers on the same card in one run, and writes the tables and the chart.

    python3 bench/run.py [--output FOLDER] [--no-peers] [GROUP ...]

Each group is a file in `cases/`, which checks each result and times it from Octave. The peers are
timed here. With no groups, all run and the output goes to `docs/`. Without a GPU, only the CPU groups run.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import report
from report import Row

HERE = Path(__file__).resolve().parent
DIST = Path(os.environ.get("WARPMEX_DIST", HERE.parent / "dist" / "warpmex"))
TYPES = ["single", "double", "complex", "int32", "uint8", "logical"]
# Each group's runs: the back end, then the case file and its arguments.
GROUPS = {
    "first": [("cuda", "first:empty"), ("cuda", "first:warm")],
    **{name: [("cuda", name)] for name in ["programs", "core", "calls", "elementwise", "functions", "everyday"]},
    **{name: [("cuda", name)] for name in ["rotations", "steermat", "scaling"]},
    "reductions": [("cuda", f"reductions:{name}") for name in TYPES],
    "crossover": [("cuda", "crossover")],
    "cpu": [("cpu", "tiny"), ("cpu", "cpu"), ("cpu", "sweep"), ("cpu", "crossover")],
}


def run_octave(work: Path, backend: str, case: str) -> list[Row]:
    paths = os.pathsep.join(map(str, [DIST, work, HERE, HERE / "cases", HERE / "programs", HERE.parent / "examples"]))
    settings = {
        "OCTAVE_PATH": paths,
        "WARPMEX_BACKEND": backend,
        "GROUP": case,
        "WARPMEX_CACHE_DIR": str(work / "cache"),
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


def time_group(work: Path, group: str, card_bytes: float) -> list[Row]:
    if group == "reductions":
        # An untimed pass compiles the hundreds of kernels on several cores.
        cases = [f"reductions:{name}:{kind}" for name in TYPES for kind in ["sum", "max", "power"]]
        with ThreadPoolExecutor(max(1, int(card_bytes / 8e9))) as pool:
            list(pool.map(lambda case: run_octave(work, "cuda", case), cases))
    rows = [row for backend, case in GROUPS[group] for row in run_octave(work, backend, case)]
    return rows + (launch_from_c(work) if group == "calls" else [])


def time_program_peers(rows: list[Row]) -> None:
    """Times the peers of the whole programs, and checks that all agree on each result."""
    import program_peers

    commands = [[sys.executable, str(HERE / "program_peers.py"), *map(str, row["peer"][1:])] for row in rows]
    settings = os.environ | {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda command: subprocess.run(command, env=settings, check=True), commands))
    for row in rows:
        row["peers"] = program_peers.time_peers(*row["peer"][1:])
        for peer, timed in row["peers"].items():
            # The paths are random.
            if not math.isclose(row["value"], timed["value"], rel_tol=0.05 if row["name"] == "paths" else 1e-2):
                raise SystemExit(f"{row['name']} gave {row['value']}, and {timed['value']} in {peer}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--output", type=Path)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    has_gpu = Path("/dev/nvidiactl").exists()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    groups = [group for group in GROUPS if group in (options.groups or (GROUPS if has_gpu else ["cpu"]))]
    output = options.output or (HERE.parent / "docs" if len(groups) == len(GROUPS) and not options.no_peers else None)

    with tempfile.TemporaryDirectory() as folder:
        work, card = Path(folder), {}
        private = shutil.copytree(HERE / "@emptyArray", work / "@emptyArray") / "private"
        private.mkdir()
        (private / "warpmex.mex").symlink_to(DIST.resolve() / "@warpArray/private/warpmex.mex")
        os.environ.update(TORCHINDUCTOR_CACHE_DIR=str(work / "inductor"), TRITON_CACHE_DIR=str(work / "triton"))
        if groups != ["cpu"]:
            import timing

            card = timing.describe_card()
        rows = [row for group in groups for row in time_group(work, group, card.get("bytes", 0))]
        for row in rows:
            if row["peer"][0] and row["group"] != "programs" and not options.no_peers:
                row["peers"] = timing.time_peers(*row["peer"])
        # Last, so that the peers' first calls are still their first.
        if "programs" in groups and not options.no_peers:
            time_program_peers([row for row in rows if row["group"] == "programs"])

    page = report.page(card, rows)
    print(page)
    if output:
        (output / "figures.md").write_text(page)
        report.chart(card, rows, output / "speed.png")


if __name__ == "__main__":
    main()
