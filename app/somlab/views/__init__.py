"""Pictures of a map. A view turns a snapshot into a scene, and knows no other view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from somcore import scoring
from somlab.views import cells, heat, means, names, photo, profiles, space, tallies, vectors
from somlab.views.outliers import with_outliers
from somlab.views.overlay import overlaid
from somlab.views.scene import Scene
from somlab.views.snapshot import WHOLE, Backdrop, Display, Snapshot, Zoom, side_by_side


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[Snapshot], Scene]
    suits: Callable[[Backdrop], object] = lambda _: True


VIEWS = {
    "photo": View("Repainted photo", photo.repainted, lambda it: it.data.photo_width),
    "original": View("Original photo", photo.original, lambda it: it.data.photo_width),
    "colors": View("Colors", vectors.colors, lambda it: len(it.data.features) == 3),
    "pictures": View("Pictures", vectors.pictures, vectors.could_be_pictures),
    "space": View("Input space", space.net),
    "cells": View("Voronoi cells", cells.cells, cells.has_cells),
    "labels": View("Labels", names.at_winners, lambda it: it.data.labels),
    "nearest": View("Nearest label", names.nearest, names.fit_on_every_unit),
    "u-matrix": View("U-matrix", heat.u_matrix, lambda it: it.has_lattice),
    "hits": View("Hits", tallies.hits),
    "classes": View("Hit counts", tallies.counts),
    "planes": View("Component planes", heat.planes),
    "profiles": View("Profiles", profiles.profiles),
    "means": View("Mean of a column", means.means, lambda it: it.data.label_values),
    "distance": View("Distance to an input", heat.distance),
}

_FIRST_CHOICE = {
    "colors": ("colors", "u-matrix"),
    "pictures": ("pictures", "hits"),
    "points": ("space", "u-matrix"),
    "attributes": ("labels", "u-matrix"),
}
_WITHOUT_A_LATTICE = {
    "colors": ("space", "colors"),
    "pictures": ("pictures", "hits"),
    "attributes": ("labels", "space"),
}


def offered(*backdrops: Backdrop) -> dict[str, str]:
    """The names and titles of the views that suit the data and each lattice."""
    return {name: view.title for name, view in VIEWS.items() if all(map(view.suits, backdrops))}


def first_choice(backdrop: Backdrop, *others: Backdrop) -> tuple[str, ...]:
    """`others` are those of maps that are compared with this one."""
    if backdrop.data.photo_width:
        return ("photo", "original")
    if space.is_tour(backdrop):
        return ("space",)
    if not all(it.has_lattice for it in (backdrop, *others)):
        if "cells" in offered(backdrop, *others):
            return ("cells", "hits")
        return _WITHOUT_A_LATTICE.get(backdrop.data.kind, ("space", "hits"))
    has_words = not all(label.isdecimal() for label in backdrop.labels)
    named_rows = has_words and not backdrop.has_classes
    table = ("labels" if named_rows else "space", "u-matrix" if named_rows else "hits")
    return _FIRST_CHOICE.get(backdrop.data.kind, table)


def classes_for_codes(backdrop: Backdrop) -> str:
    """The column to show in place of codes such as A1, or "". A tour keeps its stops' codes."""
    are_codes = all(any(map(str.isdigit, label)) for label in backdrop.labels)
    if not are_codes or backdrop.has_classes or space.is_tour(backdrop):
        return ""
    column = scoring.class_column(backdrop.data)
    return column if len(set(backdrop.data.labels.get(column, ())) - {""}) > 1 else ""


def suited(display: Display, backdrops: Sequence[Backdrop], panes: int) -> Display:
    """The display, with the usual choices in place of any that these maps do not offer."""
    first, chosen = replace(backdrops[0], display=display), display.views
    if not chosen or not offered(*backdrops).keys() >= set(chosen):
        chosen = first_choice(first, *backdrops[1:])
    features = display.features if display.features in heat.plane_choices(first.data) else ""
    label = display.label if display.label in first.data.labels else ""
    shade = display.shade if display.shade in first.data.labels else ""
    return replace(display, views=chosen[:panes], features=features, label=label, shade=shade)


def draw(name: str, snapshot: Snapshot) -> Scene:
    scene = VIEWS[name].draw(snapshot)
    scene.title = VIEWS[name].title
    if scene.units is snapshot.backdrop.board.xy and not snapshot.backdrop.has_lattice:
        scene.caption += " The units are in no order."
    scene = overlaid(scene, snapshot)
    return with_outliers(scene, snapshot) if snapshot.backdrop.display.outliers else scene


def draw_all(
    names: Sequence[str], snapshots: Sequence[Snapshot], zooms: Mapping[int, Zoom] | None = None
) -> list[Scene]:
    """One map in each of the named views, or two maps side by side in the first.

    `zooms` has those of the pictures that are zoomed in, by their position.
    """
    compared = len(snapshots) > 1
    pictures = (
        [(names[0], it) for it in side_by_side(snapshots)]
        if compared
        else [(it, snapshots[0]) for it in names]
    )
    scenes = []
    for position, (name, snapshot) in enumerate(pictures):
        snapshot.zoom = zooms.get(position, WHOLE) if zooms else WHOLE
        scenes.append(scene := draw(name, snapshot))
        if compared:
            scene.title = f"{'AB'[position]}: {scene.title}"
    return scenes
