"""Installs micromamba from conda-forge into the folder that the argument names."""

import asyncio
import sys

import rattler


async def fetch(folder: str) -> None:
    records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
