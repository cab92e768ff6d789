"""Marks one epoch of k-means: each input's winner, and the new means."""

from dataclasses import replace
from functools import cache

import numpy as np

from somcore.exercises import following
from somcore.exercises.answers import Reading
from somcore.exercises.exercise import Exercise
from somcore.exercises.following import Vector, fits
from somcore.exercises.items import KEEP_TWO_PLACES, TIE, Held, Item, Result, missing, starts
from somcore.exercises.rounding import is_too_coarse
from somcore.exercises.slips import SLIPS
from somcore.exercises.solution import Epoch


class EpochMarker:
    def __init__(
        self, exercise: Exercise, epoch: Epoch, reading: Reading, held: dict[int, Held]
    ) -> None:
        self._exercise, self._epoch, self._typed, self._held = exercise, epoch, reading, held
        self._starts = cache(lambda node: starts(epoch.before, held, node))

    def marked(self) -> tuple[list[Item], dict[int, Held]]:
        """The items, and the means that the student holds afterward."""
        items = [self._winner(index) for index in range(len(self._epoch.inputs))]
        groups, chosen = self._epoch.winners.copy(), {}
        # To give every input to one node is no working that a mean could follow from.
        if 2 * sum(item.earns for item in items) >= len(self._typed.winners):
            chosen = self._typed.winners
        for index, node in chosen.items():
            groups[index] = node
        held = {}
        for node in range(len(self._exercise.names)):
            given = frozenset(index for index, winner in chosen.items() if winner == node)
            item, weights = self._mean(node, groups == node, given)
            items.append(item)
            if weights:
                held[node] = replace(weights, mean_of=given)
        return items, held

    def _winner(self, index: int) -> Item:
        epoch, node = self._epoch, self._typed.winners.get(index)
        if node is None:
            request = f"Choose the winner of input {index + 1}."
            return missing(epoch.t, self._typed, "winners", index, request)
        if node == epoch.winners[index]:
            return Item(epoch.t, "winners", index, "right")
        distances = epoch.distances[index]
        is_tied = distances[node] == distances.min()
        has_right_means = all(held.is_right for held in self._held.values())
        if not (is_tied and has_right_means) and self._can_win(node, index):
            return Item(epoch.t, "winners", index, "follows")
        why = TIE if is_tied else "Compare it with each node again."
        remark = f"{self._exercise.names[node]} is not the winner of input {index + 1}. {why}"
        return Item(epoch.t, "winners", index, "wrong", remark)

    def _can_win(self, node: int, index: int) -> bool:
        """Whether the student's own means can make this node the input's winner."""
        metric, x = self._exercise.metric, following.as_shown(self._epoch.inputs[index])
        nodes = range(len(self._exercise.names))
        scores = [following.score(metric, x, self._own(other)) for other in nodes]
        if metric == "dot":
            return scores[node].high[-1] >= max(score.low[0] for score in scores)
        return scores[node].low[0] <= min(score.high[-1] for score in scores)

    def _own(self, node: int) -> Vector:
        *_, own = self._starts(node).values()
        return own

    def _mean(
        self, node: int, group: np.ndarray, given: frozenset[int]
    ) -> tuple[Item, Held | None]:
        t, name, typed = self._epoch.t, self._exercise.names[node], self._typed.weights.get(node)
        found = list(self._means(node, group).items())
        if given and node in self._held and self._held[node].mean_of == given:
            # The same inputs have the same mean, and a wrong one has cost already.
            found.append(("follows", self._own(node)))
        if typed is None:
            has_read = self._typed.winners and ("weights", node) not in self._typed.problems
            for result, mean in found:
                if has_read and self._is_unmoved(node, mean):
                    return Item(t, "weights", node, result), Held(mean, result == "right")
            request = f"Enter the new weights of {name}."
            return missing(t, self._typed, "weights", node, request), None
        for result, mean in found:
            if all(fits(mean, typed)):
                held = Held(following.carried_on(typed, mean), result == "right")
                return Item(t, "weights", node, result), held
        why = "Take the mean of the inputs that it wins."
        item = Item(t, "weights", node, "wrong")
        if not group.any():
            why = "It wins no input, so it stays where it is."
        elif self._exercise.normalize and all(fits(self._plain_mean(group), typed)):
            why, item = SLIPS["not-normalized"], replace(item, slip="not-normalized")
        elif is_too_coarse(typed, self._epoch.after[node]):
            why = KEEP_TWO_PLACES
        remark = f"The new weights of {name} are not right. {why}"
        return replace(item, remark=remark), Held(following.carried_on(typed, None), False)

    def _means(self, node: int, group: np.ndarray) -> dict[Result, Vector]:
        """The right mean, and the one that follows from the student's winners."""
        found: dict[Result, Vector] = {}
        ways: dict[Result, np.ndarray] = {"right": self._epoch.winners == node, "follows": group}
        for result, members in ways.items():
            if not members.any():
                found[result] = self._starts(node).get(result, self._own(node))
            elif self._exercise.normalize:
                found[result] = following.at_length_one(self._plain_mean(members))
            else:
                found[result] = self._plain_mean(members)
        return found

    def _plain_mean(self, group: np.ndarray) -> Vector:
        return following.mean(self._epoch.inputs[group])

    def _is_unmoved(self, node: int, mean: Vector) -> bool:
        return all(new.meets(old) for new, old in zip(mean, self._own(node), strict=True))
