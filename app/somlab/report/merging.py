"""Making one entry of two, which were made in different tabs or browsers."""

from typing import Any

_PREDICTION = ("prediction", "is_late", "is_provisional")


def both_texts(first: str, second: str, between: str = "\n\n") -> str:
    """One of them, if it holds all of the other."""
    if second.strip() in first:
        return first
    return second if first.strip() in second else first + between + second


def merged(own: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """What `own` has stands, but for a practiced step that `other` has got further with."""
    entry = other | own
    entry["words"] = both_texts(own.get("words", ""), other.get("words", ""))
    # One that is on time was made before one that is late.
    is_first = not own.get("prediction") or (own.get("is_late") and not other.get("is_late"))
    if other.get("prediction") and is_first:
        entry |= {name: other[name] for name in _PREDICTION if name in other}
    if "noted" in own and "noted" in other:
        entry["noted"] = other["noted"] | own["noted"]
        for t in own["noted"].keys() & other["noted"].keys():
            entry["noted"][t] = _better_step(own["noted"][t], other["noted"][t])
    return entry


def _better_step(own: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    best = max(own, other, key=lambda step: (step["right"], not step.get("follows"), step["tries"]))
    return best if best["right"] else best | {"looked": own["looked"] or other["looked"]}
