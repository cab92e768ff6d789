"""The server's CPU time for a frame of each shipped data set, method and view, in a class of 100.

A frame is three steps (one epoch of k-means), the view beside the data's usual second one, and its
share of a message. The costliest pages are the ones to try with `targets.py`.
"""

import statistics
import time
from collections.abc import Iterator

import deflate
import timing

from somcore import Refusal
from somcore.catalog import CATALOG
from somcore.fast import compiled
from somcore.methods import METHODS
from somlab import views
from somlab.bench.overlays import Overlays
from somlab.bench.state import Bench
from somlab.bench.streaming.encoding import Encoder
from somlab.bench.streaming.reporter import Reporter
from somlab.runtime.rationing.pacing import PACER, FrameBudget

CLASS, MESSAGES, LISTED = 100, 3, 25


def benches() -> Iterator[Bench]:
    for net, example in CATALOG.items():
        for method in METHODS:
            try:
                run = example.run(0, method)
            except Refusal:  # LVQ needs classes
                continue
            bench = Bench(panes=2)
            bench.load(net, [run])
            second = bench.display.views[1:]
            for view in views.offered(*bench.backdrops):
                bench.load(net, [run])
                bench.show(views=tuple(dict.fromkeys([view, *second])))
                yield bench


def milliseconds(bench: Bench) -> float:
    """In the quickest of a few messages."""
    reporter, encoder = Reporter(bench, Overlays(bench), str), Encoder(deflate.zlib_compress)
    steps, seconds = 3 if bench.has_one_input else 1, []
    bench.start()
    for _ in range(MESSAGES):
        began, frames = time.process_time(), list[dict]()
        for _ in range(PACER.frames_per_message):
            bench.advance(bench.step + steps)
            frames.append(reporter.frame(frames[-1] if frames else None))
        summary = reporter.summary()
        encoder.encode([frame | {"summary": summary} for frame in frames])
        seconds.append(time.process_time() - began)
    return 1000 * min(seconds) / PACER.frames_per_message


def query(bench: Bench) -> str:
    return (
        f"net={bench.source}&method={bench.settings.method}&views={','.join(bench.display.views)}"
    )


if __name__ == "__main__":
    compiled.load()
    crowd = [FrameBudget(PACER) for _ in range(CLASS)]
    PACER.running.update(crowd)
    costs = {query(bench): milliseconds(bench) for bench in benches()}
    print(f"{len(costs)} pages; the median is {statistics.median(costs.values()):.2f} ms")
    costliest = sorted(costs, key=costs.__getitem__, reverse=True)[:LISTED]
    timing.print_table(["Page", "ms a frame"], ([it, f"{costs[it]:.2f}"] for it in costliest))
