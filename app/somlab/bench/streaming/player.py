"""The timer that moves a bench's runs along and sends their frames."""

import math
from functools import partial
from time import perf_counter
from typing import Any

from somlab.bench import lockstep
from somlab.bench.speeds import all_converge
from somlab.bench.state import Bench
from somlab.bench.streaming import replaying
from somlab.bench.streaming.channel import Channel
from somlab.bench.streaming.reporter import Reporter
from somlab.bench.tuning import Tuner
from somlab.runtime.failures import explain
from somlab.runtime.host import Callback, Turn
from somlab.runtime.rationing.pacing import FRAME_SECONDS, PACER, FrameBudget
from somlab.ui.tab import Tab

_MOST_IN_FLIGHT = 2  # messages; a tab that has stopped answering gets no more
_FASTEST_MARKED_SPEED = 10
_REPLAY_PICTURE_SECONDS = 0.2
_WHAT_IS_DRAWN = ("histories", "display", "active", "running", "goal", "changed")


class Player:
    def __init__(
        self, tab: Tab, bench: Bench, channel: Channel, reporter: Reporter, tuner: Tuner | None
    ) -> None:
        self._tuner = tuner
        self._tab, self._bench, self._channel, self._reporter = tab, bench, channel, reporter
        self._budget = FrameBudget(PACER)
        self._replayer = replaying.Replayer(tab.host, self._turn)
        self._interval: float | None = None
        self._stop_timer: Callback = lambda: None
        self._stale = False
        self._in_line: set[Turn | None] = set()  # the lines in which it waits for a turn
        self._last_turn = self._last_picture = self._steps_owed = 0.0
        channel.handlers |= {"hello": self._hello, "played": self._played}
        bench.param.watch(self.redraw, _WHAT_IS_DRAWN)
        if tuner:
            tuner.param.watch(lambda _: self._wake(), "replaying")

    @property
    def _is_tuning(self) -> bool:
        return bool(self._tuner and self._tuner.replaying)

    @property
    def _is_replaying(self) -> bool:
        return self._bench.goal is not None or self._is_tuning

    def redraw(self, *_: Any) -> None:
        """Show the present state soon, once, however many things change until then."""
        self._stale = True
        self._wake()

    def close(self) -> None:
        """Nobody is watching. A replay that is under way goes on when somebody does again."""
        self._channel.listening = False
        self._bench.pause()
        self._set_timer(None)

    def _hello(self) -> None:
        self._channel.begin()
        self._reporter.zooms.clear()
        self.redraw()

    def _played(self, number: int) -> None:
        self._channel.acknowledge(number)
        if self._interval is None and (self._stale or self._bench.running):
            self._wake()

    @property
    def _line(self) -> Turn | None:
        """Where the next turn has to wait. A still picture waits nowhere."""
        if self._is_replaying:
            return "action"
        return "start" if self._bench.running else None

    def _wake(self) -> None:
        line = self._line
        if line in self._in_line or not self._channel.listening:
            return
        self._in_line.add(line)
        wake_up = partial(self._wake_up, line)
        if line == "start":
            PACER.running.add(self._budget)  # so a class that starts at once shares the first turns
        if line:
            self._tab.host.call_in_turn(wake_up, line)
        else:
            self._tab.host.call_later(self._tab.guarded(wake_up))

    def _wake_up(self, line: Turn | None) -> None:
        self._in_line.discard(line)
        self._turn()

    def _turn(self) -> None:
        bench = self._bench
        if not self._channel.listening:
            return
        try:
            if bench.goal is not None:
                self._replay()
            elif self._tuner and self._is_tuning:
                if not self._replayer.is_waiting:
                    self._tuner.work(self._replayer.move)
            elif bench.running:
                self._run()
            if self._stale and self._channel.in_flight <= _MOST_IN_FLIGHT + 1:
                self._send([self._reporter.frame()], 0)
        except Exception as error:  # this run stops; no other tab notices
            self._tab.warn(explain(error))
            self._stale = False
            if bench.moving:  # at rest, stopping would ask for the failed picture again
                bench.stop()
        self._set_timer(self._period())
        if self._is_replaying and not self._replayer.is_waiting:
            self._wake()

    def _period(self) -> float | None:
        is_heard = self._channel.in_flight < _MOST_IN_FLIGHT or self._just_sent
        return PACER.period if self._bench.running and is_heard and not self._is_replaying else None

    @property
    def _just_sent(self) -> bool:
        return perf_counter() - self._last_picture < FRAME_SECONDS

    def _set_timer(self, seconds: float | None) -> None:
        if seconds:
            PACER.running.add(self._budget)
        else:
            PACER.running.discard(self._budget)
        if seconds == self._interval:
            return
        if self._interval:
            self._stop_timer()
        self._interval = seconds
        if seconds:
            self._stop_timer = self._tab.host.repeat(self._turn, seconds)

    def _replay(self) -> None:
        self._bench.approach_goal(self._replayer.move, perf_counter() + replaying.TURN_SECONDS)
        due = perf_counter() - self._last_picture > _REPLAY_PICTURE_SECONDS
        self._stale |= due and not self._channel.in_flight

    def _run(self) -> None:
        """Send the next period's frames. Short of time: fewer frames, and then fewer steps."""
        bench, period, start = self._bench, PACER.period, perf_counter()
        allowed = self._budget.seconds(start)
        if allowed <= 0 or self._channel.in_flight >= _MOST_IN_FLIGHT:
            return
        count = self._budget.frames(allowed)
        seconds = min(start - self._last_turn, 1.5 * period) if self._interval else period
        self._last_turn = start
        end = min(bench.last_step, bench.pause_at if bench.step < bench.pause_at else math.inf)
        frames, training = list[dict[str, Any]](), 0.0
        may_converge = all_converge(bench.runs) and bench.pause_at == math.inf
        with bench.advancing():
            for turn in range(1, count + 1):
                steps, self._steps_owed = divmod(
                    self._steps_owed + bench.speed * seconds / count, 1
                )
                if may_converge:  # each step is shown, up to the one at which learning ends
                    steps = min(steps, 1)
                    end = bench.step if lockstep.have_converged(bench.histories) else end
                if steps and bench.step < end:
                    began = perf_counter()
                    bench.advance(
                        int(min(bench.step + steps, end)),
                        deadline=start + allowed * turn / count,
                        mark=bench.speed <= _FASTEST_MARKED_SPEED,
                    )
                    training += perf_counter() - began
                    frames.append(self._reporter.frame(frames[-1] if frames else None))
        if frames:
            has_ended, gap = may_converge and bench.step == end, max(1 / bench.speed, FRAME_SECONDS)
            self._send(frames, min(period, len(frames) * gap) if has_ended else period)
            self._budget.note_message(len(frames), start, perf_counter(), training)
        # Stopping drops the frames that wait, which may be most of a run that soon converges.
        if bench.step == end and not (may_converge and frames):
            bench.stop()
            if end == bench.last_step:
                self._tab.notify(f"This run has reached its limit of {end:,} steps.")

    def _send(self, frames: list[dict[str, Any]], seconds: float) -> None:
        summary = self._reporter.summary()
        self._channel.play([frame | {"summary": summary} for frame in frames], seconds, self._stale)
        self._stale, self._last_picture = False, perf_counter()
