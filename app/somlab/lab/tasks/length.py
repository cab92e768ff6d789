"""Running for as long as an assignment says, in steps or in epochs."""

from functools import partial

from somcore import Refusal, checks
from somcore.runs.lengths import Length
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
        return Length(1, in_epochs=True).steps(self._bench.data, self._bench.settings)

    def _choose(self, name: str, text: str) -> None:
        """The panel is not drawn again, for that would swallow the click that ended the typing."""
        self._work.put(_KEY, self._chosen | {name: text[:20]})

    def _length(self) -> Length:
        count, unit = self._chosen["count"].strip(), self._chosen["unit"]
        if not count.isdecimal():
            raise Refusal(f"Give the length as a whole number, not {checks.shown(count)}.")
        return Length(int(count), in_epochs=unit == "epochs")

    def _steps(self) -> int:
        return self._length().steps(self._bench.data, self._bench.settings)

    def _anew(self) -> None:
        bench, steps = self._bench, self._steps()
        for run in bench.runs:
            run.check_limits(steps)
        changes = self._length().fitting_changes(bench.data, bench.settings)
        bench.restart(
            None, **{name: it for name, it in changes.items() if name not in bench.pinned}
        )
        self._run_to(steps)

    def _run_to(self, step: int) -> None:
        self._bench.seek(step)
        self._channel.send("reveal")  # on a phone, nothing near the button would change

    def refresh(self, *_: object) -> None:
        self.panel.html = render("lab/tasks/length.html", chosen=self._chosen, epoch=self._epoch)
