"""Two maps side by side, which differ in what the user chooses."""

from somcore import checks, scoring
from somcore.methods import METHODS
from somlab.bench.screen.charts import Chart
from somlab.bench.state import Bench
from somlab.lab import length
from somlab.lab.tasks.task import Lab, Task
from somlab.views import wording

#: The menu offers to compare the first of these that applies with a tenth of it.
_QUICK = ("distance_factor", "learning_factor")


class Compare(Task):
    title = "Compare"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        controls = lab.console.controls
        controls.checkbox(
            "compare",
            "Compare two maps",
            "Both have the same seed and the same inputs.",
            lambda: len(self.bench.histories) > 1,
            lab.comparing.turn,
        )
        self._choices = self.component({"try": self._try, "copy": self.bench.copy_first})
        self.slots = {
            "compare": controls.slots["compare"],
            "comparison": self._choices,
            "both errors": Chart(shows="errors", min_height=86),
        }
        self.panel = self.component(html=self.render("compare.html"))
        self.bench.param.watch(self.refresh, ["histories", "changed", "settings", "goal"])

    @staticmethod
    def applies(bench: Bench) -> bool:
        return not bench.blank or len(bench.runs) > 1  # or it could not be turned off

    def _suggested(self) -> dict[str, float]:
        """The change that makes map B, if any applies."""
        settings, hidden = self.bench.settings, self.lab.store.hidden
        for name in _QUICK:
            if settings.matters(name) and name not in hidden and getattr(settings, name) > 0:
                return {name: round(getattr(settings, name) / 10, 6)}
        return {}

    def _try(self, name: str) -> None:
        """`name` is that of the suggested setting, or of a method."""
        change = self._suggested()
        checks.one_of("comparison", name, [*change, *self._other_methods()])
        self.lab.comparing.turn(True)
        if name in change:
            self.bench.restart(None, **change)
        else:
            self.lab.method_choice.change(name)
        length.train_to_the_end(self.bench)

    def _other_methods(self) -> dict[str, str]:
        """The titles of those that suit the data."""
        now, has_classes = self.bench.settings.method, scoring.class_column(self.bench.data)
        return {
            name: method.title
            for name, method in METHODS.items()
            if name != now and (has_classes or not method.has_classes)
        }

    def refresh(self, *_: object) -> None:
        runs = self.bench.runs
        suggested = self._suggested().items()
        self._choices.html = self.render(
            "comparison.html",
            suggested={name: wording.setting(name, value) for name, value in suggested},
            methods=self._other_methods(),
            differ=runs[0] != runs[-1],
        )
