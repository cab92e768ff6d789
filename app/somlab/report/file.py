"""The report as one HTML file. It runs no script, and carries its entries as data to be read back.

The data is JSON in Base64, in a <meta> element. The pictures stand only in their <img> elements.
"""

import base64
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from markupsafe import Markup

from somcore import Refusal
from somcore.helpers import limits
from somlab.report.entries import EXPERIMENT, FIGURE, PRACTICE, Entry
from somlab.report.quoting import quoted
from somlab.templating import content, render

FORMAT = 1
MOST_BYTES = limits.SAVED_RUN_BYTES
KINDS = (EXPERIMENT, PRACTICE, FIGURE)
_MOST_DATA_BYTES = 4_000_000
_MOST_TYPESET = 100_000  # characters; Markdown and formulas are slow to typeset
#: The values that are sorted, looked up or counted on with, once they are among a student's own.
_TYPES: dict[str, type] = {
    **dict.fromkeys(("name", "words", "file"), str),
    **dict.fromkeys(("number", "seed", "steps", "tries", "right"), int),
}

_DATA = re.compile(rb'<meta name="somlab-report" content="([A-Za-z0-9+/=]*)"')
_PICTURE = re.compile(rb'<img id="figure-(\w{1,40})" src="data:image/png;base64,([A-Za-z0-9+/=]*)"')


@dataclass(frozen=True)
class Report:
    name: str
    entries: dict[str, dict[str, Entry]]  # by kind, then by key
    pictures: dict[str, bytes] = field(default_factory=dict)  # PNG files, by their figure's key
    assignment: Any = None  # in a hand-in: JSON values with a format of their own


def sections(report: Report) -> dict[str, Any]:
    """What sections.html shows."""
    experiments = report.entries[EXPERIMENT].items()
    return {
        "name": report.name,
        "experiments": dict(sorted(experiments, key=lambda it: it[1].get("number", 0))),
        "practice": report.entries[PRACTICE],
        "figures": report.entries[FIGURE],
        "quoted": quoted,
    }


def write(report: Report, changed: Collection[str]) -> bytes:
    """`changed` has the places of the entries whose question is no longer the course's."""
    body = render(
        "report/body.html",
        sources=sources(report.pictures),
        day=date.today(),
        changed=changed,
        **sections(report),
    )
    return document(report, "SOM Lab report", Markup(body))


def source_of(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def sources(pictures: dict[str, bytes]) -> dict[str, str]:
    """For the `src` of an <img> whose id is "figure-" and the key."""
    return {key: source_of(png) for key, png in pictures.items()}


def document(report: Report, title: str, body: Markup, styles: str = "") -> bytes:
    data = {"format": FORMAT, "name": report.name, "entries": report.entries}
    if report.assignment is not None:
        data["assignment"] = report.assignment
    encoded = base64.b64encode(json.dumps(data).encode()).decode()
    return page(f"{title}: {report.name}", body, styles, encoded)


def page(title: str, body: Markup, styles: str = "", data: str = "") -> bytes:
    """An HTML file in the report's style. A browser runs and fetches nothing for it."""
    styles = content("ui/base.css") + content("report/report.css") + styles
    html = render("report/document.html", title=title, body=body, styles=Markup(styles), data=data)
    return html.encode(errors="replace")


def is_report(file: bytes) -> bool:
    return bool(_DATA.search(file))


def read(name: str, file: bytes) -> Report:
    found = _DATA.search(file)
    if not found:
        raise Refusal(
            f"{name} holds no report that can be opened. Choose the HTML file that Download my "
            "report gave, from SOM Lab 0.3 or later, and not a PDF or an edited copy."
        )
    limits.check("bytes of a report's entries", len(found[1]), _MOST_DATA_BYTES)
    try:
        data = json.loads(base64.b64decode(found[1]))
        if data["format"] > FORMAT:
            raise Refusal(f"{name} was made by a later release of SOM Lab.")
        pictures = {key.decode(): base64.b64decode(png) for key, png in _PICTURE.findall(file)}
        entries = {kind: data["entries"][kind] for kind in KINDS}
        report = Report(data["name"], entries, pictures, data.get("assignment"))
        _check(report)
    except Refusal:
        raise
    except Exception as error:  # whatever it is, the file is not as we wrote it
        raise Refusal(f"{name} is damaged, so nothing was taken from it.") from error
    return report


def _check(report: Report) -> None:
    """An entry that cannot be shown would keep the report's page from opening ever again."""
    json.dumps([report.entries, report.assignment], allow_nan=False)  # no browser could store it
    entries = [entry for of_kind in report.entries.values() for entry in of_kind.values()]
    steps = [step for entry in entries for step in entry.get("noted", {}).values()]
    for fields in [{"name": report.name}, *entries, *steps]:
        if not all(isinstance(value, _TYPES.get(name, object)) for name, value in fields.items()):
            raise TypeError("A value is of another kind.")
    typeset = [
        entry.get(name, "")
        for entry in report.entries[EXPERIMENT].values()
        for name in ("question", "prediction", "outcome")
    ]
    limits.check("characters of questions", sum(map(len, typeset)), _MOST_TYPESET)
    render("report/sections.html", editing=True, changed=(), **sections(report))
