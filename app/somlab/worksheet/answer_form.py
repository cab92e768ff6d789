"""The form for one step's answers. It knows nothing of whether they are right."""

from somcore.exercises import Exercise, Solution
from somcore.exercises.answers import Answers, cell
from somcore.exercises.generator import STEPS_BY_HAND
from somcore.notation.writing import vector_in_full
from somlab.worksheet import paper


def html(
    solution: Solution, t: int, answers: Answers, focus: bool = False, shows_weights: bool = True
) -> str:
    """The form calls `answer(field, text)` as one types, and `check()` on Enter.

    A field is a cell without its step, such as "distances 0". Without `shows_weights`, a later
    step starts from what the student typed, so that it does not give the earlier ones away.
    """
    exercise = solution.exercise
    return paper.render(
        "practice_form",
        exercise=exercise,
        step=solution.step(t),
        answers={field: answers.get(cell(t, field), "") for field in fields(exercise)},
        focus=focus,
        shows_weights=shows_weights,
        own_weights=_own_weights(exercise, t, answers),
    )


def fields(exercise: Exercise) -> list[str]:
    """Each is also a part of the form, which marks its entry unless it is in `hidden_parts`."""
    nodes = range(len(exercise.names))
    if exercise.takes_means:
        first = [f"winners {index}" for index in range(len(exercise.inputs))]
    else:
        first = [*(f"distances {node}" for node in nodes), "winner"]
    return [*first, *(f"weights {node}" for node in nodes)]


def _own_weights(exercise: Exercise, t: int, answers: Answers) -> list[str]:
    """Each node's weights as the student last typed them, or else as they were given."""
    weights = list(map(vector_in_full, exercise.nodes.values()))
    for step in range(max(t - STEPS_BY_HAND, 1), t):
        for node, known in enumerate(weights):
            weights[node] = answers.get(cell(step, "weights", node), "").strip() or known
    return [text if set(text) & set("([{") else f"({text})" for text in weights]
