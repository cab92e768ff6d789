"""Running for as long as an assignment says, in steps or in epochs."""

from functools import partial

from somcore import Refusal, checks
from somcore.runs.settings import time_constant_for
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.templating import render
from somlab.ui.html import Actions, Html
from somlab.ui.tab import Tab

_KEY = "run length"


class LengthPanel:
    def __init__(self, tab: Tab, bench: Bench, channel: Channel) -> None:
        self._work, self._bench, self._channel = tab.work, bench, channel
        actions: Actions = {
            "count": partial(self._choose, "count"),
            "unit": partial(self._choose, "unit"),
            "go": lambda: self._run_to(self._steps()),
            "anew": self._anew,
        }
        self.panel = Html(tab, actions=actions)
        bench.param.watch(self.refresh, ["histories", "active"])

    @property
    def _chosen(self) -> dict[str, str]:
        return self._work.get(_KEY, {"count": "1000", "unit": "steps"})

    @property
    def _epoch(self) -> int:
        return self._bench.settings.learning_rule.steps_per_epoch(len(self._bench.data.training))

    def _choose(self, name: str, text: str) -> None:
        """The panel is not drawn again, for that would swallow the click that ended the typing."""
        self._work.put(_KEY, self._chosen | {name: text[:20]})

    def _steps(self) -> int:
        count, unit = self._chosen["count"].strip(), self._chosen["unit"]
        if not count.isdecimal():
            raise Refusal(f"Give the length as a whole number, not {checks.shown(count)}.")
        return int(count) * self._epoch if unit == "epochs" else int(count)

    def _anew(self) -> None:
        bench, steps = self._bench, self._steps()
        for run in bench.runs:
            run.check_limits(steps)
        changes: dict[str, object] = {"time_constant": time_constant_for(steps)}
        if self._chosen["unit"] == "epochs" and bench.settings.order == "random":
            changes["order"] = "shuffled"  # so that an epoch shows each row once
        bench.restart(
            None, **{name: it for name, it in changes.items() if name not in bench.pinned}
        )
        self._run_to(steps)

    def _run_to(self, step: int) -> None:
        self._bench.seek(step)
        self._channel.send("reveal")  # on a phone, nothing near the button would change

    def refresh(self, *_: object) -> None:
        self.panel.html = render("lab/tasks/length.html", chosen=self._chosen, epoch=self._epoch)
