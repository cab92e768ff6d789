"""The runs on the bench, their edits and their views. Only the bench's own methods change them."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import param

from somcore import checks
from somcore.catalog import CATALOG
from somcore.checks import Refusal
from somcore.data import Dataset
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.edits import DRAG, INPUT, Drag, EditValue
from somcore.runs.history import History
from somcore.runs.run import check_together
from somcore.runs.settings import Value
from somcore.runs.yardstick import Result, Yardstick
from somlab import views
from somlab.bench.clock import Clock
from somlab.bench.deriving import (
    Moment,
    begun_again,
    clusters_for,
    learned_column,
    with_method_of,
    without_chosen_inputs,
)
from somlab.bench.speeds import usual_speed
from somlab.views.snapshot import Backdrop, Display, Snapshot


def new_seed() -> int:
    return secrets.randbelow(100_000)


class Bench(Clock):
    source = param.String(doc="The data's name in the catalog, or how else it came.")
    upload = param.String(doc="The id of the file that own data came from.")
    display = param.Parameter(Display())
    keep_seed = param.Boolean()
    earlier = param.Parameter(None, doc="The moment before edits were dropped, to go back to.")
    lost_views = param.Parameter((), doc="The views that were chosen, while the maps lack one.")
    expecting = param.Event(doc="There is news of the `coming` run.")
    leaving = param.Event(doc="The runs are about to be replaced.")

    def __init__(self, panes: int, keeps_method: bool = False, **params: Any) -> None:
        super().__init__(**params)
        self.panes = panes  # how many views of one map the page shows
        self._keeps_method = keeps_method  # whether other data opens with the present method
        self._speeds: dict[int, int] = {}  # by the usual speed of the runs that had them
        self.backdrops: list[Backdrop] = []
        #: Settings that a link has changed and hidden. They hold for any data.
        self.pinned: dict[str, Any] = {}
        #: A run that replaces the active one once it has caught up with it.
        self.coming: Run | None = None
        self._result: Result | None = None

    @property
    def intended_runs(self) -> list[Run]:
        """The runs that the user has asked for. These go into links and files."""
        runs = self.runs
        if self.coming:
            runs[self.active] = self.coming
        return runs

    @property
    def key(self) -> str:
        """What tells this data from any other in the student's work."""
        return f"{self.source} {self.upload}".strip()

    @property
    def dropped_edits(self) -> int:
        """How many edits `undo` would bring back."""
        return self.earlier.edits_missing_from(self.runs) if self.earlier else 0

    def result(self) -> Result:
        """The maps' errors at their present steps."""
        result, runs = self._result, tuple(self.runs)
        if not result or (result.runs, result.steps) != (runs, self.steps):
            maps = [history.map for history in self.histories]
            result = self._result = Result.of(runs, maps, self.yardstick)
        return result

    def snapshots(self) -> list[Snapshot]:
        records = [*(record for _, record in self.marked), None, None]
        row, fleeting = self.passing_row(), self.fleeting
        return [
            Snapshot(backdrop, history.map, record, passing_row=row, fleeting=fleeting)
            for backdrop, history, record in zip(
                self.backdrops, self.histories, records, strict=False
            )
        ]

    # Choices that leave the runs as they are

    def activate(self, position: int) -> None:
        """Have the controls show and change this one of the runs."""
        if checks.whole("The map", position, 0, len(self.histories) - 1) != self.active:
            self._take_coming()
            self.active = position

    def set_keep_seed(self, keep: bool) -> None:
        self.keep_seed = keep

    def pin(self, settings: dict[str, Any]) -> None:
        self.pinned = settings

    # Putting runs on the bench

    def load(
        self,
        source: str,
        runs: Sequence[Run],
        step: int = 0,
        display: Display | None = None,
        upload: str | None = None,
    ) -> None:
        """Replace the runs and head for `step`. Views that still suit the data are kept."""
        check_together(runs, step)
        histories = [History(run, runs) for run in runs]
        if upload is None:
            upload = self.upload if source == self.source else ""
        if self.histories:
            self.leaving = True
            self._suit_speed(runs)
        if display is not None or source != self.source:
            self.lost_views = ()
        if display is None and source == self.source:
            clusters = clusters_for(runs, self.runs, self.display.clusters)
            display = replace(self.display, clusters=clusters)
        elif display is None:
            display = Display()
        self.marked, self.coming = [], None
        if step:
            self.setting_off = True
        with param.parameterized.batch_call_watchers(self):
            self.param.update(
                histories=histories, source=source, upload=upload, running=False, goal=step or None
            )
            self.param.update(active=min(self.active, len(runs) - 1), earlier=None)
            self._show(display)
            self._note_settings()

    def _suit_speed(self, runs: Sequence[Run]) -> None:
        """Each kind of run keeps the speed that it last had."""
        self._speeds[usual_speed(self.runs)] = self.speed
        self.speed = self._speeds.get(usual_speed(runs), usual_speed(runs))

    def relabel(self, data: Dataset) -> None:
        """Take data with the same inputs. The maps stay as they are, unless they learn labels."""
        runs = [replace(run, data=data) for run in self.intended_runs]
        if [run.labels for run in runs] != [run.labels for run in self.runs]:
            self.load(self.source, runs, self.destination)
            return
        self._take_coming()
        for history, run in zip(self.histories, runs, strict=True):
            history.branch(run)
        self.earlier = None
        self._announce_edit(self.histories)

    def open_example(self, name: str) -> None:
        self.open_run(name, CATALOG[name].run(self._next_seed()))

    def open_data(self, source: str, data: Dataset, settings: Settings, upload: str = "") -> None:
        self.open_run(source, Run(data, replace(settings, seed=self._next_seed())), upload)

    def open_run(self, source: str, run: Run, upload: str = "") -> None:
        """Begin anew with other data. A comparison stays one."""
        runs = [with_method_of(it, run) if self._keeps_method else run for it in self.runs]
        runs = [replace(it, settings=replace(it.settings, **self.pinned)) for it in runs]
        self.load(source, runs, 0, Display(), upload)

    def restart(self, data: Dataset | None = None, **changes: Any) -> None:
        """Go back to step 0 with the settings now in force, and these changes to them.

        Compared maps share their data and their seed. Any other change is to the active one.
        """
        if len(self.histories) == 1 or data is not None or changes.keys() <= {"seed"}:
            self.restart_each([changes] * len(self.histories), data)
        else:
            self.restart_as(begun_again(self.intended_runs[self.active], self.destination, changes))

    def restart_as(self, run: Run) -> None:
        """Go back to step 0, with this run in place of the active one."""
        before = Moment(self.intended_runs, self.destination)
        runs = [replace(without_chosen_inputs(it), waits_at=None) for it in before.runs]
        runs[self.active] = run
        self.load(self.source, runs)
        self._offer_undo(before)

    def restart_each(
        self, changes: Sequence[Mapping[str, Any]], data: Dataset | None = None
    ) -> None:
        """As `restart`, with changes for each of the runs."""
        before = Moment(self.intended_runs, self.destination)
        has_same_rows = data is None or data.checksum == self.data.checksum
        if data is None and self.source in CATALOG and "seed" in changes[0]:
            drawn = CATALOG[self.source].load(changes[0]["seed"])
            data = drawn.rescaled(self.data.scaling).holding_out(self.data.held_out)
        pairs = zip(before.runs, changes, strict=True)
        self.load(self.source, [begun_again(run, before.step, its, data) for run, its in pairs])
        if has_same_rows:
            self._offer_undo(before)

    def put_beside_first(self, *second: Run) -> None:
        """Map A stays at its step, and the settings then change map B, if there is one."""
        step = self.runs[0].step_at(self.destination)
        self.load(self.source, [self._first_alone(), *second], step)
        self.activate(len(second))

    def copy_first(self) -> None:
        """Make map B a copy of map A."""
        before = Moment(self.intended_runs, self.destination)
        self.put_beside_first(self._first_alone())
        self._offer_undo(before)

    def _first_alone(self) -> Run:
        return replace(self.intended_runs[0], waits_at=None)

    def undo(self) -> None:
        if self.earlier:
            self.load(self.source, *self.earlier)

    def _offer_undo(self, before: Moment) -> None:
        self.earlier = before if before.edits_missing_from(self.runs) else None

    def reset(self) -> None:
        self.restart(seed=self._next_seed())

    def run_again(self) -> None:
        self.restart()
        self.start()

    def _next_seed(self) -> int:
        return self.settings.seed if self.keep_seed else new_seed()

    # Changing them

    def change(self, **changes: Value) -> None:
        """Edit the active run from here on. A setting that cannot change midway restarts."""
        changes = {name: it for name, it in changes.items() if it != getattr(self.settings, name)}
        if not all(SETTINGS[name].live for name in changes):
            self.restart(None, **changes)
        elif changes:
            self._edit([self.history], changes)

    def choose_input(self, row: int) -> None:
        online = [it for it in self.histories if it.run.settings.learning_rule.has_one_input]
        self._edit(online, {INPUT: row})

    def drag(self, position: int, drag: Drag) -> None:
        """Put a unit of this run somewhere else, at the step that the run is at."""
        if self._held_because:
            raise Refusal(self._held_because)
        self.marked = []
        self._edit([self.histories[position]], {DRAG: drag})

    def _edit(self, histories: Sequence[History], changes: Mapping[str, EditValue]) -> None:
        if self.goal is not None or self.coming:
            raise Refusal("Wait until the replay has ended, or cancel it.")
        before = Moment(self.runs, self.step)
        for history in histories:
            run = history.run
            for name, value in changes.items():
                run = run.edited(history.step, name, value)
            run.check_limits()
            history.branch(run)
        for other in self.histories:  # compared maps keep to the same inputs
            if (run := without_chosen_inputs(other.run, after=other.step)) is not other.run:
                other.branch(run)
        self._offer_undo(before)
        self._announce_edit()

    def expect(self, run: Run | None, announce: bool = True) -> None:
        """Have this run count as the active one already, while it is being worked out."""
        self.coming = run
        if announce:
            self.expecting = True

    def take_over(self, history: History) -> None:
        """Put this in place of the active history, whose step and lattice it has."""
        before, histories = Moment(self.runs, self.destination), list(self.histories)
        histories[self.active], self.marked = history, []
        with param.parameterized.batch_call_watchers(self):
            self._announce_edit(histories)
            if not self.dropped_edits:  # a drag's first value is the one that dropped them
                self._offer_undo(before)

    def _take_coming(self) -> None:
        """Put the coming run on the bench now, to be replayed there."""
        if self.coming:
            with param.parameterized.batch_call_watchers(self):
                self._replay_anew(self.intended_runs)
                self.coming = None
                self._announce_edit()

    def _replay_anew(self, runs: Sequence[Run]) -> None:
        self.marked, goal = [], self.destination or None
        self.param.update(histories=[History(run, runs) for run in runs], goal=goal)

    def _announce_edit(self, histories: list[History] | None = None) -> None:
        with param.parameterized.batch_call_watchers(self):
            if histories:
                self.histories = histories
                self.param.trigger("histories")
            rows = Yardstick.of(self.runs).rows
            # Another metric may afford fewer rows, and a curve must be of the same rows throughout.
            if not all(np.array_equal(history.sample, rows) for history in self.histories):
                self._replay_anew(self.runs)
            self._show(self.display)
            self._note_settings()
            self.changed = True

    def show(self, **choices: Any) -> None:
        if "views" in choices:
            self.lost_views = ()
        self._show(replace(self.display, **choices))

    def _show(self, display: Display) -> None:
        backdrops = [Backdrop(it.run.data, it.map.lattice, it.sample) for it in self.histories]
        wanted = (self.lost_views or display.views)[: self.panes]
        label = display.label or learned_column(self.runs)
        display = views.suited(replace(display, views=wanted, label=label), backdrops, self.panes)
        self.yardstick = Yardstick.of(self.runs)
        self.backdrops = [replace(it, display=display) for it in backdrops]
        self.display = display
        self.lost_views = () if display.views == wanted else wanted

    def train_for(self, lengths: Sequence[int]) -> None:
        """Take each run to its own number of steps. The shorter one then waits."""
        for run, steps in zip(self.runs, lengths, strict=True):
            run.check_limits(steps)
        self._take_coming()
        longest = max(lengths)
        waits = [steps if steps < longest else None for steps in lengths]
        with param.parameterized.batch_call_watchers(self):
            if waits != [run.waits_at for run in self.runs]:
                for history, step in zip(self.histories, waits, strict=True):
                    history.branch(replace(history.run, waits_at=step))
                self._announce_edit(self.histories)
            self.seek(longest)
