"""Maps as PNG and GIF files."""

import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from somcore import Map
from somcore.runs import Replay, Run
from somcore.runs.history import sample_rows
from somlab import views
from somlab.views.lettering import shortened
from somlab.views.painting import paint
from somlab.views.snapshot import Backdrop, Display, Snapshot

_PNG_SIDE, _GIF_SIDE = 1000, 420
_GIF_FRAMES = 60


def png(runs: Sequence[Run], maps: Sequence[Map], display: Display) -> bytes:
    """Where `display` names no views, those that suit the data best."""
    backdrops = [replace(it, fine_print=True) for it in _backdrops(runs, maps, display)]
    names = display.views or views.first_choice(backdrops[0])
    buffer = io.BytesIO()
    _picture(names, backdrops, maps, _PNG_SIDE).save(buffer, "PNG")
    return buffer.getvalue()


def gif(runs: Sequence[Run], step: int, display: Display) -> bytes:
    """The runs from step 0 to `step`. Early steps get more frames, since more happens in them."""
    replays = [Replay(run) for run in runs]
    maps = [replay.map for replay in replays]
    backdrops, frames = _backdrops(runs, maps, display), []
    for at in np.unique(np.rint(np.linspace(0, 1, _GIF_FRAMES) ** 2 * step)).astype(int).tolist():
        for replay in replays:
            replay.advance(at - replay.map.step)
        frames.append(_picture(display.views, backdrops, maps, _GIF_SIDE))
    buffer = io.BytesIO()
    durations = [*[100] * (len(frames) - 1), 2000]
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return buffer.getvalue()


def _backdrops(runs: Sequence[Run], maps: Sequence[Map], display: Display) -> list[Backdrop]:
    return [
        Backdrop(run.data, som.lattice, sample_rows(run), display)
        for run, som in zip(runs, maps, strict=True)
    ]


def _picture(
    names: Sequence[str], backdrops: Sequence[Backdrop], maps: Sequence[Map], side: int
) -> Image.Image:
    snapshots = [Snapshot(*both) for both in zip(backdrops, maps, strict=True)]
    title, note = shortened(backdrops[0].data.title, 30), backdrops[0].sample_note
    return paint(views.draw_all(names, snapshots), f"{title}, step {maps[0].step:,}. {note}", side)
