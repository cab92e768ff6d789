"""What a student has of one experiment.

Their prediction, outcome and written answer live in the report's entry alone. A second part has
only where they were: the seed, the step, and whether they have seen any of the run.
"""

import re
from dataclasses import asdict
from typing import Any

from somlab.experiments.files import experiments, number_of, numbered_title
from somlab.experiments.outcome import Outcome
from somlab.experiments.prediction import Prediction
from somlab.report.entries import EXPERIMENT, Entries, Entry
from somlab.work.work import Work

ENTRY_PREFIX = f"report {EXPERIMENT} "
_EXCEPTION = "This seed is an exception. Usually: "


def has_changed(key: str, entry: Entry) -> bool:
    """Whether an entry answers a question that is no longer asked in that form."""
    experiment = experiments().get(entry.get("name", key))
    if experiment is None:
        return True
    if "edition" in entry:
        return bool(entry["edition"] != experiment.edition)
    # Release 0.2 kept no edition.
    is_offered = entry.get("prediction", "") in ("", *experiment.options)
    return entry.get("question", "").split() != experiment.question.split() or not is_offered


class Record:
    def __init__(self, name: str, work: Work, position_work: Work | None = None) -> None:
        """A visit keeps its seed and step in a `position_work` of its own."""
        self.name, self.experiment = name, experiments()[name]
        self._work, self._position_work = work, position_work or work
        self._entries = Entries(work)

    # The entry

    def _of_this_name(self) -> dict[str, Entry]:
        entries = self._entries.all(EXPERIMENT).items()
        return {key: entry for key, entry in entries if entry.get("name", key) == self.name}

    @property
    def key(self) -> str:
        """Each edition has an entry of its own."""
        found = (key for key, it in self._of_this_name().items() if not has_changed(key, it))
        return next(found, f"{self.name} {self.experiment.edition}")

    @property
    def box_name(self) -> str:
        """What the box for a written answer sends with its text."""
        return f"{EXPERIMENT} {self.key}"

    @property
    def _entry(self) -> Entry:
        return self._entries.get(EXPERIMENT, self.key)

    @property
    def has_earlier_edition(self) -> bool:
        return any(has_changed(key, entry) for key, entry in self._of_this_name().items())

    def _update(self, **values: Any) -> None:
        about = {
            "name": self.name,
            "edition": self.experiment.edition,
            "number": number_of(self.name),
            "title": numbered_title(self.name),
            "question": self.experiment.question,
        }
        blank = {} if self._entry else {"prediction": "", "is_late": False}
        self._entries.update(EXPERIMENT, self.key, **blank | about | values)

    @property
    def words(self) -> str:
        return str(self._entry.get("words", ""))

    def write(self, words: str) -> None:
        self._update(words=words)

    # The prediction

    @property
    def prediction(self) -> Prediction:
        entry, options = self._entry, self.experiment.options
        has_looked = "outcome" in entry or any(
            self._kept_position(work).get("has_looked")
            for work in (self._work, self._position_work)
        )
        if entry.get("prediction") not in options:
            return Prediction(has_looked=has_looked)
        option = options.index(entry["prediction"]) + 1
        return Prediction(option, not entry.get("is_provisional"), entry.get("is_late", False))

    def choose(self, option: int) -> None:
        """It can be changed until `look`, and no longer."""
        before = self.prediction
        if (after := before.choosing(option)) != before:
            self._update(
                prediction=self.experiment.options[option - 1],
                is_late=after.is_late,
                is_provisional=not after.stands,
            )
            self._announce()

    def look(self) -> None:
        """Some of the run has been seen."""
        self._update_position(has_looked=True)
        self.fix_prediction()

    def fix_prediction(self) -> None:
        if self._entry.get("is_provisional"):
            self._update(is_provisional=False)
            self._announce()

    def _announce(self) -> None:
        """The page and the room's question both show the prediction."""
        for work in {self._work, self._position_work}:
            work.tell_watchers([ENTRY_PREFIX + self.key])

    # The outcome

    @property
    def outcome(self) -> Outcome | None:
        entry = self._entry
        if "outcome" not in entry:
            return None
        if "seed" in entry:
            return Outcome(**{name: entry[name] for name in Outcome.__dataclass_fields__})
        # Release 0.2 kept the seed in words, and a sweep's shares with the position.
        seed = re.search(r"Seed (\d+), [\d,]+ steps\.$", entry["settings"])
        return Outcome(
            int(seed[1]) if seed else 0,
            self.experiment.steps,
            entry["headings"],
            entry["rows"],
            not entry["outcome"].startswith(_EXCEPTION),
            self._kept_position(self._work).get("shares", ()),
        )

    def keep_outcome(self, outcome: Outcome) -> None:
        experiment = self.experiment
        maps = [f"{name}: {side.label}." for name, side in zip("AB", experiment.maps, strict=False)]
        seeds = f"{experiment.sweep.seeds} seeds" if experiment.sweep else f"Seed {outcome.seed}"
        answer = experiment.options[experiment.answer - 1]
        self._update(
            **asdict(outcome),
            outcome=answer if outcome.came_true else _EXCEPTION + answer,
            settings=" ".join([*maps, f"{seeds}, {outcome.steps:,} steps."]),
        )

    # Where the student was

    def _kept_position(self, work: Work) -> dict[str, Any]:
        kept: dict[str, Any] = work.get(f"experiment {self.name}", {})
        if "expected" in kept:  # as release 0.2 put it
            has_looked = kept["expected"]["has_looked"]
            return {} if self.has_earlier_edition else kept | {"has_looked": has_looked}
        return kept if kept.get("edition") == self.experiment.edition else {}

    def _update_position(self, **values: Any) -> None:
        kept = self._kept_position(self._position_work) | values
        kept["edition"] = self.experiment.edition
        kept.pop("expected", None)
        self._position_work.put(f"experiment {self.name}", kept)

    def adopt_released_prediction(self) -> None:
        """Release 0.2 kept a link's prediction with the position until the run had ended."""
        kept = Prediction(**self._kept_position(self._position_work).get("expected", {}))
        if kept.stands and kept.option <= len(self.experiment.options) and not self._entry:
            self._update(prediction=self.experiment.options[kept.option - 1], is_late=kept.is_late)

    @property
    def position(self) -> tuple[int, int] | None:
        """The seed and the step. A restored report has only its outcome to tell them."""
        if "seed" in (kept := self._kept_position(self._position_work)):
            return kept["seed"], kept["step"]
        return (outcome.seed, outcome.steps) if (outcome := self.outcome) else None

    def keep_position(self, seed: int, step: int) -> None:
        self._update_position(seed=seed, step=step)
