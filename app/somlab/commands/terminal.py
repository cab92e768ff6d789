"""What the commands show in a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def progress(total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """A function that counts what is done, for a bar if there is a terminal to show it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm  # slow to load

    # Left to itself, tqdm draws nothing on a terminal that reports no size.
    columns, rows = shutil.get_terminal_size()
    with tqdm(total=total, unit=unit, leave=False, ncols=columns - 1, nrows=rows) as bar:
        yield bar.update


def say(text: str, stream: TextIO) -> None:
    """A file's text may hold terminal codes, or letters that the console lacks."""
    text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)
