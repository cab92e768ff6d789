"""Views that count the inputs each unit wins."""

import numpy as np

from somlab.views import palette
from somlab.views.marks import Wedges
from somlab.views.scene import Scene
from somlab.views.snapshot import Snapshot


def _counts(snapshot: Snapshot, by_class: bool) -> np.ndarray:
    """A row per unit and a column per class."""
    counts = np.zeros((snapshot.som.lattice.size, len(palette.CLASSES)), int)
    kinds = snapshot.backdrop.classes[0] if by_class else np.zeros_like(snapshot.winners)
    np.add.at(counts, (snapshot.winners, kinds), 1)
    return counts


def hits(snapshot: Snapshot) -> Scene:
    backdrop = snapshot.backdrop
    board, counts = backdrop.board, _counts(snapshot, backdrop.has_classes)
    totals = counts.sum(axis=1)
    unit, kind = counts.nonzero()
    end = counts.cumsum(axis=1)[unit, kind] / totals[unit]
    most = max(np.bincount(it.winners).max() for it in snapshot.side_by_side)
    radius = 0.46 * np.sqrt(totals[unit] / most)
    spans = np.column_stack([radius, end - counts[unit, kind] / totals[unit], end])
    pies = Wedges(board.xy[unit], spans, palette.CLASS_COLORS[kind])
    return Scene(
        board.box,
        (*board.paint(np.tile(palette.EMPTY, (len(totals), 1))), *board.seams, pies),
        board.xy,
        f"A disc's area is the number of inputs that a unit wins, up to {most:,}.",
        text=f"{np.count_nonzero(totals):,} of {len(totals):,} units win an input",
        legend=backdrop.classes[1] if backdrop.has_classes else (),
    )


def classes(snapshot: Snapshot) -> Scene:
    board, counts = snapshot.backdrop.board, _counts(snapshot, by_class=True)
    rgb = palette.CLASS_COLORS[counts.argmax(axis=1)]
    rgb[~counts.any(axis=1)] = palette.EMPTY
    caption = "Each unit has the color of the label that it wins most often."
    legend = snapshot.backdrop.classes[1]
    return Scene(board.box, (*board.paint(rgb), *board.seams), board.xy, caption, legend=legend)
