"""A whole class does the same thing at once, while three others watch. On loopback.

python benchmarks/targets.py [CASE ...] --seed 0

The cases are drag, browser, train, tour, run, k_means, bring, photo, memory and hall.
The seed draws the runs' seeds, the sliders and their paths, and the pages, methods and views.
"""

import argparse
import asyncio
import contextlib
import io
import random
import time
from collections.abc import AsyncIterator, Sequence

import numpy as np
from class_load import OWN_DATA, Server, join, som_lab, start, table, watch
from PIL import Image
from playwright.async_api import async_playwright
from slow_link import delayed
from students import LightTab, RealTab, in_pieces

from somcore import Refusal
from somcore.catalog import CATALOG
from somcore.data import photos
from somcore.methods import METHODS
from somlab import views
from somlab.bench.controls import SLIDERS
from somlab.bench.state import Bench

DRAG_SECONDS = 4
DRAWN_PAGES = 4
LABELS = {"learning_factor": "Learning factor", "distance_factor": "Distance factor"}
TOUR_SLIDERS = {"Distance factor σ": np.arange(31) / 10, "Learning factor α": np.arange(21) / 20}


@contextlib.asynccontextmanager
async def watched(server: Server) -> AsyncIterator[None]:
    """Three watch Color meanwhile, and a fourth keeps pressing Stop and Start."""
    *watchers, restless = await join(server, 4, "net=color")
    for tab in (*watchers, restless):
        tab.become_teacher(server.secret())  # or they would be brought along with the class
    await start([*watchers, restless])
    stops = []

    async def keep_stopping() -> None:
        while True:
            await asyncio.sleep(0.3)
            stops.append(await restless.stop())
            restless.press("Start")

    stopping = asyncio.create_task(keep_stopping())
    began, shown = time.perf_counter(), [tab.frames for tab in watchers]
    yield
    slowest = min(tab.frames - before for tab, before in zip(watchers, shown, strict=True))
    rate = slowest / (time.perf_counter() - began)
    stopping.cancel()
    stops.append(await restless.stop())
    print(f"  Watchers: {rate:.1f} frames/s; the slowest Stop took {max(stops):.2f} s", flush=True)
    for tab in (*watchers, restless):
        tab.close()


def path(chance: random.Random, stops: Sequence[float]) -> list[float]:
    """To and fro over the stops, one at each of 30 moves a second."""
    there_and_back = [*stops, *stops[-2:0:-1]]
    first = chance.randrange(len(there_and_back))
    moves = range(first, first + 30 * DRAG_SECONDS)
    return [float(there_and_back[at % len(there_and_back)]) for at in moves]


async def drag_together(server: Server, drags: list[tuple[LightTab, str, list[float]]]) -> None:
    async with watched(server):
        began = time.perf_counter()
        await asyncio.gather(*(tab.drag(slider, values) for tab, slider, values in drags))
        released, tabs = began + DRAG_SECONDS, [tab for tab, *_ in drags]
        while time.perf_counter() - max(tab.shown_at[-1] for tab in tabs) < 1:
            await asyncio.sleep(0.1)
        rates = [sum(began < at < released for at in tab.shown_at) / DRAG_SECONDS for tab in tabs]
        last = max(tab.shown_at[-1] for tab in tabs) - released
        print(
            f"  {np.mean(rates):.1f} pictures/s (slowest {min(rates):.1f});",
            f"the last came {last:.2f} s after release",
        )


async def drag(chance: random.Random) -> None:
    """30 drag from the start, Color at step 5,000 and then at 20,000"""
    for step in (5000, 20_000):
        async with som_lab() as server:
            drags = []
            for name in chance.choices(list(LABELS), k=30):
                query = f"net=color&step={step}&seed={chance.randrange(10**5)}"
                (tab,) = await join(server, 1, query)
                await tab.reach(step)
                drags.append((tab, LABELS[name], path(chance, SLIDERS[name].stops[1:])))
            await drag_together(server, drags)


async def browser(chance: random.Random) -> None:
    """One browser drags from the start, Color at step 5,000"""
    async with som_lab() as server, async_playwright() as playwright:
        query = f"net=color&step=5000&seed={chance.randrange(10**5)}"
        tab = await RealTab().open(playwright, f"http://localhost:{server.port}/app?{query}")
        await asyncio.sleep(2)
        async with watched(server):
            print(f"  {await tab.drag('Distance factor', DRAG_SECONDS):.1f} pictures/s")
        await tab.close()


async def train(chance: random.Random) -> None:
    """30 press Train to the end on Digits, and then on the map of Try a larger map"""
    for size in ("", "&rows=20&columns=20"):
        async with som_lab() as server:
            seeds = [chance.randrange(10**5) for _ in range(30)]
            queries = [f"page=lab&net=digits{size}&seed={seed}" for seed in seeds]
            tabs = [(await join(server, 1, query))[0] for query in queries]
            async with watched(server):
                began = time.perf_counter()
                for tab in tabs:
                    tab.train_to_the_end()
                await asyncio.gather(*(tab.reach(CATALOG["digits"].run().end) for tab in tabs))
                print(f"  All have their map after {time.perf_counter() - began:.1f} s")


async def tour(chance: random.Random) -> None:
    """60 drag a slider on the Tour's screen 4"""
    async with som_lab() as server:
        tabs = await join(server, 60, "page=tour&screen=4")
        labels = chance.choices(list(TOUR_SLIDERS), k=len(tabs))
        paths = [path(chance, TOUR_SLIDERS[label]) for label in labels]
        await drag_together(server, list(zip(tabs, labels, paths, strict=True)))


