import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import label as regions
from scipy.spatial import Voronoi
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image
from sklearn.metrics import confusion_matrix, v_measure_score
from sklearn.neighbors import KNeighborsClassifier

import somcore
from somcore import Refusal, scoring, tables
from somcore.catalog import CATALOG
from somcore.data import photos
from somcore.measures import repainting, voronoi
from somcore.runs import Edit, Run, map_at, saved
from somcore.runs.script import script
from somcore.runs.sweeps import Grid
from somcore.tables import new_rows


def held_out(name, seed=0, **changes):
    run = CATALOG[name].run(seed)
    return Run(run.data.holding_out(0.2), replace(run.settings, **changes))


def test_the_measures_are_scikit_learns():
    for seed in range(8):
        true, given = np.random.default_rng(seed).integers(2 + seed, size=(2, 200)).astype(str)
        table = scoring.Confusion.of(true.tolist(), given.tolist())
        assert table.counts.tolist() == confusion_matrix(true, given).tolist()
        assert table.accuracy == np.mean(true == given)
        assert table.v_measure == pytest.approx(v_measure_score(true, given))
    assert scoring.Confusion.of([*"aabbb", ""], "111222").purity == 4 / 5


@pytest.mark.parametrize("changes", [{}, {"start": "pca"}, {"rule": "batch"}])
def test_held_out_rows_touch_neither_the_map_nor_the_scaling(changes):
    run = held_out("iris", **changes)
    values = run.data.values.copy()
    values[run.data.testing] *= 100
    spoiled = replace(run, data=replace(run.data, values=values))
    assert len(run.data.testing) == 30
    assert np.array_equal(map_at(run, 50).w, map_at(spoiled, 50).w)


def test_a_script_and_a_saved_run_keep_the_hold_out():
    run = held_out("iris")
    run = replace(run, edits=(Edit(5, "input", int(run.data.training[-1])),))
    exec(script(run, 20), names := {})
    (opened,) = saved.unpack(saved.pack(saved.SavedRun((run,), 20))).runs
    assert np.array_equal(names["som"].w, map_at(opened, 20).w)
    with pytest.raises(Refusal, match="held out"):
        run.edited(5, "input", int(run.data.testing[0]))


def test_a_fine_map_names_held_out_digits_after_its_nearest_labeled_unit():
    run = held_out("digits", rows=20, columns=20)
    data, som = run.data, map_at(run, 10_000)
    placed, digits = scoring.place(som, data, "digit"), np.array(data.labels["digit"])
    found = somcore.labels_per_unit(som, data.training_inputs, digits[data.training])
    units = [som.neuron(unit) for unit in found]
    names = [max(sorted(counts), key=counts.get) for counts in found.values()]
    nearest = KNeighborsClassifier(1).fit(units, names).predict(data.inputs[data.testing])
    assert placed.given == nearest.tolist()
    assert placed.confusion.accuracy >= 0.95


def second(first, text):
    data = tables.read_table(first.encode(), "a.csv").dataset()
    return new_rows.matched(data, new_rows.read_like(data, text.encode(), "b", tables.Choices()))


def test_a_second_file_is_matched_by_name_or_without_names_by_place():
    first = "kind,a,b\nx,1.5,20\ny,2.5,10\nx,4,35\n"
    rows = second(first, "b,extra,kind,a\n7,1,y,0.5\n")
    assert (rows.values.tolist(), rows.labels) == ([[0.5, 7]], {"kind": ("y",), "extra": ("1",)})
    assert second("x,1.5,20\ny,2.5,10\nx,4,35\n", "3.5,4\n5.5,9\n").values[1].tolist() == [5.5, 9]
    with pytest.raises(Refusal, match="column 'b'"):
        second(first, "a,c\n1.5,2\n3,4\n")


NAMED = "kind,a,b\n" + "x,1.5,20\ny,2.5,10\nx,4,35\n" * 2


@pytest.mark.parametrize(
    ("first", "text", "label"),
    [
        (NAMED, "B,Kind,A\n7,y,0.5\n", "y"),
        (NAMED, "b,class,a\n7,y,0.5\n", "y"),
        (NAMED, "b,town,a\n7,Ely,0.5\n", None),
        (NAMED, "0.5,7\n", None),
        (NAMED.partition("\n")[2], "kind,a,b\ny,0.5,7\n", "y"),
    ],
)
def test_a_second_file_may_name_its_columns_otherwise(first, text, label):
    data = tables.read_table(first.encode(), "a.csv").dataset()
    table = new_rows.read_like(data, text.encode(), "b", tables.Choices())
    rows = new_rows.matched(data, table)
    assert rows.values.tolist() == [[0.5, 7]]
    assert rows.labels.get(*data.labels, [None])[0] == label
    assert any("no column 'kind'" in note for note in table.notes) == (label is None)


def test_pixels_are_pictures_and_spectra_are_not():
    def kind(values):
        text = "\n".join(",".join(f"{it:g}" for it in row) for row in values)
        names = ",".join(f"p{at}" for at in range(64))
        return tables.read_table(f"{names}\n{text}".encode(), "t.csv").dataset().kind

    noise = np.random.default_rng(0).random((30, 64))
    assert kind(CATALOG["digits"].load(0).values[:30]) == "pictures"
    assert kind(noise) == kind(noise.cumsum(axis=1)) == "table"


