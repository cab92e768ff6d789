"""The runs on the bench, and their time. Only the bench's own methods change them."""

import math
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import param

from somcore import Step, checks
from somcore.catalog import CATALOG
from somcore.checks import Refusal
from somcore.data import Dataset, examples
from somcore.runs import SETTINGS, Run, Settings
from somcore.runs.edits import INPUT
from somcore.runs.history import History
from somcore.runs.run import check_together, final_step
from somcore.runs.settings import Value
from somcore.runs.yardstick import Result, Yardstick
from somlab import views
from somlab.bench import lockstep
from somlab.views.snapshot import Backdrop, Display, Snapshot

SPEEDS = (1, 2, 3, 5, 10, 20, 30, 60, 100, 200, 300, 500, 1000, 2000, 3000, 5000)
DEFAULT_SPEED, _BATCH_SPEED = 60, 5
#: A run needs an input, so a drawing without any holds one that is never shown or learned.
BLANK = examples.points("An empty drawing", [(0.5, 0.5)])


def new_seed() -> int:
    return secrets.randbelow(100_000)


def _without_chosen_inputs(run: Run, after: int = -1) -> Run:
    kept = tuple(edit for edit in run.edits if edit.name != INPUT or edit.step <= after)
    return run if kept == run.edits else replace(run, edits=kept)


def _edit_places(runs: Sequence[Run]) -> set[tuple[int, int, str]]:
    """Which run has an edit of which setting at which step."""
    return {(at, edit.step, edit.name) for at, run in enumerate(runs) for edit in run.edits}


class Moment(NamedTuple):
    runs: list[Run]
    step: int


