"""The timer that moves a bench's runs along and sends their frames."""

import math
from time import perf_counter
from typing import Any

from somlab.bench import lockstep
from somlab.bench.speeds import all_converge
from somlab.bench.state import Bench
from somlab.bench.streaming.channel import Channel
from somlab.bench.streaming.reporter import Reporter
from somlab.bench.tuning import Tuner
from somlab.runtime.failures import explain
from somlab.runtime.host import Callback
from somlab.runtime.rationing.pacing import FRAME_SECONDS, PACER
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
        self._account = tab.allowance.account
        self._interval: float | None = None
        self._stop_timer: Callback = lambda: None
        self._stale = self._woken = False
        self._last_turn = self._last_picture = self._steps_owed = 0.0
        channel.handlers |= {"hello": self._hello, "played": self._played}
        bench.param.watch(self.redraw, _WHAT_IS_DRAWN)
        if tuner:
            tuner.param.watch(lambda _: self._wake(), "replaying")

    @property
    def _is_tuning(self) -> bool:
        return bool(self._tuner and self._tuner.replaying)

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

    def _wake(self) -> None:
        if self._woken or not self._channel.listening:
            return
        self._woken = True
        if self._bench.moving or self._is_tuning:
            self._tab.host.call_in_turn(self._turn)
        else:  # a still picture goes first
            self._tab.host.call_later(self._tab.guarded(self._turn))

    def _turn(self) -> None:
        bench, start, self._woken = self._bench, perf_counter(), False
        if not self._channel.listening:
            return
        allowed = self._account.available(start)
        try:
            if bench.goal is not None:
                self._replay(start + allowed if allowed > 0 else None)
            elif self._tuner and self._is_tuning:
                if allowed > 0:
                    self._tuner.work(start + allowed)
            elif bench.running:
                self._run(start, allowed)
            if self._stale and self._channel.in_flight <= _MOST_IN_FLIGHT + 1:
                self._send([self._reporter.frame()], 0)
        except Exception as error:  # this run stops; no other tab notices
            self._tab.warn(explain(error))
            self._stale = False
            if bench.moving:  # at rest, stopping would ask for the failed picture again
                bench.stop()
        self._account.charge(start, perf_counter())
        self._set_timer(self._period())

    def _period(self) -> float | None:
        if self._bench.goal is not None or self._is_tuning:
            return FRAME_SECONDS
        if self._bench.running and (self._channel.in_flight < _MOST_IN_FLIGHT or self._just_sent):
            return PACER.period
        return None

    @property
    def _just_sent(self) -> bool:
        return perf_counter() - self._last_picture < FRAME_SECONDS

    def _set_timer(self, seconds: float | None) -> None:
        if seconds == self._interval:
            return
        if self._interval:
            self._stop_timer()
            PACER.working.discard(self._account)
        self._interval = seconds
        if seconds:
            self._stop_timer = self._tab.host.repeat(self._turn, seconds)
            PACER.working.add(self._account)

    def _replay(self, deadline: float | None) -> None:
        if deadline:
            self._bench.approach_goal(deadline)
        due = perf_counter() - self._last_picture > _REPLAY_PICTURE_SECONDS
        self._stale |= bool(deadline) and due and not self._channel.in_flight

    def _run(self, start: float, allowed: float) -> None:
        """Send the next period's frames. Short of time: fewer frames, and then fewer steps."""
        bench, period = self._bench, PACER.period
        if allowed <= 0 or self._channel.in_flight >= _MOST_IN_FLIGHT:
            return
        count = self._account.affordable_frames()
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
            self._send(frames, period)
            self._account.note_message(len(frames), perf_counter() - start, training)
        if bench.step == end:
            bench.stop()
            if end == bench.last_step:
                self._tab.notify(f"This run has reached its limit of {end:,} steps.")

    def _send(self, frames: list[dict[str, Any]], seconds: float) -> None:
        summary = self._reporter.summary()
        self._channel.play([frame | {"summary": summary} for frame in frames], seconds, self._stale)
        self._stale, self._last_picture = False, perf_counter()
