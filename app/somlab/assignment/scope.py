"""What the Lab or an experiment is given inside a task: the tab, with a work of the task's own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from somlab.ui.tab import Tab
from somlab.work.work import Work


class TaskWork:
    """Stands in for the student's `Work`, and keeps its parts there under a prefix.

    So a task never replaces a run or a prediction that was made elsewhere, nor takes one over.
    """

    def __init__(self, work: Work, prefix: str) -> None:
        self._work, self._prefix = work, prefix
        self._watchers: list[tuple[str, Callable[[], object]]] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)

    def get(self, key: str, default: Any = None) -> Any:
        return self._work.get(self._prefix + key, default)

    def under(self, prefix: str) -> dict[str, Any]:
        return self._work.under(self._prefix + prefix)

    def put(self, key: str, value: Any, about: str = "", files: Sequence[str] = ()) -> None:
        self._work.put(self._prefix + key, value, files=files)

    def update(
        self, key: str, fields: Mapping[str, Any], about: str = "", files: Sequence[str] = ()
    ) -> None:
        self._work.update(self._prefix + key, fields, files=files)

    def remove(self, key: str) -> None:
        self._work.remove(self._prefix + key)

    def catch_up(self, *_: object) -> None:
        """What waits in the journal was meant for the student's own pages."""

    replay = catch_up

    def watch(self, prefix: str, changed: Callable[[], object]) -> None:
        """The watchers are kept here, so that they go when the task is left."""
        self._watchers.append((prefix, changed))

    def tell_watchers(self, keys: Iterable[str]) -> None:
        for key in keys:
            for prefix, changed in self._watchers:
                if key.startswith(prefix):
                    changed()


class TaskTab:
    """Stands in for the student's `Tab`. Anything that it does not define is that tab's."""

    def __init__(self, tab: Tab, work: Work, own_work: Work) -> None:
        self._tab, self.work, self.own_work = tab, work, own_work

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tab, name)

    def set_address(self, query: str) -> None:
        """The address stays the task's."""
