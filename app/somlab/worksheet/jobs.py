"""The Worksheet's work on a draft. Each function can run in a worker process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from somcore.checks import Refusal
from somcore.exercises import Draft, FieldError, Solution, dumps, loads
from somlab.worksheet import paper, sheets
from somlab.worksheet.pane import is_small
from somlab.worksheet.record import edition_of
from somlab.worksheet.working import opening

SMALL_TEXT = 5_000
#: What the form calls each field of a draft.
LABELS = {
    "nodes": "Nodes",
    "edges": "Edges",
    "shape": "Grid",
    "inputs": "Inputs",
    "metric": "Metric",
    "rate": "Rate",
    "epochs": "Epochs",
    "rate_factor": "Rate factor",
    "neighborhood": "Neighborhood",
    "node_classes": "Classes of the nodes",
    "input_classes": "Classes of the inputs",
    "normalize": "Back to length 1",
    "symbols": "Symbols",
    "rate_symbol": "Letter for α",
    "neighborhood_symbol": "Letter for h",
    "radius_symbol": "Letter for σ",
    "title": "Title",
    "note": "Note",
}


@dataclass(frozen=True)
class Solved:
    solution: Solution
    edition: str
    question: str
    opening: str


def is_quick(draft: Draft) -> bool:
    try:
        return sum(map(len, vars(draft).values())) < SMALL_TEXT and is_small(draft.exercise())
    except FieldError:
        return True


def solve(draft: Draft) -> Solved | FieldError:
    try:
        exercise = draft.exercise()
        solution = Solution(exercise)
    except FieldError as error:
        return error
    question = paper.render("question", exercise=exercise)
    return Solved(solution, edition_of(exercise), question, opening(solution))


def read(name: str, content: bytes) -> Draft:
    try:
        return Draft.of(loads(content))
    except Refusal as error:
        raise Refusal(f"{name} cannot be opened. {error}") from None


def saved(draft: Draft) -> bytes:
    with _in_the_words_of_the_form():
        return dumps(draft.exercise()).encode()


def printed(draft: Draft, count: int, seed: int, answers: bool) -> bytes:
    with _in_the_words_of_the_form():
        return sheets.sheet(draft.exercise(), count, seed, answers)


@contextmanager
def _in_the_words_of_the_form() -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise Refusal(f"{LABELS.get(error.field, error.field)}: {error.problem}") from None
