"""Marks one step: its distances, its winner and its new weights."""

from dataclasses import replace
from decimal import Decimal
from functools import cache

import numpy as np

from somcore.exercises import following
from somcore.exercises.answers import Reading
from somcore.exercises.exercise import Exercise
from somcore.exercises.following import Vector, fits
from somcore.exercises.items import KEEP_TWO_PLACES, TIE, Held, Item, Result, missing, starts
from somcore.exercises.question import GAUSSIANS, in_symbols
from somcore.exercises.rounding import ASKED_PLACES, Possible, is_too_coarse
from somcore.exercises.slips import SLIPS, Update, right_update, slipped_updates
from somcore.exercises.solution import tied, with_winner
from somcore.exercises.working import given, measure_name, scores
from somcore.rule import Step

_FAR_INFLUENCE = 0.05
# Any error of arithmetic can look like a slip, unless a number is off by this much or so many fit.
_CLEAR_MISS, _CLEAR_PATTERN = 0.05, 2


class StepMarker:
    def __init__(
        self, exercise: Exercise, step: Step, reading: Reading, held: dict[int, Held]
    ) -> None:
        self._exercise, self._step, self._typed, self._held = exercise, step, reading, held
        self._names, self._measure = exercise.names, measure_name(exercise)
        self._nodes = range(len(exercise.names))
        self._x = following.as_shown(step.input)
        self._starts = cache(lambda node: starts(step.before, held, node))

    def marked(self) -> tuple[list[Item], dict[int, Held]]:
        """The items, and the weights that the student holds afterward."""
        distances = self._distances()
        weights, held = self._weights(self._step)
        chosen = self._typed.winner
        is_all_right = all(item.result == "right" for item in weights)
        if chosen not in (None, self._step.winner) and not (is_all_right and self._typed.weights):
            weights, held = self._weights(with_winner(self._exercise, self._step, chosen))
        return [*distances, self._winner(distances), *weights], held

    def _item(self, part: str, node: int | None, result: Result, remark: str = "") -> Item:
        return Item(self._step.t, part, node, result, remark)

    # Distances

    def _distances(self) -> list[Item]:
        typed = self._typed.distances
        ways = [{node: self._judge_distance(node, squared=False) for node in typed}]
        if self._exercise.metric == "euclidean" and "wrong" in ways[0].values():
            # Many courses compare the squares.
            ways.append({node: self._judge_distance(node, squared=True) for node in typed})
        results = min(ways, key=lambda way: list(way.values()).count("wrong"))
        items = []
        for node, name in enumerate(self._names):
            if node not in typed:
                request = f"Enter the {self._measure} of {name}."
                items.append(missing(self._step.t, self._typed, "distances", node, request))
            elif results[node] != "wrong":
                items.append(self._item("distances", node, results[node]))
            else:
                remark = f"The {self._measure} of {name} is not right."
                if any(way[node] != "wrong" for way in ways):
                    remark += " Give every distance with its root taken, or every one squared."
                elif is_too_coarse([typed[node]], scores(self._exercise, self._step)[node]):
                    remark += f" {KEEP_TWO_PLACES}"
                items.append(self._item("distances", node, "wrong", remark))
        return items

    def _judge_distance(self, node: int, squared: bool) -> Result:
        typed, exact = self._typed.distances[node], scores(self._exercise, self._step)[node]
        if Possible.of(exact**2 if squared else exact).gives(typed):
            return "right"
        for result, w in self._starts(node).items():
            if following.score(self._exercise.metric, self._x, w, squared).gives(typed):
                return result
        return "wrong"

    # The winner

    def _winner(self, distances: list[Item]) -> Item:
        step, node = self._step, self._typed.winner
        if node is None:
            return missing(step.t, self._typed, "winner", None, "Choose the winner.")
        if node == step.winner:
            return self._item("winner", None, "right")
        sign = -1 if self._exercise.metric == "dot" else 1
        own = [sign * value for value in self._typed.distances.values()]
        is_complete = len(own) == len(self._names)
        # Distances that are all wrong show no working that a winner could follow from.
        if is_complete and node == own.index(min(own)) and any(it.earns for it in distances):
            return self._item("winner", None, "follows")
        slip = ""
        if node in tied(step):
            why = TIE
        elif step.distances[node] - step.distances[step.winner] < 10.0**-ASKED_PLACES:
            why = "It is close: keep more decimal places."
        elif is_complete and own[node] == max(own) > min(own):
            slip = "farthest-wins"
            why = SLIPS[slip]
        else:
            why = f"Compare the {self._measure}s again."
        remark = f"{self._names[node]} is not the winner. {why}"
        return Item(step.t, "winner", None, "wrong", remark, slip)

    # New weights. `step` has the student's winner, which need not be the right one.

    def _weights(self, step: Step) -> tuple[list[Item], dict[int, Held]]:
        items, held = [], {}
        for node in self._nodes:
            item, weights = self._judge_weights(step, node)
            items.append(item)
            if weights:
                held[node] = weights
        wrong = [node for node in self._nodes if items[node].result == "wrong"]
        if wrong and not self._typed.weights:
            for node in wrong:
                items[node] = self._item("weights", node, "blank", "Enter the new weights.")
            return items, {}  # the next step can only start from the right weights
        slip = self._slip(step, wrong) if wrong else ""
        for node in wrong:
            why, named = self._reason(step, node, slip)
            why = in_symbols(self._exercise, why)
            remark = f"The new weights of {self._names[node]} are not right. {why}"
            items[node] = replace(items[node], remark=remark, slip=named)
        return items, held

    def _judge_weights(self, step: Step, node: int) -> tuple[Item, Held | None]:
        if ("weights", node) in self._typed.problems:
            return missing(step.t, self._typed, "weights", node, ""), None
        update, typed = right_update(self._exercise, step), self._typed.weights.get(node)
        has_right_h = step.influence[node] == self._step.influence[node]
        if typed is None:
            stays = self._may_stay(update, node)
            item = self._item("weights", node, "right" if has_right_h else "follows")
            item = replace(item, share=0) if stays else replace(item, result="wrong")
            if stays and has_right_h and not update.h[node]:
                return item, self._held.get(node)
            *_, (result, w) = self._starts(node).items()
            return item, Held(w, is_right=result == item.result == "right")
        for result, w in self._starts(node).items():
            found = self._updated(update, node, w)
            if all(fits(found, typed)):
                item = self._item("weights", node, result if has_right_h else "follows")
                item = replace(item, share=int(bool(update.h[node])))
                return item, Held(following.carried_on(typed, found), item.result == "right")
        return self._item("weights", node, "wrong"), Held(following.carried_on(typed, None), False)

    def _may_stay(self, update: Update, node: int) -> bool:
        move = np.abs(update.weights(self._step)[node] - self._step.before[node]).max()
        if self._exercise.kernel in GAUSSIANS:  # it moves every node, but a far one hardly
            if abs(update.h[node]) < _FAR_INFLUENCE and move < 10.0**-ASKED_PLACES:
                return True
            return following.share(update.alpha, abs(update.h[node])).low[0] == 0
        return move < 1e-12

    def _updated(self, update: Update, node: int, w: Vector) -> Vector:
        way, origin = following.share(update.alpha, update.h[node]), None
        if update.difference_of not in (None, node):
            *_, origin = self._starts(update.difference_of).values()
        found = following.moved(self._x, w, way, origin)
        if update.components is not None:
            found[update.components :] = w[update.components :]
        return following.at_length_one(found) if update.normalizes and update.h[node] else found

    # Why new weights are wrong

    def _explains(self, update: Update, node: int) -> bool:
        if node not in self._typed.weights:
            return self._may_stay(update, node)
        found = (self._updated(update, node, w) for w in self._starts(node).values())
        return any(all(fits(vector, self._typed.weights[node])) for vector in found)

    def _slip(self, step: Step, wrong: list[int]) -> str:
        """The one slip that gives these weights. Of two that fit, either may not have been made."""
        typed = [node for node in wrong if node in self._typed.weights]
        likely = [
            (slip, update)
            for slip, update in slipped_updates(self._exercise, step)
            if all(self._explains(update, node) for node in typed)
        ]
        # A slip that explains every node is surer than one that explains only the wrong ones.
        slips = {
            slip
            for slip, update in likely
            if all(self._explains(update, node) for node in self._nodes if node not in typed)
        }
        moved = [node for node in typed if not all(self._unchanged(node))]
        misses = self._misses(step, typed)
        is_clear = max(misses, default=0) >= _CLEAR_MISS
        if moved and is_clear and not slips:
            slips = {slip for slip, _ in likely}
            if len(typed) < len(self._typed.weights):  # nobody finds h that way for a few nodes
                slips.discard("h-from-weights")
            if all((self._right(step, node) | self._unchanged(node)).all() for node in typed):
                slips.add("components-unchanged")
        if len(slips) != 1 or (moved and not is_clear and len(misses) < _CLEAR_PATTERN):
            return ""
        (slip,) = slips
        return slip if moved or slip == "h-from-weights" else ""  # it alone changes who moves

    def _misses(self, step: Step, nodes: list[int]) -> list[float]:
        """How far off each wrong number of these nodes is."""
        misses = []
        for node in nodes:
            typed = np.array(self._typed.weights[node], dtype=float)
            update = right_update(self._exercise, step)
            found = [self._updated(update, node, w) for w in self._starts(node).values()]
            gaps = [[it.gap_to(value) for it, value in zip(w, typed, strict=True)] for w in found]
            misses += np.array(min(gaps, key=sum))[~self._right(step, node)].tolist()
        return misses

    def _right(self, step: Step, node: int) -> np.ndarray:
        """Which typed components are right, from the start that explains the most of them."""
        update, typed = right_update(self._exercise, step), self._typed.weights[node]
        found = (self._updated(update, node, w) for w in self._starts(node).values())
        return np.array(max((fits(vector, typed) for vector in found), key=sum))

    def _unchanged(self, node: int) -> np.ndarray:
        typed: list[Decimal] = self._typed.weights[node]
        return np.array(max((fits(w, typed) for w in self._starts(node).values()), key=sum))

    def _reason(self, step: Step, node: int, slip: str) -> tuple[str, str]:
        """What to say about a node's wrong weights, and the slip if that names one."""
        typed = self._typed.weights.get(node)
        if typed and is_too_coarse(typed, step.after[node]):
            return KEEP_TWO_PLACES, ""
        if not typed or self._unchanged(node).all():
            moves = f"It has {given('h', step.influence[node])}, so it moves."
            if not self._exercise.has_lattice:
                moves = "It is the winner, so it moves."
            return (f"{moves} {SLIPS[slip]}", slip) if slip == "h-from-weights" else (moves, "")
        if slip:
            return SLIPS[slip], slip
        if not step.influence[node]:
            cause = "has h = 0" if self._exercise.has_lattice else "is not the winner"
            return f"It {cause}, so it stays where it is.", ""
        return f"Look again at component {self._right(step, node).argmin() + 1}.", ""
