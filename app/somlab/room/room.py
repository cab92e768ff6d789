"""What the tabs of one server process share. But for votes, only the teacher's change it."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Place:
    page: str
    within: object  # what that page's `tell_place` gave
    id: str = field(default_factory=lambda: secrets.token_hex(8))


@dataclass(eq=False)
class Poll:
    question: str  # Markdown
    #: Without options, a vote is for the unit that will win the coming step at `place`.
    options: tuple[str, ...] = ()
    place: Place | None = None
    experiment: str = ""  # the one whose prediction is asked for
    revealed: bool = False  # whether the tally is shown, which ends the voting
    shows_winner: bool = False
    votes: dict[str, int] = field(default_factory=dict)  # by a token that names nobody

    def tally(self, choices: int) -> list[int]:
        counts = Counter(self.votes.values())
        return [counts[choice] for choice in range(choices)]


class Room:
    def __init__(self) -> None:
        self._secret = ""
        self.place: Place | None = None
        self.poll: Poll | None = None
        #: Each tab's way of being told that something here has changed.
        self.students: set[Callable[[], object]] = set()
        self.teachers: set[Callable[[], object]] = set()

    @property
    def is_open(self) -> bool:
        return bool(self._secret)

    def open(self) -> str:
        """Return what to add to the page's address to make it the teacher's link.

        A browser sends no server what follows "#", so the secret is in no log.
        """
        self._secret = secrets.token_urlsafe(12)
        return f"#teacher={self._secret}"

    def admits(self, secret: str) -> bool:
        return self.is_open and secrets.compare_digest(secret.encode(), self._secret.encode())

    def announce(self, poll: Poll | None) -> None:
        self.poll = poll
        self.tell_everyone()

    def reveal_tally(self) -> None:
        if self.poll:
            self.poll.revealed = True
            self.tell_everyone()

    def reveal_winner(self, poll: Poll) -> None:
        if not poll.shows_winner:
            poll.revealed = poll.shows_winner = True
            self.tell_everyone()

    def tell_teachers(self) -> None:
        for tell in self.teachers:
            tell()

    def tell_everyone(self) -> None:
        for tell in (*self.teachers, *self.students):
            tell()


ROOM = Room()
