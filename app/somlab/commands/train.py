"""`somlab train`: train a map on a table, print a summary and write the results."""

import json
import shutil
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from tqdm import tqdm

import somcore
from somcore import checks, compiled, limits, tables
from somcore.checks import Indices, Refusal
from somcore.data import SCALINGS, Dataset
from somcore.runs import SETTINGS, Replay, Run, saved
from somcore.runs.settings import TIME_CONSTANTS_PER_RUN, Settings
from somcore.tables.choices import DECIMAL_MARKS

OUTPUTS = ("rows.csv", "codebook.csv", "codebook.cod", "map.png", f"run{saved.SUFFIX}")
_PROGRESS_UPDATES = 50


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a text table or a workbook")
    add = parser.add_argument
    add("--steps", type=int, metavar="N", help="how long to train; the time constant follows")
    add("--clusters", type=int, default=0, metavar="K", help="group the units into K clusters")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--out", type=Path, metavar="DIR", help=f"write {', '.join(OUTPUTS)}")

    add = parser.add_argument_group("reading the file (worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--decimal", choices=DECIMAL_MARKS, metavar="MARK", help="the decimal mark: . or ,")
    add("--missing-code", default="", metavar="CODE", help="also means missing, as -9999 may")
    add("--row-width", type=int, metavar="N", help="values per row of a flat list")
    add("--labels", type=Path, metavar="FILE", help="a second file with a label for each row")
    add("--scaling", choices=SCALINGS, help="how the features are scaled")
    for role in tables.ROLES:
        help = f"give a column the role '{role}'; may be repeated"
        add(f"--{role}", action="append", default=[], metavar="COLUMN", help=help)

    add = parser.add_argument_group("the run (suited to the data unless given)").add_argument
    for name, setting in SETTINGS.items():
        among = f" One of: {', '.join(setting.choices)}." if setting.choices else ""
        add(f"--{name.replace('_', '-')}", metavar="VALUE", help=_ascii(setting.help + among))


def _ascii(text: str) -> str:
    """Help that any console can print."""
    return text.replace("α", "alpha").replace("σ", "sigma").replace("…", "...")


def run(options: Namespace) -> None:
    if options.out:
        _protect_inputs(options)
    table = _read(options)
    data = table.dataset()
    training = Run(data, _settings(options, data))
    steps = training.settings.duration if options.steps is None else options.steps
    replay = Replay(training)
    checks.whole("The number of clusters", options.clusters, 0, replay.map.lattice.size)
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
    for note in table.notes:  # now, so that a misread file costs no long run
        _say(note, sys.stderr)
    _train(replay, steps)
    groups = somcore.clusters(replay.map, options.clusters) if options.clusters else None
    more = _write(options, training, replay.map, groups) if options.out else []
    for note in more:
        _say(note, sys.stderr)
    summary = _summary(table, training, replay.map, groups) | {"notes": [*table.notes, *more]}
    _say(json.dumps(summary, indent=2) if options.json else _in_words(summary), sys.stdout)


def _protect_inputs(options: Namespace) -> None:
    for target in (options.out / name for name in OUTPUTS):
        for source in filter(None, (options.file, options.labels)):
            if target.exists() and target.samefile(source):
                raise Refusal(f"--out would overwrite the input {source}. Choose another folder.")


def _read(options: Namespace) -> tables.Table:
    roles = {name: role for role in tables.ROLES for name in getattr(options, role)}
    choices = tables.Choices(
        sheet=options.sheet,
        missing_code=options.missing_code,
        row_width=options.row_width,
        header=options.header,
        decimal=options.decimal,
        scaling=options.scaling,
        roles=roles,
    )
    labels = (options.labels.read_bytes(), options.labels.name) if options.labels else None
    content = options.file.read_bytes()
    table = tables.read_table(content, options.file.name, choices, labels, limited=False)
    if table.columns:
        for name in roles:
            checks.one_of("column", name, [column.name for column in table.columns])
    return table


