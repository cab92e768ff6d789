"""When the browser shows each frame, on a simulated clock and a simulated screen."""

import numpy as np
import pytest

from somlab.bench.streaming.encoding import Encoder

GAP, REFRESH = 50, 16  # milliseconds

SIMULATE = """async ({messages, gap, refresh}) => {
  const {Playback} = await import("/bench/streaming/playback.js")
  let clock = 1000, draw = null
  performance.now = () => clock
  window.requestAnimationFrame = (callback) => (draw = callback)
  const shown = []
  const playback = new Playback({}, ({step}) => shown.push([step, clock - 1000]))
  for (let number = 1; messages.length || draw; clock += refresh) {
    while (messages[0]?.arrival <= clock - 1000) {
      const frames = Uint8Array.from(messages.shift().bytes)
      const first = number === 1
      await playback.receive({number: number++, first, cut: first, gap, frames})
    }
    const callback = draw
    draw = null
    callback?.(clock)
  }
  return shown
}"""


@pytest.fixture
def play(scripts):
    """Delivers a message of `size` frames at each time, and returns the steps shown and when."""

    def deliver(arrivals, size, refresh=REFRESH):
        encoder, messages = Encoder(), []
        for number, arrival in enumerate(arrivals):
            frames = [{"step": number * size + at} for at in range(size)]
            messages.append({"arrival": float(arrival), "bytes": list(encoder.encode(frames))})
        shown = scripts.evaluate(SIMULATE, {"messages": messages, "gap": GAP, "refresh": refresh})
        return np.transpose(shown)

    return deliver


@pytest.mark.parametrize("size", [4, 10, 24])
def test_every_frame_is_shown_at_an_even_pace(play, size):
    jitter = np.random.default_rng(size).uniform(0, 15, 20)
    steps, times = play(np.arange(20) * size * GAP + jitter, size)
    assert steps.tolist() == list(range(20 * size))
    assert 30 <= np.diff(times).min() <= np.diff(times).max() <= 80


def test_a_late_message_causes_one_pause_and_no_rush(play):
    steps, times = play([0, 200, 900, 1100, 1300], size=4)
    assert steps.tolist() == list(range(20))
    assert np.diff(times).min() >= 30
    assert np.count_nonzero(np.diff(times) > 80) == 1


def test_a_slow_screen_skips_frames_instead_of_falling_behind(play):
    steps, times = play(np.arange(30) * 200, size=4, refresh=80)
    assert len(steps) < 90
    assert steps[-1] == 119
    assert times[-1] < 6300
