"""One tab's part in the room: the teacher's buttons, the way back, and the open question."""

import secrets
from collections.abc import Callable
from functools import partial

from somcore import Refusal, checks
from somlab.bench.page import BenchPage
from somlab.experiments.page import ExperimentsPage
from somlab.room.following import Following, Pages
from somlab.room.guessing import Guessing
from somlab.room.room import Place, Poll, Room
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_VOTER = "room voter"


class RoomHtml(Html):
    module = "room/room.js"


class RoomPanel:
    def __init__(self, tab: Tab, shell: Pages, room: Room) -> None:
        self._tab, self._shell, self._room = tab, shell, room
        self._following = Following(tab.work, shell)
        self._is_teacher = self._told = False
        self._seen_place = room.place  # one from before this tab came is offered, not imposed
        self._seen_poll: tuple[Poll | None, bool] = (None, False)
        self._guessing: Guessing | None = None
        actions: Actions = {
            "teacher": self._become_teacher,
            "vote": lambda option: self._vote_for_option(int(option)),
            "follow": self._follow,
            "decline": self._decline,
            "back": lambda position: self._go_back(int(position)),
        }
        self.panel = RoomHtml(tab, actions=actions, stylesheets=[f"{STATIC_URL}/room/room.css"])
        tab.work.when_open(self._join)

    def _join(self) -> None:
        if not self._tab.work.get(_VOTER):
            self._tab.work.put(_VOTER, secrets.token_hex(8))
        (self._room.teachers if self._is_teacher else self._room.students).add(self._tell)
        self._room.tell_teachers()
        self._catch_up()

    def leave(self) -> None:
        self._room.students.discard(self._tell)
        self._room.teachers.discard(self._tell)
        self._room.tell_teachers()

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
            poll, (seen, was_revealed) = room.poll, self._seen_poll
            if poll is not seen or (poll and poll.revealed != was_revealed):
                self._put_question_on_map()
                if poll and not self._is_teacher:
                    self.panel.send("top")
        finally:
            self._draw()

    def _put_question_on_map(self) -> None:
        poll = self._room.poll
        self._seen_poll = (poll, bool(poll and poll.revealed))
        if self._guessing:
            self._guessing.close()
            self._guessing = None
        if not poll or not poll.place or poll.place.page not in self._shell.pages:
            return
        page = self._shell.pages[poll.place.page]
        assert isinstance(page, BenchPage)
        self._guessing = Guessing(page, poll, partial(self._vote, poll), self._draw)
        self._guessing.show(self._my_vote)

    def page_turned(self) -> None:
        if self._guessing:
            self._draw()

    @property
    def _is_elsewhere(self) -> bool:
        """Whether the question is about a map that this tab does not show."""
        poll, guessing = self._room.poll, self._guessing
        if not poll or not poll.place:
            return False
        return not (guessing and guessing.is_shown and self._shell.current == poll.place.page)

    def _draw(self) -> None:
        room, poll = self._room, self._room.poll
        is_offered = room.place is not None and room.place.id != self._following.followed
        self.panel.html = render(
            "room/room.html",
            room=room,
            poll=poll,
            is_teacher=self._is_teacher,
            my_vote=self._my_vote,
            is_offered=is_offered and not poll,
            is_elsewhere=self._is_elsewhere,
            ways_back=self._following.ways_back,
        )

    # A student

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

    def _vote_for_option(self, option: int) -> None:
        if (poll := self._room.poll) and poll.options:
            self._vote(poll, checks.whole("The option", option, 0, len(poll.options) - 1))

    def predicted(self, question: str, option: int) -> None:
        """The experiment's own buttons vote too, if the room is asked the same."""
        if (poll := self._room.poll) and poll.question == question:
            self._vote_for_option(option)

    def _follow(self) -> None:
        if place := self._room.place:
            if self._is_teacher:
                self._shell.open(place.page).go_to(place.within)
            else:
                self._following.follow(place)
            self.panel.send("top")
            self._put_question_on_map()
            self._draw()

    def _decline(self) -> None:
        if place := self._room.place:
            self._following.decline(place)
            self._draw()

    def _go_back(self, position: int) -> None:
        if 0 <= position < len(self._following.ways_back):
            self._following.go_back(position)
            self._draw()

    # The teacher

    def _become_teacher(self, secret: str) -> None:
        if not self._room.admits(secret):
            self.panel.send("refused")
            raise Refusal(
                "That is not the teacher's link, or no longer: "
                "the server prints a new one each time it starts."
            )
        self._is_teacher = True
        actions: Actions = {
            "bring": lambda: self._with_place(lambda at: self._bring(at, self._standing_poll)),
            "ask": self._ask,
            "reveal": self._reveal,
            "end": lambda: self._announce(None),
        }
        self.panel.handlers |= {name: self._tab.guarded(it) for name, it in actions.items()}
        self.leave()
        self._tab.work.when_open(self._join)

    def _with_place(self, then: Callable[[Place], object]) -> None:
        name = self._shell.current
        page = self._shell.pages[name]
        page.pause()
        page.tell_place(lambda within: then(Place(name, within)))

    @property
    def _standing_poll(self) -> Poll | None:
        """Fetching the stragglers does not end a question whose tally is still to come."""
        poll = self._room.poll
        return poll if poll and not poll.revealed and not self._is_elsewhere else None

    def _bring(self, place: Place, poll: Poll | None) -> None:
        self._room.place = place
        self._announce(poll)
        self._tab.notify(f"Bringing {checks.counted(len(self._room.students), 'tab')} here.")

    def _ask(self) -> None:
        page = self._shell.pages[self._shell.current]
        if isinstance(page, ExperimentsPage):
            self._announce(
                Poll(page.shown.experiment.question, tuple(page.shown.experiment.options))
            )
        elif isinstance(page, BenchPage) and page.bench.settings.learning_rule.has_one_input:
            self._with_place(lambda at: self._bring(at, Poll("Which unit will win?", place=at)))
        else:
            raise Refusal(
                "Ask from Experiments, for a prediction, or from a map on Learn or in the Lab that "
                "takes one input a step, for the winner."
            )

    def _reveal(self) -> None:
        if poll := self._room.poll:
            poll.revealed = True
            self._room.tell_everyone()

    def _announce(self, poll: Poll | None) -> None:
        self._room.poll = poll
        self._room.tell_everyone()
