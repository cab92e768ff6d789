"""The runs on the bench, and their time. Only the bench's own methods change them."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import param

from somcore import Step, checks
from somcore.catalog import CATALOG
from somcore.checks import Refusal
from somcore.data import Dataset, examples
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.history import History, sample_rows
from somcore.runs.run import INPUT
from somcore.runs.settings import Value
from somlab import views
from somlab.views.heat import plane_choices
from somlab.views.snapshot import Backdrop, Display, Snapshot

SPEEDS = (1, 2, 3, 5, 10, 20, 30, 60, 100, 200, 300, 500, 1000, 2000, 3000, 5000)
DEFAULT_SPEED, _BATCH_SPEED = 60, 5
#: A run needs an input, so a drawing without any holds one that is never shown or learned.
BLANK = examples.points("An empty drawing", [(0.5, 0.5)])


def new_seed() -> int:
    return secrets.randbelow(100_000)


def _without_chosen_inputs(run: Run) -> Run:
    return replace(run, edits=tuple(edit for edit in run.edits if edit.name != INPUT))


class Bench(param.Parameterized):
    histories = param.List(doc="One run, or two that are compared.")
    source = param.String(doc="The data's name in the catalog, or how else it came.")
    upload = param.String(doc="The id of the file that own data came from.")
    # No Integer: those are several times slower to read, and a frame reads this one most.
    active = param.Parameter(0, doc="Which of the runs the controls show and change.")
    settings = param.Parameter(doc="The active run's settings for the coming step.")
    display = param.Parameter(Display())
    speed = param.Integer(DEFAULT_SPEED, bounds=(SPEEDS[0], SPEEDS[-1]), doc="Steps a second.")
    running = param.Boolean()
    goal = param.Integer(None, doc="The step that a rewind or a replay is heading for.")
    keep_seed = param.Boolean()
    moved = param.Event(doc="The runs have gone on.")
    leaving = param.Event(doc="The runs are about to be replaced.")
    setting_off = param.Event(doc="The runs are about to go to another step.")
    changed = param.Event(doc="A run was edited, or came to rest at another step.")

    def __init__(self, panes: int, **params: Any) -> None:
        super().__init__(**params)
        self.panes = panes  # how many views of one map the page shows
        self._speeds: dict[str, int] = {}  # by rule
        self.pause_at = math.inf  # a step at which running stops by itself
        self.backdrops: list[Backdrop] = []
        #: Settings that a link has changed and hidden. They hold for any data.
        self.pinned: dict[str, Any] = {}
        #: For each run, the row and the record of the step just taken, while that is marked.
        self.marked: list[tuple[int, Step]] = []

    @property
    def runs(self) -> list[Run]:
        return [history.run for history in self.histories]

    @property
    def history(self) -> History:
        return self.histories[self.active]

    @property
    def data(self) -> Dataset:
        return self.history.run.data

    @property
    def key(self) -> str:
        """What tells this data from any other in the student's work."""
        return f"{self.source} {self.upload}".strip()

    @property
    def blank(self) -> bool:
        return self.data is BLANK

    @property
    def step(self) -> int:
        return min(history.step for history in self.histories)

    @property
    def destination(self) -> int:
        """The step that the runs are at, or are being replayed to."""
        return self.step if self.goal is None else self.goal

    @property
    def moving(self) -> bool:
        """Whether the runs are running or being replayed."""
        return self.running or self.goal is not None

    @property
    def last_step(self) -> int:
        return min(run.last_step for run in self.runs)

    @property
    def fleeting(self) -> bool:
        """Whether the runs go too fast for whole steps to be marked."""
        return self.running and not self.marked

    def passing_row(self) -> int | None:
        """The input just learned, while the pictures are fleeting."""
        return self.history.replay.last_row() if self.fleeting else None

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
        self.active = checks.whole("The map", position, 0, len(self.histories) - 1)

    def set_speed(self, speed: float) -> None:
        self.speed = int(speed)

    def set_keep_seed(self, keep: bool) -> None:
        self.keep_seed = keep

    def set_pause_at(self, step: int) -> None:
        self.pause_at = step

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
        for run in runs:
            run.check_limits(step)
        histories = [History(run, runs) for run in runs]
        if upload is None:
            upload = self.upload if source == self.source else ""
        if self.histories:
            self.leaving = True
            self._suit_speed(runs[0].settings)
        if display is None:
            display = self.display if source == self.source else Display()
        self.marked = []
        if step:
            self.setting_off = True
        with param.parameterized.batch_call_watchers(self):
            self.param.update(
                histories=histories, source=source, upload=upload, running=False, goal=step or None
            )
            self.active = min(self.active, len(runs) - 1)
            self._show(display)
            self._note_settings()

    def _suit_speed(self, coming: Settings) -> None:
        """A batch step sees every input, so few are taken a second. Each rule keeps its speed."""
        self._speeds[self.runs[0].settings.rule] = self.speed
        usual = DEFAULT_SPEED if coming.learning_rule.has_one_input else _BATCH_SPEED
        self.speed = self._speeds.get(coming.rule, usual)

    def relabel(self, data: Dataset) -> None:
        """Take data with the same inputs. The maps stay as they are."""
        runs = [replace(run, data=data) for run in self.runs]
        for history, run in zip(self.histories, runs, strict=True):
            history.branch(run, runs)
        with param.parameterized.batch_call_watchers(self):
            self._show(self.display)
            self.param.trigger("histories")
            self.changed = True

    def open_example(self, name: str) -> None:
        self.open_run(name, CATALOG[name].run(self._next_seed()))

    def open_data(self, source: str, data: Dataset, settings: Settings, upload: str = "") -> None:
        self.open_run(source, Run(data, replace(settings, seed=self._next_seed())), upload)

    def open_run(self, source: str, run: Run, upload: str = "") -> None:
        """Begin anew with other data. A comparison stays one."""
        run = replace(run, settings=replace(run.settings, **self.pinned))
        self.load(source, [run] * len(self.histories), 0, Display(), upload)

    def restart(self, data: Dataset | None = None, **changes: Any) -> None:
        """Go back to step 0 with the settings now in force, and these changes to them.

        Compared maps share their data and their seed. Any other change is to the active one.
        """
        if len(self.histories) > 1 and data is None and changes.keys() - {"seed"}:
            runs = [_without_chosen_inputs(run) for run in self.runs]
            runs[self.active] = Run(self.data, replace(self.settings, **changes))
            self.load(self.source, runs)
            return
        settings = [replace(run.settings_at(self.step), **changes) for run in self.runs]
        if data is None and self.source in CATALOG and "seed" in changes:
            drawn = CATALOG[self.source].load(settings[0].seed)
            data = drawn.rescaled(self.data.scaling).holding_out(self.data.held_out)
        self.load(self.source, [Run(self.data if data is None else data, it) for it in settings])

    def reset(self) -> None:
        self.restart(seed=self._next_seed())

    def run_again(self) -> None:
        self.restart()
        self.start()

    def compare(self, on: bool) -> None:
        """Map B begins as a copy of map A, and A is the one that remains."""
        first = self.runs[0]
        self.load(self.source, [first, first] if on else [first], self.destination)
        self.active = int(on)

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

    def _edit(self, histories: Sequence[History], changes: dict[str, Value]) -> None:
        if self.goal is not None:
            raise Refusal("Wait until the replay has ended, or cancel it.")
        for history in histories:
            run = history.run
            for name, value in changes.items():
                run = run.edited(history.step, name, value)
            run.check_limits()
            history.branch(run)
        for other in self.histories:  # compared maps keep to the same inputs
            kept = [it for it in other.run.edits if it.name != INPUT or it.step <= other.step]
            if len(kept) < len(other.run.edits):
                other.branch(replace(other.run, edits=tuple(kept)))
            other.use_sample(sample_rows(*self.runs))
        with param.parameterized.batch_call_watchers(self):
            self._show(self.display)
            self._note_settings()
            self.changed = True

    def take_over(self, history: History) -> None:
        """Put this in place of the active history, whose step and lattice it has."""
        histories = list(self.histories)
        histories[self.active], self.marked = history, []
        with param.parameterized.batch_call_watchers(self):
            self.histories = histories
            self._show(self.display)
            self._note_settings()
            self.changed = True

    def show(self, **choices: Any) -> None:
        self._show(replace(self.display, **choices))

    def turn(self, right: int, forward: int) -> None:
        """Turn input space further, by so many degrees."""
        angles = np.add(
            self.display.turn or (0, 0), checks.shaped("A turn", (right, forward), (2,))
        )
        self.show(turn=tuple(int(angle % 360) for angle in angles))

    def _show(self, display: Display) -> None:
        backdrops = [Backdrop(it.run.data, it.map.lattice, it.sample) for it in self.histories]
        backdrop = replace(backdrops[0], display=display)
        chosen = display.views
        if not chosen or not views.offered(*backdrops).keys() >= set(chosen):
            chosen = views.first_choice(backdrop)
        features = display.features if display.features in plane_choices(backdrop.data) else ""
        label = display.label if display.label in backdrop.data.labels else ""
        display = replace(display, views=chosen[: self.panes], features=features, label=label)
        self.backdrops = [replace(it, display=display) for it in backdrops]
        self.display = display

    @param.depends("active", watch=True)
    def _note_settings(self) -> None:
        settings: Settings = self.history.replay.settings
        if settings is not self.settings and settings != self.settings:  # the first is quicker
            self.settings = settings

    # Moving through time

    def _prepare_to_reach(self, step: int) -> None:
        if self.blank:
            raise Refusal("Draw some points first: drag across the Input space view.")
        for run in self.runs:
            run.check_limits(step)
        self.setting_off = True

    def start(self) -> None:
        self._prepare_to_reach(self.step + 1)
        self.running = True

    def pause(self) -> None:
        """Stop running. A replay goes on."""
        self.param.update(running=False, changed=True)

    def stop(self) -> None:
        """Pause here. That also cancels a replay."""
        aligned = all(history.step == self.step for history in self.histories)
        self.param.update(running=False, goal=None if aligned else self.step, changed=True)

    def step_once(self) -> None:
        if self.goal is not None:
            self.seek(self.goal + 1)
            return
        self._prepare_to_reach(self.step + 1)
        try:
            self.advance(self.step + 1, mark=True)
        finally:
            self.stop()

    def step_back(self) -> None:
        self.seek(max(self.destination - 1, 0))

    def seek(self, step: int) -> None:
        self._prepare_to_reach(step)
        self.marked = []
        self.param.update(goal=step, running=False)

    def approach_goal(self, deadline: float) -> None:
        """Work on a rewind or a replay until the `time.perf_counter` deadline."""
        if all([history.move(self.goal, deadline) for history in self.histories]):  # noqa: C419
            self._note_settings()
            self.param.update(goal=None, changed=True)

    def advance(self, step: int, deadline: float = math.inf, mark: bool = False) -> None:
        """Move the runs toward `step` in lockstep, and with `mark` keep the last step's record."""
        # The slowest goes first, since the deadline holds for it alone.
        first, *others = sorted(self.histories, key=lambda it: -it.run.step_cost)
        self.marked = []
        mark = mark and all(run.settings.learning_rule.has_one_input for run in self.runs)
        first.move(step - mark, deadline)
        for other in others:
            other.move(first.step)
        if mark:
            marked = [history.replay.preview() for history in self.histories]
            for history in self.histories:
                history.move(history.step + 1)
            self.marked = marked
        self._note_settings()
        self.moved = True
