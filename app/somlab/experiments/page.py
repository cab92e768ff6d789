"""Experiments: predict, run a prepared comparison, and read why it came out so."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import numpy as np

from somcore import checks
from somcore.runs import SETTINGS
from somlab.bench.console import STYLESHEETS, Console
from somlab.bench.overlays import Overlays
from somlab.bench.sharing import links
from somlab.bench.state import Bench, new_seed
from somlab.bench.streaming.reporter import Reporter
from somlab.course.options import site_url
from somlab.experiments.experiment import Experiment
from somlab.experiments.files import experiments
from somlab.experiments.measures import MEASURES
from somlab.experiments.prediction import Prediction
from somlab.experiments.sweep import SweepPanel
from somlab.report.entries import EXPERIMENT, Entries
from somlab.runtime.static import STATIC_URL
from somlab.templating import number, render
from somlab.ui import widgets
from somlab.ui.html import Actions, Html
from somlab.ui.page import Page
from somlab.ui.tab import Tab
from somlab.views.snapshot import Display

_SPEED = 500
_STYLESHEETS = [*STYLESHEETS, f"{STATIC_URL}/experiments/experiments.css"]


def _number(name: str) -> int:
    return list(experiments()).index(name) + 1


def _title(name: str) -> str:
    return f"{_number(name)}. {experiments()[name].title}"


class ExperimentsPage(Page):
    panel: Html
    place_keys = ("experiment",)

    def __init__(self, tab: Tab, query: Mapping[str, str]) -> None:
        self._tab, self.bench = tab, Bench(panes=1, speed=_SPEED)
        self._name, self._seed, self._prediction = next(iter(experiments())), 0, Prediction()
        overlays = Overlays(self.bench)
        reporter = Reporter(
            self.bench,
            overlays,
            self._address,
            judges=False,  # that would give the explanation away
            captions=lambda: [side.label for side in self.experiment.maps],
        )
        self.console = Console(tab, self.bench, overlays, reporter, reset=self._reseed)
        self._sweep, self._report = SweepPanel(tab), Entries(tab.work)
        self._came_by_next = False
        #: Hears of a prediction: the question, and the option counted from 0.
        self.on_predict: Callable[[str, int], object] = lambda *_: None
        actions: Actions = {
            "predict": lambda option: self._choose(int(option)),
            "open": self._open_next,
            "again": self._again,
            "write": self._report.write,
        }
        self._question = Html(tab, actions=actions, stylesheets=_STYLESHEETS)
        self._outcome = Html(tab, actions=actions, journal="outcome")
        titles = {name: _title(name) for name in experiments()}
        controls = self.console.controls
        controls.bind(
            "experiment", widgets.select("Experiment", titles), lambda: self._name, self._open
        )
        slots = controls.slots | {
            "question": self._question,
            "outcome": self._outcome,
            "progress": self._sweep.progress,
            "plot": self._sweep.plot,
        }
        html = render("experiments/page.html", site=site_url())
        self.panel = Html(tab, html, slots, stylesheets=_STYLESHEETS)
        self.bench.param.watch(self._conclude_comparison, "changed")
        self.bench.param.watch(self._follow_bench, ["running", "goal", "histories", "changed"])
        self._open_link(query)
        tab.work.when_open(lambda: self._resume(bool(query.keys() - {"page"})))
        self.bench.param.watch(self._keep, ["running", "changed", "goal"])

    @property
    def experiment(self) -> Experiment:
        return experiments()[self._name]

    def _open_link(self, query: Mapping[str, str]) -> None:
        reader = links.Reader(query)
        reader.check_keys(["experiment", "seed", "prediction", "step"])
        with reader.trying("experiment"):
            self._name = checks.one_of(
                "experiment", query.get("experiment", self._name), experiments()
            )
        self._seed = reader.whole("seed", 0, 0, 2**31)  # with room for a map's offset
        option = reader.whole("prediction", 0, 0, len(self.experiment.options))
        self._prediction = Prediction(option)
        self._prepare(reader.whole("step", 0, 0, self.experiment.runs(0)[0].last_step))
        if reader.problems:
            self._tab.warn(reader.report())

    def _resume(self, from_link: bool) -> None:
        work = self._tab.work
        work.catch_up(self._outcome, "outcome")
        if not from_link and work.get("experiments") in experiments():
            self._recall(work.get("experiments"))
        elif from_link:  # what the student has already said or seen comes before the link's choice
            self._prediction = self._kept_prediction().choosing(self._prediction.option)
            self._follow_bench()
            self._show_kept_sweep()
        self._keep()
        self.enter()

    def _keep(self, *_: Any, **more: Any) -> None:
        work, key = self._tab.work, f"experiment {self._name}"
        expected = asdict(self._prediction)
        kept = {"seed": self._seed, "expected": expected, "step": self.bench.destination}
        about = f"Experiment: {self.experiment.title}" if self._prediction.option else ""
        work.put(key, work.get(key, {}) | kept | more, about)
        work.put("experiments", self._name)

    def _kept_prediction(self) -> Prediction:
        kept = Prediction(**self._tab.work.get(f"experiment {self._name}", {}).get("expected", {}))
        # The report may have this outcome from another tab.
        return kept.looking() if "outcome" in self._report.get(EXPERIMENT, self._name) else kept

    def _recall(self, name: str) -> None:
        kept = self._tab.work.get(f"experiment {name}", {})
        self._name = name
        self._seed, self._prediction = kept.get("seed", 0), self._kept_prediction()
        self._prepare(kept.get("step", 0))
        self._show_kept_sweep()

    def _show_kept_sweep(self) -> None:
        sweep = self.experiment.sweep
        shares = self._tab.work.get(f"experiment {self._name}", {}).get("shares")
        if sweep and shares and self._prediction.option and len(shares) == len(sweep.values):
            self._sweep.show(sweep, np.array(shares) * sweep.seeds, sweep.seeds)
            self._conclude_sweep(np.array(shares))

    def _address(self) -> str:
        """Without the prediction, so that whoever is sent the link makes their own."""
        keys = f"experiment={quote(self._name)}&seed={self._seed}"
        return f"page=experiments&v={links.VERSION}&{keys}"

    def enter(self) -> None:
        if self._outcome.html:  # the written answer may have changed meanwhile
            self._conclude(*self._conclusion)
        if self.experiment.sweep:
            self._tab.set_address(self._address())
            if self._prediction.option and not self._outcome.html and self._tab.work.is_open:
                self._run()

    def leave(self) -> None:
        self._sweep.cancel()
        self.console.player.close()
        self._keep()

    def pause(self) -> None:
        self.bench.pause()

    def tell_place(self, then: Callable[[tuple[str, int, int]], object]) -> None:
        then((self._name, self._seed, self.bench.destination))

    def go_to(self, place: tuple[str, int, int]) -> None:
        """The student's own prediction stays."""
        self._open(place[0])
        _, self._seed, step = place
        self._prepare(step)
        self._show_kept_sweep()
        self._keep()

    def recall(self) -> None:
        self._resume(from_link=False)

    def _open(self, name: str) -> None:
        self._keep()
        self._recall(checks.one_of("experiment", name, experiments()))
        self._keep()
        self.enter()

    def _open_next(self, name: str) -> None:
        """On a phone the button is far below the question, which then has to come into sight."""
        self._open(name)
        self._came_by_next = True
        self._ask()

    def _prepare(self, step: int = 0) -> None:
        experiment = self.experiment
        self._sweep.cancel()
        self._came_by_next = False
        self._outcome.html = ""
        self.panel.hidden_parts = ["maps" if experiment.sweep else "sweep"]
        self.bench.set_pause_at(experiment.steps)
        runs = experiment.runs(self._seed)[:2]
        self.bench.load(
            experiment.net, runs, 0 if experiment.sweep else step, Display((experiment.view,))
        )
        if experiment.sweep:
            self._sweep.show(experiment.sweep)
        self._ask()

    def _follow_bench(self, *_: Any) -> None:
        if self.bench.moving or self.bench.step:
            self._prediction = self._prediction.looking()
        self._ask()

    def _ask(self) -> None:
        self._question.html = render(
            "experiments/question.html",
            experiment=self.experiment,
            prediction=self._prediction,
            finished=bool(self._outcome.html),
            running=self.bench.moving or self.experiment.sweep is not None,
            takes_focus=self._came_by_next and not self._prediction.option,
        )

    def _choose(self, option: int) -> None:
        if not self._prediction.stands:
            checks.whole("The prediction", option, 1, len(self.experiment.options))
            self._prediction = self._prediction.choosing(option)
            self.on_predict(self.experiment.question, option - 1)
            self._run()

    def _run(self) -> None:
        self._prediction = self._prediction.looking()
        self._ask()
        self._keep()
        self._note()
        if sweep := self.experiment.sweep:
            self._sweep.start(self._name, sweep, self._conclude_sweep)
        elif not self.bench.running:
            self.bench.start()

    def _note(self, **outcome: Any) -> None:
        """For the report, where the first prediction stands."""
        experiment, option = self.experiment, self._prediction.option
        if not self._report.get(EXPERIMENT, self._name).get("prediction"):
            outcome["prediction"] = experiment.options[option - 1] if option else ""
            outcome["is_late"] = self._prediction.is_late
        self._report.update(
            EXPERIMENT,
            self._name,
            number=_number(self._name),
            title=_title(self._name),
            question=experiment.question,
            **outcome,
        )

    def _reseed(self) -> None:
        self._seed = new_seed()
        self._prepare()
        self._keep()

    def _again(self) -> None:
        self._reseed()
        self.bench.start()

    def _conclude_comparison(self, *_: Any) -> None:
        bench, experiment = self.bench, self.experiment
        is_over = bench.step >= experiment.steps and bench.goal is None
        if is_over and not experiment.sweep and not self._outcome.html:
            measured = experiment.measured(bench.runs, [history.map for history in bench.histories])
            rows = [
                (MEASURES[name].title, [MEASURES[name].spell(value) for value in values])
                for name, values in measured.items()
            ]
            self._conclude(["A", "B"], rows, experiment.came_true(measured))

    def _conclude_sweep(self, shares: np.ndarray) -> None:
        if sweep := self.experiment.sweep:
            self._keep(shares=shares.tolist())
            label = SETTINGS[sweep.setting].label
            rows = [
                (f"{label} {number(value)}", [f"{share:.0%}"])
                for value, share in zip(sweep.values, shares, strict=True)
            ]
            self._conclude(["Untwisted"], rows)

    def _conclude(
        self, headings: Sequence[str], rows: list[tuple[str, list[str]]], came_true: bool = True
    ) -> None:
        experiment, names = self.experiment, [*experiments(), ""]
        self._conclusion = (headings, rows, came_true)
        maps = [
            f"{letter}: {side.label}." for letter, side in zip("AB", experiment.maps, strict=False)
        ]
        seeds = f"{experiment.sweep.seeds} seeds" if experiment.sweep else f"Seed {self._seed}"
        answer = experiment.options[experiment.answer - 1]
        self._note(
            outcome=answer if came_true else f"This seed is an exception. Usually: {answer}",
            headings=headings,
            rows=rows,
            settings=" ".join([*maps, f"{seeds}, {experiment.steps:,} steps."]),
        )
        self._outcome.html = render(
            "experiments/outcome.html",
            experiment=experiment,
            name=self._name,
            words=self._report.get(EXPERIMENT, self._name).get("words", ""),
            prediction=self._prediction,
            headings=headings,
            rows=rows,
            came_true=came_true,
            following=names[names.index(self._name) + 1],
        )
        self._ask()
