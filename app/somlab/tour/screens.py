"""The tour's screens, as screens.toml words them."""

import tomllib
from dataclasses import dataclass

from somlab.templating import content


@dataclass(frozen=True)
class Screen:
    name: str
    title: str
    text: str
    task: str
    textbook: str
    controls: list[str]  # the parts of page.html that it needs
    formula: str = ""


SCREENS = {
    key: Screen(**words) for key, words in tomllib.loads(content("tour/screens.toml")).items()
}
