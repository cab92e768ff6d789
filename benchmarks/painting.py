"""How many frames a second one Chromium tab paints: python benchmarks/painting.py"""

import asyncio

from class_load import NETS, som_lab
from playwright.async_api import async_playwright
from students import RealTab

SECONDS = 6
HEXAGONS = "page=lab&net=color&lattice=hexagons&rows=100&columns=100&views=colors"
CASES = [
    *((f"net={net}", slower) for net in NETS for slower in (1, 4)),
    (HEXAGONS, 1),
]


async def main() -> None:
    async with som_lab() as server, async_playwright() as playwright:
        for query, slower in CASES:
            tab = await RealTab().open(playwright, f"http://localhost:{server.port}/app?{query}")
            await tab.throttle(slower)
            await tab.start()
            await asyncio.sleep(2)
            await tab.painted()
            await asyncio.sleep(SECONDS)
            rate = len(await tab.painted()) / SECONDS
            print(f"{rate:5.1f} frames/s with the CPU slowed {slower}×: {query}", flush=True)
            await tab.close()


if __name__ == "__main__":
    asyncio.run(main())
