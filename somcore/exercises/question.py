"""The question in words, for the terminal, the page and the printed sheet."""

from somcore.checks import counted
from somcore.exercises.exercise import Exercise
from somcore.notation.edges import written_paths
from somcore.notation.writing import in_full

_WINNERS = {
    "euclidean": "The node at the smallest Euclidean distance wins",
    "manhattan": "The node at the smallest Manhattan distance wins",
    "dot": "The node with the largest dot product wins",
}
#: What multiplies σ² in each Gaussian's exponent.
GAUSSIANS = {"gaussian": "2", "gaussian-narrow": ""}


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def rules(exercise: Exercise) -> dict[str, str]:
    """What a student needs besides the nodes and the inputs, under a heading each."""
    rate = f"α = {in_full(exercise.rate)}"
    if exercise.epochs > 1 and exercise.rate_factor != 1:
        rate += f", multiplied by {in_full(exercise.rate_factor)} after each epoch"
    return {
        "Lattice": _lattice(exercise),
        "Winner": f"{_WINNERS[exercise.metric]}; in a tie, the first listed.",
        "Rate": f"{rate}.",
        "Neighborhood": f"{neighborhood_rule(exercise)}.",
    }


def task(exercise: Exercise) -> str:
    if exercise.steps == 1:
        return "Find the winner and adjust the weights. Show all your working."
    inputs = "the input" if len(exercise.inputs) == 1 else "the inputs in order"
    return (
        f"Present {inputs} for {counted(exercise.epochs, 'epoch')}. "
        "At each step, find the winner and adjust the weights. Show all your working."
    )


def neighborhood_rule(exercise: Exercise) -> str:
    if exercise.kernel == "table":
        places = ["for the winner", "for its immediate neighbors"]
        places += [f"at {edges} edges" for edges in range(2, len(exercise.reach))]
        values = [f"{in_full(h)} {at}" for h, at in zip(exercise.reach, places, strict=False)]
        return f"h = {', '.join(values)}, 0 otherwise"
    size = in_full(exercise.reach)
    if exercise.edges is None and len(exercise.lattice.shape) > 1:
        r = "r is the straight-line distance from the winner on the lattice"
    else:
        r = "r counts the edges from the winner"
    if exercise.kernel == "bubble":
        if exercise.reach < 1:
            return "h = 1 for the winner, 0 otherwise"
        return f"h = 1 if r ≤ {size}, 0 otherwise, where {r}"
    return f"h = exp(−r² / ({GAUSSIANS[exercise.kernel]}σ²)) with σ = {size}, where {r}"


def _lattice(exercise: Exercise) -> str:
    if exercise.edges is not None:
        edges = written_paths(exercise.edges)
        return f"Edges {edges}." if edges else "No edges."
    shape = exercise.lattice.shape
    if len(shape) == 1:
        return f"A chain, {'–'.join(exercise.names)}."
    return f"A {' × '.join(map(str, shape))} grid, filled row by row."
