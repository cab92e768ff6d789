"""A file on its way from the browser. It comes in pieces, since one large message would end the
connection, and one file at a time.
"""

import base64
from collections.abc import Callable

from somcore import Refusal
from somcore.helpers import limits


class Upload:
    def __init__(self, size: int, deliver: Callable[[bytes], object]) -> None:
        limits.check("bytes", size, limits.SAVED_RUN_BYTES)
        self._missing, self._deliver = size, deliver
        self._pieces: list[bytes] = []

    @property
    def complete(self) -> bool:
        return self._missing == 0

    def add(self, piece: str) -> None:
        self._pieces.append(base64.b64decode(piece))
        self._missing -= len(self._pieces[-1])
        if self._missing < 0:
            raise Refusal("The file changed while it was being sent. Choose it again.")

    def deliver(self) -> None:
        self._deliver(b"".join(self._pieces))
