"""The CPU time of a frame in the Lab under each method, against the SOM's.

A frame is three steps (one epoch of k-means), both pictures, and its share of a message.
"""

from functools import partial

import timing

from somcore import Refusal
from somcore.catalog import CATALOG
from somcore.methods import METHODS
from somcore.runs import Run
from somlab.bench.overlays import Overlays
from somlab.bench.state import Bench
from somlab.bench.streaming.encoding import Encoder
from somlab.bench.streaming.reporter import Reporter
from somlab.views.snapshot import Display

MESSAGES, FRAMES_IN_A_MESSAGE = 25, 8


def play(net: str, run: Run, views: tuple[str, ...] = ()) -> None:
    bench, encoder = Bench(panes=2), Encoder()
    bench.load(net, [run], display=Display(views))
    reporter = Reporter(bench, Overlays(bench), address=str)
    steps = 3 if bench.has_one_input else 1
    bench.start()
    for _ in range(MESSAGES):
        frames: list[dict] = []
        for _ in range(FRAMES_IN_A_MESSAGE):
            bench.advance(bench.step + steps)
            frames.append(reporter.frame(frames[-1] if frames else None))
        summary = reporter.summary()
        encoder.encode([frame | {"summary": summary} for frame in frames])


def row(net: str) -> list[str]:
    runs = {}
    for method in METHODS:
        try:
            runs[method] = CATALOG[net].run(0, method)
        except Refusal:
            continue
    best = timing.best_seconds(*(partial(play, net, run) for run in runs.values()))
    seconds = dict(zip(runs, best, strict=True))
    milliseconds = 1000 * seconds["som"] / MESSAGES / FRAMES_IN_A_MESSAGE
    ratios = [f"{seconds[it] / seconds['som']:.2f}" if it in runs else "" for it in METHODS]
    return [CATALOG[net].title, f"{milliseconds:.2f} ms", *ratios[1:]]


if __name__ == "__main__":
    header = ["Data", "SOM", *(f"{method.title} ÷ SOM" for method in [*METHODS.values()][1:])]
    timing.print_table(header, map(row, ["clusters", "moons", "penguins", "digits", "color"]))
