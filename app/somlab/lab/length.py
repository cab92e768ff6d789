"""Running for as long as an assignment says, in steps or in epochs."""

import re
from dataclasses import replace
from typing import Any

from somcore import Refusal, checks
from somcore.data import Dataset
from somcore.runs.lengths import Length
from somlab.bench import lockstep
from somlab.bench.deriving import on_data
from somlab.bench.speeds import all_converge
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_KEY = "run length"


def ends(bench: Bench) -> list[int]:
    """Where each run is finished, or has got as far as it may. None goes back from its step."""
    steps = []
    for run, history in zip(bench.intended_runs, bench.histories, strict=True):
        now = run.step_at(bench.destination)
        is_at_rest = now == history.step and lockstep.have_converged([history])
        # A unit that is dragged after the usual end still has to come to rest.
        goes_on = all_converge([run]) and now == history.step >= run.end
        end = now + run.settings.duration if goes_on else run.end
        steps.append(now if is_at_rest else max(min(end, run.last_step), now))
    return steps


def ends_to_reach(bench: Bench) -> list[int | None]:
    """Each map's last step, while any is still to get there. None is wherever it converges."""
    if ends(bench) == [run.step_at(bench.destination) for run in bench.runs]:
        return []
    return [None] if _ends_by_converging(bench) else [*ends(bench)]


def _ends_by_converging(bench: Bench) -> bool:
    runs = bench.runs
    return all_converge(runs) and all(run.final_step >= run.end for run in runs)


def train_to_the_end(bench: Bench) -> None:
    if _ends_by_converging(bench):
        bench.seek(max(ends(bench)), or_convergence=True)
    else:
        bench.train_for(ends(bench))


def train_again(bench: Bench, data: Dataset, **changes: Any) -> None:
    """Up to the present step, with each edit at its own. The changes are to the active run."""
    runs = [on_data(run, data) for run in bench.intended_runs]
    active = runs[bench.active]
    runs[bench.active] = replace(active, settings=replace(active.settings, **changes))
    bench.load(bench.source, runs, bench.destination)


class LengthPanel:
    def __init__(self, tab: Tab, bench: Bench, channel: Channel) -> None:
        self._work, self._bench, self._channel = tab.work, bench, channel
        actions: Actions = {
            "length": self._choose,
            "go": self._train,
            "anew": self._train_anew,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self.refresh, ["histories", "active"])
        self.refresh()

    @property
    def _chosen(self) -> dict[str, str]:
        return self._work.get(_KEY, {"count": "1000", "unit": "steps"})

    @property
    def _epoch(self) -> int:
        return Length(1, in_epochs=True).steps(self._bench.data, self._bench.settings)

    def _choose(self, text: str) -> None:
        """The panel is not drawn again, for that would swallow the click that ended the typing."""
        text = text[:40].lower()
        count = re.sub(r"(step|epoch)s?\s*$", "", text).strip()
        self._work.put(_KEY, {"count": count, "unit": "epochs" if "epoch" in text else "steps"})

    def _length(self) -> Length:
        count, unit = self._chosen["count"].strip(), self._chosen["unit"]
        if not count.isdecimal():
            raise Refusal(
                f"Give the length as a whole number of steps or epochs, not {checks.shown(count)}."
            )
        return Length(int(count), in_epochs=unit == "epochs")

    def _steps(self) -> list[int]:
        """For each run. An epoch has fewer steps under the batch rule."""
        return [self._length().steps(run.data, run.settings) for run in self._bench.runs]

    def _train_anew(self) -> None:
        bench = self._bench
        for run, steps in zip(bench.runs, self._steps(), strict=True):
            run.check_limits(steps)
        fitting = [self._length().fitting_changes(run.data, run.settings) for run in bench.runs]
        bench.restart_each(
            [{name: it[name] for name in it.keys() - bench.pinned.keys()} for it in fitting]
        )
        self._train()

    def _train(self) -> None:
        self._bench.train_for(self._steps())
        self._channel.send("reveal")  # on a phone, nothing near the button would change

    def refresh(self, *_: object) -> None:
        self.panel.html = render(
            "lab/length.html",
            chosen=self._chosen,
            epoch=self._epoch,
            cools=not all_converge(self._bench.runs),
        )
