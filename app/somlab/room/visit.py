"""What a page is given while it shows the teacher's place: the tab, with a throwaway work."""

import secrets
from collections.abc import Callable
from typing import Any

from somcore import Refusal
from somcore.helpers import limits
from somlab.report.entries import PRACTICE, Entries
from somlab.runtime.messaging.script import Script
from somlab.runtime.rationing.memory import Memory
from somlab.ui.tab import Tab
from somlab.work.work import Work
from somlab.worksheet.record import ANSWERS, PROGRESS


class ThrowawayWork(Work):
    """It begins empty, and nothing of it reaches the browser's storage."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.is_open = True
        self._files: dict[str, bytes] = {}

    def send(self, do: str, **values: Any) -> None:
        pass

    def follow(self, script: Script) -> None:
        """The journal is the student's. What is typed here would be replayed into their work."""
        script.param.update(journal="")
        script.param.watch(lambda _: script.param.update(journal=""), "journal")

    def keep_file(self, content: bytes) -> str:
        if len(content) + sum(map(len, self._files.values())) > limits.UPLOAD_BYTES:
            raise Refusal("There is no room for that file here. Press Back to my work first.")
        file = secrets.token_hex(8)
        self._files[file] = content
        return file

    def fetch_file(self, file: str, then: Callable[[bytes | None], object]) -> None:
        self._host.call_later(lambda: self._guarded(then)(self._files.get(file)))

    def copy_practice_to(self, own: Work) -> None:
        """Its answers join the student's own, and replace only steps that they put right."""
        for key, part in self.parts().items():
            if key.startswith(ANSWERS):
                edition = key.removeprefix(ANSWERS)
                done = _right_steps(own, edition)
                solved = _right_steps(self, edition) - done
                cells = _outside(done, part["value"]) | _outside(solved, own.get(key, {}))
                own.put(key, cells, part["about"])
            elif key.startswith(PROGRESS):
                own.put(key, part["value"] | own.get(key, {}), part["about"])
        for key, entry in Entries(self).all(PRACTICE).items():
            Entries(own).merge(PRACTICE, key, entry)


def _right_steps(work: Work, edition: str) -> set[str]:
    noted = Entries(work).get(PRACTICE, edition).get("noted", {})
    return {t for t, step in noted.items() if step["right"]}


def _outside(steps: set[str], cells: dict[str, str]) -> dict[str, str]:
    """The filled cells of the other steps."""
    return {cell: it for cell, it in cells.items() if it.strip() and cell.split()[0] not in steps}


class VisitingTab:
    """Stands in for the student's `Tab`. Anything that it does not define is that tab's."""

    is_visiting = True

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.work = ThrowawayWork(tab)
        self.memory = Memory(is_arriving=lambda: False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tab, name)
