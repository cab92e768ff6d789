"""“Which unit will win?”, asked of the room: the guess in the explained step is the vote."""

from collections.abc import Callable
from typing import Any

import numpy as np

from somlab.bench.explaining.scenes import INPUT
from somlab.bench.page import BenchPage, BenchPlace


class Guessing:
    def __init__(self, page: BenchPage, place: BenchPlace, vote: Callable[[int], object]) -> None:
        self._bench, self._place, self._vote = page.bench, place, vote
        self._wanted: dict[str, Any] = {}
        self._watcher = page.bench.param.watch(self._follow_bench, ["guess", "changed"])

    @property
    def is_there(self) -> bool:
        """Whether the bench has the teacher's runs at the teacher's step, or is on its way."""
        bench, place = self._bench, self._place
        same_runs = [(run.data.checksum, run.settings, run.edits) for run in bench.runs] == [
            (run.data.checksum, run.settings, run.edits) for run in place.runs
        ]
        return same_runs and bench.destination == place.step and not bench.running

    def show(self, guess: int | None, tally: list[int] | None) -> None:
        votes = None if tally is None else np.array(tally)
        self._wanted = {"stage": INPUT, "guess": guess, "selected": guess, "votes": votes}
        self._follow_bench()

    def close(self) -> None:
        self._bench.param.unwatch(self._watcher)
        self._bench.votes = None

    def _follow_bench(self, *events: Any) -> None:
        bench = self._bench
        if not self.is_there or bench.moving:
            return
        if wanted := self._wanted:
            self._wanted = {}
            bench.param.update(active=self._place.active, **wanted)
        elif bench.guess is not None and bench.active == self._place.active:
            self._vote(bench.guess)