def drawn_page(chance: random.Random) -> str:
    """At 60 steps a second, so that every frame has a new step. k-means has its own case."""
    while True:
        net = chance.choice(list(CATALOG))
        method = chance.choice([name for name, it in METHODS.items() if not it.converges])
        with contextlib.suppress(Refusal):  # LVQ needs classes
            bench = Bench(panes=2)
            bench.load(net, [CATALOG[net].run(0, method)])
            shown = chance.sample(list(views.offered(bench.backdrops[0])), 2)
            return f"page=lab&net={net}&method={method}&speed=60&views={','.join(shown)}"


async def run_together(query: str, count: int = 100) -> None:
    async with som_lab() as server:
        tabs = await join(server, count, query)
        await start(tabs)
        async with watched(server):
            rates, cost, traffic = await watch(server, tabs)
            print(
                f"  {rates.mean():.1f} frames/s (slowest {rates.min():.1f}),",
                f"{1000 * cost:.2f} ms a frame, {traffic:.2f} Mbit/s a tab: {query}",
            )
        for tab in tabs:
            tab.close()


async def run(chance: random.Random) -> None:
    """100 run the same page"""
    fixed = ["net=photo", "net=digits", "net=wine&views=planes,u-matrix"]
    # Of the two costliest kinds that frame_costs.py finds.
    fixed += ["net=color&views=planes,u-matrix", "net=digits&views=hits"]
    for query in [*(f"page=lab&{it}" for it in fixed), *map(drawn_page, [chance] * DRAWN_PAGES)]:
        await run_together(query)


async def k_means(chance: random.Random) -> None:
    """100 start k-means at once, at 20 steps a second, and watch it converge"""
    for net, units in (("moons", 30), ("digits", 10), ("photo", 16)):
        seed = chance.randrange(10**5)
        query = f"page=lab&net={net}&method=k-means&units={units}&seed={seed}&speed=20"
        async with som_lab() as server:
            tabs = await join(server, 100, query)
            async with watched(server):
                began, before = time.perf_counter(), [tab.frames for tab in tabs]
                for tab in tabs:
                    tab.press("Start")
                await asyncio.sleep(6)
                shown = [
                    tab.shown_at[at : tab.frames] for tab, at in zip(tabs, before, strict=True)
                ]
                # The last picture shows the same step again, at rest.
                rate = np.mean([(len(times) - 2) / (times[-2] - times[0]) for times in shown])
                wait = max(times[0] for times in shown) - began
                steps = np.mean([tab.step for tab in tabs])
                print(f"  {rate:.1f} frames/s up to step {steps:.0f},", end=" ")
                print(f"begun within {wait:.1f} s: {query}")


async def bring(chance: random.Random) -> None:
    """100 are brought from Learn into the Lab"""
    async with som_lab() as server:
        students = await join(server, 100, "net=color")
        step = chance.randrange(100, 2000)
        query = f"{drawn_page(chance)}&step={step}"
        (teacher,) = await join(server, 1, query)
        teacher.become_teacher(server.secret())
        await teacher.reach(step)
        async with watched(server):
            began, waits = time.perf_counter(), []
            arrivals = asyncio.gather(*(tab.reach(step) for tab in students))
            teacher.bring_everyone()
            while not arrivals.done():
                waits.append(await teacher.take_step())
                await asyncio.wait([arrivals], timeout=0.2)
            print(
                f"  All are there after {time.perf_counter() - began:.1f} s;",
                f"the teacher's slowest Step took {max(waits):.2f} s: {query}",
            )


async def hall(_: random.Random) -> None:
    """More tabs than one process is meant for"""
    for count in (200, 300):
        await run_together("net=color", count)


def phone_photo(chance: random.Random) -> bytes:
    """The shipped photo at 12 megapixels, with a sensor's noise."""
    large = Image.fromarray(photos.pixels_of(photos.shipped())).resize((4000, 3000))
    noise = np.random.default_rng(chance.randrange(10**5)).integers(-3, 4, (3000, 4000, 3), "i2")
    noisy = Image.fromarray((np.asarray(large) + noise).clip(0, 255).astype(np.uint8))
    noisy.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


async def photo(chance: random.Random) -> None:
    """A phone's photo opens, with 200 ms each way"""
    content = phone_photo(chance)
    async with (
        som_lab() as server,
        delayed(server.port, 0.2) as port,
        async_playwright() as playwright,
    ):
        tab = await RealTab().open(playwright, f"http://localhost:{port}/app?{OWN_DATA}")
        await asyncio.sleep(2)
        async with watched(server):
            seconds = await tab.open_photo(content)
            print(f"  A JPEG of {len(content) / 1e6:.1f} MB is shown after {seconds:.1f} s")
        await tab.close()


async def memory(chance: random.Random) -> None:
    """Memory a minute after 300 visits with uploads, while a map runs"""
    async with som_lab() as server:

        async def visit() -> None:
            content = table(chance.randrange(100, 2000))
            (tab,) = await join(server, 1, OWN_DATA)
            await tab.upload("mine.csv", in_pieces(content), len(content))
            tab.close()

        await start(await join(server, 1, "net=color"))
        await visit()
        first = server.megabytes()
        for _ in range(12):
            await asyncio.gather(*(visit() for _ in range(25)))
        most = server.megabytes()
        await asyncio.sleep(60)
        print(
            f"  {first:.0f} MB after the first, {most:.0f} after all, then {server.megabytes():.0f}"
        )


if __name__ == "__main__":
    cases = {
        it.__name__: it
        for it in (drag, browser, train, tour, run, k_means, bring, photo, memory, hall)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=cases)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.cases:
        print(cases[name].__doc__, flush=True)
        asyncio.run(asyncio.wait_for(cases[name](random.Random(options.seed)), 600))
