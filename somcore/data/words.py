"""A word map after Ritter and Kohonen (1989): a word is known only by the company that it keeps."""

import itertools
from functools import cache

import numpy as np

from somcore.data.dataset import Dataset

_PEOPLE, _ANIMALS = "Ada Omar Mei", "fox goat owl"
_FOODS, _DRINKS, _THINGS = "rice plums soup", "tea milk", "maps poems"
_MANNERS, _TIMES = "slowly quietly gladly", "daily rarely"

#: A sentence takes one word from each of the three places of a pattern.
GRAMMAR = (
    (f"{_PEOPLE} {_ANIMALS}", "sleeps jumps waits", f"{_MANNERS} {_TIMES}"),
    (_PEOPLE, "sings writes", f"{_MANNERS} well badly"),
    (_PEOPLE, "cooks", f"{_FOODS} well badly {_TIMES}"),
    (f"{_PEOPLE} {_ANIMALS}", "eats", f"{_FOODS} {_MANNERS}"),
    (f"{_PEOPLE} {_ANIMALS}", "drinks", f"{_DRINKS} {_TIMES}"),
    (_PEOPLE, "buys sells", f"{_FOODS} {_DRINKS} {_THINGS}"),
    (_PEOPLE, "writes reads", _THINGS),
    (f"{_PEOPLE} {_ANIMALS}", "sees follows", f"{_PEOPLE} {_ANIMALS}"),
)
_NOUNS = f"{_PEOPLE} {_ANIMALS} {_FOODS} {_DRINKS} {_THINGS}".split()
_ADVERBS = f"{_MANNERS} {_TIMES} well badly".split()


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
    if word in _NOUNS:
        return "noun"
    return "adverb" if word in _ADVERBS else "verb"
