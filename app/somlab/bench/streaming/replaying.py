"""Taking a history to a far step: a piece at a time, and in a worker where that pays."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from time import perf_counter

from somcore.fast import compiled
from somcore.runs import Run
from somcore.runs.history import History, Trail
from somcore.runs.yardstick import Yardstick
from somlab.runtime.host import Host

TURN_SECONDS = 0.02  # of a piece on the event loop
WORKER_SECONDS = 0.1  # of a piece in the worker, which other tabs wait for
_MOST_CELLS_SENT = 250_000  # the data travels with every piece
# In weights visited, of which the compiled loop does a few million in a millisecond:
_STEP_OVERHEAD, _JOB_OVERHEAD, _CELL_OVERHEAD = 1000, 10_000_000, 100


class Replayer:
    def __init__(self, host: Host, resume: Callable[[], object]) -> None:
        """`resume` is called when the worker has room for a piece, and when it has done one."""
        self._host, self._resume = host, resume
        self.is_waiting = False  # for the worker
        self._has_turn = False
        self._failed: Run | None = None

    def move(self, history: History, goal: int) -> bool:
        """Do the next piece, or have it done, and say whether the goal has been reached."""
        deadline = perf_counter() + TURN_SECONDS
        if self._suits_a_worker(history, goal):
            if history.move(history.furthest, deadline) and not self.is_waiting:
                self._hand_over(history, goal)
            return False
        return history.move(goal, deadline)

    def _suits_a_worker(self, history: History, goal: int) -> bool:
        run, cells = history.run, history.run.data.values.size
        work = (goal - history.furthest) * (run.step_cost + _STEP_OVERHEAD)
        pays = work > _JOB_OVERHEAD + cells * _CELL_OVERHEAD
        can_go = cells <= _MOST_CELLS_SENT and run is not self._failed
        return pays and can_go and self._host.has_replay_worker

    def _hand_over(self, history: History, goal: int) -> None:
        """The tab waits in line with no job yet, so that a slider's newest value is sent."""
        self.is_waiting = True
        if self._has_turn:
            arguments = (history.run, history.yardstick, history.trail(), goal)
            done = partial(self._take_back, history, history.run)
            self._host.submit_replay(extended, arguments, done)
        else:
            self._host.call_in_turn(self._take_turn, "replay")

    def _take_turn(self) -> None:
        self.is_waiting, self._has_turn = False, True
        self._resume()
        self._has_turn = False

    def _take_back(self, history: History, run: Run, outcome: Future) -> None:
        self.is_waiting = False
        if outcome.exception():
            self._failed = run  # on the loop it either works, or fails with the map at that step
        elif history.run is run and history.furthest < outcome.result().step:
            history.borrow(outcome.result())
        self._resume()


def extended(run: Run, yardstick: Yardstick, trail: Trail, goal: int) -> Trail:
    """The worker's job: the trail, carried on toward the goal."""
    compiled.load()
    history = History(run)
    history.yardstick = yardstick
    history.borrow(trail)
    began = perf_counter()
    history.move(goal, began + WORKER_SECONDS)
    # A rewind takes a turn anyway, so checkpoints closer than that are not worth sending back.
    new = [step for step in history.checkpoints if step > trail.step]
    turns = 1 + int((perf_counter() - began) / TURN_SECONDS)
    for step in {*new} - {*new[:: -(len(new) // turns + 1)]}:
        del history.checkpoints[step]
    if trail.step:  # or the end of every piece would stay, past the limit on checkpoints
        history.checkpoints.pop(trail.step, None)
    return history.trail()
