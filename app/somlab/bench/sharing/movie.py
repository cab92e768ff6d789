"""A run as a GIF. A worker draws its scenes, the browser paints them, and a worker joins them."""

import io
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from somcore import Refusal
from somcore.helpers import limits
from somcore.runs import Replay, Run
from somcore.runs.yardstick import sample_rows
from somlab import views
from somlab.bench.streaming.encoding import Encoder
from somlab.runtime import progress
from somlab.views.snapshot import Backdrop, Display, Probe, Snapshot

POSSIBLE = find_spec("PIL") is not None  # Python in a browser has no Pillow

_FRAMES = 60
_MOST_PIXELS = 1000 * 1500  # of one frame
_PNG_START = b"\x89PNG\r\n\x1a\n"


def scenes(runs: Sequence[Run], step: int, display: Display, probe: Probe | None) -> bytes:
    """Encoded frames from step 0 to `step`. Early steps get more, since more happens in them."""
    replays = [Replay(run) for run in runs]
    backdrops = [
        Backdrop(it.run.data, it.map.lattice, sample_rows(*runs), display) for it in replays
    ]
    frames = []
    for at in np.unique(np.rint(np.linspace(0, 1, _FRAMES) ** 2 * step)).astype(int).tolist():
        snapshots = []
        for replay, backdrop in zip(replays, backdrops, strict=True):
            replay.advance(replay.run.step_at(at) - replay.map.step)
            snapshots.append(Snapshot(backdrop, replay.map, probe=probe))
        progress.report(at / max(step, 1))
        drawn = views.draw_all(display.views, snapshots)
        frames.append({"step": at, "scenes": [scene.as_plain_values() for scene in drawn]})
    return Encoder().encode(frames)


def gif(stills: bytes) -> bytes:
    """`stills` is one PNG file after another."""
    from PIL import Image

    files = stills.split(_PNG_START)[1:]
    if not files:
        raise Refusal("The browser painted no frame for the GIF.")
    limits.check("frames", len(files), _FRAMES)
    images = [Image.open(io.BytesIO(_PNG_START + file), formats=["PNG"]) for file in files]
    size = (max(it.width for it in images), max(it.height for it in images))
    limits.check("pixels in a frame", size[0] * size[1], _MOST_PIXELS)
    frames = [Image.new("RGB", size, "white") for _ in images]  # captions differ in length
    for frame, image in zip(frames, images, strict=True):
        frame.paste(image)
    buffer = io.BytesIO()
    durations = [*[100] * (len(frames) - 1), 2000]
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return buffer.getvalue()
