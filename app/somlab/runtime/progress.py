"""How a slow job says how far it has come."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

_Item = TypeVar("_Item")

#: Each is told the share that is done. Whoever runs jobs adds one.
listeners: list[Callable[[float], object]] = []


@dataclass
class Tracked(Generic[_Item]):
    """Items that report how far a loop over them has come."""

    items: Sequence[_Item]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[_Item]:
        for done, item in enumerate(self.items):
            report(done / len(self))
            yield item


def report(share: float) -> None:
    for listener in listeners:
        listener(share)
