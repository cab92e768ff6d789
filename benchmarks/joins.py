"""How long 30 tabs take to join, here and in another checkout, by turns. On loopback.

git worktree add ../release da0e5a9 && pip install clevercsv
python benchmarks/joins.py ../release
"""

import os
import subprocess
import sys
from pathlib import Path

TURNS = 3
# Each checkout's own light clients speak its protocol.
JOIN = """
import asyncio, sys, time
from class_load import join, som_lab

async def main():
    async with som_lab() as server:
        await join(server, 1, sys.argv[1])  # the teacher
        await asyncio.sleep(2)
        began = time.perf_counter()
        await join(server, 30, sys.argv[1])
        print(time.perf_counter() - began)

asyncio.run(main())
"""


def seconds_to_join(checkout: Path, query: str) -> float:
    folders = [
        checkout,
        checkout / "app",
        checkout / "benchmarks",
        os.environ.get("PYTHONPATH", ""),
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    command = [sys.executable, "-c", JOIN, query]
    return float(subprocess.check_output(command, cwd=checkout, env=environment, timeout=300))


if __name__ == "__main__":
    checkouts = [Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()]
    for query in ("net=color", "page=lab"):
        turns = [[seconds_to_join(it, query) for it in checkouts] for _ in range(TURNS)]
        here, there = map(min, zip(*turns, strict=True))
        print(f"{query}: {here:.1f} s here, {there:.1f} s there; ratio {here / there:.2f}")
