"""The order in which a chain or a ring passes the rows, written out."""

from somcore.measures import tours
from somcore.runs.history import History
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.templating import number
from somlab.views.drawing.lettering import shortened


def _has_order(bench: Bench) -> bool:
    # Where the views can afford only a sample of the rows, placing them all would be slow.
    is_quick = len(bench.history.sample) == len(bench.data.training)
    if not is_quick or len(bench.data) > tours.MOST_WRITTEN:
        return False
    label = bench.display.label
    return all(tours.stop_names(it.run.data, it.map.lattice, label) for it in bench.histories)


def at_rest(bench: Bench) -> list[tuple[int, bool, list[str], str]]:
    """Each map's step, whether it is a ring, its stops and its length. None while it moves."""
    if not bench.step or bench.moving or not _has_order(bench):
        return []
    return [
        (it.step, it.map.parameters.wrap, _stops(bench, it), _length(it)) for it in bench.histories
    ]


def measures(bench: Bench) -> list[Row]:
    """For the report."""
    if not _has_order(bench):
        return []
    rows = [("Order", [", ".join(_stops(bench, it)) for it in bench.histories])]
    lengths = [_length(it) for it in bench.histories]
    return [("Length of the tour", lengths), *rows] if any(lengths) else rows


def _stops(bench: Bench, history: History) -> list[str]:
    run = history.run
    names = tours.stop_names(run.data, history.map.lattice, bench.display.label)
    return [shortened(name, 40) for name in tours.in_order(names, history.map, run.data)]


def _length(history: History) -> str:
    length = tours.length(history.map, history.run.data)
    return "" if length is None else number(length, 5)
