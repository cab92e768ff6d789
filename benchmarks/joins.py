"""Starting the server, and 30 tabs joining it, here and in another checkout, by turns. On loopback.

git worktree add ../release 6d4dd74
python benchmarks/joins.py ../release
"""

import asyncio
import os
import sys
import time
from pathlib import Path

from class_load import join, serving
from tornado.httpclient import AsyncHTTPClient

TURNS = 3


async def seconds(checkout: Path, query: str) -> tuple[float, float]:
    """Until the first page has been served, and for 30 more to show their map."""
    os.chdir(checkout)
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, checkout / "app"]))
    began = time.perf_counter()
    async with serving("-m", "somlab", "serve", "--no-browser") as server:
        await AsyncHTTPClient().fetch(f"http://localhost:{server.port}/app?{query}")
        first_page = time.perf_counter() - began
        await asyncio.sleep(3)
        began = time.perf_counter()
        await join(server, 30, query)
        return first_page, time.perf_counter() - began


if __name__ == "__main__":
    checkouts = [Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()]
    for query in ("net=color", "page=lab"):
        turns = [[asyncio.run(seconds(it, query)) for it in checkouts] for _ in range(TURNS)]
        for at, title in enumerate(["The first page", "30 join"]):
            here, there = (min(turn[side][at] for turn in turns) for side in (0, 1))
            print(f"{query}, {title}: {here:.2f} s here, {there:.2f} s there; {here / there:.2f}")
