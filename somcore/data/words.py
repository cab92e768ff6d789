"""A word map after Ritter and Kohonen (1989): a word is known only by the company that it keeps."""

import itertools
from functools import cache

import numpy as np

from somcore.data.dataset import Dataset

_PEOPLE, _ANIMALS, _FOODS = "Ada Omar Mei", "fox goat owl", "rice plums soup tea"
_MANNERS, _TIMES, _GRADES = "slowly quietly gladly", "daily rarely", "well badly"
_LIVING = f"{_PEOPLE} {_ANIMALS}"
_NOUNS, _ADVERBS = f"{_LIVING} {_FOODS}", f"{_MANNERS} {_TIMES} {_GRADES}"

#: A sentence takes one word from each of the three places of a pattern.
GRAMMAR = (
    (_LIVING, "sleeps jumps", _ADVERBS),
    (_PEOPLE, "sings writes", _ADVERBS),
    (_ANIMALS, "hides", f"{_MANNERS} {_GRADES}"),
    (_FOODS, "keeps travels", f"{_GRADES} {_TIMES} slowly"),
    (_LIVING, "eats", f"rice plums soup {_MANNERS}"),
    (_PEOPLE, "buys sells", f"{_FOODS} goat"),
    (_LIVING, "sees likes", _NOUNS),
    (_NOUNS, "pleases", _LIVING),
)


def sentences() -> list[tuple[str, ...]]:
    return [it for pattern in GRAMMAR for it in itertools.product(*map(str.split, pattern))]


@cache
def word_contexts() -> Dataset:
    """For each word, how often each word stands just before it, and how often just after it."""
    words = sorted({word for sentence in sentences() for word in sentence})
    pairs = np.zeros((len(words), len(words)))
    for sentence in sentences():
        for first, second in itertools.pairwise(sentence):
            pairs[words.index(first), words.index(second)] += 1
    counts = np.hstack([pairs.T, pairs])
    features = np.array([f"{side} {word}" for side in ("after", "before") for word in words])
    occurs = counts.any(axis=0)
    # With the roots of its shares, every word is a vector of length 1, however common it is.
    values = np.sqrt(counts / counts.sum(axis=1, keepdims=True))[:, occurs]
    labels = {"word": tuple(words), "part of speech": tuple(map(_part_of_speech, words))}
    return Dataset("Words", values, tuple(features[occurs].tolist()), labels)


def _part_of_speech(word: str) -> str:
    if word in _NOUNS.split():
        return "noun"
    return "adverb" if word in _ADVERBS.split() else "verb"
