"""Where a slider's change takes hold: at the next step, or as if the run had begun with it."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any

import param

from somcore.runs import SETTINGS, Run
from somcore.runs.history import History
from somcore.runs.settings import Value
from somlab.bench.screen.status import has_cooled
from somlab.bench.state import Bench

PATIENCE_SECONDS = 0.5  # a slower replay shows its progress
_ANNOUNCING_SECONDS = 0.3  # the least between two writings of a dragged value into the link
_LONGEST_WAIT = 3  # seconds; a replay with more to go gives way to a newer value


class Tuner(param.Parameterized):
    """A replay runs beside the bench, which keeps its picture until the new one is ready."""

    chosen = param.Boolean(None, allow_None=True, doc="From the start or not, if the user said.")
    from_start = param.Boolean(doc="Whether a change now applies from step 0.")
    cooled = param.Boolean(doc="Whether a change from the next step would do little.")
    replaying = param.Boolean(doc="Whether there is `work` to do.")
    percent = param.Integer(None, doc="How far a slow replay has come.")

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        #: The history before the first replay. Dragging back brings it back, edits and all.
        self._original: History | None = None
        self._replayed: Run | None = None  # the last run that was put on the bench from here
        self._wanted: dict[str, Value] = {}
        self._replay: History | None = None
        self._being_replayed: dict[str, Value] = {}
        self._began = self._announced_at = 0.0
        self._announced: Run | None = None
        bench.param.watch(
            self._follow_bench, ["histories", "settings", "moved", "changed", "goal", "active"]
        )
        bench.param.watch(lambda _: self._forget(), "leaving")
        self.param.watch(self._follow_bench, "chosen")
        self._follow_bench()

    def value(self, name: str) -> Value:
        """What the setting's slider should show."""
        return self._wanted.get(name, getattr(self._bench.settings, name))

    def change(self, **changes: Value) -> None:
        """As `Bench.change`, from wherever a change applies now."""
        bench = self._bench
        changes = {name: it for name, it in changes.items() if it != self.value(name)}
        live = all(SETTINGS[name].live for name in changes)
        if not (self.from_start and live and bench.destination):
            bench.change(**changes)
        elif changes:
            if not self.replaying and bench.history.run is not self._replayed:
                self._original, self._replayed = bench.history, bench.history.run
            run = self._begun_with(self._wanted | changes)
            run.check_limits()
            self._wanted |= changes
            if self._seconds_to_go() > _LONGEST_WAIT:
                self._replay = None
            self._announce(run)
            self.replaying = True

    def _announce(self, run: Run | None) -> None:
        is_due = not self.replaying or perf_counter() - self._announced_at > _ANNOUNCING_SECONDS
        self._bench.expect(run, announce=is_due and run is not self._announced)
        if is_due:
            self._announced, self._announced_at = run, perf_counter()

    def choose(self, from_start: bool | None) -> None:
        self.chosen = from_start

    def cancel(self) -> None:
        self._stop()
        self._bench.expect(None)

    def _stop(self) -> None:
        self._wanted, self._replay = {}, None
        self.param.update(replaying=False, percent=None)

    def _forget(self) -> None:
        self._original = self._replayed = None
        self._stop()

    def _follow_bench(self, *_: Any) -> None:
        bench = self._bench
        if self._replayed and bench.history.run is not self._replayed:
            self._forget()
        step = bench.history.run.step_at(bench.destination)
        cooled = has_cooled(bench.history, step)
        if bench.settings.learning_factor == 0:  # that is a pause in learning, and no end to it
            cooled = step >= bench.settings.duration
        # A replay may leave the map warm again. The slider must not then change its meaning.
        by_default = cooled or (self._original is not None and step > 0)
        from_start = by_default if self.chosen is None else self.chosen
        if (cooled, from_start) != (self.cooled, self.from_start):
            self.param.update(cooled=cooled, from_start=from_start)

    def _seconds_to_go(self) -> float:
        """0 while that cannot be told, as while the replay waits for a worker."""
        done = self._replay.step if self._replay else 0
        if not done or self.percent is None:
            return 0
        return (perf_counter() - self._began) * (self._bench.history.step - done) / done

    def _begun_with(self, wanted: dict[str, Value]) -> Run:
        """The original run, with each setting that the user has moved held from step 0."""
        assert self._original
        original = self._original.run
        now = replace(self._bench.settings, **wanted)
        moved = now.differences(original.settings_at(original.step_at(self._bench.destination)))
        edits = tuple(edit for edit in original.edits if edit.name not in moved)
        return replace(original, settings=replace(original.settings, **moved), edits=edits)

    def work(self, move: Callable[[History, int], bool]) -> None:
        """Go on with the replay. `move` does a piece of it, and says if that was all."""
        bench = self._bench
        self._announce(bench.coming)
        arrived = self._advance(move)
        assert self._replay
        if not arrived:
            if perf_counter() - self._began > PATIENCE_SECONDS:
                self.percent = 10 * (10 * self._replay.step // bench.history.step)
            return
        history, self._replay, self.percent = self._replay, None, None
        self._replayed = history.run
        bench.take_over(history)
        if self._wanted == self._being_replayed:
            self.cancel()
        elif self.replaying:
            self._advance(move)  # the newer value gets in line while this one is drawn

    def _advance(self, move: Callable[[History, int], bool]) -> bool:
        is_outdated = self._wanted != self._being_replayed
        if self._replay is None or (is_outdated and not self._replay.furthest):
            self._replay, self._began = self._new_history(), perf_counter()
            self._being_replayed = dict(self._wanted)
        try:
            return move(self._replay, self._bench.history.step)
        except Exception:
            self.cancel()
            raise

    def _new_history(self) -> History:
        assert self._original
        runs = self._bench.intended_runs
        run = runs[self._bench.active]
        return self._original if run == self._original.run else History(run, runs)
