"""What is left to do in a task. It says nothing of whether an exercise's entries are right."""

from dataclasses import dataclass

from somcore.exercises import Attempt, Exercise, unreadable
from somlab.assignment.answers import Answer
from somlab.assignment.tasks import ExerciseTask, ExperimentTask, MapTask, Task


@dataclass(frozen=True)
class Progress:
    is_begun: bool
    left: list[str]  # a sentence for each thing that is still to do

    @property
    def is_done(self) -> bool:
        return not self.left


def progress(task: Task, answer: Answer, number: str) -> Progress:
    left = []
    if isinstance(task, ExerciseTask):
        left.append(_left_in_exercise(task, answer, number))
    elif isinstance(task, ExperimentTask):
        left.append(_left_in_experiment(task, answer, number))
    elif isinstance(task, MapTask):
        left.append(_left_in_map(task, answer, number))
    if task.ask and not answer.words.strip():
        left.append("Write your answer.")
    elif task.ask and answer.answers_another_ask(task):
        left.append("The question has changed. Look at your answer again.")
    is_begun = bool(answer.words.strip() or answer.cells or answer.trial or answer.map)
    return Progress(is_begun, list(filter(None, left)))


def is_filled(exercise: Exercise, cells: dict[str, str], t: int) -> bool:
    """A node that stays put is left blank, so one node's new weights may be all."""
    attempt = Attempt.at(exercise, cells, t)
    needed = attempt.winners if exercise.takes_means else [*attempt.distances, attempt.winner]
    # With the winners of the epoch before, no mean moves.
    has_settled = exercise.takes_means and needed == Attempt.at(exercise, cells, t - 1).winners
    has_weights = has_settled or any(map(str.strip, attempt.weights))
    return all(map(str.strip, needed)) and has_weights and not unreadable(exercise, cells, t)


def _left_in_exercise(task: ExerciseTask, answer: Answer, number: str) -> str:
    if answer.cells and not answer.is_for(task, number):
        return "Your entries were typed for other numbers. Work it again."
    exercise = task.exercise(number)
    steps, word = task.steps(exercise), exercise.step_word
    for t in steps:
        if unreadable(exercise, answer.cells, t):
            return f"An entry in {word} {t} cannot be read."
    unfilled = [str(t) for t in steps if not is_filled(exercise, answer.cells, t)]
    if not unfilled:
        return ""
    if len(steps) == 1:
        return "Fill in the boxes."
    return f"Fill in {word}{'s' if len(unfilled) > 1 else ''} {', '.join(unfilled)}."


def _left_in_experiment(task: ExperimentTask, answer: Answer, number: str) -> str:
    if not answer.trial:
        return "Predict, and run the experiment."
    if not answer.trial.outcome:
        return "Run the experiment to its end."
    is_own = answer.trial.outcome.seed == task.seed(number)
    return "" if is_own else "Your run was with another seed. Run it again."


def _left_in_map(task: MapTask, answer: Answer, number: str) -> str:
    if not answer.map:
        return "Make a map, and hand it in."
    if answer.number != number:
        return "Your map has another seed. Make it again."
    if answer.edition != task.edition:
        return "The task has changed. Hand in a map again."
    return "" if answer.map.is_met else "Your map does not meet the goal yet."
