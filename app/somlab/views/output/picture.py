"""A map as a PNG file, where there is no browser to paint it."""

import io
from dataclasses import replace

from PIL import Image

from somcore import Map
from somcore.runs import Run
from somcore.runs.yardstick import sample_rows
from somlab import views
from somlab.views import wording
from somlab.views.output.painting import paint
from somlab.views.snapshot import Backdrop, Display, Snapshot

_SIDE, _SMALL_SIDE = 1000, 380


def png(snapshot: Snapshot, names: tuple[str, ...], heading: str) -> bytes:
    snapshot = replace(snapshot, backdrop=replace(snapshot.backdrop, fine_print=True))
    buffer = io.BytesIO()
    paint(views.draw_all(names, [snapshot]), heading, _SIDE).save(buffer, "PNG")
    return buffer.getvalue()


def small_png(snapshot: Snapshot, names: tuple[str, ...]) -> bytes:
    """For a page that has one for each student of a class."""
    image, buffer = paint(views.draw_all(names, [snapshot]), "", _SMALL_SIDE), io.BytesIO()
    image.quantize(method=Image.Quantize.FASTOCTREE).save(buffer, "PNG")
    return buffer.getvalue()


def run_png(run: Run, som: Map, clusters: int = 0, label: str = "") -> bytes:
    """The views that suit the data best. Without `label`, the labels are those of a new upload."""
    backdrop = Backdrop(run.data, som.lattice, sample_rows(run))
    label = label or views.classes_for_codes(backdrop)
    backdrop = replace(backdrop, display=Display(label=label, clusters=clusters))
    heading = f"{wording.about([run])} Step {som.step:,}. {backdrop.sample_note}"
    return png(Snapshot(backdrop, som), views.first_choice(backdrop), heading)
