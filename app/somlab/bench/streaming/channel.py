"""The one way by which pictures reach the browser: short lists of frames, each acknowledged."""

from collections.abc import Sequence
from typing import Any

import param

from somlab.bench.screen.look import LOOK
from somlab.bench.streaming.encoding import Encoder
from somlab.runtime.messaging.line import Line
from somlab.runtime.messaging.script import Script


class Channel(Script):
    """The browser half plays the frames in Bokeh figures, and reports the pointer and keys."""

    module = "bench/screen/screen.js"
    journal = param.String(doc="As for `Html`: the name under which strokes are kept.")
    zooms = param.Boolean(doc="Whether the maps can be zoomed.")
    drags = param.Boolean(doc="Whether units can be dragged.")
    frequent = ("played",)
    constants = LOOK

    def __init__(self, line: Line, **params: Any) -> None:
        super().__init__(**params)
        self.line, self.listening = line, False
        self._encoder = Encoder()
        self._sent = self._played = self._first = 0

    @property
    def in_flight(self) -> int:
        return self._sent - self._played

    def begin(self) -> None:
        """A browser that knows nothing yet is listening."""
        self._encoder, self.listening = Encoder(self.line.host.compress), True
        self._played, self._first = self._sent, self._sent + 1

    def acknowledge(self, number: int) -> None:
        self._played = min(max(number, self._played), self._sent)

    def play(self, frames: Sequence[dict[str, Any]], seconds: float, cut: bool) -> None:
        """Have the frames shown over `seconds`; with `cut`, in place of any that still wait.

        Needs the document's lock.
        """
        encoded = self._encoder.encode(frames)
        self._sent += 1
        first, gap = self._sent == self._first, round(1000 * seconds / len(frames))
        self.post("frames", number=self._sent, first=first, cut=cut, gap=gap, frames=encoded)
        self.flush()
