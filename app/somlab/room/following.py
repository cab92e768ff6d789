"""Going to the teacher's place, with the student's own work set aside for their return."""

from collections.abc import Callable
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
        return [aside["about"] for aside in self._work.get(_ASIDE, [])]

    def follow(self, place: Place) -> None:
        left = self._shell.current
        brought, displaced = self._change(place.page, lambda page: page.go_to(place.within))
        if displaced or left != self._work.get(_FOLLOWED, {}).get("page"):
            self._set_aside(left, place.page, displaced)
        self._note(id=place.id, page=place.page, brought=brought)

    def decline(self, place: Place) -> None:
        self._note(id=place.id)

    def go_back(self, position: int) -> None:
        """What the student has made of the teacher's run meanwhile is set aside in its turn."""
        asides = list(self._work.get(_ASIDE, []))
        aside = asides.pop(position)

        def restore(page: Page) -> None:
            for key, part in aside["parts"].items():
                self._work.put(key, **part)
            page.recall()

        _, displaced = self._change(aside["parts of"], restore)
        self._keep(asides)
        if any(part["about"] for part in displaced.values()):
            self._set_aside(aside["parts of"], aside["parts of"], displaced)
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

    def _set_aside(self, left: str, owner: str, parts: dict[str, Any]) -> None:
        about = "; ".join(
            [left.capitalize(), *(it["about"] for it in parts.values() if it["about"])]
        )
        aside = {"page": left, "parts of": owner, "parts": parts, "about": about}
        self._keep([*self._work.get(_ASIDE, []), aside])

    def _keep(self, asides: list[dict[str, Any]]) -> None:
        made = any(part["about"] for aside in asides for part in aside["parts"].values())
        self._work.put(_ASIDE, asides, "What you had before following the teacher" if made else "")

    def _note(self, **facts: Any) -> None:
        self._work.put(_FOLLOWED, self._work.get(_FOLLOWED, {}) | facts)
