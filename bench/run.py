"""Times warpmex and its peers on the same card in one run, and prints Markdown tables.

    python3 bench/run.py [GROUP ...]

warpmex is timed from Octave by `run_cases.m`, which checks each result first. The peers, torch and
CuPy, are timed here. Without a GPU, only the CPU group runs.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def time_warpmex(groups: list[str], backend: str) -> list[dict[str, Any]]:
    dist = os.environ.get("WARPMEX_DIST", str(HERE.parent / "dist" / "warpmex"))
    paths = os.pathsep.join([dist, str(HERE), str(HERE / "cases"), str(HERE.parent / "examples")])
    environment = {**os.environ, "OCTAVE_PATH": paths, "WARPMEX_BACKEND": backend, "GROUPS": " ".join(groups)}
    command = [os.environ.get("OCTAVE", "octave-cli"), "--quiet", "--norc", "--no-history", "--eval", "run_cases"]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:,.0f}"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def gpu_table(groups: list[str]) -> None:
    import peers

    results = time_warpmex(groups, "cuda")
    rates = peers.card_rates()
    print(f"{peers.card_name()}: copy {rates['copy'] / 1e9:,.0f} GB/s, fill {rates['fill'] / 1e9:,.0f} GB/s\n")
    rows = []
    for result in results:
        inside = result["kernels"] or result["copies"]
        share = result["bytes"] / inside / rates[result["limit"]] if result["bytes"] else 0
        times = peers.time_peers(result["peer"], result["parameters"])
        against = [f"{name} {microseconds(time)} ({time / result['seconds']:.2f}×)" for name, time in times.items()]
        limit = f"{share:.0%} of {result['limit']}" if share else ""
        rows.append([result["name"], microseconds(inside), limit, microseconds(result["seconds"]), "; ".join(against)])
    print_table(["work", "on the device, µs", "rate", "from Octave, µs", "peers, µs (times as long)"], rows)


def cpu_table() -> None:
    rows = [
        [row["name"], microseconds(row["seconds"]), microseconds(row["host"]), f"{row['host'] / row['seconds']:.1f}×"]
        for row in time_warpmex(["cpu"], "cpu")
    ]
    print(f"CPU back end, {os.cpu_count()} threads\n")
    print_table(["work", "warpmex, µs", "plain Octave, µs", "speed-up"], rows)


def main() -> None:
    known = sorted(path.stem.removeprefix("cases_") for path in (HERE / "cases").glob("cases_*.m"))
    groups = sys.argv[1:] or (known if Path("/dev/nvidiactl").exists() else ["cpu"])
    if unknown := set(groups) - set(known):
        sys.exit(f"no such group: {', '.join(sorted(unknown))}. The groups are {', '.join(known)}.")
    if on_gpu := [group for group in groups if group != "cpu"]:
        gpu_table(on_gpu)
    if "cpu" in groups:
        cpu_table()


if __name__ == "__main__":
    main()
