"""A part of the Worksheet that is drawn from one template."""

from collections.abc import Callable, Mapping
from typing import Any

from somcore.exercises import Exercise
from somlab.runtime.static import STATIC_URL
from somlab.ui.html import Html
from somlab.ui.tab import Tab

STYLESHEETS = [f"{STATIC_URL}/worksheet/styles/{name}.css" for name in ("paper", "page")]


def pane(tab: Tab, html: str = "", slots: Mapping[str, Any] | None = None, **actions: Any) -> Html:
    return Html(tab, html, slots, actions, stylesheets=STYLESHEETS)


def form(tab: Tab, journal: str, **actions: Any) -> Html:
    """A pane in which what is typed outlives a server that does not answer."""
    return Html(tab, actions=actions, stylesheets=STYLESHEETS, journal=journal)


def is_small(exercise: Exercise) -> bool:
    return exercise.steps <= 50 and exercise.numbers_per_step <= 200


def work(
    tab: Tab,
    small: bool,
    job: Callable[..., Any],
    *arguments: Any,
    then: Callable[[Any], object],
    **options: Any,
) -> None:
    """Do a small job at once, and hand a large one to `Jobs.run`, with its `options`."""
    if small:
        then(job(*arguments))
    else:
        tab.jobs.run(job, *arguments, then=then, **options)
