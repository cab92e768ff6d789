"""An assignment's HTML, which is made with the Worksheet's helpers and styles."""

from datetime import UTC, datetime
from typing import Any

from somcore.exercises.answers import cell
from somlab import templating
from somlab.assignment import maps
from somlab.assignment.progress import is_filled, progress
from somlab.experiments.measures import MEASURES
from somlab.report.quoting import quoted
from somlab.runtime.static import STATIC_URL
from somlab.worksheet import paper

_STYLE = "assignment/assignment.css"
STYLESHEETS = [f"{STATIC_URL}/{_STYLE}"]


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


HELPERS = paper.HELPERS | {
    "cell": cell,
    "is_filled": is_filled,
    "measures": MEASURES,
    "moment": moment,
    "points": points,
    "progress": progress,
    "quoted": quoted,
    "wanted": maps.wanted,
}


def render(template: str, /, **values: Any) -> str:
    return templating.render(f"assignment/templates/{template}.html", **HELPERS, **values)


def styles() -> str:
    """For a file that stands alone."""
    return "".join(map(templating.content, ("worksheet/styles/paper.css", _STYLE)))
