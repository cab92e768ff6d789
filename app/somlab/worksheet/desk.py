"""Everything that a visitor has typed or chosen on the Worksheet, in a form that can be kept."""

import json
from dataclasses import asdict, dataclass, field

from somcore.checks import Refusal
from somcore.exercises import PRESETS, Draft, preset

_FORMAT = 1
_CHOICES = {
    "panel": "question",
    "mode": "working",
    "example": PRESETS[0],  # a preset, "own", or "" for a file or a generated question
    "level": "easy",
    "seed": "",  # of the next new question
    "variants": "1",
    "variant_seed": "1",
    "step": "1",  # the one being practiced
}


@dataclass
class Desk:
    draft: Draft = field(default_factory=lambda: Draft.of(preset(PRESETS[0])))
    valid: Draft | None = None  # while the draft has a problem, the last one that had none
    own: Draft | None = None  # the visitor's edits, once another question has taken their place
    choices: dict[str, str] = field(default_factory=_CHOICES.copy)
    #: By step and cell, such as "1 distances 0" → "6.71".
    answers: dict[str, str] = field(default_factory=dict)

    def pack(self) -> bytes:
        return json.dumps({"format": _FORMAT, **asdict(self)}).encode()

    @classmethod
    def unpack(cls, content: bytes) -> "Desk":
        try:
            kept = json.loads(content)
            if kept.pop("format") != _FORMAT:
                raise ValueError
            parts = {
                name: {key: str(value) for key, value in part.items()}
                for name, part in kept.items()
                if part is not None
            }
            drafts = {name: Draft(**parts[name]) for name in ("valid", "own") if name in parts}
            choices = _CHOICES | parts["choices"]
            return cls(Draft(**parts["draft"]), **drafts, choices=choices, answers=parts["answers"])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Refusal("What this tab had kept of the Worksheet cannot be read.") from None
