"""Turns the timed rows into Markdown and a chart."""

import os
import statistics
from itertools import groupby
from pathlib import Path
from typing import Any

Row = dict[str, Any]
PEERS = ["torch", "torch.compile", "CuPy"]
TITLES = {
    "first": "First calls",
    "core": "Powers and transfers",
    "calls": "Small calls",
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


def program_table(rows: list[Row]) -> str:
    def lead(row: Row, peers: list[str]) -> float:
        return float(min(row["peers"][peer]["seconds"] for peer in peers) / row["seconds"])

    rivals = [["torch", "CuPy"], ["torch.compile"]] if "peers" in rows[0] else []
    lines = [
        [row["name"], f"{row['n']:,}", f"{row['launches']:.1f}", times(row)]
        + [times(row.get("peers", {}).get(peer, {})) for peer in PEERS]
        + [f"{lead(row, peers):.2f}×" for peers in rivals]
        for row in rows
    ]
    means = [f"{statistics.geometric_mean(lead(row, peers) for row in rows):.2f}×" for peers in rivals]
    header = ["program", "n", "launches", "warpmex", *PEERS, "lead over torch and CuPy", "over torch.compile"]
    return table(header, [*lines, ["geometric mean", *[""] * 6, *means]])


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


def page(card: Row, rows: list[Row]) -> str:
    parts = ["# Figures\n", "`make bench` writes this page; [performance.md](performance.md) has the method.\n"]
    if card:
        rates = f"copy {card['copy'] / 1e9:,.0f} GB/s, fill {card['fill'] / 1e9:,.0f} GB/s"
        parts.append(f"{card['name']}: {rates}. {card['software']}. The host has {os.cpu_count()} cores.\n")
    parts.append("Times are in µs. A pair is the time on the device, then the time that the user sees.\n")
    if chosen := [row for row in rows if row["group"] == "programs"]:
        parts += ["## A step of each whole program\n", program_table(chosen)]
    for group, title in TITLES.items():
        chosen = [row for row in rows if row["group"] == group]
        if chosen and chosen[0]["backend"] == "cpu":
            lines = [
                [
                    row["name"],
                    *(times({"seconds": row[key]}) for key in ["seconds", "host"]),
                    f"{row['host'] / row['seconds']:.1f}×",
                ]
                for row in chosen
            ]
            mean = statistics.geometric_mean(row["host"] / row["seconds"] for row in chosen)
            lines += [["geometric mean", "", "", f"{mean:.2f}×"]] if group == "tiny" else []
            parts += [f"## {title}\n", table(["work", "warpmex", "plain Octave", "speed-up"], lines)]
        elif chosen:
            parts += [
                f"## {title}\n",
                *([reduction_summary(card, chosen)] if group == "reductions" else []),
                gpu_table(card, chosen),
            ]
    if chosen := [row for row in rows if row["group"] == "crossover"]:
        parts += ["## The size from which warpmex beats plain Octave\n", crossovers(chosen)]
    return "\n".join(parts)


def chart(card: Row, rows: list[Row], path: Path) -> None:
    """Each library's reductions, from its slowest case to its fastest."""
    from matplotlib.figure import Figure

    rows = [row for row in rows if row["group"] == "reductions"]
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = {"single": [row for row in rows if row["peer"][2] == "single"], "all six types": rows}
    for axes, (title, chosen) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for colour, name in enumerate(["warpmex", *PEERS]):
            timed = [(row, row if name == "warpmex" else row.get("peers", {}).get(name)) for row in chosen]
            if timed and all(time for _, time in timed):
                shares = sorted(100 * share(card, row, time) for row, time in timed)
                axes.plot(
                    range(1, len(shares) + 1),
                    shares,
                    label=name,
                    color=f"C{colour}",
                    linewidth=3 if colour == 0 else 1.5,
                )
        axes.set(title=f"Reductions of 1 GiB, {title}", xlabel="cases, each library's slowest first", ylim=(0, 110))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("% of the card's copy rate")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=110)
