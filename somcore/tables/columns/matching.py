"""Giving a second file's columns the names, the roles and the classes of the first file's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from somcore import scoring
from somcore.checks import Refusal, counted, shown
from somcore.data.dataset import Conventions, Dataset
from somcore.tables.cells import numbers
from somcore.tables.cells.raw_table import SAMPLE_SIZE, RawTable, Row
from somcore.tables.choices import Choices, codes_of
from somcore.tables.columns.column import MOST_CATEGORIES, NO_CATEGORY, ColumnDraft, tidy
from somcore.tables.remarks import some

_NUMBERED = re.compile(r"column \d+")
_WHOLE = re.compile(r"([-+]?\d+)[.,]0*")
# Among fewer rows, most of the new ones may lie outside the learned ones by chance.
_FEWEST_NEW, _FEWEST_LEARNED = 5, 20


class FirstFile:
    """The columns of the data that a map learned."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        in_file = data.layout.columns if data.layout else ()
        self._conventions = data.layout.conventions if data.layout else Conventions()
        self.decimal = self._conventions.decimal
        self._numeric: dict[str, int] = {}  # column → its place among the features
        self._categories: dict[str, list[str]] = {}
        for at, feature in enumerate(data.features):
            column, equals, category = feature.partition("=")
            if equals and feature not in in_file and _are_flags(data.values[:, at]):
                self._categories.setdefault(column, []).append(category)
            else:
                self._numeric[feature] = at
        self._features = [*self._numeric, *self._categories]
        self.columns = list(in_file or [*self._features, *data.labels])

    def has_header(self, rows: list[Row]) -> bool | None:
        """A header repeats the first file's names. None if the rows leave it open."""
        names = {name.casefold() for name in self.columns}
        for row in rows:
            if 2 * len(names & {tidy(cell).casefold() for cell in row}) > len(row):
                return True if row is rows[0] else None
        has_all_numbers = 0 < len(self._numeric) <= sum(map(numbers.is_number, rows[0]))
        is_named = not all(map(_NUMBERED.fullmatch, self._features))
        return False if len(rows) == 1 or (is_named and has_all_numbers) else None

    def layouts(self) -> list[list[str]]:
        """The columns that a file without names may have, the likeliest first."""
        labels = [name for name in self.columns if name in self._data.labels]
        used = [name for name in self.columns if name in self._features or name in labels]
        features = [name for name in used if name not in labels]
        less_a_label = ([name for name in self.columns if name != label] for label in labels)
        return [self.columns, used, features, *less_a_label]

    def headings(self, headings: Row, raw: RawTable) -> Row:
        """The second file's headings as the first file spells them, by name or else by place."""
        known = [*self.columns, *self._data.labels, *self._data.features]
        absent = {name.casefold(): name for name in known if name not in headings}
        named = [absent.pop(tidy(heading).casefold(), heading) for heading in headings]
        has_names = any(headings) and not all(map(_NUMBERED.fullmatch, self._features))
        return named if has_names else self._by_place(named, raw.rows[:SAMPLE_SIZE])

    def _by_place(self, headings: Row, rows: list[Row]) -> Row:
        columns = [[row[at] for row in rows if at < len(row)] for at in range(len(headings))]
        everywhere = range(len(columns))
        filled = [at for at in everywhere if any(columns[at])]
        numeric = [at for at in everywhere if any(map(numbers.is_number, columns[at]))]
        layouts = self.layouts()
        options = [(places, names) for places in (everywhere, filled) for names in layouts]
        options.append((numeric, [name for name in self.columns if name in self._features]))
        fitting = [dict(zip(*it, strict=True)) for it in options if len(it[0]) == len(it[1])]
        if not fitting:
            return headings
        best = fitting[0]
        if any(option != best for option in fitting):
            best = max(fitting, key=lambda it: sum(self._fit(it[at], columns[at]) for at in it))
        return [best.get(at, heading) for at, heading in enumerate(headings)]

    def _fit(self, name: str, cells: Row) -> int:
        """How many of the cells are like those of the first file's feature."""
        if name in self._categories:
            return sum(map(_spellings(self._categories[name]).__contains__, map(_key, cells)))
        if name not in self._numeric:
            return 0
        low, high = self._data.bounds[:, self._numeric[name]]
        margin = (high - low) / 4
        return sum(low - margin <= numbers.number(it, "both") <= high + margin for it in cells)

    def lend_values(self, drafts: list[ColumnDraft]) -> None:
        """A few new rows cannot tell what is usual in a column."""
        for draft in drafts:
            if draft.name in self._numeric:
                values = np.asarray(self._data.values[:, self._numeric[draft.name]])
                draft.learned = values[~np.isnan(values)]

    def assign_roles(self, drafts: list[ColumnDraft], raw: RawTable) -> None:
        for draft in drafts:
            if draft.name in self._categories:
                self._code_categories(draft, raw)
            elif draft.name in self._data.features and all(map(numbers.is_truth, draft.cells)):
                draft.values = np.array([numbers.TRUTHS[cell.lower()] for cell in draft.cells])
                draft.role, draft.strays = "feature", []
            elif draft.name in self._data.features and (draft.known.size or not draft.strays):
                draft.role = "feature"

    def compare_units(self, drafts: list[ColumnDraft], raw: RawTable) -> None:
        """Point out numbers that seem to be in another unit, and refuse those that say so."""
        apart = []
        for draft in (it for it in drafts if it.known.size and it.learned.size):
            name, new, learned = shown(draft.name), draft.known, draft.learned
            is_apart = not learned.min() <= np.median(new) <= learned.max()
            unit = self._conventions.units.get(draft.name)
            if draft.unit and unit and draft.unit.casefold() != unit.casefold():
                text = f"{name} is in {shown(draft.unit)}, but the map learned it in {shown(unit)}."
                if is_apart:  # otherwise it may be another spelling, as kgs is
                    raise Refusal(f"{text} Convert the numbers, or write the same unit.")
                raw.note(f"{text} The numbers are not converted.")
            elif is_apart and len(new) >= _FEWEST_NEW and len(learned) >= _FEWEST_LEARNED:
                apart.append(f"{name} ({learned.min():g} to {learned.max():g})")
        if apart:
            raw.note(
                f"Most rows lie outside the values that the map learned in {some(apart)}. "
                "Check that both files use the same units."
            )

    def _code_categories(self, draft: ColumnDraft, raw: RawTable) -> None:
        draft.role, draft.categories = "feature", tuple(self._categories[draft.name])
        draft.strays, draft.notes, draft.questions = [], [], []
        texts = _respelled(draft.cells, draft.categories, NO_CATEGORY)
        indices = {category: at for at, category in enumerate(draft.categories)} | {"": np.nan}
        draft.values = np.array([indices.get(text, -1) for text in texts], float)
        if unknown := _unknown(texts, draft.categories):
            raw.note(
                f"The map learned no such category of {shown(draft.name)}, so these rows have 0 "
                f"for each that it knows: {unknown}."
            )

    def match_classes(
        self,
        drafts: list[ColumnDraft],
        attached: list[ColumnDraft],
        raw: RawTable,
        choices: Choices,
    ) -> None:
        """Spell each label as the first file does, and name those that it lacks."""
        labels, scored = self._data.labels, scoring.label_to_score(self._data)
        found = {draft.name: draft for draft in (*drafts, *attached) if draft.role == "label"}
        if scored and scored not in found:
            strangers = [draft for name, draft in found.items() if name not in labels]
            if stand_in := self._holder_of(labels[scored], strangers, attached):
                if stand_in.heading:
                    raw.note(f"{shown(stand_in.name)} is taken for {shown(scored)}.")
                stand_in.name, found[scored] = scored, stand_in
            else:
                raw.note(f"There is no column {shown(scored)} to check the map's answers against.")
        for name in filter(found.__contains__, labels):
            draft, codes = found[name], codes_of(choices.missing_code, name)
            draft.cells = _respelled(draft.cells, labels[name], codes)
            is_class = name == scored or scoring.has_classes(labels[name])
            if is_class and (unknown := _unknown(draft.cells, labels[name])):
                raw.note(
                    f"The map learned no such class of {shown(name)}, so it cannot name these "
                    f"rows right: {unknown}."
                )

    def _holder_of(
        self, classes: Sequence[str], strangers: list[ColumnDraft], attached: list[ColumnDraft]
    ) -> ColumnDraft | None:
        """A column under another name is known by its classes, or by being the one attached."""
        known = _spellings(classes)
        for draft in strangers:
            if 2 * sum(_key(cell) in known for cell in draft.cells) > len(draft.cells):
                return draft
        return attached[0] if len(attached) == 1 and attached[0] in strangers else None


