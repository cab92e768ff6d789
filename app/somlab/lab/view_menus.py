"""The Lab's menus for what the pictures show."""

from somlab import views
from somlab.bench.controls import Controls
from somlab.bench.state import Bench
from somlab.views.heat import plane_choices
from somlab.views.snapshot import MOST_CLUSTERS

_NO_VIEW = "none"  # not "", which Panel's menus take for their first entry


def add_view_menus(controls: Controls, bench: Bench) -> None:
    def offered() -> dict[str, str]:
        return views.offered(*bench.backdrops)

    def show(first: str, second: str) -> None:
        bench.show(views=(first, second) if second in views.VIEWS else (first,))

    def first() -> str:
        return bench.display.views[0]

    def second() -> str:
        return bench.display.views[1] if len(bench.display.views) > 1 else _NO_VIEW

    controls.menu(
        "first", "View", read=first, change=lambda view: show(view, second()), choices=offered
    )
    controls.menu(
        "second",
        "Second view",
        read=second,
        change=lambda view: show(first(), view),
        choices=lambda: offered() | {_NO_VIEW: "None"},
    )
    controls.menu(
        "label",
        "Label",
        help="The column that names and colors the rows.",
        read=lambda: bench.backdrops[0].label_column,
        change=lambda column: bench.show(label=column),
        choices=lambda: {column: column for column in bench.data.labels} or {"": "None"},
    )
    controls.menu(
        "features",
        "Component planes",
        help="The features that this view shows.",
        read=lambda: bench.display.features or next(iter(plane_choices(bench.data))),
        change=lambda features: bench.show(features=features),
        choices=lambda: plane_choices(bench.data),
    )
    controls.menu(
        "clusters",
        "Clusters",
        help="Groups similar units, and draws the borders.",
        read=lambda: bench.display.clusters if bench.display.clusters > 1 else 0,
        change=lambda count: bench.show(clusters=count),
        choices=lambda: {0: "None"} | {k: str(k) for k in range(2, MOST_CLUSTERS + 1)},
    )
