"""What a photo adds to the Lab: the size of its palette, and how close the result comes."""

from somcore import checks
from somcore.tables import suggest_settings
from somlab.bench.sharing.figures import Row
from somlab.bench.state import Bench
from somlab.lab import length
from somlab.views.photo import result

_SIZES = (2, 4, 8, 16, 32, 64, 128, 256)
_FITTED = ("lattice", "length", "learning_factor", "distance_factor", "time_constant")


def palette_sizes(bench: Bench) -> dict[int, str]:
    """A menu's entries. None unless the data is a photo and the map has a lattice."""
    if not (bench.data.photo_width and bench.settings.learning_method.has_lattice):
        return {}
    sizes = sorted({*_SIZES, bench.history.map.lattice.size})
    return {size: checks.counted(size, "color") for size in sizes}


def resize_palette(bench: Bench, colors: int) -> None:
    step = bench.destination
    count = checks.whole("The number of colors", colors, 1, _SIZES[-1])
    fitted = suggest_settings(bench.data, length=count, rule=bench.settings.rule)
    bench.restart(**{name: getattr(fitted, name) for name in _FITTED})
    if step:
        length.train_to_the_end(bench)


def measures(bench: Bench) -> list[Row]:
    """For the report."""
    if not bench.data.photo_width:
        return []
    return [("PSNR", [f"{result(it).psnr:.2f} dB" for it in bench.snapshots()])]
