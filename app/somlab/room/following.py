"""Going to the teacher's place, with the student's own work set aside for their return."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from somlab.room.room import Place
from somlab.ui.page import Page
from somlab.work.work import Work

_ASIDE, _FOLLOWED = "room aside", "room followed"


class Pages(Protocol):
    """What the room asks of the shell."""

    pages: dict[str, Page]
    current: str

    def open(self, name: str) -> Page: ...


def _made(parts: dict[str, dict[str, Any]]) -> list[str]:
    """The names of those parts that hold something of the student's making."""
    return [part["about"] for page in parts.values() for part in page.values() if part["about"]]


class Following:
    def __init__(self, work: Work, shell: Pages) -> None:
        self._work, self._shell = work, shell

    @property
    def followed(self) -> str:
        """The id of the last place that this tab went to or turned down."""
        return self._work.get(_FOLLOWED, {}).get("id", "")

    @property
    def ways_back(self) -> list[str]:
        """What was set aside each time, oldest first, in words."""
        return [
            "; ".join([aside["page"].capitalize(), *_made(aside["parts"])])
            for aside in self._work.get(_ASIDE, [])
        ]

    def follow(self, place: Place) -> None:
        left = self._shell.current
        brought, displaced = self._change(place.page, lambda page: page.go_to(place.within))
        asides = copy.deepcopy(self._work.get(_ASIDE, []))
        parts = {place.page: displaced} if displaced else {}
        if left != self._work.get(_FOLLOWED, {}).get("page"):
            asides.append({"page": left, "parts": parts})
        elif displaced:  # the student may have been fetched from this very page before
            for aside in reversed(asides):
                earlier = aside["parts"].get(place.page, {})
                if aside["page"] == place.page and earlier.keys().isdisjoint(displaced):
                    aside["parts"][place.page] = earlier | displaced
                    break
            else:
                asides.append({"page": place.page, "parts": parts})
        self._keep(asides)
        self._note(id=place.id, page=place.page, brought=brought)

    def decline(self, place: Place) -> None:
        self._note(id=place.id)

    def go_back(self, position: int) -> None:
        """What the student has made of the teacher's run meanwhile is set aside in its turn."""
        asides = list(self._work.get(_ASIDE, []))
        aside = asides.pop(position)

        def restore(name: str, page: Page) -> None:
            for key, part in aside["parts"][name].items():
                self._work.put(key, **part)
            page.recall()

        self._shell.pages[self._shell.current].pause()
        for name in aside["parts"]:
            _, displaced = self._change(name, partial(restore, name))
            if _made({name: displaced}):
                asides.append({"page": name, "parts": {name: displaced}})
        self._keep(asides)
        self._note(page=None)
        self._shell.open(aside["page"])

    def _change(
        self, name: str, change: Callable[[Page], object]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the page's parts that this wrote, and the student's own that it wrote over."""
        self._shell.pages[self._shell.current].pause()
        before = self._work.parts()
        change(page := self._shell.open(name))
        written = {
            key: part
            for key, part in self._work.parts().items()
            if key.startswith(page.place_keys) and part != before.get(key)
        }
        teachers = self._work.get(_FOLLOWED, {}).get("brought", {})
        displaced = {
            key: before[key] for key in written if before.get(key) not in (None, teachers.get(key))
        }
        return teachers | written, displaced

    def _keep(self, asides: list[dict[str, Any]]) -> None:
        """Each has the page to go back to, and by page the parts that were written over."""
        made = any(_made(aside["parts"]) for aside in asides)
        self._work.put(_ASIDE, asides, "What you had before following the teacher" if made else "")

    def _note(self, **facts: Any) -> None:
        self._work.put(_FOLLOWED, self._work.get(_FOLLOWED, {}) | facts)
