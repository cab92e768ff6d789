"""Units shaded by the mean of a column of numbers that the map has not learned."""

import numpy as np

from somcore.measures.means import means_by_winner
from somlab.templating import number
from somlab.views.drawing import palette
from somlab.views.drawing.lettering import shortened
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot


def shaded_column(backdrop: Backdrop) -> str:
    """The one that was chosen, or else the first; "" if the data has none."""
    columns, chosen = backdrop.data.label_values, backdrop.display.shade
    return chosen if chosen in columns else next(iter(columns), "")


def _means(snapshot: Snapshot) -> np.ndarray:
    backdrop = snapshot.backdrop
    values = backdrop.data.label_values[shaded_column(backdrop)][backdrop.sample]
    return means_by_winner(snapshot.winners, values, backdrop.lattice.size)


def means(snapshot: Snapshot) -> Scene:
    board, name = snapshot.backdrop.board, shortened(shaded_column(snapshot.backdrop), 30)
    of_each = {it: _means(it) for it in snapshot.on_one_scale}
    values, every = of_each[snapshot], np.concatenate([*of_each.values()])
    is_empty = np.isnan(values)
    rgb, ramp, text = np.tile(palette.EMPTY, (len(values), 1)), tuple[str, ...](), ""
    if not is_empty.all():
        low, high = np.nanmin(every), np.nanmax(every)
        rgb[~is_empty] = palette.heat(values[~is_empty], low, high)
        ramp = (number(low), number(high))
        lowest, highest = board.names[np.nanargmin(values)], board.names[np.nanargmax(values)]
        text = f"Lowest at unit {lowest}, highest at unit {highest}"
    is_feature = shaded_column(snapshot.backdrop) in snapshot.backdrop.data.features
    unseen = "" if is_feature else ", which the map never saw"
    caption = f"The mean {name} of each unit's rows{unseen}. Gray units have none."
    return Scene(board.box, board.paint(rgb), board.xy, caption, text=text, ramp=ramp)
