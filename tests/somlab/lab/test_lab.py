import csv


def test_a_narrower_table_forgets_the_plane_that_it_lacks(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "wide.csv", table(30))
    tab.set("first", "planes")
    tab.set("features", "25")
    tab.tell("own", "file", "narrow.csv", table(4))
    assert (tab.bench.display.features, tab.warnings) == ("", [])


def test_a_refused_file_or_a_new_role_loses_no_choice(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(5))
    tab.set("scaling", "none")
    tab.set("rows", "3")
    tab.tell("own", "role", "0", "label")
    tab.tell("own", "file", "photo.png", b"\x89PNG\r\n\x1a\n\0\0\0")
    tab.tell("own", "back")
    tab.tell("own", "role", "1", "ignore")
    data = tab.bench.data
    assert (data.features, data.scaling, tab.bench.settings.rows) == (("c2", "c3", "c4"), "none", 3)


def test_after_a_reload_the_file_and_its_choices_can_still_be_changed(session, table):
    tab = session("page=lab")
    tab.tell("own", "file", "t.csv", table(5))
    tab.tell("own", "role", "0", "ignore")
    tab.tell("own", "labels", "names.txt", b"red\nblue\n" * 20)
    tab.tell("own", "file", "photo.png", b"\x89PNG\r\n\x1a\n\0\0\0")
    again = session(tab.address.replace("step=0", "step=7"), tab.storage)
    again.open_task("data")
    assert again.bench.step == 7
    again.tell("own", "role", "1", "ignore")
    assert again.bench.data.features == ("c2", "c3", "c4")
    assert [*again.bench.data.labels.values()] == [("red", "blue") * 20]


def test_a_kept_seed_holds_for_any_data(session, table):
    tab = session("page=lab&seed=5")
    tab.set("keep_seed", [True])
    tab.tell("own", "file", "t.csv", table(4))
    seeds = [tab.bench.settings.seed]
    for source in ("picked", "drawn", "wine"):
        tab.set("source", source)
        seeds.append(tab.bench.settings.seed)
    assert seeds == [5] * 4


def test_a_zero_probe_gives_way_to_the_cosine(session):
    tab = session("page=lab&net=animals")
    tab.tell("probe", "tick", "0", False)
    tab.set("metric", "cosine")
    assert (tab.overlays.probing.probe, tab.warnings) == (None, [])
    tab.tell("probe", "tick", "0", False)
    assert "zero vector" in tab.warnings[0]


def test_compared_maps_keep_the_same_inputs_after_a_branch(session):
    tab = session("page=lab&compare=1&edits=10:input:3&b.edits=10:input:3&step=5")
    tab.set("learning_factor", 0.5)
    assert [run.chosen_inputs for run in tab.bench.runs] == [{}, {}]


def test_saved_picked_colors_get_their_link_back(session):
    tab = session("page=lab&net=picked&colors=ff8000,0080ff")
    tab.tell("exports", "save")
    (content,) = tab.downloads.values()
    other = session("page=lab")
    other.tell("exports", "open", "x.somrun", content)
    assert "colors=ff8000,0080ff" in other.page.console.reporter.summary()["address"]


def test_comparing_keeps_the_run_and_hidden_settings_stay_as_the_teacher_set_them(session):
    tab = session(
        "page=lab&seed=9&learning_factor=0.5&time_constant=7&hide=learning_factor,seed&step=30"
    )
    tab.set("compare", [True])
    assert [history.step for history in tab.bench.histories] == [30, 30]
    tab.press("Defaults")
    tab.press("Reset")
    settings = tab.bench.settings
    assert (settings.seed, settings.learning_factor, settings.time_constant) == (9, 0.5, 1000)


def test_a_mexican_hat_that_flies_apart_says_so(session):
    tab = session("page=lab&seed=1&neighborhood=mexican-hat&step=600")
    assert "flying apart" in tab.page.console.reporter.summary()["status"]


def test_the_rows_of_a_tour_say_in_which_order_it_stops(session):
    tab = session("page=lab&net=cities&seed=1&step=5000")
    tab.download("rows.csv")
    tab.settle()
    (content,) = tab.downloads.values()
    rows = csv.DictReader(content.decode("utf-8-sig").splitlines())
    stop = {row["city"]: int(row["stop on the tour"]) for row in rows}
    assert sorted(stop.values()) == list(range(1, 34))
    assert abs(stop["Lisbon"] - stop["Madrid"]) in (1, 32)


def test_edges_with_a_slip_stay_in_their_box_to_be_mended(session):
    tab = session("page=lab&net=triangle&lattice=graph&edges=A-B&step=20")
    box = tab.widget("edges")
    tab.set("edges", "A-B-C, C-")
    tab.press("Step")
    assert (box.value, tab.bench.settings.edges, tab.bench.step) == ("A-B-C, C-", "A-B", 21)
    assert "not in use" in box.label
    tab.set("edges", "A-B-C, C-D")
    assert (box.label, tab.bench.history.map.lattice.size) == ("Edges", 4)


def test_labels_come_apart_in_a_zoomed_guess(session):
    tab = session("page=lab&net=all-animals&seed=1&step=500&views=labels&rows=3&columns=3")
    tab.press("Explain this step")

    def letter_size():
        marks = tab.page.console.reporter.frame()["scenes"][0]["marks"]
        return min(mark["text_font_size"] for mark in marks if mark["kind"] == "texts")

    whole = letter_size()
    tab.send(tab.page.console.channel, "zoom", 0, 4, [0, 0, 0.25, 0.25])
    assert letter_size() < whole
