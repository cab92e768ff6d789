"""What `somlab train` prints: a summary as plain values, and the same in words."""

from typing import Any

import numpy as np

import somcore
from somcore import checks, scoring
from somcore.checks import Indices
from somcore.measures import tours
from somcore.runs import Run
from somcore.runs.yardstick import Result, Yardstick
from somcore.tables.remarks import some

_WORST_LISTED, _FEATURES_LISTED = 5, 30


def of_map(
    run: Run, som: somcore.Map, groups: Indices | None, yardstick: Yardstick
) -> dict[str, Any]:
    data, settings = run.data, run.settings
    (errors,) = Result.of([run], [som], yardstick).errors
    summary = {
        "scaling": data.scaling,
        "shape": som.shape,
        "steps": som.step,
        "settings": {name: it for name, it in vars(settings).items() if settings.matters(name)},
        "quantization_error": errors.quantization,
        "topographic_error": errors.topographic if settings.learning_method.has_lattice else None,
    }
    if tours.is_line(som.lattice):
        summary |= _of_order(run, som)
    if groups is not None:
        won = somcore.winners(som, data.inputs)
        rows = np.bincount(groups.ravel()[won], minlength=groups.max() + 1)
        summary["cluster_rows"] = rows.tolist()
    return summary


def _of_order(run: Run, som: somcore.Map) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if (length := tours.length(som, run.data)) is not None:
        found["tour_length"] = length
    if names := tours.stop_names(run.data, som.lattice):
        found["order"] = tours.in_order(names, som, run.data)
    return found


def of_test(placed: scoring.Placement, label: str) -> dict[str, Any]:
    summary = {
        "rows": len(placed.numbers),
        "accuracy": None,
        "quantization_error": float(placed.distances.mean()),
        "worst_rows": placed.numbers[placed.worst(_WORST_LISTED)].tolist(),
    }
    if table := placed.confusion:
        counts = {"true": table.true, "given": table.given, "counts": table.counts.tolist()}
        summary |= {"label": label, "accuracy": table.accuracy, "confusion": counts}
        summary["confused_most"] = table.mistakes_in_words()
    return summary


def in_words(summary: dict[str, Any]) -> str:
    shape, settings = " x ".join(map(str, summary["shape"])), summary["settings"]
    size = {"Method": f"{settings['method']}, {shape} units"}
    if "lattice" in settings:
        size = {"Lattice": f"{settings['lattice']}, {shape} units"}
    facts = {
        "Rows": f"{summary['rows']:,}",
        "Features": some([*summary["features"]], _FEATURES_LISTED),
        "Missing cells": f"{sum(it['missing'] for it in summary['features'].values()):,}",
        "Labels": ", ".join(summary["labels"]),
        "Left out": ", ".join(summary["ignored"]),
        "Scaling": summary["scaling"],
        **size,
        "Steps": f"{summary['steps']:,}",
    }
    if "converged_at" in summary:
        at = summary["converged_at"]
        facts["Converged"] = "not yet" if at is None else f"after {checks.counted(at, 'step')}"
    for name in ("quantization_error", "topographic_error", "tour_length"):
        if summary.get(name) is not None:
            digits = 15 if summary[name].is_integer() else 6  # TSPLIB's tours, to the last digit
            facts[name.replace("_", " ").capitalize()] = f"{summary[name]:.{digits}g}"
    if "order" in summary and len(summary["order"]) <= tours.MOST_WRITTEN:
        facts["Order"] = ", ".join(summary["order"])
    if "cluster_rows" in summary:
        facts["Rows per cluster"] = ", ".join(map(str, summary["cluster_rows"]))
    if "purity" in summary:
        facts |= {"Purity": f"{summary['purity']:.1%}", "V-measure": f"{summary['v_measure']:.3f}"}
    if "psnr" in summary:
        facts["PSNR"] = "infinite" if summary["psnr"] is None else f"{summary['psnr']:.2f} dB"
    if "test" in summary:
        facts |= _test_in_words(summary["test"])
    return "\n".join(f"{name:<20}{fact}" for name, fact in facts.items() if fact)


def _test_in_words(test: dict[str, Any]) -> dict[str, str]:
    facts = {"Test rows": f"{test['rows']:,}", "Their error": f"{test['quantization_error']:.6g}"}
    if test["accuracy"] is not None:
        facts["Accuracy"] = f"{test['accuracy']:.1%}"
        facts["Confused most"] = test["confused_most"]
    return facts | {"Rows that fit worst": ", ".join(map(str, test["worst_rows"]))}
