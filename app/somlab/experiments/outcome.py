"""What one run of an experiment showed. It is measured once, at the experiment's last step."""

from collections.abc import Sequence
from dataclasses import dataclass

from somcore import Map
from somcore.runs import SETTINGS, map_at
from somlab.experiments.experiment import Experiment
from somlab.experiments.files import experiments
from somlab.experiments.measures import MEASURES
from somlab.templating import number


@dataclass(frozen=True)
class Outcome:
    seed: int
    steps: int
    headings: Sequence[str]
    rows: Sequence[tuple[str, Sequence[str]]]  # a title, and a number under each heading
    came_true: bool = True  # whether it bears out the experiment's answer
    shares: Sequence[float] = ()  # of a sweep: the untwisted nets at each value


def of_maps(experiment: Experiment, seed: int, maps: list[Map]) -> Outcome:
    measured = experiment.measured(experiment.runs(seed), maps)
    rows = tuple(
        (MEASURES[name].title, tuple(map(MEASURES[name].spell, values)))
        for name, values in measured.items()
    )
    return Outcome(seed, experiment.steps, ("A", "B"), rows, experiment.came_true(measured))


def of_replay(name: str, seed: int) -> Outcome:
    """A job, for when the maps on the page have jumped past the last step."""
    experiment = experiments()[name]
    maps = [map_at(run, experiment.steps) for run in experiment.runs(seed)]
    return of_maps(experiment, seed, maps)


def of_sweep(experiment: Experiment, shares: Sequence[float]) -> Outcome:
    assert experiment.sweep
    label = SETTINGS[experiment.sweep.setting].label
    rows = tuple(
        (f"{label} {number(value)}", (f"{share:.0%}",))
        for value, share in zip(experiment.sweep.values, shares, strict=True)
    )
    return Outcome(0, experiment.steps, ("Untwisted",), rows, shares=tuple(shares))
