"""“Which unit will win?”, asked of the room: the guess in the explained step is the vote."""

from collections.abc import Callable, Sequence

import numpy as np

from somcore.runs import Run
from somlab.bench.explaining.scenes import INPUT, WINNER
from somlab.bench.page import BenchPage, BenchPlace
from somlab.room.room import Poll

_HELD = "The map waits until the teacher reveals the winner."


def _same_runs(ours: Sequence[Run], theirs: Sequence[Run]) -> bool:
    """Each tab may have a copy of its own of the data."""
    described = [
        [(run.data.checksum, run.settings, run.edits) for run in runs] for runs in (ours, theirs)
    ]
    return described[0] == described[1]


def is_same_question(ours: BenchPlace, theirs: BenchPlace) -> bool:
    is_same_step = (ours.step, ours.active) == (theirs.step, theirs.active)
    return is_same_step and _same_runs(ours.runs, theirs.runs)


class Guessing:
    def __init__(
        self,
        page: BenchPage,
        poll: Poll,
        is_teacher: bool,
        *,
        vote: Callable[[int], object],
        reveal_winner: Callable[[], object],
        redraw: Callable[[], object],
    ) -> None:
        assert poll.place and isinstance(poll.place.within, BenchPlace)
        self._bench, self._poll, self._place = page.bench, poll, poll.place.within
        self._is_teacher = is_teacher
        self._vote, self._reveal_winner, self._redraw = vote, reveal_winner, redraw
        self._walkthrough, self._selection = page.overlays.walkthrough, page.overlays.selection
        self._is_due = False  # whether the question is yet to be put on the map
        self._earlier_guess: int | None = None
        watched = ["changed", "histories", "running", "active"]
        self._watchers = [
            page.bench.param.watch(self._follow_bench, watched),
            self._walkthrough.param.watch(self._follow_bench, ["guess", "stage"]),
        ]
        self._hold(not is_teacher and not poll.shows_winner)

    def _hold(self, is_held: bool) -> None:
        """A later stage or a further step would show the winner."""
        self._bench.hold(_HELD if is_held else "")
        self._walkthrough.hold(is_held)

    @property
    def is_shown(self) -> bool:
        """Whether the map takes a vote or has the tally, or soon will."""
        walkthrough = self._walkthrough
        has_tally = walkthrough.votes is not None
        is_ready = has_tally if self._poll.revealed else walkthrough.stage == INPUT
        is_ready &= self._bench.active == self._place.active
        return self._is_there and (is_ready or self._is_due)

    @property
    def _is_there(self) -> bool:
        """Whether the bench has the teacher's runs at the teacher's step, or is on its way."""
        bench, place = self._bench, self._place
        is_at_step = bench.destination == place.step and not bench.running
        return is_at_step and _same_runs(bench.runs, place.runs)

    def show(self, guess: int | None) -> None:
        self._is_due, self._earlier_guess = True, guess
        self._follow_bench()

    def close(self) -> None:
        for watcher in self._watchers:
            watcher.inst.param.unwatch(watcher)
        self._hold(False)
        self._walkthrough.hide_votes()

    def _follow_bench(self, *_: object) -> None:
        bench, walkthrough = self._bench, self._walkthrough
        if self._is_there and not bench.moving:
            if self._is_due:
                self._is_due = False
                self._put_on_map()
            elif bench.active == self._place.active:
                if self._is_teacher and walkthrough.stage not in (None, INPUT):
                    self._reveal_winner()
                elif walkthrough.guess is not None:
                    self._vote(walkthrough.guess)
        self._redraw()

    def _put_on_map(self) -> None:
        poll, walkthrough, active = self._poll, self._walkthrough, self._place.active
        units = self._bench.histories[active].map.lattice.size
        stage = max(walkthrough.stage or INPUT, WINNER) if poll.shows_winner else INPUT
        walkthrough.close()
        self._bench.activate(active)
        self._selection.select(None if poll.shows_winner else self._earlier_guess)
        votes = np.array(poll.tally(units)) if poll.revealed else None
        walkthrough.open(self._earlier_guess, votes)
        walkthrough.go_to(stage)
