"""Turns the timed rows into Markdown."""

import os
import statistics
from collections.abc import Iterable
from itertools import groupby
from typing import Any

Row = dict[str, Any]
PEERS = ["torch", "torch.compile", "CuPy"]
EAGER, COMPILED = ["torch", "CuPy"], ["torch.compile"]
TITLES = {
    "first": "First calls",
    "core": "Powers and transfers",
    "calls": "Small calls",
    "mexcuda": "CUDA MEX files",
    "elementwise": "Broadcasts, views and formulas",
    "functions": "Users' functions and scans",
    "everyday": "Products, rearranging and sorting",
    "rotations": "Rotations",
    "steermat": "Steering matrices",
    "scaling": "Ten times the size",
    "reductions": "Reductions",
    "tiny": "CPU back end, a step of each program on tiny arrays",
    "cpu": "CPU back end",
    "sweep": "CPU back end, 10^6 doubles",
    "library": "CPU back end: statistics, interpolation, pictures and algebra on 10^6 elements",
}


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join("| " + " | ".join(row) + " |\n" for row in [header, ["---"] * len(header), *rows])


def times(timed: Row) -> str:
    """Microseconds: on the device, then as the user sees it."""
    shown = [timed[key] * 1e6 for key in ["inside", "seconds"] if timed.get(key)]
    return " / ".join(f"{time:,.0f}" if time >= 20 else f"{time:.1f}" for time in shown)


def share(card: Row, row: Row, timed: Row) -> float:
    return float(row["bytes"] / timed["inside"] / card[row["limit"]])


def against_best_peer(row: Row) -> float:
    return float(row["inside"] / min(peer["inside"] for peer in row["peers"].values()))