class Bench(param.Parameterized):
    histories = param.List(doc="One run, or two that are compared.")
    source = param.String(doc="The data's name in the catalog, or how else it came.")
    upload = param.String(doc="The id of the file that own data came from.")
    # No Integer: those are several times slower to read, and a frame reads this one most.
    active = param.Parameter(0, doc="Which of the runs the controls show and change.")
    settings = param.Parameter(doc="The active run's settings for the step after `destination`.")
    display = param.Parameter(Display())
    speed = param.Integer(DEFAULT_SPEED, bounds=(SPEEDS[0], SPEEDS[-1]), doc="Steps a second.")
    running = param.Boolean()
    goal = param.Integer(None, doc="The step that a rewind or a replay is heading for.")
    keep_seed = param.Boolean()
    earlier = param.Parameter(None, doc="The moment before edits were dropped, to go back to.")
    lost_views = param.Parameter((), doc="The views that were chosen, while the maps lack one.")
    expecting = param.Event(doc="There is news of the `coming` run.")
    moved = param.Event(doc="The runs have gone on.")
    leaving = param.Event(doc="The runs are about to be replaced.")
    setting_off = param.Event(doc="The runs are about to go to another step.")
    changed = param.Event(doc="A run was edited, or came to rest at another step.")

    def __init__(self, panes: int, **params: Any) -> None:
        super().__init__(**params)
        self.panes = panes  # how many views of one map the page shows
        self._speeds: dict[bool, int] = {}  # by whether a map learns one input a step
        self.pause_at = math.inf  # a step at which running stops by itself
        self._held_because = ""
        self.backdrops: list[Backdrop] = []
        #: Settings that a link has changed and hidden. They hold for any data.
        self.pinned: dict[str, Any] = {}
        #: For each run, the row and the record of the step just taken, while that is marked.
        self.marked: list[tuple[int, Step]] = []
        #: A run that replaces the active one once it has caught up with it.
        self.coming: Run | None = None
        self._result: Result | None = None

    @property
    def runs(self) -> list[Run]:
        return [history.run for history in self.histories]

    @property
    def intended_runs(self) -> list[Run]:
        """The runs that the user has asked for. These go into links and files."""
        runs = self.runs
        if self.coming:
            runs[self.active] = self.coming
        return runs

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
        return lockstep.common_step(self.histories)

    @property
    def steps(self) -> list[int]:
        return [history.step for history in self.histories]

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
        return final_step(self.runs)

    @property
    def fleeting(self) -> bool:
        """Whether the runs go too fast for whole steps to be marked."""
        return self.running and not self.marked

    @property
    def has_one_input(self) -> bool:
        """Whether the active run's coming step shows one input, and so can be explained."""
        return self.settings.learning_rule.has_one_input and not self.history.is_waiting

    @property
    def dropped_edits(self) -> int:
        """How many edits `undo` would bring back."""
        return len(_edit_places(self.earlier.runs) - _edit_places(self.runs)) if self.earlier else 0

    def result(self) -> Result:
        """The maps' errors at their present steps."""
        result, runs = self._result, tuple(self.runs)
        if not result or (result.runs, result.steps) != (runs, self.steps):
            maps = [history.map for history in self.histories]
            result = self._result = Result.of(runs, maps, self.yardstick)
        return result

    def passing_row(self) -> int | None:
        """The input just learned, while the pictures are fleeting."""
        return self.history.last_row() if self.fleeting and self.has_one_input else None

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

    def set_speed(self, speed: float) -> None:
        self.speed = int(speed)

    def set_keep_seed(self, keep: bool) -> None:
        self.keep_seed = keep

    def set_pause_at(self, step: int) -> None:
        self.pause_at = step

    def hold(self, reason: str) -> None:
        """Refuse to go to any other step, with this reason, until it is "" again."""
        self._held_because = reason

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
        if display is None:
            display = self.display if source == self.source else Display()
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
        """A batch step sees every input, so few are taken a second. Each rule keeps its speed."""
        was_online, is_online = (
            any(run.settings.learning_rule.has_one_input for run in it) for it in (self.runs, runs)
        )
        self._speeds[was_online] = self.speed
        self.speed = self._speeds.get(is_online, DEFAULT_SPEED if is_online else _BATCH_SPEED)

    def relabel(self, data: Dataset) -> None:
        """Take data with the same inputs. The maps stay as they are."""
        self._take_coming()
        for history in self.histories:
            history.branch(replace(history.run, data=data))
        self.earlier = None
        self._announce_edit(self.histories)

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
        if len(self.histories) == 1 or data is not None or changes.keys() <= {"seed"}:
            self.restart_each([changes] * len(self.histories), data)
            return
        before = Moment(self.intended_runs, self.destination)
        runs = [replace(_without_chosen_inputs(run), waits_at=None) for run in before.runs]
        runs[self.active] = Run(self.data, replace(self._in_force()[self.active], **changes))
        self.load(self.source, runs)
        self._offer_undo(before)

    def restart_each(
        self, changes: Sequence[Mapping[str, Any]], data: Dataset | None = None
    ) -> None:
        """As `restart`, with changes for each of the runs."""
        before = Moment(self.intended_runs, self.destination)
        has_same_rows = data is None or data.checksum == self.data.checksum
        settings = [replace(now, **its) for now, its in zip(self._in_force(), changes, strict=True)]
        if data is None and self.source in CATALOG and "seed" in changes[0]:
            drawn = CATALOG[self.source].load(settings[0].seed)
            data = drawn.rescaled(self.data.scaling).holding_out(self.data.held_out)
        self.load(self.source, [Run(self.data if data is None else data, it) for it in settings])
        if has_same_rows:
            self._offer_undo(before)

    def _in_force(self) -> list[Settings]:
        return [run.settings_at(run.step_at(self.destination)) for run in self.intended_runs]

    def undo(self) -> None:
        if self.earlier:
            self.load(self.source, *self.earlier)

    def _offer_undo(self, before: Moment) -> None:
        self.earlier = before if _edit_places(before.runs) - _edit_places(self.runs) else None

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

    def _edit(self, histories: Sequence[History], changes: dict[str, Value]) -> None:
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
            if (run := _without_chosen_inputs(other.run, after=other.step)) is not other.run:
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
        display = views.suited(replace(display, views=wanted), backdrops, self.panes)
        self.yardstick = Yardstick.of(self.runs)
        self.backdrops = [replace(it, display=display) for it in backdrops]
        self.display = display
        self.lost_views = () if display.views == wanted else wanted

    @param.depends("active", watch=True)
    def _note_settings(self) -> None:
        run, settings = self.history.run, self.history.settings
        if self.goal is not None:
            settings = run.settings_at(run.step_at(self.goal))
        if settings is not self.settings and settings != self.settings:  # the first is quicker
            self.settings = settings

    # Moving through time

    def _prepare_to_reach(self, step: int) -> None:
        if self._held_because:
            raise Refusal(self._held_because)
        if self.blank:
            raise Refusal("Draw some points first: drag across the Input space view.")
        check_together(self.runs, step)
        self.setting_off = True

    def start(self) -> None:
        self._prepare_to_reach(self.step + 1)
        self.running = True

    def pause(self) -> None:
        """Stop running. A replay goes on."""
        self.param.update(running=False, changed=True)

    def stop(self) -> None:
        """Pause here. That also cancels a replay."""
        aligned = self.steps == [run.step_at(self.step) for run in self.runs]
        with param.parameterized.batch_call_watchers(self):
            self.param.update(running=False, goal=None if aligned else self.step, changed=True)
            self._note_settings()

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
        with param.parameterized.batch_call_watchers(self):
            self.param.update(goal=step, running=False)
            self._note_settings()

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

    def approach_goal(self, deadline: float) -> None:
        """Work on a rewind or a replay until the `time.perf_counter` deadline."""
        arrived = [it.move(it.run.step_at(self.goal), deadline) for it in self.histories]
        if all(arrived):
            self.param.update(goal=None, changed=True)

    @contextmanager
    def advancing(self) -> Iterator[None]:
        """Around a message's worth of calls of `advance`, which `moved` then announces once."""
        step = self.step
        yield
        if self.step != step:
            self.moved = True

    def advance(self, step: int, deadline: float = math.inf, mark: bool = False) -> None:
        """Move the runs toward `step` in lockstep, and with `mark` keep the last step's record."""
        self.marked = []  # also if a step fails
        self.marked = lockstep.advance(self.histories, step, deadline, mark)
        self._note_settings()