def note_spellings(drafts: list[ColumnDraft], raw: RawTable) -> None:
    """Classes that differ only in their spelling stay apart, since A and a may be two classes."""
    for draft in drafts:
        is_category = draft.role == "feature" and draft.categories
        if not (is_category or (draft.role == "label" and draft.kind == "text")):
            continue
        different = dict.fromkeys(draft.cells)
        if len(different) > MOST_CATEGORIES:
            continue
        texts = dict.fromkeys(map(tidy, different))
        spellings = _spellings(texts)
        pairs = ((text, spellings[_key(text)]) for text in texts)
        twins = [f"{shown(one)} and {shown(other)}" for one, other in pairs if one != other]
        if twins and (is_category or 2 * len(texts) <= len(draft.cells)):
            raw.note(f"In {shown(draft.name)}, these count as different classes: {some(twins)}.")


def _are_flags(values: np.ndarray) -> bool:
    return bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def _key(text: str) -> str:
    """The same whatever the case or a closing period, and for 2 and 2.0."""
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else unicodedata.normalize("NFKC", tidy(text)).casefold().rstrip(".")


def _spellings(classes: Iterable[str]) -> dict[str, str]:
    return {_key(text): text for text in dict.fromkeys(classes)}


def _respelled(cells: Sequence[str], classes: Sequence[str], codes: Iterable[str]) -> list[str]:
    """A mark such as NA becomes "", unless the first file has it as a class."""
    exact, spellings = set(classes), dict.fromkeys([*numbers.MISSING, *map(_key, codes)], "")
    spellings |= _spellings(classes)
    respelled = {it: it if it in exact else spellings.get(_key(it), tidy(it)) for it in set(cells)}
    return [respelled[cell] for cell in cells]


def _unknown(texts: Sequence[str], classes: Sequence[str]) -> str:
    """Such as "'north' (3 rows)"."""
    known = {"", *classes}
    counts = Counter(text for text in texts if text not in known)
    return some([f"{shown(text)} ({counted(n, 'row')})" for text, n in counts.most_common()])
