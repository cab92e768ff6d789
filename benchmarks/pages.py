"""A class on the pages other than Learn, and a class that follows its teacher. On loopback.

python benchmarks/pages.py [fixed] [drawn] [room]
SEED=7 python benchmarks/pages.py drawn
"""

import asyncio
import os
import random
import sys
import time

from class_load import join, som_lab, start, watch

from somcore.catalog import CATALOG
from somlab import views
from somlab.bench.state import Bench
from somlab.experiments.files import experiments

FIXED = [
    ("page=lab&net=digits", 30),
    ("page=lab&net=penguins", 100),
    ("page=lab&net=moons&method=lvq", 100),
    ("page=lab&net=iris&views=profiles,u-matrix&outliers=1", 30),
    ("page=lab&net=digits&views=profiles,means&outliers=1", 30),
    ("net=color", 200),
    ("net=color", 300),
]
DRAWS = 4


def drawn_query(chance: random.Random) -> str:
    if chance.random() < 0.2:
        names = [name for name, experiment in experiments().items() if not experiment.sweep]
        return f"page=experiments&experiment={chance.choice(names)}"
    bench, net = Bench(panes=2), chance.choice(list(CATALOG))
    bench.load(net, [CATALOG[net].run()])
    shown = chance.sample(list(views.offered(bench.backdrops[0])), 2)
    return f"page=lab&net={net}&views={','.join(shown)}"


async def measure(query: str, count: int) -> None:
    async with som_lab() as server:
        began = time.perf_counter()
        tabs = await join(server, count, query)
        joined = time.perf_counter() - began
        await start(tabs)
        rates, cost, traffic = await watch(server, tabs)
        print(
            f"{count:3} tabs: joined in {joined:4.1f} s, {rates.mean():4.1f} frames/s,",
            f"{1000 * cost:.2f} ms a frame, {traffic:.2f} Mbit/s  {query}",
            flush=True,
        )
        for tab in tabs:
            tab.close()


async def fixed() -> None:
    for query, count in FIXED:
        await measure(query, count)


async def drawn() -> None:
    chance = random.Random(int(os.environ.get("SEED", 0)))
    for _ in range(DRAWS):
        await measure(drawn_query(chance), 30)


async def room() -> None:
    async with som_lab() as server:
        students = await join(server, 100, "net=color")
        for query in ("net=space&step=300", "net=animals&step=5000", "page=lab&net=iris&step=300"):
            (teacher,) = await join(server, 1, query)
            await asyncio.sleep(1)
            began = time.perf_counter()
            step = int(query.split("step=")[1])
            arrivals = asyncio.gather(*(tab.follow(step) for tab in students))
            teacher.bring_everyone(server.secret())
            await arrivals
            print(f"100 tabs follow from Learn in {time.perf_counter() - began:.1f} s  {query}")
            teacher.close()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fixed, drawn, room)}
    for name in sys.argv[1:] or parts:
        asyncio.run(asyncio.wait_for(parts[name](), 600))
