"""Checks a student's attempt at one step, and says where it first goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from somcore import checks, metrics
from somcore.checks import Refusal, counted
from somcore.exercises.exercise import Exercise
from somcore.exercises.question import GAUSSIANS
from somcore.exercises.rounding import ASKED_PLACES, Span, is_too_coarse, versions
from somcore.exercises.slips import SLIPS, slipped
from somcore.exercises.solution import tied
from somcore.exercises.working import given, measure_name, scores
from somcore.notation.reading import places, read_list, read_number
from somcore.rule import Step

_KEEP_TWO_PLACES = "If you rounded, keep two decimal places."
_SHOWN_PLACES = 4  # of the weights that a step starts from, so no more can be asked for
_SLIGHTEST_SLIP = 0.0003  # what that many places are sure to show
_FAR_INFLUENCE = 0.05


@dataclass(frozen=True)
class Attempt:
    """What was typed, in the order of the nodes. Blank weights say that a node stays put."""

    distances: Sequence[str]
    winner: str
    weights: Sequence[str]


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "unreadable", "unfinished"]
    message: str
    part: str = ""  # the field of the attempt to look at next
    node: int | None = None
    slip: str = ""  # a key of SLIPS


def check(exercise: Exercise, step: Step, attempt: Attempt) -> Verdict:
    """The first mistake, or else the first gap."""
    marker = _Marker(exercise, step, attempt)
    faults = filter(None, [marker.distances(), marker.winner(), marker.weights()])
    right = Verdict(
        "right", f"All correct: every {measure_name(exercise)}, the winner and the new weights."
    )
    return min(faults, key=lambda fault: fault.outcome == "unfinished", default=right)


class _Marker:
    """Each public method marks one part of the attempt, and returns its first fault or None."""

    def __init__(self, exercise: Exercise, step: Step, attempt: Attempt) -> None:
        self._exercise, self._step, self._attempt = exercise, step, attempt
        self._names, self._measure = exercise.names, measure_name(exercise)
        self._versions = versions(exercise, step)
        self._scores = _possible_scores(exercise.metric, self._versions)

    def distances(self) -> Verdict | None:
        typed = {}
        for node, text in enumerate(self._attempt.distances):
            try:
                if text.strip():
                    typed[node] = read_number(text)
            except Refusal as error:
                message = f"The {self._measure} of {self._names[node]}: {error}"
                return Verdict("unreadable", message, "distances", node)
        ways = [self._scores]
        if self._exercise.metric == "euclidean":  # many courses compare the squares
            ways.append(Span(self._scores.low**2, self._scores.high**2))
        misses = [
            [node for node, value in typed.items() if not Span.behind([value]).meets(way[node])]
            for way in ways
        ]
        if wrong := min(misses, key=len):
            node = wrong[0]
            message = f"The {self._measure} of {self._names[node]} is not right."
            if not all(node in missed for missed in misses):
                message += " Give every distance with its root taken, or every one squared."
            elif is_too_coarse([typed[node]], scores(self._exercise, self._step)[node]):
                message += f" {_KEEP_TWO_PLACES}"
            return Verdict("wrong", message, "distances", node)
        for node, name in enumerate(self._names):
            if node not in typed:
                return self._unfinished(f"Enter the {self._measure} of {name}.", "distances", node)
        return None

    def winner(self) -> Verdict | None:
        step, name = self._step, self._attempt.winner
        if not name:
            return self._unfinished("Choose the winner.", "winner")
        node = self._names.index(checks.one_of("winner", name, self._names))
        if node == step.winner:
            return None
        slip, chosen, last_place = "", self._scores[node], 10.0**-ASKED_PLACES
        if node in tied(step):
            why = "There is a tie, and the node that is listed first wins it."
        elif self._scores[step.winner].meets(
            Span(chosen.low - last_place, chosen.high + last_place)
        ):
            why = "It is close: start from the weights shown here, and keep more decimal places."
        elif np.isclose(step.distances[node], step.distances.max(), rtol=1e-12, atol=0):
            slip = "farthest-wins"
            why = SLIPS[slip]
        else:
            why = f"Compare the {self._measure}s again."
        return Verdict("wrong", f"{name} is not the winner. {why}", "winner", slip=slip)

    def weights(self) -> Verdict | None:
        typed = {}
        for node, text in enumerate(self._attempt.weights):
            try:
                if text.strip():
                    typed[node] = _read_weights(text, self._exercise.dimension)
            except Refusal as error:
                message = f"The new weights of {self._names[node]}: {error}"
                return Verdict("unreadable", message, "weights", node)
        meant = self._meant(typed)
        right = meant.meets(Span.over([version.after for version in self._versions]))
        wrong = np.flatnonzero(~right.all(axis=1)).tolist()
        if not wrong:
            return self._doubt(typed, meant)
        if not typed:
            return self._unfinished("Enter the new weights.", "weights", wrong[0])
        # A node that was moved wrongly says more about the slip than one that was left alone.
        node = min(wrong, key=lambda node: (node not in typed, self._stayed(meant)[node].all()))
        why, slip = self._reason(typed, meant, node, right[node])
        message = f"The new weights of {self._names[node]} are not right. {why}"
        return Verdict("wrong", message, "weights", node, slip)

    def _meant(self, typed: dict[int, list[Decimal]]) -> Span:
        """The new weights that the attempt can stand for."""
        step = self._step
        meant = Span(step.before.copy(), step.before.copy())
        if self._exercise.kernel in GAUSSIANS:
            # A Gaussian moves every node, but a far one by less than two places show.
            far = step.influence < _FAR_INFLUENCE
            meant.low[far] -= 10.0**-ASKED_PLACES
            meant.high[far] += 10.0**-ASKED_PLACES
        for node, vector in typed.items():
            behind = Span.behind(vector)
            meant.low[node], meant.high[node] = behind.low, behind.high
        return meant

    def _stayed(self, meant: Span) -> np.ndarray:
        return meant.meets(Span.over([version.before for version in self._versions]))

    def _doubt(self, typed: dict[int, list[Decimal]], meant: Span) -> Verdict | None:
        """A request for another decimal, if a slip would have given the same answer."""
        for version in self._versions:
            for _, weights in slipped(self._exercise, version):
                if not meant.holds(weights).all():
                    continue
                errors = np.abs(weights - version.after)
                node, component = map(int, np.unravel_index(errors.argmax(), errors.shape))
                kept = max(places(typed[node][component]), 0) if node in typed else 0
                if errors.max() > _SLIGHTEST_SLIP and kept < _SHOWN_PLACES:
                    name, wanted = self._names[node], max(kept, ASKED_PLACES) + 1
                    message = (
                        "At this rounding, the right weights and a common slip look the same. "
                        f"Give those of {name} to {wanted} decimal places, "
                        "from the weights shown here."
                    )
                    return Verdict("unfinished", message, "weights", node)
        return None

    def _reason(
        self, typed: dict[int, list[Decimal]], meant: Span, node: int, right: np.ndarray
    ) -> tuple[str, str]:
        """What to say about a node's wrong weights, and the slip if that names one."""
        step, stayed = self._step, self._stayed(meant)[node]
        if node in typed and is_too_coarse(typed[node], step.after[node]):
            return _KEEP_TWO_PLACES, ""
        moves = f"It has {given('h', step.influence[node])}, so it moves."
        fits = [
            (slip, meant.holds(weights))
            for version in self._versions
            for slip, weights in slipped(self._exercise, version)
        ]
        # A slip that explains every node is surer than one that explains only this one.
        slips = {slip for slip, fit in fits if fit.all()}
        if node not in typed or stayed.all():
            if slips == {"h-from-weights"}:  # no other slip is about which nodes move
                return f"{moves} {SLIPS['h-from-weights']}", "h-from-weights"
            return moves, ""
        if not slips:
            slips = {slip for slip, fit in fits if fit[node].all()}
            if (right | meant.holds(step.before)[node]).all():
                slips.add("components-unchanged")
        if len(slips) == 1:  # of two that fit, either may be the one that was not made
            (slip,) = slips
            return SLIPS[slip], slip
        if not step.influence[node]:
            return "It has h = 0, so it stays where it is.", ""
        return f"Look again at component {right.argmin() + 1}.", ""

    def _unfinished(self, todo: str, part: str, node: int | None = None) -> Verdict:
        attempt = self._attempt
        begun = "".join([*attempt.distances, attempt.winner, *attempt.weights]).strip()
        return Verdict("unfinished", f"Right so far. {todo}" if begun else todo, part, node)


def _possible_scores(metric: str, versions: list[Step]) -> Span:
    """What each node's distance can be, wherever rounding has left its weights."""
    w = Span.over([version.before for version in versions])
    found = []
    for x in np.unique([version.input for version in versions], axis=0):
        if metric == "dot":
            products = Span.over([x * w.low, x * w.high])
            found += [products.low.sum(axis=1), products.high.sum(axis=1)]
        else:
            nearest = np.clip(x, w.low, w.high)
            farthest = np.where(x - w.low > w.high - x, w.low, w.high)
            found += [metrics.resolve(metric)(x[:, None], it.T) for it in (nearest, farthest)]
    return Span.over(found)


def _read_weights(text: str, length: int) -> list[Decimal]:
    weights = read_list(text, length)
    if len(weights) != length:
        raise Refusal(f"Enter {counted(length, 'number')}, not {len(weights)}.")
    return weights
