"""What Python encodes, the browser decodes: random frames, straight through both halves."""

import random

import numpy as np
import pytest

from somlab.bench.streaming.encoding import Encoder

DECODE = """async (messages) => {
  const {decode} = await import("/bench/streaming/decoding.js")
  const plain = (_, it) =>
    ArrayBuffer.isView(it) ? {type: it.constructor.name, shape: it.shape, numbers: [...it]} : it
  const frames = []
  for (const bytes of messages) frames.push(...await decode(Uint8Array.from(bytes), frames.at(-1)))
  return JSON.parse(JSON.stringify(frames, plain))
}"""
TYPES = {"f": "Float32Array", "i": "Int32Array", "u": "Uint32Array"}


def random_value(chance, depth, earlier):
    numbers = np.random.default_rng(chance.randrange(10**6))
    shape = chance.choice([(0,), (1,), (7,), (3, 2), (2, 3)])
    makers = [
        lambda: chance.choice([None, True, 1, 0, 1.5, "", "犬\n", (), ("a", ("b", 2))]),
        lambda: numbers.normal(size=shape).astype(np.float32),
        lambda: numbers.integers(-(2**31), 2**31, shape),
        lambda: numbers.integers(2**32, size=shape, dtype=np.uint32),
        lambda: numbers.integers(256, size=shape, dtype=np.uint8),
        lambda: chance.choice(earlier),  # marks share arrays
    ]
    if depth:
        keys = chance.sample("abcd", chance.randrange(5))
        makers += [lambda: [random_value(chance, depth - 1, earlier) for _ in keys]] * 2
        makers += [lambda: {key: random_value(chance, depth - 1, earlier) for key in keys}] * 2
    earlier.append(chance.choice(makers)())
    return earlier[-1]


def changed(value, chance, earlier):
    if chance.random() < 0.2:
        return random_value(chance, 2, earlier)
    if isinstance(value, dict):
        return {key: changed(part, chance, earlier) for key, part in value.items()}
    if isinstance(value, list):
        return [changed(part, chance, earlier) for part in value if chance.random() < 0.9]
    return value[::-1] if isinstance(value, np.ndarray) and chance.random() < 0.5 else value


def plain(value):
    if isinstance(value, np.ndarray):
        numbers = value.ravel().tolist()
        kind = "Uint8Array" if value.dtype == np.uint8 else TYPES[value.dtype.kind]
        return {"type": kind, "shape": list(value.shape), "numbers": numbers}
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    return [*map(plain, value)] if isinstance(value, list | tuple) else value


@pytest.mark.parametrize("seed", range(5))
def test_every_frame_arrives_as_it_was_sent(scripts, seed):
    chance, earlier = random.Random(seed), [0]
    frames = [{key: random_value(chance, 3, earlier) for key in "wxyz"}]
    for _ in range(119):
        frames.append({key: changed(part, chance, earlier) for key, part in frames[-1].items()})
    encoder = Encoder()
    messages = [list(encoder.encode(frames[at : at + 4])) for at in range(0, len(frames), 4)]
    assert scripts.evaluate(DECODE, messages) == plain(frames)
