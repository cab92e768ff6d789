"""The site's page of licenses: of each package that it carries, and of what those have built in."""

import json
from importlib.metadata import Distribution, distributions
from pathlib import Path

from somlab.runtime.static import STATIC_URL
from somlab.site import fetching
from somlab.templating import render

_KEPT = Path(__file__).with_name("licenses")  # for those whose packages hold no license file


def page(installed: Path) -> str:
    texts = {
        "SOM Lab": (_KEPT / "somlab.txt").read_text("utf-8"),
        f"Pyodide {fetching.PYODIDE}": (_KEPT / "pyodide.txt").read_text("utf-8"),
        f"Python {fetching.PYTHON}": (_KEPT / "python.txt").read_text("utf-8"),
    }
    bundled = [(_KEPT / "bundled.txt").read_text("utf-8")]
    for package in sorted(distributions(path=[str(installed)]), key=lambda it: it.name.lower()):
        named = package.metadata["License-Expression"] or package.metadata["License"]
        notices = _files(package, "LICEN", "COPYING", "NOTICE")
        texts[f"{package.name} {package.version}"] = "\n\n".join(notices) or named
        bundled += [_components(package.name, it) for it in _files(package, ".CYCLONEDX.JSON")]
    texts["What these have built in"] = "\n".join(bundled)
    for path in sorted((_KEPT / "texts").iterdir()):
        texts[f"The text of the license {path.stem}"] = path.read_text("utf-8")
    return render("site/licenses.html", texts=texts, static=STATIC_URL)


def _files(package: Distribution, *words: str) -> list[str]:
    """The texts of a package's own records whose paths have one of these words."""
    return [
        path.read_text("utf-8")
        for path in package.files or ()
        if path.parts[0].endswith(".dist-info") and any(it in str(path).upper() for it in words)
    ]


def _components(name: str, bill_of_materials: str) -> str:
    lines = [f"In {name}"]
    for part in json.loads(bill_of_materials).get("components", []):
        licenses = ", ".join(it.get("expression", "") for it in part.get("licenses", []))
        lines.append(f"  {part['name']} ({licenses}): by {part.get('author', 'its contributors')}")
    return "\n".join(lines) + "\n"
