"""The row of tasks, and what Outliers, Explore and Compare add to a map."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest

import somlab
from somcore import Map, Parameters
from somcore.catalog import CATALOG
from somlab import views
from somlab.cli import main
from somlab.views.drawing import palette

IRIS = "page=lab&net=iris&seed=1&step=5000"


def offered(tab):
    return re.findall(r'data-value="(\w+)"', tab.page.tasks.names.html)


def scenes(tab):
    return tab.page.console.reporter.draw()


def homes():
    values = np.random.default_rng(0).normal(10, 1, (80, 3)).round(2)
    values[5, 1] = 19
    table = pd.DataFrame(values, columns=["area", "rooms", "age"])
    return table.assign(price=(table.area * 100).round(1))


def with_homes(session):
    tab = session("page=lab")
    tab.tell("own", "file", "homes.csv", homes().to_csv(index=False, sep=";", decimal=",").encode())
    tab.tell("own", "role", "3", "label")
    tab.set("seed", "1")
    tab.tell("advice", "finish")
    return tab


def test_only_a_first_visit_opens_on_other_views(session):
    assert session("page=lab").bench.display.views == ("hits", "profiles")
    assert session("page=lab&net=iris").bench.display.views == ("space", "hits")


def test_a_task_is_made_when_opened_and_kept_by_the_address(session):
    tab = session(IRIS)
    assert list(tab.page.tasks.made) == ["watch"]
    assert "task" not in tab.address
    tab.send(tab.page.tasks.names, "open", "score")
    assert list(tab.page.tasks.made) == ["watch", "score"]
    reloaded = session(tab.address, tab.storage)
    assert (reloaded.page.tasks.current, reloaded.warnings) == ("score", [])
    assert "Accuracy" in reloaded.widget("score").html
    reloaded.navigate(IRIS)
    assert (reloaded.page.tasks.current, reloaded.bench.step) == ("watch", 5000)


def test_a_task_waits_while_the_data_does_not_suit_it(session):
    tab = session("page=lab&task=score")
    tab.set("source", "photo")
    assert (tab.page.tasks.current, "score" in offered(tab)) == ("watch", False)
    tab.set("source", "wine")
    assert tab.page.tasks.current == "score"


def test_an_unknown_task_is_named_and_the_rest_of_the_link_holds(session):
    tab = session(f"{IRIS}&task=sing")
    assert (tab.page.tasks.current, tab.bench.step) == ("watch", 5000)
    assert "“task” was left out" in tab.warnings[0]


@pytest.mark.parametrize(
    ("hide", "left"),
    [("more", ["watch", "data", "download"]), ("more,share,data", ["watch"])],
)
def test_a_link_that_hides_controls_hides_their_tasks(session, hide, left):
    tab = session(f"{IRIS}&hide={hide}&task=compare")
    assert (offered(tab), tab.page.tasks.current) == (left, "watch")
    assert "Rows" not in tab.widget("size").html
    tab.download("rows.csv")
    assert not tab.downloads


def test_one_click_compares_two_radii(session):
    tab = session("page=lab&net=iris&seed=1&task=compare")
    tab.tell("comparison", "try", "distance_factor")
    first, second = (run.settings for run in tab.bench.runs)
    assert (second.differences(first), tab.bench.steps) == ({"distance_factor": 0.5}, [5000] * 2)


def described_clusters(tab):
    """A row for each cluster: its size, and then its means."""
    lines = [
        re.findall(r"<td>([\d.,]+)</td>", it) for it in tab.widget("clusters").html.split("<tr>")
    ]
    return np.array([[it.replace(",", "") for it in line] for line in lines if line], float).T


def test_clusters_are_described_without_any_label(session):
    tab = session("page=lab&task=clusters")
    tab.tell("own", "file", "t.csv", b"a,b\n1,10\n2,12\n3,14\n21,50\n23,54\n")
    tab.open_task("clusters")
    tab.tell("clusters", "count", "2")
    tab.tell("clusters", "finish")
    assert sorted(described_clusters(tab).tolist()) == [[2, 22, 52], [3, 2, 12]]


def test_the_last_of_wines_features_is_in_its_rows_and_in_its_clusters(session):
    tab = session("page=lab&net=wine&seed=1&step=500&clusters=3&task=clusters")
    sizes, *_, proline = described_clusters(tab).T
    assert sizes @ proline / 178 == pytest.approx(746.9, abs=1)
    assert "proline 1 A 14.23" in tab.open_task("data").words("first rows")
    tab.set("source", "digits")
    assert "and 48 more" in tab.words("first rows")


def test_the_list_the_marks_the_file_and_the_command_name_the_same_outliers(session, tmp_path):
    tab = with_homes(session)
    tab.open_task("outliers")
    html = tab.widget("outliers").html
    listed = [int(it) for it in re.findall(r'data-do="row" data-value="(\d+)"', html)]
    assert (listed[0], "rooms = 19" in html) == (7, True)
    assert "outliers=1" in tab.address

    tab.set("first", "space")
    space = scenes(tab)[0]
    assert {*map(tuple, space.marks[-1].xy)} == {tuple(space.inputs[row - 2]) for row in listed}

    tab.download("rows.csv")
    content = tab.downloads.popitem()[1]
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [int(row["row"]) for row in rows if row["outlier"]] == sorted(listed)
    tab.download("save")
    (tmp_path / "a.somrun").write_bytes(tab.downloads.popitem()[1])
    assert main(["train", str(tmp_path / "a.somrun"), "--out", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out/rows.csv").read_bytes() == content


def test_an_outlier_is_listed_with_its_id_beside_its_class(session):
    table = homes().drop(columns="price").assign(kind=["flat", "house"] * 40, id=range(1001, 1081))
    tab = session("page=lab")
    tab.tell("own", "file", "homes.csv", table.to_csv(index=False).encode())
    tab.set("seed", "1")
    tab.tell("advice", "finish")
    tab.open_task("outliers")
    cells = re.findall(r"<td>([^<]*)</td>", tab.widget("outliers").html)
    assert cells[:3] == ["house", "1006", "rooms = 19"]


def test_the_clusters_count_every_row_as_the_file_does_though_some_are_held_out(session):
    tab = session(f"{IRIS}&clusters=3&held_out=0.2&task=clusters")
    tab.download("rows.csv")
    lengths = pd.read_csv(io.BytesIO(tab.downloads.popitem()[1])).groupby("cluster")
    expected = lengths["sepal length (cm)"].agg(["size", "mean"]).to_numpy()
    assert "over all 150 rows" in tab.words("clusters")
    assert described_clusters(tab)[:, :2] == pytest.approx(expected, abs=0.005)


def test_the_menu_of_files_gives_the_one_that_it_shows(session):
    tab = session(f"{IRIS}&task=download")
    tab.tell("downloads", "chosen file")
    assert tab.downloads.popitem()[0].endswith("-codebook.csv")
    tab.tell("downloads", "choose", "rows.dat")
    tab.press("Step")
    assert '<option value="rows.dat" selected>' in tab.widget("downloads").html
    tab.tell("downloads", "chosen file")
    assert tab.downloads.popitem()[0].endswith("-rows.dat")


@pytest.mark.parametrize("net", ["digits", "photo", "cities", "color&method=k-means"])
def test_outliers_are_marked_over_any_view(session, net):
    tab = session(f"page=lab&net={net}&seed=1&step=5&outliers=1")
    for view in views.offered(*tab.bench.backdrops):
        tab.set("first", view)
        assert scenes(tab)[0].caption.endswith("Red rings mark outliers.")


def test_units_are_shaded_by_a_column_and_a_reload_keeps_that(session):
    tab = with_homes(session)
    tab.set("shade", "price")
    tab = session(tab.address, tab.storage)
    assert tab.bench.display.views[1] == "means"
    bench, scene = tab.bench, scenes(tab)[1]
    rows, w = np.asarray(bench.data.inputs), bench.history.map.w
    means = homes().price.groupby(((rows[:, :, None] - w) ** 2).sum(axis=1).argmin(axis=1)).mean()
    rgb = scene.marks[0].rgb
    assert (rgb[[means.idxmin(), means.idxmax()]] == palette.HEAT[[0, -1]]).all()
    assert (np.delete(rgb, means.index, axis=0) == palette.EMPTY).all()


def test_plot_shades_by_a_frames_column_and_marks_outliers():
    table = homes()
    features = table[["area", "rooms", "age"]]
    som = Map(Parameters(shape=(1, 1), dimension=3))
    plot = somlab.plot(som, features, shade=table.price, outliers=True)
    words = " ".join(title.text.text for title in plot.below)
    assert "The mean price" in words
    assert "Red rings" in words
    (bar,) = plot.right
    assert bar.major_label_overrides[0] == f"{table.price.mean():,.0f}"


def test_a_fan_spans_each_features_range(session):
    tab = session("page=lab&net=iris&rows=1&columns=2&views=profiles")
    data = CATALOG["iris"].load(0)
    low, high = data.inputs.min(axis=0), data.inputs.max(axis=0)
    tab.bench.history.map.neurons = [[low, [high[0], low[1], high[2], (low[3] + high[3]) / 2]]]
    (scene,) = scenes(tab)
    radii = scene.marks[-1].spans[:, 0]
    assert (radii - radii.min()) / np.ptp(radii) == pytest.approx([0, 0, 0, 0, 1, 0, 1, 0.5])
    assert [name for _, name in scene.legend] == list(data.features)


@pytest.mark.parametrize("size", ["rows=60&columns=60", "rows=1&columns=100", "lattice=ring"])
def test_profiles_of_a_large_map_stay_few_enough_to_draw(session, size):
    (scene,) = scenes(session(f"page=lab&net=digits&{size}&views=profiles"))
    assert 64 <= len(scene.marks[-1].xy) <= 4000


@pytest.mark.parametrize("text", ["5.1, , 1.4, 0.2", "5.1 ? 1.4 0.2", "5,1; NA; 1,4; 0,2"])
def test_a_typed_row_may_lack_a_value(session, text):
    tab = session(f"{IRIS}&task=score")
    tab.tell("score", "type", text)
    assert 'value="5.1, ?, 1.4, 0.2"' in tab.widget("score").html
    assert "names it <b>setosa" in tab.widget("score").html
