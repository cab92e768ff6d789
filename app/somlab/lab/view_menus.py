"""The Lab's menus for what the pictures show."""

from somlab import views
from somlab.bench.controls import Controls
from somlab.bench.state import Bench
from somlab.views.heat import plane_choices
from somlab.views.means import shaded_column

_NO_VIEW = "none"  # not "", which Panel's menus take for their first entry
_NO_COLUMN = " "  # no column has this name


def in_sight(bench: Bench) -> tuple[str, ...]:
    """Compared maps show only the first view."""
    return bench.display.views[:1] if len(bench.runs) > 1 else bench.display.views


def take_down(bench: Bench, view: str) -> None:
    """Put one of the data's usual views in its place."""
    shown = bench.display.views
    spare = [it for it in (*views.first_choice(*bench.backdrops), "hits") if it not in shown]
    bench.show(views=tuple(it if it != view else [*spare, "space"][0] for it in shown))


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
        if features == _NO_VIEW:
            take_down(bench, "planes")
        else:
            bench.show(features=features)
            bring_up(bench, "planes")

    def shade(column: str) -> None:
        if column == _NO_COLUMN:
            take_down(bench, "means")
        else:
            bench.show(shade=column)
            bring_up(bench, "means")

    def shown_features() -> str:
        chosen = bench.display.features or next(iter(plane_choices(bench.data)))
        return chosen if "planes" in in_sight(bench) else _NO_VIEW

    def shaded() -> str:
        return shaded_column(bench.backdrops[0]) if "means" in in_sight(bench) else _NO_COLUMN

    controls.menu(
        "shade",
        "Shade by",
        help="A column that the map does not learn from.",
        read=shaded,
        change=shade,
        choices=lambda: {_NO_COLUMN: "No column"} | {it: it for it in bench.data.label_values},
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
        help="How a feature changes across the map.",
        read=shown_features,
        change=show_planes,
        choices=lambda: {_NO_VIEW: "None"} | plane_choices(bench.data),
    )
