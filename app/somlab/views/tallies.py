"""Views that count the inputs each unit wins."""

import numpy as np

from somlab.views.drawing import palette
from somlab.views.drawing.lettering import fitting
from somlab.views.drawing.marks import Texts, Tiles, Wedges, within
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot

_MOST_COUNTS_ACROSS = 25


def hits(snapshot: Snapshot) -> Scene:
    backdrop = snapshot.backdrop
    board, counts = backdrop.board, snapshot.tally(backdrop.has_classes)
    totals = counts.sum(axis=1)
    unit, kind = counts.nonzero()
    end = counts.cumsum(axis=1)[unit, kind] / totals[unit]
    most = max(np.bincount(it.winners).max() for it in snapshot.on_one_scale)
    radius = 0.46 * np.sqrt(totals[unit] / most)
    spans = np.column_stack([radius, end - counts[unit, kind] / totals[unit], end])
    pies = Wedges(board.xy[unit], spans, backdrop.classes.colors[kind])
    return Scene(
        board.box,
        (*board.paint(np.tile(palette.EMPTY, (len(totals), 1))), *board.seams, pies),
        board.xy,
        f"A disc's area is the number of inputs that a unit wins, up to {most:,}.",
        text=f"{np.count_nonzero(totals):,} of {len(totals):,} units win an input",
        legend=backdrop.classes.legend if backdrop.has_classes else (),
    )


def counts(snapshot: Snapshot) -> Scene:
    """The hits as numbers, on the color of each unit's commonest label."""
    backdrop, zoom = snapshot.backdrop, snapshot.zoom
    board, tally = backdrop.board, snapshot.tally(by_class=bool(backdrop.labels))
    totals = tally.sum(axis=1)
    rgb = backdrop.classes.colors[tally.argmax(axis=1)]
    rgb[totals == 0] = palette.EMPTY
    marks = (*board.paint(rgb), *board.seams)
    if board.extent / zoom.factor <= _MOST_COUNTS_ACROSS:
        units = np.flatnonzero(within(board.xy, zoom.window(board.box)) & (totals > 0))
        numbers = tuple(map(str, totals[units]))
        places = board.xy[units]
        marks += (
            Tiles(places, 0.27, palette.WHITE),
            Texts(places, numbers, fitting(numbers, 0.4, 0.6)),
        )
        caption = "How many inputs each unit wins."
    else:
        caption = "Zoom in to read how many inputs each unit wins."
    if backdrop.labels:
        caption += " It has the color of the label that it wins most often."
    text = f"{np.count_nonzero(totals):,} units win from 1 to {totals.max():,} inputs"
    legend = backdrop.classes.legend if backdrop.labels else ()
    return Scene(board.box, marks, board.xy, caption, text=text, legend=legend)
