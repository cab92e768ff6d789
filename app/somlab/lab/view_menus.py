"""The Lab's menus for what the pictures show."""

from somlab import views
from somlab.bench.controls import Controls
from somlab.bench.state import Bench
from somlab.views.heat import plane_choices

_NO_VIEW = "none"  # not "", which Panel's menus take for their first entry


def bring_up(bench: Bench, view: str) -> None:
    """Unless it is in sight, have it take the second view's place, or a comparison's only one."""
    shown = bench.display.views
    if len(bench.runs) > 1:
        bench.show(views=(view, *shown[1:]))
    elif view not in shown:
        bench.show(views=(shown[0], view))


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


def add_column_menus(controls: Controls, bench: Bench) -> None:
    def show_planes(features: str) -> None:
        bench.show(features=features)
        bring_up(bench, "planes")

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
        help="How a feature changes across the map.",
        read=lambda: bench.display.features or next(iter(plane_choices(bench.data))),
        change=show_planes,
        choices=lambda: plane_choices(bench.data),
    )
