"""The teacher's two buttons: Bring everyone here, and Ask the room."""

from collections.abc import Callable

from somcore import Refusal, checks
from somlab.bench.page import BenchPage, BenchPlace
from somlab.experiments.page import ExperimentsPage
from somlab.room.guessing import is_same_question
from somlab.room.room import Place, Poll, Room
from somlab.ui.page import Page
from somlab.ui.tab import Tab


class Teaching:
    def __init__(self, tab: Tab, room: Room, shown: Callable[[], tuple[str, Page]]) -> None:
        """`shown` gives the teacher's present page, after its name."""
        self._tab, self._room, self._shown = tab, room, shown

    @property
    def _open_poll(self) -> Poll | None:
        """The question whose tally is still to come, if there is one."""
        poll = self._room.poll
        return poll if poll and not poll.revealed else None

    def bring(self, keeps_poll: bool) -> None:
        """Fetching the stragglers need not end the question."""
        self._with_place(lambda place: self._bring(place, self._open_poll if keeps_poll else None))

    def ask(self) -> None:
        """Asking the open question again keeps its votes."""
        _, page = self._shown()
        if isinstance(page, ExperimentsPage):
            name, asked, poll = page.shown.record.name, page.shown.experiment, self._open_poll
            if not poll or poll.experiment != name:
                poll = Poll(asked.question, tuple(asked.options), experiment=name)
            self._room.announce(poll)
        elif isinstance(page, BenchPage) and page.bench.has_one_input:
            self._with_place(self._ask_for_winner)
        else:
            raise Refusal(
                "Ask from Experiments, for a prediction, or from a map on Learn or in the Lab that "
                "takes one input a step, for the winner."
            )

    def _ask_for_winner(self, place: Place) -> None:
        poll, here = self._open_poll, place.within
        asked = poll.place.within if poll and poll.place else None
        again = Poll("Which unit will win?", place=place)
        assert isinstance(here, BenchPlace)
        if poll and isinstance(asked, BenchPlace) and is_same_question(asked, here):
            again.votes = poll.votes
        self._bring(place, again)

    def _with_place(self, then: Callable[[Place], object]) -> None:
        name, page = self._shown()
        page.pause()
        page.tell_place(lambda within: then(Place(name, within)))

    def _bring(self, place: Place, poll: Poll | None) -> None:
        self._room.place = place
        self._room.announce(poll)
        self._tab.notify(f"Bringing {checks.counted(len(self._room.students), 'tab')} here.")
