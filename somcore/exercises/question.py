"""The question in words, for the terminal, the page and the printed sheet."""

import re

from somcore.checks import counted
from somcore.exercises.exercise import SYMBOLS, Exercise, Vector
from somcore.notation.edges import written_paths
from somcore.notation.writing import in_full, vector_in_full

_WINNERS = {
    "euclidean": "The node at the smallest Euclidean distance wins",
    "manhattan": "The node at the smallest Manhattan distance wins",
    "dot": "The node with the largest dot product wins",
}
#: What multiplies σ² in each Gaussian's exponent.
GAUSSIANS = {"gaussian": "2", "gaussian-narrow": ""}


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def in_symbols(exercise: Exercise, text: str) -> str:
    """One of our sentences in the question's own letters. It must hold no node's name."""
    letters = {SYMBOLS[key]: letter for key, letter in (exercise.symbols or {}).items()}
    if "r" in letters.values():  # our r, the distance on the lattice, makes way
        letters["r"] = "s"
    if not exercise.has_lattice:
        text = text.replace("α · h", "α")
    return re.sub("[ασ]|(?<![A-Za-z])[hr](?![a-z])", lambda it: letters.get(it[0], it[0]), text)


def rules(exercise: Exercise) -> dict[str, str]:
    """What a student needs besides the nodes and the inputs, under a heading each."""
    found = {"Lattice": _lattice(exercise)} if exercise.has_lattice else {}
    found["Winner"] = f"{_WINNERS[exercise.metric]}; in a tie, the first listed."
    if exercise.rate is not None:
        rate = f"α = {in_full(exercise.rate)}"
        if exercise.epochs > 1 and exercise.rate_factor != 1:
            rate += f", multiplied by {in_full(exercise.rate_factor)} after each epoch"
        found["Rate"] = f"{in_symbols(exercise, rate)}."
    found["Neighborhood" if exercise.has_lattice else "Rule"] = f"{who_moves(exercise)}."
    if exercise.normalize:
        found["Length"] = "A node that moved is put back to length 1."
    return found


def who_moves(exercise: Exercise) -> str:
    if exercise.has_lattice:
        return in_symbols(exercise, _neighborhood(exercise))
    if exercise.takes_means:
        return "Each node goes to the mean of the inputs that it wins, or stays if it wins none"
    if exercise.has_classes:
        return "Only the winner moves: toward an input of its class, and away from any other"
    return "Only the winner moves, toward the input"


def node_class(exercise: Exercise, node: int) -> str:
    """Such as "class 2", or nothing if the method has no classes."""
    classes = exercise.node_classes
    return f"class {classes[exercise.names[node]]}" if classes else ""


def input_class(exercise: Exercise, t: int) -> str:
    """The same for the input of step t."""
    classes = exercise.input_classes
    return f"class {classes[(t - 1) % len(classes)]}" if classes else ""


def with_class(vector: Vector, of_class: str) -> str:
    return f"{vector_in_full(vector)} of {of_class}" if of_class else vector_in_full(vector)


def inputs(exercise: Exercise, most: int | None = None) -> list[str]:
    vectors = enumerate(exercise.inputs[:most], 1)
    return [with_class(x, input_class(exercise, t)) for t, x in vectors]


def task(exercise: Exercise) -> str:
    epochs = counted(exercise.epochs, "epoch")
    if exercise.takes_means:
        return f"Run k-means for {epochs}. In each, find the winners and the new weights."
    if exercise.steps == 1:
        return "Find the winner and adjust the weights."
    inputs = "the input" if len(exercise.inputs) == 1 else "the inputs in order"
    return f"Present {inputs} for {epochs}. At each step, find the winner and adjust the weights."


def _neighborhood(exercise: Exercise) -> str:
    if exercise.kernel == "table":
        places = ["for the winner", "for its immediate neighbors"]
        places += [f"at {edges} edges" for edges in range(2, len(exercise.reach))]
        values = [f"{in_full(h)} {at}" for h, at in zip(exercise.reach, places, strict=False)]
        return f"h = {', '.join(values)}, 0 otherwise"
    size = in_full(exercise.reach)
    if len(exercise.lattice.shape) > 1:
        r = "r is the straight-line distance from the winner on the lattice"
    else:
        r = "r counts the edges from the winner"
    if exercise.kernel == "bubble":
        if exercise.reach < 1:
            return "h = 1 for the winner, 0 otherwise"
        if "radius" in (exercise.symbols or {}):
            return f"h = 1 if r ≤ σ, 0 otherwise, with σ = {size}, where {r}"
        return f"h = 1 if r ≤ {size}, 0 otherwise, where {r}"
    return f"h = exp(−r² / ({GAUSSIANS[exercise.kernel]}σ²)) with σ = {size}, where {r}"


def _lattice(exercise: Exercise) -> str:
    if exercise.edges is not None:
        edges = written_paths(exercise.edges)
        return f"Edges {edges}." if edges else "No edges."
    shape = exercise.shape or []
    if len(shape) == 1:
        return f"A chain, {'–'.join(exercise.names)}."
    diagonals = " A diagonal neighbor is one edge away." if exercise.diagonals else ""
    return f"A {' × '.join(map(str, shape))} grid, filled row by row.{diagonals}"
