"""The working: the first epoch in full, and later ones drawn only when asked for."""

from somcore import checks
from somcore.exercises import Solution
from somcore.notation.reading import read_whole
from somlab.ui.tab import Tab
from somlab.worksheet import paper
from somlab.worksheet.pane import is_small, pane, work


def opening(solution: Solution) -> str:
    return paper.worked_steps(solution, 1, paper.steps_at_once(solution.exercise))


class WorkingPanel:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._opening, self._later, self._result = pane(tab), pane(tab), pane(tab)
        self._fold = pane(tab, unfold=self._unfold, go=self._go, turn=self._turn)
        self.slots = {
            "opening": self._opening,
            "fold": self._fold,
            "later": self._later,
            "result": self._result,
        }

    def show(self, solution: Solution, opening_html: str) -> None:
        self._solution, exercise = solution, solution.exercise
        self._count = paper.steps_at_once(exercise)
        self._by_epoch = self._count == exercise.steps_per_epoch
        self._first, self._open = self._count + 1, False
        self._opening.html = opening_html
        self._result.html = paper.render("result", solution=solution) if exercise.steps > 1 else ""
        self._draw_later()

    def _unfold(self) -> None:
        self._open = not self._open
        self._draw_later()

    def _go(self, text: str) -> None:
        unit = self._count if self._by_epoch else 1
        place = checks.whole(
            "The epoch" if self._by_epoch else "The step",
            read_whole(text),
            self._count // unit + 1,
            self._solution.exercise.steps // unit,
        )
        self._first = (place - 1) * unit + 1
        self._draw_later()

    def _turn(self, direction: str) -> None:
        first = self._first + (self._count if direction == "later" else -self._count)
        if first <= self._solution.exercise.steps:
            self._first = max(first, self._count + 1)
            self._draw_later()

    def _draw_later(self) -> None:
        solution, first, count = self._solution, self._first, self._count

        def draw(html: str) -> None:
            if self._open and (solution, first) == (self._solution, self._first):
                self._later.html = html

        fold = paper.render(
            "fold",
            steps=solution.exercise.steps,
            first=first,
            count=count,
            by_epoch=self._by_epoch,
            open=self._open,
        )
        self._fold.redraw(fold)
        if self._open:
            small = is_small(solution.exercise)
            work(self._tab, small, paper.worked_steps, solution, first, count, then=draw)
        else:
            self._later.html = ""
