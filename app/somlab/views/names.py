"""Views that write labels on the lattice."""

from collections import Counter, defaultdict

import numpy as np

import somcore
from somlab.views.drawing import palette
from somlab.views.drawing.lettering import fitting, lettered, shortened
from somlab.views.drawing.marks import Mark, Texts, within
from somlab.views.drawing.palette import MUTED
from somlab.views.scene import Scene
from somlab.views.snapshot import Backdrop, Snapshot, Zoom

_LARGE_LINES = 29  # font sizes across the map, where there is room
_FEW, _LARGEST_LINES = 20, 24  # so few labels have room to be larger still
_MOST_STACKED = 40  # with more labels than this, a unit shows one and counts the rest


def at_winners(snapshot: Snapshot) -> Scene:
    board = snapshot.backdrop.board
    words, caption, text = snapshot.backdrop.hold(_present_words, snapshot)
    return Scene(
        board.box, (*_shaded(snapshot), *board.seams, *words), board.xy, caption, text=text
    )


def _present_words(snapshot: Snapshot) -> tuple[tuple[Mark, ...], str, str]:
    backdrop = snapshot.backdrop
    found = snapshot.probe.row if snapshot.probe else None
    sought = "" if found is None else backdrop.data.labels[backdrop.label_column][found]
    winners = tuple(snapshot.winners.tolist())
    return backdrop.remember(_winners_words, winners, sought, snapshot.zoom)


def _winners_words(
    backdrop: Backdrop, winners: tuple[int, ...], sought: str, zoom: Zoom
) -> tuple[tuple[Mark, ...], str, str]:
    board = backdrop.board
    box, extent = zoom.window(board.box), board.extent / zoom.factor
    in_sight = within(board.xy, box).tolist()
    found: defaultdict[int, list[str]] = defaultdict(list)
    for (unit, label), _ in Counter(zip(winners, backdrop.labels, strict=True)).most_common():
        if label and in_sight[unit]:
            found[unit].append(label)
    if sought and not backdrop.has_classes:  # the name that the user looked for gets room first
        for labels in found.values():
            labels.sort(key=sought.__ne__)
    units = sorted(found, key=lambda unit: (found[unit][0] != sought, -len(found[unit])))
    stacks = [[shortened(label) for label in found[unit]] for unit in units]
    total = sum(map(len, stacks))
    if total <= _MOST_STACKED:
        size = min(
            extent / (_LARGE_LINES if total > _FEW else _LARGEST_LINES),
            0.8 * (box[3] - box[1]) / max([1, *map(len, stacks)]),
        )
        marks, placed = lettered(board.xy[units], stacks, size, box, reach=625)
        if placed == len(stacks):
            places = (f"{' and '.join(found[unit])} at {board.names[unit]}" for unit in units)
            caption = "Each label stands at its winner. Similar shades mean similar weights."
            return marks, caption, "; ".join(places)
    if backdrop.has_classes:
        stacks = [stack[:1] for stack in stacks]
    elif backdrop.fine_print:
        stacks = [
            stack if len(stack) <= 5 else [*stack[:4], f"+{len(stack) - 4}"] for stack in stacks
        ]
    else:
        stacks = [
            [f"{shortened(first, 11)} +{len(rest)}" if rest else first] for first, *rest in stacks
        ]
    lines, reach = (72, 45) if backdrop.fine_print else (40, 11)
    few = len(stacks) <= _MOST_STACKED and not backdrop.fine_print
    sizes = [extent / _LARGE_LINES, extent / lines] if few else [extent / lines]
    for size in sizes:
        marks, placed = lettered(board.xy[units], stacks, size, box, reach)
        if placed == len(stacks):
            break
    caption = "Each label stands at its winner; +n counts more on the same unit."
    if backdrop.has_classes:
        caption = "Each unit shows the label that it wins most often."
    if placed < len(stacks):
        caption += f" {len(stacks) - placed:,} found no room."
    if not backdrop.fine_print:
        caption += " Zoom in, or point at a unit, for more."
    return marks, caption, ""


def fit_on_every_unit(backdrop: Backdrop) -> bool:
    return bool(backdrop.data.labels) and backdrop.board.extent <= 15


def nearest(snapshot: Snapshot) -> Scene:
    board = snapshot.backdrop.board
    words, text = snapshot.backdrop.hold(_nearest_words, snapshot)
    caption = "Every unit is named after the input nearest to its weights."
    return Scene(
        board.box, (*_shaded(snapshot), *board.seams, *words), board.xy, caption, text=text
    )


def _nearest_words(snapshot: Snapshot) -> tuple[tuple[Mark, ...], str]:
    backdrop = snapshot.backdrop
    board = backdrop.board
    rows = somcore.nearest_inputs(snapshot.som, backdrop.rows).ravel()
    names, name_of_row = backdrop.remember(_short_names)
    regions = name_of_row[rows]
    words = tuple(names[region] for region in regions.tolist())
    texts = Texts(board.xy, words, fitting(words, min(board.extent / 34, 0.3), 1))
    text = ", ".join(f"{word}: {count} units" for word, count in Counter(words).most_common(20))
    return (board.borders(regions, MUTED, 1.5), texts), text


def _short_names(backdrop: Backdrop) -> tuple[list[str], np.ndarray]:
    """The different names that fit on a unit, and which of them each row has."""
    names, name_of_row = np.unique(
        [shortened(it, 8) for it in backdrop.labels], return_inverse=True
    )
    return names.tolist(), name_of_row


def _shaded(snapshot: Snapshot) -> tuple[Mark, ...]:
    places = snapshot.backdrop.projection.place(snapshot.som.w.T)
    return snapshot.backdrop.board.paint(palette.pale(places))
