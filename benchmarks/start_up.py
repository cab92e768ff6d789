"""From `somlab serve` to its first page, here and in another checkout, by turns. On loopback.

git worktree add ../release 6d4dd74
python benchmarks/start_up.py ../release
"""

import asyncio
import os
import sys
import time
from pathlib import Path

from class_load import serving
from tornado.httpclient import AsyncHTTPClient

TURNS = 10


async def seconds(checkout: Path) -> float:
    os.chdir(checkout)
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, checkout / "app"]))
    began = time.perf_counter()
    async with serving("-m", "somlab", "serve", "--no-browser") as server:
        await AsyncHTTPClient().fetch(f"http://localhost:{server.port}/app")
        return time.perf_counter() - began


if __name__ == "__main__":
    checkouts = [Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()]
    turns = [[asyncio.run(seconds(it)) for it in checkouts] for _ in range(TURNS)]
    here, there = map(min, zip(*turns, strict=True))
    print(f"{here:.2f} s here, {there:.2f} s there; ratio {here / there:.2f}")