def _settings(options: Namespace, data: Dataset) -> Settings:
    texts = {name: getattr(options, name) for name in SETTINGS}
    given: dict[str, Any] = {
        name: SETTINGS[name].parse(text) for name, text in texts.items() if text is not None
    }
    if options.steps is not None:
        low, high = SETTINGS["time_constant"].bounds
        fitting = checks.whole("The number of steps", options.steps) / TIME_CONSTANTS_PER_RUN
        given.setdefault("time_constant", min(max(fitting, low), high))
    if "lattice" not in given:  # a size says which lattice is meant
        if given.keys() & {"rows", "columns"}:
            given["lattice"] = "grid"
        elif "length" in given:
            given["lattice"] = "ring" if data.kind == "points" else "chain"
        elif "edges" in given:
            given["lattice"] = "graph"
    return tables.suggest_settings(data, **given)


def _train(replay: Replay, steps: int) -> None:
    if compiled.repays_loading(steps, replay.run.weight_count):  # short stretches never ask
        compiled.load()
    stretch = max(1, steps // _PROGRESS_UPDATES)
    # Left to itself, tqdm draws nothing on a terminal that reports no size.
    columns, rows = shutil.get_terminal_size()
    with tqdm(
        total=steps, unit="step", leave=False, disable=None, ncols=columns - 1, nrows=rows
    ) as progress:
        while (left := steps - replay.map.step) > 0:
            replay.advance(min(stretch, left))
            progress.update(min(stretch, left))


def _write(
    options: Namespace, training: Run, som: somcore.Map, groups: Indices | None
) -> list[str]:
    """Write the outputs, and return notes on them."""
    from somlab.views import picture

    data, packed = training.data, saved.pack(saved.SavedRun((training,), som.step))
    contents = (
        tables.rows_csv(data, som, groups),
        tables.codebook_csv(data, som, groups),
        tables.codebook_cod(data, som),
        picture.run_png(training, som, options.clusters),
        packed,
    )
    for name, content in zip(OUTPUTS, contents, strict=True):
        (options.out / name).write_bytes(content)
    try:
        limits.check("bytes", len(packed), limits.SAVED_RUN_BYTES)
        saved.unpack(packed).check_limits()
    except Refusal as error:
        return [f"The page will not open {OUTPUTS[-1]}: {error}"]
    return []


def _summary(
    table: tables.Table, training: Run, som: somcore.Map, groups: Indices | None
) -> dict[str, Any]:
    data, settings = training.data, training.settings
    quantization, topographic = somcore.errors(som, data.inputs)
    summary = {
        "rows": len(data),
        "features": {
            column.name: {"min": column.low, "max": column.high, "missing": column.missing}
            for column in table.with_role("feature")
        },
        "labels": [column.name for column in table.with_role("label")],
        "ignored": {column.name: column.reason for column in table.with_role("ignore")},
        "scaling": data.scaling,
        "shape": som.shape,
        "steps": som.step,
        "settings": {name: it for name, it in vars(settings).items() if settings.matters(name)},
        "quantization_error": quantization,
        "topographic_error": topographic,
    }
    if data.kind == "points" and settings.lattice in ("ring", "chain"):
        summary["tour_length"] = somcore.tour_length(som, data.inputs, data.values)
    if groups is not None:
        rows = np.bincount(groups.ravel(), somcore.hits(som, data.inputs).ravel())
        summary["cluster_rows"] = rows.astype(int).tolist()
    return summary


def _in_words(summary: dict[str, Any]) -> str:
    shape = " x ".join(map(str, summary["shape"]))
    facts = {
        "Rows": f"{summary['rows']:,}",
        "Features": ", ".join(summary["features"]),
        "Missing cells": f"{sum(it['missing'] for it in summary['features'].values()):,}",
        "Labels": ", ".join(summary["labels"]),
        "Left out": ", ".join(summary["ignored"]),
        "Scaling": summary["scaling"],
        "Lattice": f"{summary['settings']['lattice']}, {shape} units",
        "Steps": f"{summary['steps']:,}",
    }
    for name in ("quantization_error", "topographic_error", "tour_length"):
        if name in summary:
            facts[name.replace("_", " ").capitalize()] = f"{summary[name]:.6g}"
    if "cluster_rows" in summary:
        facts["Rows per cluster"] = ", ".join(map(str, summary["cluster_rows"]))
    return "\n".join(f"{name:<20}{fact}" for name, fact in facts.items() if fact)


def _say(text: str, stream: TextIO) -> None:
    """A file's text may hold terminal codes, or letters that the console lacks."""
    text = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)
