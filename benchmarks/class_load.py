"""A class on one server process, beside a plain Panel app. All traffic stays on loopback.

pip install -e ".[benchmarks]"
python benchmarks/class_load.py [frames] [heavy] [keys] [uploads] [crowd]
"""

import asyncio
import contextlib
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import psutil
from playwright.async_api import async_playwright
from students import LightTab, RealTab, in_pieces

SECONDS = 6
NETS = ("color", "space", "animals")
OWN_DATA = "page=lab&task=data"
HEAVY = {
    "10,000 units at top speed": "net=iris&rows=100&columns=100&speed=5000&views=space,planes",
    "250,000 weights at top speed": "page=lab&net=digits&rows=62&columns=63&speed=5000",
    "replaying a million steps": "net=color&step=1000000",
}
ON_LOOPBACK = """
from somlab import cli
from somlab.commands import serve

serve.CLASSROOM_ADDRESS = "127.0.0.1"
cli.main()
"""


@dataclass
class Server:
    port: int
    process: psutil.Process
    output: IO[str]

    def secret(self) -> str:
        self.output.seek(0)
        return re.findall(r"#teacher=(\S+)", self.output.read())[0]

    def cpu_seconds(self, with_workers: bool = False) -> float:
        workers = self.process.children() if with_workers else []
        return sum(sum(it.cpu_times()[:4]) for it in (self.process, *workers))

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.asynccontextmanager
async def serving(*command: str) -> AsyncIterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [sys.executable, *command, "--port", str(port)]
    with (
        tempfile.TemporaryFile("a+") as output,
        subprocess.Popen(arguments, stdout=output) as process,
    ):
        try:
            while not listens(port):
                assert process.poll() is None, "The server did not start."
                await asyncio.sleep(0.02)
            yield Server(port, psutil.Process(process.pid), output)
        finally:
            process.kill()


@contextlib.asynccontextmanager
async def som_lab() -> AsyncIterator[Server]:
    """With the room and compression, once it has loaded Numba and its workers are idle."""
    async with serving("-c", ON_LOOPBACK, "serve", "--classroom", "--no-browser") as server:
        spent = -1.0
        while server.cpu_seconds(with_workers=True) - spent > 0.03:
            spent = server.cpu_seconds(with_workers=True)
            await asyncio.sleep(0.3)
        yield server


async def join(server: Server, count: int, query: str, path: str = "app") -> list[LightTab]:
    return await asyncio.gather(*(LightTab(server.port, path, query).open() for _ in range(count)))


async def start(tabs: Sequence[LightTab]) -> None:
    for tab in tabs:
        tab.press("Start")
        await asyncio.sleep(2 / len(tabs))
    await asyncio.sleep(2)  # the pacer settles


async def watch(server: Server, tabs: Sequence[LightTab]) -> tuple[np.ndarray, float, float]:
    """Each tab's frames a second, the server's CPU seconds per frame, and Mbit/s per tab."""

    def totals() -> np.ndarray:
        traffic = sum(tab.received_bytes for tab in tabs)
        return np.array(
            [time.perf_counter(), server.cpu_seconds(), traffic, *(it.frames for it in tabs)]
        )

    before = totals()
    await asyncio.sleep(SECONDS)
    seconds, cpu, traffic, *frames = totals() - before
    assert sum(frames), "No frame arrived. The server's log above may say why."
    return np.array(frames) / seconds, cpu / sum(frames), 8e-6 * traffic / seconds / len(tabs)


async def time_stops(tabs: Sequence[LightTab]) -> float:
    """The 95th percentile. Each tab starts again, so that the load stays on."""

    async def stop(tab: LightTab) -> float:
        await asyncio.sleep(random.uniform(0, 5))
        seconds = await tab.stop()
        tab.press("Start")
        return seconds

    return float(np.percentile(await asyncio.gather(*map(stop, tabs)), 95))


async def baseline() -> float:
    app = str(Path(__file__).with_name("plain_app.py"))
    async with serving(
        "-m", "panel", "serve", app, "--address", "127.0.0.1", "--log-level", "error"
    ) as server:
        costs = []
        for count in (1, 30):
            tabs = await join(server, count, "", "plain_app")
            await start(tabs)
            rates, cost, traffic = await watch(server, tabs)
            costs.append(cost)
            print(
                f"Plain Panel, {count} tabs: {rates.mean():.1f} frames/s,",
                f"{1000 * cost:.1f} ms a frame, {traffic:.2f} Mbit/s",
            )
            for tab in tabs:
                tab.press("Stop")
            await asyncio.sleep(2)
            for tab in tabs:
                tab.close()
    return min(costs)


async def frames() -> None:
    plain_cost = await baseline()
    print(
        "net      tabs  joined  frames/s (slowest)  CPU/frame ÷ plain  Stop p95  Mbit/s",
        " Chromium: frames/s, longest pause, Stop p95, first visit",
    )
    async with async_playwright() as playwright:
        for net, count in [("color", 30), *((net, 100) for net in NETS)]:
            async with som_lab() as server:
                real = await RealTab().open(
                    playwright, f"http://localhost:{server.port}/app?net={net}"
                )
                began = time.perf_counter()
                tabs = await join(server, count - 1, f"net={net}")
                joined = time.perf_counter() - began
                await real.start()
                await start(tabs)
                await real.painted()
                rates, cost, traffic = await watch(server, tabs)
                painted = await real.painted()
                real_stop = np.percentile(await real.time_stops(), 95)
                stop = await time_stops(tabs)
                print(
                    f"{net:8} {count:4} {joined:5.1f} s {rates.mean():9.1f} ({rates.min():4.1f})"
                    f" {1000 * cost:9.2f} ms {cost / plain_cost:6.3f}"
                    f" {1000 * stop:7.0f} ms {traffic:7.2f}"
                    f" {len(painted) / SECONDS:12.1f} {np.diff(painted).max():7.0f} ms"
                    f" {1000 * real_stop:7.0f} ms"
                    f" {real.first_visit_bytes / 1e6:6.2f} MB",
                    flush=True,
                )
                await real.close()
                for tab in tabs:
                    tab.close()


