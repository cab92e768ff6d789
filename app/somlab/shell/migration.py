"""Kept work of format 1 had a document for each tab. Here they join the browser's one work."""

from typing import Any

from somlab.bench.kept_runs import KeptRuns
from somlab.report.entries import PREFIX, Entries
from somlab.report.merging import both_texts
from somlab.work.work import Work

_MIGRATED = "migrated"  # work/format_1.js reads it


def migrate(work: Work) -> None:
    """Documents come oldest first. So a first prediction stands, and the latest run is on top."""
    for document in work.old_documents:
        parts = dict(document["parts"])
        # What a student had before following the teacher is their own, so it goes last.
        asides = parts.pop("room aside", {"value": []})["value"]
        set_aside = [page for aside in asides for page in aside["parts"].values()]
        for key, part in [pair for page in (parts, *set_aside) for pair in page.items()]:
            _merge(work, key, **part)
        work.update(_MIGRATED, {document["id"]: document["saved"]})
    work.old_documents = []


def _merge(work: Work, key: str, value: Any, about: str, files: list[str]) -> None:
    known, entries = work.get(key), Entries(work)
    if key == "report name":
        entries.set_name(both_texts(entries.name, value, " / "))
    elif key.startswith(PREFIX):
        _, kind, name = key.split(" ", 2)
        entries.merge(kind, name, value)
    elif key.startswith("run "):
        _, page, data = key.split(" ", 2)
        if known is None or about or value["step"]:
            KeptRuns(work, page).keep(data, value, about)
    elif key == "worksheet" and known:
        work.put(key, _both_desks(known, value), about)
    elif key.startswith("experiment ") and known and known.get("expected", {}).get("option"):
        work.put(key, known | value | {"expected": known["expected"]}, about)
    elif not key.startswith("room "):
        work.put(key, value, about, files)


def _both_desks(older: dict[str, Any], newer: dict[str, Any]) -> dict[str, Any]:
    """A student's own questions are numbered from 1 on each desk."""
    questions = dict(newer["questions"])
    for key, question in older["questions"].items():
        if not key.isdigit():
            questions.setdefault(key, question)
        elif question["draft"] not in [it["draft"] for it in questions.values()]:
            questions[str(1 + max([0, *(int(it) for it in questions if it.isdigit())]))] = question
    answers = {
        exercise: older["answers"].get(exercise, {})
        | {cell: text for cell, text in newer["answers"].get(exercise, {}).items() if text}
        for exercise in older["answers"] | newer["answers"]
    }
    return newer | {"questions": questions, "answers": answers}
