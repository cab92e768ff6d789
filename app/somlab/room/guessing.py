"""“Which unit will win?”, asked of the room: the guess in the explained step is the vote."""

from collections.abc import Callable
from typing import Any

import numpy as np

from somlab.bench.explaining.scenes import INPUT
from somlab.bench.page import BenchPage, BenchPlace
from somlab.room.room import Poll


class Guessing:
    def __init__(
        self,
        page: BenchPage,
        poll: Poll,
        vote: Callable[[int], object],
        redraw: Callable[[], object],
    ) -> None:
        assert poll.place and isinstance(poll.place.within, BenchPlace)
        self._bench, self._poll, self._place = page.bench, poll, poll.place.within
        self._vote, self._redraw = vote, redraw
        self._walkthrough, self._selection = page.overlays.walkthrough, page.overlays.selection
        self._wanted: dict[str, Any] = {}
        self._watchers = [
            page.bench.param.watch(
                self._follow_bench, ["changed", "histories", "running", "active"]
            ),
            self._walkthrough.param.watch(self._follow_bench, ["guess", "stage"]),
        ]

    @property
    def is_shown(self) -> bool:
        """Whether the map takes a vote or has the tally, or soon will."""
        bench = self._bench
        is_ready = (
            self._walkthrough.votes is not None
            if self._poll.revealed
            else self._walkthrough.stage == INPUT
        )
        is_ready &= bench.active == self._place.active
        return self._is_there and (is_ready or bool(self._wanted))

    @property
    def _is_there(self) -> bool:
        """Whether the bench has the teacher's runs at the teacher's step, or is on its way."""
        bench, place = self._bench, self._place
        same_runs = [(run.data.checksum, run.settings, run.edits) for run in bench.runs] == [
            (run.data.checksum, run.settings, run.edits) for run in place.runs
        ]
        return same_runs and bench.destination == place.step and not bench.running

    def show(self, guess: int | None) -> None:
        self._wanted = {"guess": guess}
        self._follow_bench()

    def close(self) -> None:
        for watcher in self._watchers:
            watcher.inst.param.unwatch(watcher)
        self._walkthrough.hide_votes()

    def _follow_bench(self, *events: Any) -> None:
        bench, active = self._bench, self._place.active
        if self._is_there and not bench.moving:
            if wanted := self._wanted:
                self._wanted = {}
                units = bench.histories[active].map.lattice.size
                votes = np.array(self._poll.tally(units)) if self._poll.revealed else None
                self._walkthrough.close()
                bench.activate(active)
                self._selection.select(wanted["guess"])
                self._walkthrough.open(wanted["guess"], votes)
            elif self._walkthrough.guess is not None and bench.active == active:
                self._vote(self._walkthrough.guess)
        self._redraw()