async def heavy() -> None:
    async with som_lab() as server:
        (teacher,) = await join(server, 1, "net=color")
        await start([teacher])
        began, shown = time.perf_counter(), teacher.frames
        tabs = await join(server, 30, "net=color")
        seconds = time.perf_counter() - began
        rate = (teacher.frames - shown) / seconds
        print(f"One tab keeps {rate:.1f} frames/s while 30 join in {seconds:.1f} s")
        teacher.close()
        await start(tabs)
        for title, query in HEAVY.items():
            (greedy,) = await join(server, 1, query)
            if "step=" not in query:
                greedy.press("Start")
            rates, *_ = await watch(server, tabs)
            stop = await time_stops(tabs)
            print(
                f"30 tabs beside one {title}: slowest {rates.min():.1f} frames/s,",
                f"Stop p95 {1000 * stop:.0f} ms",
            )
            greedy.close()
        for tab in tabs:
            tab.close()


async def beside(server: Server, tabs: Sequence[LightTab], title: str) -> None:
    rates, *_ = await watch(server, tabs)
    stop = max([await time_stops(tabs) for _ in range(2)])
    print(
        f"3 tabs while {title}: slowest {rates.min():.1f} frames/s, Stop {1000 * stop:.0f} ms",
        flush=True,
    )


async def keys() -> None:
    large = "page=lab&net=iris&rows=100&columns=100&rule=batch"
    async with som_lab() as server:
        others = await join(server, 3, "net=color")
        await start(others)
        for count, query, title in [
            (30, "net=color", "30 hold the arrow key"),
            (1, large, "one holds it on a 100 × 100 batch map"),
        ]:
            tabs = await join(server, count, query)
            holding = [asyncio.create_task(tab.hold_arrow_key()) for tab in tabs]
            await asyncio.sleep(2)
            began, shown = time.perf_counter(), tabs[0].frames
            await beside(server, others, title)
            rate = (tabs[0].frames - shown) / (time.perf_counter() - began)
            print(f"  A held key shows {rate:.1f} steps/s")
            for task, tab in zip(holding, tabs, strict=True):
                task.cancel()
                tab.close()


def table(rows: int) -> bytes:
    """A name and 26 numbers take a little over 200 bytes a row."""
    numbers = np.random.default_rng(0).normal(size=(rows, 26))
    lines = [",".join(["name", *"abcdefghijklmnopqrstuvwxyz"])]
    lines += [f"row{at}," + ",".join(f"{it:.4f}" for it in row) for at, row in enumerate(numbers)]
    return "\n".join(lines).encode()


async def uploads() -> None:
    large, small = table(97_000), table(150)
    async with som_lab() as server:
        others = await join(server, 3, "net=color")
        tabs, latecomers = await join(server, 30, OWN_DATA), await join(server, 3, OWN_DATA)
        await start(others)
        idle, began, pieces = server.megabytes(), time.perf_counter(), in_pieces(large)
        opened = asyncio.gather(*(tab.upload("large.csv", pieces, len(large)) for tab in tabs))

        async def open_small(tab: LightTab, after: float) -> None:
            await asyncio.sleep(after)
            sent = time.perf_counter()
            await tab.upload("small.csv", in_pieces(small), len(small))
            print(f"  A small file opened in {time.perf_counter() - sent:.1f} s", flush=True)

        waits = asyncio.gather(*map(open_small, latecomers, (3, 20, 40)))
        while not opened.done():
            await beside(server, others, f"30 upload {len(large) / 1e6:.0f} MB")
        print(f"{sum(await opened)} of 30 opened within {time.perf_counter() - began:.0f} s")
        await waits
        print(f"The server grew by {server.megabytes() - idle:.0f} MB")


async def crowd() -> None:
    """200 arrive at once, and each fetches six files on connections that it would keep."""

    async def fetch_files(port: int) -> asyncio.StreamWriter:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"HEAD /static/js/bokeh.min.js HTTP/1.1\r\nHost: localhost\r\n\r\n")
        if b"Connection: close" in await reader.readuntil(b"\r\n\r\n"):
            writer.close()
        return writer

    async def arrive(server: Server) -> tuple[object, ...]:
        kept = await asyncio.gather(*(fetch_files(server.port) for _ in range(6)))
        return kept, await LightTab(server.port, "app").open()

    async with som_lab() as server:
        began, most = time.perf_counter(), 0
        arrivals = asyncio.gather(*(arrive(server) for _ in range(200)))
        while not arrivals.done():
            most = max(most, len(server.process.net_connections()))
            await asyncio.sleep(0.2)
        seconds = time.perf_counter() - began
        print(f"{len(await arrivals)} joined in {seconds:.0f} s, with at most {most} sockets open")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (frames, heavy, keys, uploads, crowd)}
    for name in sys.argv[1:] or parts:
        asyncio.run(asyncio.wait_for(parts[name](), 900))