def gpu_table(card: Row, rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        rate = f"{share(card, row, row):.0%} of {row['limit']}" if row.get("bytes") else ""
        memory = f"{row['allocated'] / 2**20:,.0f}" if "allocated" in row else ""
        return [row["name"], rate, memory, times(row), *(times(row.get("peers", {}).get(peer, {})) for peer in PEERS)]

    return table(["work", "rate", "MiB allocated", "warpmex", *PEERS], [cells(row) for row in rows])


def lead(row: Row, peers: list[str]) -> float:
    """How many times faster it is than the best of these peers, as the user sees it."""
    return float(min(timed["seconds"] for peer, timed in row["peers"].items() if peer in peers) / row["seconds"])


def mean_lead(rows: list[Row], peers: list[str]) -> str:
    return f"{statistics.geometric_mean(lead(row, peers) for row in rows):.2f}×"


def of_group(rows: list[Row], group: str) -> list[Row]:
    return [row for row in rows if row["group"] == group]


def program_table(rows: list[Row]) -> str:
    rivals = [EAGER, COMPILED] if "peers" in rows[0] else []
    lines = [
        [row["name"], f"{row['n']:,}", f"{row['launches']:.1f}", times(row)]
        + [times(row.get("peers", {}).get(peer, {})) for peer in PEERS]
        + [f"{lead(row, peers):.2f}×" for peers in rivals]
        for row in rows
    ]
    header = ["program", "n", "launches", "warpmex", *PEERS, "lead over torch and CuPy", "over torch.compile"]
    return table(header, [*lines, ["geometric mean", *[""] * 6, *(mean_lead(rows, peers) for peers in rivals)]])


def accelerated_table(rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        own = [row["name"], f"{row['n']:,}", f"{row['launches']:.1f}", times(row)]
        if "peers" not in row:
            return own
        firsts = [f"{seconds:.1f}" for seconds in row["first"]]
        return [*own, times(row["peers"]["torch.compile"]), f"{lead(row, COMPILED):.2f}×", *firsts]

    header = ["program", "n", "launches", "warpmex", "torch.compile", "lead", "first step, s", "torch.compile's, s"]
    return table(header, [cells(row) for row in rows])


def operation_table(card: Row, rows: list[Row]) -> str:
    def cells(row: Row) -> list[str]:
        name, n = row["name"].split("; ")
        rate = f"{share(card, row, row):.0%}" if row["bytes"] else ""
        peers = [times(row.get("peers", {}).get(peer, {})) for peer in EAGER]
        ahead = f"{lead(row, EAGER):.2f}×" if row.get("peers") else ""
        return [name, f"{int(n):,}", rate, times(row), *peers, ahead]

    names = list(dict.fromkeys(row["peer"][1] for row in rows))
    ordered = sorted(rows, key=lambda row: names.index(row["peer"][1]))
    return table(["work", "n", "of the copy rate", "warpmex", *EAGER, "lead"], [cells(row) for row in ordered])


def summary(rows: list[Row]) -> str:
    def cells(name: str, chosen: list[Row], peers: list[str]) -> list[str]:
        worst = min(chosen, key=lambda row: lead(row, peers))
        behind = f"{sum(lead(row, peers) < 1 / 1.1 for row in chosen)} of {len(chosen)}"
        weakest = f"{lead(worst, peers):.2f}×, {worst['name'].split(';')[0]}"
        return [name, " and ".join(peers), mean_lead(chosen, peers), weakest, behind]

    programs, operations = of_group(rows, "programs"), of_group(rows, "operations")
    lines = [
        cells("whole programs, unchanged", programs, EAGER),
        cells("the same", programs, COMPILED),
        cells("with the step in `accelerate`", of_group(rows, "accelerated"), COMPILED),
    ]
    for n, chosen in groupby(operations, lambda row: row["peer"][2]):
        lines.append(cells(f"one operation on {n:,}² elements", list(chosen), EAGER))
    return table(["work", "against the better of", "mean lead", "least lead", "rows over 1.1× slower"], lines)


def reduction_summary(card: Row, rows: list[Row]) -> str:
    def cells(name: str, chosen: list[Row]) -> list[str]:
        shares = [share(card, row, row) for row in chosen]
        ratios = [against_best_peer(row) for row in chosen if "peers" in row]
        counts = [len(chosen), sum(share < 0.85 for share in shares), sum(ratio > 1.03 for ratio in ratios)]
        return [
            name,
            f"{statistics.median(shares):.0%}",
            f"{min(shares):.0%}",
            *map(str, counts),
            f"{max(ratios, default=0):.2f}×",
        ]

    types = [cells(name, list(chosen)) for name, chosen in groupby(rows, lambda row: row["peer"][2])]
    header = ["type", "median rate", "least", "cases", "under 85%", "over 1.03× the best peer", "worst"]
    return table(header, [*types, cells("all", rows)])


def crossovers(rows: list[Row]) -> str:
    def cells(backend: str, work: str, timed: list[Row]) -> list[str]:
        losses = [at for at, row in enumerate(timed) if row["seconds"] >= row["host"]]
        winning = timed[max(losses, default=-1) + 1 :]
        return [work, backend, f"{int(winning[0]['name'].split('; ')[1]):,}" if winning else "over 10,000,000"]

    runs = groupby(rows, lambda row: (row["backend"], row["name"].split("; ")[0]))
    return table(["work", "back end", "elements"], [cells(*key, list(timed)) for key, timed in runs])


def summary_page(card: Row, rows: list[Row]) -> str:
    opening = [
        "A lead is the peer's time over ours, as the user sees it, and a mean is geometric.\n",
        summary(rows),
        "![The lead over torch.compile of each whole program](programs.png)\n",
        "[kernel-figures.md](kernel-figures.md) has reductions, rotations, small calls and the CPU back end.\n",
    ]
    return page(card, rows, "Figures", opening)


def page(card: Row, rows: list[Row], title: str = "Figures of single kernels", opening: Iterable[str] = ()) -> str:
    parts = [f"# {title}\n", "`make bench` writes this page; [performance.md](performance.md) has the method.\n"]
    if card:
        rates = f"copy {card['copy'] / 1e9:,.0f} GB/s, fill {card['fill'] / 1e9:,.0f} GB/s"
        parts.append(f"{card['name']}: {rates}. {card['software']}. The host has {os.cpu_count()} cores.\n")
    parts += [*opening, "Times are in µs. A pair is the time on the device, then the time that the user sees.\n"]
    if chosen := of_group(rows, "programs"):
        parts += ["## A step of each whole program\n", program_table(chosen)]
    if chosen := of_group(rows, "accelerated"):
        parts += ["## With the step in `accelerate`\n", accelerated_table(chosen)]
    if chosen := of_group(rows, "operations"):
        parts += ["## Everyday operations, on n² elements\n", operation_table(card, chosen)]
    if chosen := [row for row in of_group(rows, "library") if row["backend"] == "cuda"]:
        parts += ["## Statistics, interpolation, pictures and algebra\n", operation_table(card, chosen)]
    for group, heading in TITLES.items():
        chosen = [row for row in of_group(rows, group) if group != "library" or row["backend"] == "cpu"]
        if chosen and chosen[0]["backend"] == "cpu":
            lines = [
                [
                    row["name"].split("; ")[0] if group == "library" else row["name"],
                    *(times({"seconds": row[key]}) for key in ["seconds", "host"]),
                    f"{row['host'] / row['seconds']:.1f}×",
                ]
                for row in chosen
            ]
            mean = statistics.geometric_mean(row["host"] / row["seconds"] for row in chosen)
            lines += [["geometric mean", "", "", f"{mean:.2f}×"]] if group == "tiny" else []
            parts += [f"## {heading}\n", table(["work", "warpmex", "plain Octave", "speed-up"], lines)]
        elif chosen:
            parts += [
                f"## {heading}\n",
                *([reduction_summary(card, chosen)] if group == "reductions" else []),
                gpu_table(card, chosen),
            ]
    if chosen := of_group(rows, "crossover"):
        parts += ["## The size from which warpmex beats plain Octave\n", crossovers(chosen)]
    return "\n".join(parts)
