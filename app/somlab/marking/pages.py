"""The teacher's page of all answers, and each student's page of feedback."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from somcore.exercises import Solution
from somcore.exercises.slips import SLIPS
from somlab import templating
from somlab.assignment import paper
from somlab.assignment.tasks import Assignment, Task
from somlab.marking.examiner import Marked, Result
from somlab.marking.sorting import Pile, Script
from somlab.report import file

FEEDBACK = "feedback"  # the folder


@dataclass(frozen=True)
class Summary:
    """How the class did on one task."""

    mean: float | None
    full: int  # how many have all its points
    slips: list[tuple[str, int]]  # a sentence and how many made that slip, the commonest first
    predictions: Counter[str]


def feedback_names(scripts: Sequence[Script]) -> list[str]:
    """No two are alike, even where a disk ignores case."""
    names, seen = [], Counter[str]()
    for script in scripts:
        words = re.findall(r"[^\W_]+", f"{script.hand_in.number} {script.hand_in.name[:30]}")
        stem = "-".join([*words, "feedback"])[-70:]
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        names.append(f"{stem}.html" if count == 1 else f"{stem}-{count}.html")
    return names


def feedback(assignment: Assignment, result: Result) -> bytes:
    title = f"{assignment.title}: feedback for {result.script.hand_in.name}"
    return _page("feedback", title, assignment=assignment, result=result, solve=Solution)


def answers(pile: Pile, results: Sequence[Result]) -> bytes:
    tasks = pile.assignment.tasks
    summaries = {
        task: _summary(task, [result.tasks[index] for result in results])
        for index, task in enumerate(tasks)
    }
    return _page(
        "answers",
        f"{pile.assignment.title}: all answers",
        assignment=pile.assignment,
        left_out=pile.left_out,
        results=results,
        summaries=summaries,
        links=[f"{FEEDBACK}/{name}" for name in feedback_names(pile.scripts)],
    )


def _summary(task: Task, all_marked: Sequence[Marked]) -> Summary:
    given = [marked.points for marked in all_marked if marked.points is not None]
    slips = Counter(SLIPS[slip] for it in all_marked if it.marks for slip in it.marks.slips)
    trials = [marked.answer.trial for marked in all_marked if marked.answer.trial]
    return Summary(
        mean=sum(given) / len(given) if given else None,
        full=given.count(round(task.points, 2)),
        slips=slips.most_common(),
        predictions=Counter(trial.prediction for trial in trials if not trial.is_late),
    )


def _page(template: str, title: str, **values: Any) -> bytes:
    path = f"marking/templates/{template}.html"
    body = templating.render(path, **paper.HELPERS, source_of=file.source_of, **values)
    styles = paper.styles() + templating.content("marking/marking.css")
    return file.page(title, Markup(body), styles)
