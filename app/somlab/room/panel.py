"""One tab's part in the room: going to the teacher's place and back, and the open question."""

import secrets
from functools import partial
from typing import Protocol, cast

from somcore import Refusal, checks
from somlab.bench.page import BenchPage
from somlab.experiments.page import ExperimentsPage
from somlab.experiments.record import ENTRY_PREFIX, Record
from somlab.room.guessing import Guessing
from somlab.room.room import Place, Poll, Room
from somlab.room.teaching import Teaching
from somlab.room.visit import VisitingTab
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab

_VOTER, _DECLINED = "room voter", "room declined"


class Pages(Protocol):
    """What the room asks of the shell."""

    pages: dict[str, Page]  # the tab's own
    current: str

    @property
    def page(self) -> Page: ...

    @property
    def is_visiting(self) -> bool: ...

    def open(self, name: str) -> Page: ...

    def visit(self, place: Place, tab: Tab) -> None: ...

    def go_home(self) -> None: ...


class RoomHtml(Html):
    module = "room/room.js"


class RoomPanel:
    def __init__(self, tab: Tab, shell: Pages, room: Room) -> None:
        self._tab, self._shell, self._room = tab, shell, room
        self._is_teacher = self._told = False
        self._seen_place = room.place  # one from before this tab came is offered, not imposed
        self._seen_poll: object = None
        self._visited = ""  # the id of the place of the last visit
        self._visiting_tab: VisitingTab | None = None
        self._guessing: Guessing | None = None
        actions: Actions = {
            "teacher": self._become_teacher,
            "vote": lambda option: self._predict(int(option) + 1),
            "follow": self._follow,
            "typing ended": lambda: tab.host.call_in_turn(tab.guarded(self._visit), "page"),
            "decline": self._decline,
            "back": shell.go_home,
            "keep": self._keep_visit,
        }
        self.panel = RoomHtml(tab, actions=actions, stylesheets=[f"{STATIC_URL}/room/room.css"])
        tab.work.watch(ENTRY_PREFIX, self._count_prediction)
        tab.work.when_open(self._join)

    def _join(self) -> None:
        if not self._tab.work.get(_VOTER):
            self._tab.work.put(_VOTER, secrets.token_hex(8))
        (self._room.teachers if self._is_teacher else self._room.students).add(self._tell)
        self._room.tell_teachers()
        self._tell()

    def leave(self) -> None:
        self._room.students.discard(self._tell)
        self._room.teachers.discard(self._tell)
        self._room.tell_teachers()

    def _become_teacher(self, secret: str) -> None:
        if not self._room.admits(secret):
            self.panel.send("refused")
            raise Refusal(
                "That is not the teacher's link, or no longer: "
                "the server prints a new one each time it starts."
            )
        self._is_teacher = True
        teaching = Teaching(self._tab, self._room, lambda: (self._shell.current, self._shell.page))
        actions: Actions = {
            "bring": lambda: teaching.bring(keeps_poll=not self._is_elsewhere),
            "ask": teaching.ask,
            "reveal": self._room.reveal_tally,
            "end": lambda: self._room.announce(None),
        }
        self.panel.handlers |= {name: self._tab.guarded(it) for name, it in actions.items()}
        self.leave()
        self._tab.work.when_open(self._join)

    # Hearing of a change

    def _tell(self) -> None:
        """Called in another tab's turn, so this tab's own work waits for its own."""
        if not self._told:
            self._told = True
            self._tab.host.call_in_turn(self._tab.guarded(self._catch_up))

    def _catch_up(self) -> None:
        room, self._told = self._room, False
        try:
            if room.place is not self._seen_place:
                self._seen_place = room.place
                if not self._is_teacher:
                    self._follow()
            poll = room.poll
            seen = poll and (poll, poll.revealed, poll.shows_winner)
            if seen != self._seen_poll:
                self._seen_poll = seen
                self._put_question_on_map()
                self._count_prediction()
                # A question on a map comes with a visit, which has to note the scroll first.
                if poll and not self._is_teacher and (self._shell.is_visiting or not poll.place):
                    self.panel.send("top")
        finally:
            self._draw()

    def page_turned(self) -> None:
        if not self._is_teacher and not self._shell.is_visiting:
            self._stop_guessing()
            self._visiting_tab = None
        if self._tab.work.is_open:
            self._draw()

    def _draw(self) -> None:
        room, poll, is_visiting = self._room, self._room.poll, self._shell.is_visiting
        passed = self._visited if is_visiting else self._tab.work.get(_DECLINED)
        record, page = self._asked_record(), self._shell.page
        self.panel.html = render(
            "room/room.html",
            room=room,
            poll=poll,
            is_teacher=self._is_teacher,
            my_vote=self._my_vote,
            vote_stands=bool(record and record.prediction.stands),
            is_offered=room.place and room.place.id != passed and not (poll and poll.place),
            is_elsewhere=self._is_elsewhere,
            is_visiting=is_visiting,
            is_own=is_visiting and page in self._shell.pages.values(),
            is_experiment=isinstance(page, ExperimentsPage),
            can_keep=self._can_keep,
        )
        if isinstance(page, ExperimentsPage):
            takes_vote = poll and not poll.revealed and not self._is_teacher
            parts = ["question", "options"] if takes_vote else ["question"]
            page.shown.leave_to_room(poll.experiment if poll else "", parts)

    # Visits

    def _follow(self) -> None:
        """A student's page stays until all that they have typed on it has arrived."""
        if not self._is_teacher:
            self._shell.page.pause()
            self.panel.send("endTyping")
        elif place := self._room.place:
            self._shell.open(place.page).go_to(place.within)
            self._put_question_on_map()
            self._draw()

    def revisit(self, place_id: str) -> None:
        """A reload or Forward has led to a visit's address."""
        if self._room.place and self._room.place.id == place_id:
            self._visit()
        else:
            self._shell.go_home()

    def _visit(self) -> None:
        if place := self._room.place:
            self._stop_guessing()
            self._visited = place.id
            if not self._visiting_tab or place.page != self._shell.current:
                self._visiting_tab = VisitingTab(self._tab)
            self._shell.visit(place, cast(Tab, self._visiting_tab))
            self.panel.send("top")
            self._put_question_on_map()
            self._draw()

    @property
    def _can_keep(self) -> bool:
        """A copy of a map that is being asked about would show the winner."""
        poll = self._room.poll
        is_asked = poll and poll.place and not poll.shows_winner
        return self._shell.current in ("learn", "lab", "worksheet") and not is_asked

    def _keep_visit(self) -> None:
        if self._visiting_tab and self._can_keep:
            name = self._shell.current
            self._visiting_tab.work.copy_practice_to(self._tab.work)
            self._shell.page.pause()
            self._shell.page.tell_place(lambda within: self._shell.open(name).go_to(within))

    def _decline(self) -> None:
        if place := self._room.place:
            self._tab.work.put(_DECLINED, place.id)
            self._draw()

    # Votes

    @property
    def _my_vote(self) -> int | None:
        poll = self._room.poll
        return poll.votes.get(self._tab.work.get(_VOTER)) if poll else None

    def _vote(self, poll: Poll, choice: int) -> None:
        """In the poll that was shown, or a guess left on the map would count in the next."""
        if not poll.revealed and not self._is_teacher and choice != self._my_vote:
            poll.votes[self._tab.work.get(_VOTER)] = choice
            self._room.tell_teachers()
            self._draw()

    def _asked_record(self) -> Record | None:
        """The page's, if it shows that experiment: it knows what a visit has shown of the run."""
        poll, page = self._room.poll, self._shell.page
        if not poll or not poll.experiment or self._is_teacher:
            return None
        if isinstance(page, ExperimentsPage) and page.shown.record.name == poll.experiment:
            return page.shown.record
        return Record(poll.experiment, self._tab.work)

    def _predict(self, option: int) -> None:
        poll, record = self._room.poll, self._asked_record()
        if poll and record and not poll.revealed:
            record.choose(checks.whole("The option", option, 1, len(poll.options)))

    def _count_prediction(self) -> None:
        """The prediction is the vote, wherever and whenever it was made."""
        poll, record = self._room.poll, self._asked_record()
        if poll and record and record.prediction.option:
            self._vote(poll, record.prediction.option - 1)
            if poll.revealed:
                record.fix_prediction()
            self._draw()

    def _stop_guessing(self) -> None:
        if self._guessing:
            self._guessing.close()
            self._guessing = None

    def _put_question_on_map(self) -> None:
        poll, shell = self._room.poll, self._shell
        self._stop_guessing()
        if not poll or not poll.place:
            return
        visited = shell.page if shell.is_visiting and shell.current == poll.place.page else None
        page = shell.pages.get(poll.place.page) if self._is_teacher else visited
        if isinstance(page, BenchPage):
            self._guessing = Guessing(
                page,
                poll,
                self._is_teacher,
                vote=partial(self._vote, poll),
                reveal_winner=partial(self._room.reveal_winner, poll),
                redraw=self._draw,
            )
            self._guessing.show(self._my_vote)

    @property
    def _is_elsewhere(self) -> bool:
        """Whether the question is about a map that this tab does not show."""
        poll, guessing = self._room.poll, self._guessing
        if not poll or not poll.place:
            return False
        return not (guessing and guessing.is_shown and self._shell.current == poll.place.page)