@pytest.mark.parametrize("is_own", [False, True])
def test_sixteen_colors_come_within_a_decibel_of_k_means(is_own):
    run = CATALOG["photo"].run(1)
    if is_own:  # mostly dark, with a rare color far from the rest
        flower = load_sample_image("flower.jpg")[::3, ::3].copy()
        flower[:15, :30] = (255, 0, 0)
        data = photos.dataset("", flower)
        run = Run(data, tables.suggest_settings(data, seed=1))
    pixels = photos.pixels_of(run.data)
    result = repainting.repaint(map_at(run, run.settings.duration), run.data, pixels)
    written = np.asarray(Image.open(io.BytesIO(result.png())).convert("RGB"), float)
    assert result.psnr == pytest.approx(10 * np.log10(255**2 / np.mean((written - pixels) ** 2)))
    best = KMeans(16, n_init=1, random_state=0).fit(run.data.inputs)
    assert result.psnr > 10 * np.log10(pixels.size / best.inertia_) - 1


def test_a_photo_is_read_right_way_up_and_on_white():
    image, exif = Image.new("RGBA", (3, 2)), Image.Exif()
    image.putpixel((0, 0), (255, 0, 0, 255))
    exif[0x0112] = 6  # to be turned clockwise
    image.save(file := io.BytesIO(), "PNG", exif=exif)
    pixels = photos.read_pixels(file.getvalue())
    assert (pixels.shape, pixels[0].tolist()) == ((3, 2, 3), [[255, 255, 255], [255, 0, 0]])
    for damaged in (file.getvalue()[:60], b"P6 3 2 255\nabc"):
        with pytest.raises(Refusal, match="cut short"):
            photos.read_pixels(damaged)


@pytest.mark.parametrize("seed", range(5))
def test_nouns_verbs_and_adverbs_each_find_one_region(seed):
    run = CATALOG["words"].run(seed)
    som = map_at(run, 5000)
    parts = np.array(run.data.labels["part of speech"])[somcore.nearest_inputs(som, run.data)]

    assert [regions(parts == it, np.ones((3, 3)))[1] for it in ("noun", "verb", "adverb")] == [
        1
    ] * 3


def test_voronoi_borders_are_scipys():

    def length(units):
        starts, ends, _ = voronoi.exact_borders(units, np.full(2, -1e4), np.full(2, 1e4))
        lengths = np.hypot(*(ends - starts).T)
        return lengths[lengths < 1000].sum()

    for units in (np.random.default_rng(0).random((60, 2)), np.indices((4, 5)).reshape(2, -1).T):
        cells = Voronoi(units)
        ends = cells.vertices[[it for it in cells.ridge_vertices if -1 not in it]]
        assert length(units * 1.0) == pytest.approx(np.hypot(*(ends[:, 0] - ends[:, 1]).T).sum())
    assert length(np.zeros((3, 2))) == 0


def test_sampled_borders_lie_where_two_units_tie():
    units = np.array([(0.2, 0.3), (0.8, 0.6)])
    borders, _ = voronoi.sampled_borders("manhattan", units, np.zeros(2), np.ones(2))
    places = np.vstack([borders.starts, borders.ends])
    first, second = (np.abs(places - unit).sum(axis=1) for unit in units)
    assert len(places) > 100
    assert np.abs(first - second).max() < 0.03


def test_a_grid_is_spelled_and_refused():
    text = "distance_factor:1,2.5:10,20:fitted"
    assert Grid.typed("distance_factor", "1, 2.5", "20 10", True).spell() == text
    assert Grid.parse(text) == Grid("distance_factor", (1, 2.5), (10, 20), True)
    for bad in ("seed", "edges:A:1", "seed:1:1,000", "seed::5", "seed:1,2,3,4,5,6,7:1"):
        with pytest.raises(Refusal):
            Grid.parse(bad)


@pytest.mark.parametrize("count", [1, 2, 9, 60])
def test_voronoi_cells_cover_the_box_and_hold_the_places_that_their_units_win(count):
    chance, low, high = np.random.default_rng(count), np.zeros(2), np.ones(2)
    scattered = chance.uniform(-0.3, 1.3, (count, 2))  # some lie outside the box
    for units in (scattered, (4 * scattered).round() / 4, scattered * (1, 0) + (0, 0.5)):
        corners, owners = voronoi.corners(units, voronoi.exact_borders(units, low, high), low, high)
        distances = np.linalg.norm(corners[:, None] - units, axis=2)
        assert distances[np.arange(len(owners)), owners] == pytest.approx(distances.min(axis=1))
        cells = (corners[owners == unit].T for unit in set(owners))
        areas = [(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in cells]
        assert sum(areas) == pytest.approx(1)


@pytest.mark.parametrize("method", ["som", "k-means", "lvq"])
def test_a_map_never_sees_the_rows_that_a_dataset_holds_out(method):
    data = CATALOG["iris"].load(0).holding_out(0.4)
    rows, species = np.array(data.inputs)[data.training], np.array(data.labels["species"])
    classes, labels = (
        (np.unique(species), species[data.training]) if method == "lvq" else ((), None)
    )
    parameters = somcore.Parameters((3,), 4, method=method, classes=classes)
    som, blind = somcore.Map(parameters), somcore.Map(parameters)
    som.start_from(data)
    som.train(data, 200)
    blind.start_from(rows, labels=labels)
    blind.train(rows, 200, labels)
    assert som.neurons.tolist() == blind.neurons.tolist()
    if method == "k-means":
        assert somcore.has_converged(som, data)
        assert len(som.learn_batch(data).inputs) == 90
        with pytest.raises(ValueError, match="whole numbers"):
            som.learn_batch(data, [0.5] * 90)
