"""Finding rows by their number or by what their labels say."""

import re
import unicodedata

from somcore.data import Dataset


def matching_rows(data: Dataset, text: str) -> list[int]:
    """The best match first. Of rows that share the matching label, only the first is listed."""
    wanted = _plain(text)
    ranked = []
    number = re.fullmatch(r"(?:row *)?([0-9]{1,9})", wanted)
    if number and (numbered := data.row_at(int(number[1]))) is not None:
        ranked.append((0, numbered))
    for labels in data.labels.values():
        first_rows: dict[str, int] = {}
        for row, label in enumerate(labels):
            first_rows.setdefault(label, row)
        for label, row in first_rows.items():
            if rank := _rank(_plain(label), wanted):
                ranked.append((rank, row))
    return list(dict.fromkeys(row for _, row in sorted(ranked)))


def _plain(text: str) -> str:
    """Without case and accents, and with the apostrophe that a keyboard has."""
    text = text.strip().casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).replace("’", "'")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _rank(label: str, wanted: str) -> int | None:
    if label == wanted:
        return 1
    if " " in label and label[0] == wanted[:1]:
        words = [word for word in label.split() if word not in ("of", "and", "the")]
        if wanted.replace(".", "") == "".join(word[0] for word in words):  # as UK or U.S.A.
            return 2
    if label.startswith(wanted):
        return 3
    return 4 if wanted in label else None
