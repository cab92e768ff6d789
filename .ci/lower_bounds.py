"""Print each dependency, pinned to the oldest release that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["fast"], *extras["sklearn"]]:
    print(*re.findall(r"^([\w.-]+)>=([\d.]+)", requirement)[0], sep="==")
