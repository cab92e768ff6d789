"""One experiment at one seed: its question, its maps or its sweep, and what happened."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from somcore import checks
from somlab.bench.console import STYLESHEETS as BENCH_STYLESHEETS
from somlab.bench.console import Console
from somlab.bench.overlays import Overlays
from somlab.bench.state import Bench, new_seed
from somlab.bench.streaming.reporter import Reporter
from somlab.experiments import outcome as outcomes
from somlab.experiments.experiment import Experiment
from somlab.experiments.files import following
from somlab.experiments.outcome import Outcome
from somlab.experiments.record import ENTRY_PREFIX, Record
from somlab.experiments.sweep import SweepPanel
from somlab.report.entries import JOURNAL, Entries
from somlab.runtime.static import STATIC_URL
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab
from somlab.views.snapshot import Display

STYLESHEETS = [*BENCH_STYLESHEETS, f"{STATIC_URL}/experiments/experiments.css"]
_SPEED = 500


class ExperimentPanel:
    """A page lays out its `slots`, and calls `show` once the work is open."""

    def __init__(
        self,
        tab: Tab,
        name: str,
        address: Callable[[], str],
        open_next: Callable[[str], object] | None = None,
    ) -> None:
        """Without `open_next` it is a task of an assignment, which has one seed and asks itself."""
        self._is_assigned = open_next is None
        self._tab, self.bench = tab, Bench(panes=1, speed=_SPEED)
        self.record, self.seed = self._record_of(name), 0
        self._suggested = 0  # the option that a link has marked
        self._outcome: Outcome | None = None  # of this seed, if it was made here
        self._measuring: object = None
        self._opened_at: tuple[int, int] | None = None  # the seed and step, until they are left
        self._focus = ""  # "question" or "outcome", if a phone should scroll there
        self._shown_by_room: dict[str, list[str]] = {}  # parts of a question, by its experiment
        overlays = Overlays(self.bench)
        reporter = Reporter(
            self.bench,
            overlays,
            address,
            judges=False,  # that would give the explanation away
            captions=lambda: [side.label for side in self.experiment.maps],
        )
        self.console = Console(tab, self.bench, overlays, reporter, reset=self._reseed)
        self._guard_keys()
        self._sweep = SweepPanel(tab)
        actions: Actions = {
            "predict": lambda option: self._predict(int(option)),
            "open": lambda name: open_next and open_next(name),
            "again": self._run_another_seed,
            "show kept": self._show_kept,
            "keep": self._keep_outcome,
            "write": self._write,
        }
        self._question = Html(tab, actions=actions, stylesheets=STYLESHEETS)
        self._happened = Html(tab, actions=actions, journal=JOURNAL)
        self.slots = self.console.controls.slots
        self.slots |= {
            "question": self._question,
            "outcome": self._happened,
            "progress": self._sweep.progress,
            "plot": self._sweep.plot,
        }
        self._load(0)
        self.bench.param.watch(self._follow_bench, ["running", "goal", "histories", "changed"])
        tab.work.watch(ENTRY_PREFIX, self._follow_work)

    @property
    def experiment(self) -> Experiment:
        return self.record.experiment

    @property
    def outcome(self) -> Outcome | None:
        """The one for the seed that is shown, wherever the maps are now."""
        kept = self.record.outcome
        is_of_this_seed = kept and (self.experiment.sweep or kept.seed == self.seed)
        return kept if is_of_this_seed else self._outcome

    def unneeded_parts(self) -> list[str]:
        """Those of running.html that this experiment has nothing for."""
        return ["maps" if self.experiment.sweep else "sweep", *self.console.unneeded_parts()]

    def _record_of(self, name: str) -> Record:
        return Record(name, self._tab.own_work, self._tab.work)

    def _guard_keys(self) -> None:
        """A sweep has no map to run. A stray arrow key must not make a prediction late."""
        handlers = self.console.channel.handlers

        def press(key: str, act: Callable[[], object]) -> None:
            is_allowed = key == "toggle" or self.record.prediction.has_looked
            if is_allowed and not self.experiment.sweep:
                act()

        handlers |= {key: partial(press, key, handlers[key]) for key in ("toggle", "step", "back")}

    # What the page asks

    def show(self, name: str, seed: int, step: int, suggested: int = 0) -> None:
        """The position that the student had is replaced only when they move on from this one."""
        self.record, self.seed = self._record_of(name), seed
        self._suggested, self._focus = suggested, ""
        self._outcome = self._measuring = None
        step = 0 if self.experiment.sweep else step
        self._opened_at = (seed, step) if self.record.position or not (seed or step) else None
        self.record.adopt_released_prediction()
        self._hide_repeated_parts()
        self._load(step)
        self.resume()

    def resume(self) -> None:
        """A sweep that was predicted and left goes on."""
        self._focus = ""
        if self.experiment.sweep and self.record.prediction.stands and not self.outcome:
            self._start_sweep()
        self.draw()

    def focus_question(self) -> None:
        self._focus = "question"
        self.draw()

    def leave_to_room(self, name: str, parts: list[str]) -> None:
        """The room shows these parts of the named experiment's question above the page."""
        self._shown_by_room = {name: parts}
        self._hide_repeated_parts()

    def _hide_repeated_parts(self) -> None:
        self._question.hidden_parts = self._shown_by_room.get(self.record.name, [])

    def close(self) -> None:
        self._sweep.cancel()
        self.console.player.close()

    def _load(self, step: int) -> None:
        experiment = self.experiment
        self._sweep.cancel()
        if experiment.sweep:
            self._sweep.show(experiment.sweep)
        self.bench.set_pause_at(experiment.steps)
        runs = experiment.runs(self.seed)[:2]
        self.bench.load(experiment.net, runs, step, Display((experiment.view,)))

    # What the student does

    def _predict(self, option: int) -> None:
        checks.whole("The prediction", option, 1, len(self.experiment.options))
        before, self._focus = self.record.prediction, ""
        if before.stands and option != before.option:  # another tab was first
            self.draw()
            return
        self.record.choose(option)
        self.record.look()
        if self.experiment.sweep:
            self._start_sweep()
        elif not self.bench.running and not self.outcome:
            self.bench.start()
        self.draw()

    def _reseed(self) -> None:
        self.show(
            self.record.name, self.seed if self._is_assigned else new_seed(), 0, self._suggested
        )
        self.record.keep_position(self.seed, 0)

    def _run_another_seed(self) -> None:
        self._reseed()
        self.bench.start()
        self.console.channel.send("reveal")  # on a phone, the button is far below the maps

    def _show_kept(self) -> None:
        if kept := self.record.outcome:
            self.show(self.record.name, kept.seed, kept.steps)
            self.record.keep_position(kept.seed, kept.steps)

    def _keep_outcome(self) -> None:
        if self._outcome:
            self.record.keep_outcome(self._outcome)
            self.draw()

    def _write(self, box_name: str, words: str) -> None:
        """The box names its entry, since what was typed may arrive after another is shown."""
        self._focus = ""
        if box_name == self.record.box_name:
            self.record.write(words)
        else:
            Entries(self._tab.own_work).write(box_name, words)

    # The run, and its outcome

    def _follow_bench(self, *_: Any) -> None:
        bench, record = self.bench, self.record
        if bench.moving or bench.step:
            if not record.prediction.option:
                record.choose(self._suggested)
            record.look()
        if (self.seed, bench.destination) != self._opened_at:
            self._opened_at = None
            record.keep_position(self.seed, bench.destination)
        if bench.goal is None and bench.step >= self.experiment.steps and not self.outcome:
            self._measure()
        self.draw()

    def _follow_work(self) -> None:
        """Another tab, a restored report or a vote in the room has changed an entry."""
        self._focus = ""
        self.draw()
        self._happened.redraw(self._happened.html)

    def _measure(self) -> None:
        experiment, histories = self.experiment, self.bench.histories
        if all(history.step == experiment.steps for history in histories):
            self._conclude(outcomes.of_maps(experiment, self.seed, [it.map for it in histories]))
        elif not self._measuring:
            self._measuring = this = object()

            def conclude(outcome: Outcome) -> None:
                if self._measuring is this:  # and not after a turn to another seed
                    self._conclude(outcome)

            self._tab.jobs.run(outcomes.of_replay, self.record.name, self.seed, then=conclude)

    def _start_sweep(self) -> None:
        if sweep := self.experiment.sweep:
            self._sweep.start(self.record.name, sweep, self._conclude_sweep)

    def _conclude_sweep(self, shares: Sequence[float]) -> None:
        self._conclude(outcomes.of_sweep(self.experiment, shares))

    def _conclude(self, outcome: Outcome) -> None:
        """The report takes the student's first. Any other goes there only at their word."""
        self._outcome, self._focus = outcome, "outcome"
        if self._is_assigned or not (self.record.outcome or self._tab.is_visiting):
            self.record.keep_outcome(outcome)
        self.draw()

    def draw(self) -> None:
        experiment, record, outcome = self.experiment, self.record, self.outcome
        prediction = record.prediction
        values: dict[str, Any] = {
            "experiment": experiment,
            "prediction": prediction,
            "outcome": outcome,
            "kept": record.outcome,
            "is_assigned": self._is_assigned,
        }
        self._question.html = render(
            "experiments/question.html",
            **values,
            marked=prediction.option or self._suggested,
            has_changed=record.has_earlier_edition,
            running=self.bench.moving or (experiment.sweep and prediction.stands),
            takes_focus=self._focus == "question",
        )
        if outcome and experiment.sweep and outcome.shares:
            self._sweep.show(experiment.sweep, outcome.shares, experiment.sweep.seeds)
        self._happened.html = (
            render(
                "experiments/outcome.html",
                **values,
                record=record,
                following=following(record.name),
                takes_focus=self._focus == "outcome",
            )
            if outcome
            else ""
        )
        self.console.controls.refresh()
