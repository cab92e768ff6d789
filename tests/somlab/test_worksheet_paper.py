import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from somcore.exercises import Solution, preset
from somlab.worksheet import answer_form, diagrams, paper
from somlab.worksheet.sheets import sheet

SIX = preset("six-nodes")


def test_the_sheet_and_the_key_hold_the_same_variants_and_only_the_key_has_answers():
    questions, key = (sheet(SIX, 3, 7, answers).decode() for answers in (False, True))
    given = [
        re.findall(r'<ul class="named-weights">.*?</dl>', html, re.S) for html in (questions, key)
    ]
    assert given[0] == given[1]
    assert len(set(given[0])) == 3
    assert key.count('class="node winner"') == key.count("<svg") == questions.count("<svg") == 6
    assert "= (−1, −3.25)" in key
    assert not re.search(
        '3.25|so . wins|node winner|class="arrow"', questions.partition("<body>")[2]
    )


@pytest.mark.parametrize("answers", [False, True])
def test_sheets_need_no_other_file_and_keep_text_as_text(answers):
    name = '"><script>{{7*7}}'
    exercise = replace(
        preset("dot-product"), title=name, note=name, nodes={name: [1, 0], "<b>": [3, 3]}
    )
    html = sheet(exercise, 2, 1, answers).decode()
    assert "&#34;&gt;&lt;script&gt;{{7*7}}" in html
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", html)


@pytest.mark.parametrize("answers", [False, True])
def test_steps_that_may_fall_on_a_later_page_name_their_variant(answers):
    html = sheet(preset("two-clusters"), 2, 1, answers).decode()
    assert re.findall(r"Step 4\b.*<small>(.*?)</small>", html) == ["Variant 1", "Variant 2"]


def test_a_long_key_works_twelve_steps_and_ends_with_the_result():
    key = sheet(preset("two-clusters-halving"), 1, 1, answers=True).decode()
    assert key.count('class="card step"') == 12
    assert "(0.00833, 0.025, 0.5823, 0.9958)" in key


@pytest.mark.parametrize(
    ("name", "count", "message"),
    [
        ("six-nodes", 0, "from 1 to 1,000"),
        ("two-clusters-halving", 251, "past the limit of 100,000"),
    ],
)
def test_too_much_to_print_is_refused(name, count, message):
    with pytest.raises(ValueError, match=message):
        sheet(preset(name), count, 1, answers=False)


def test_the_weight_space_has_one_scale_and_up_is_up():
    step = Solution(SIX).step(1)
    drawing = diagrams.space(SIX, step.input, step.before, step.after)
    across, up = ({text: place for place, text in ticks} for ticks in drawing.ticks)
    assert drawing.inputs == [[across["2"], up["−4"]]]
    assert drawing.before[1] == [across["0"], up["4"]]
    assert across["2"] - across["0"] == pytest.approx(up["0"] - up["2"], abs=0.2)
    assert list(drawing.arrows) == [1, 2, 3]


def test_a_grid_is_filled_row_by_row_from_the_top_left():
    a, b, c, d, _, _ = diagrams.lattice(replace(SIX, edges=None, shape=[2, 3])).nodes
    assert a[0] == d[0] < b[0] < c[0]
    assert a[1] == c[1] < d[1]


@pytest.mark.parametrize(
    ("count", "lattice"),
    [
        (1, {"edges": []}),
        (5, {"edges": []}),
        (50, {"shape": [50]}),
        (8, {"shape": [2, 2, 2]}),
        (7, {"edges": [["0", str(n)] for n in range(1, 7)]}),
        (6, {"edges": list(combinations("012345", 2))}),
    ],
)
@pytest.mark.parametrize("weight", [0, 1e100])
def test_awkward_lattices_and_weights_are_drawn_without_overlap(count, lattice, weight):
    nodes = {str(n): [weight, weight] for n in range(count)}
    exercise = replace(SIX, nodes=nodes, inputs=[[weight, weight]], **{"edges": None} | lattice)
    assert not re.search(r"\b(nan|inf)\b", paper.worked_steps(Solution(exercise), 1, 1))
    drawing = diagrams.lattice(exercise)
    for a, b in combinations(np.array(drawing.nodes), 2):
        assert (abs(a - b) > (drawing.node_width, 42)).any()


def test_every_variant_has_the_note():
    noted = replace(SIX, note="Work in pencil.")
    assert sheet(noted, 5, 1, answers=False).decode().count("Work in pencil.") == 5


def test_many_long_names_are_numbered_in_the_drawings_and_listed_under_them():
    nodes = {f"Long name {n}": [n % 4, n // 4] for n in range(12)}
    exercise = replace(SIX, nodes=nodes, edges=None, shape=[3, 4])
    step = Solution(exercise).step(1)
    for a, b in combinations(
        diagrams.space(exercise, step.input, step.before, step.after).labels, 2
    ):
        assert abs(a[0] - b[0]) >= 20 or abs(a[1] - b[1]) >= 15
    assert "<b>12</b> Long name 11" in paper.worked_steps(Solution(exercise), 1, 1)
    assert diagrams.tags(SIX) == SIX.names


def test_a_key_for_a_class_opens_with_a_summary():
    key = sheet(SIX, 3, 7, answers=True).decode()
    rows = re.findall(r"<tr>\s.*?</tr>", key.partition("<article")[0], re.S)
    assert len(rows) == 3
    first = re.sub("<.*?>", " ", rows[0]).split()
    assert " ".join(first) == "1 C B (0.5, 2) C (2.5, −3) D (−1, −3.25)"
    assert "Summary" not in sheet(SIX, 3, 7, answers=False).decode()


@pytest.mark.parametrize(
    ("name", "asked", "answered"),
    [
        ("lvq", "(0, 0, 1, 1) of class 2", "(1.1, 0.89, −0.1, 0)"),
        ("k-means", "Inputs that it wins", "(2.1875)"),
        ("unit-length", "put back to length 1", "(0.3541, 0.9352)"),
        ("eight-neighbors", "A diagonal neighbor is one edge away", "(13, 12)"),
    ],
)
def test_every_method_is_printed(name, asked, answered):
    questions, key = (sheet(preset(name), 2, 1, answers).decode() for answers in (False, True))
    assert (asked in questions, answered in questions, answered in key) == (True, False, True)
    assert ("α" in questions + key) == (name in ("unit-length", "eight-neighbors"))


def test_a_form_can_keep_the_earlier_steps_to_itself():
    solution, typed = Solution(replace(SIX, epochs=2)), {"1 weights 2": "7, 7"}
    assert "3.25" in answer_form.html(solution, 2, typed)
    form = answer_form.html(solution, 2, typed, shows_weights=False)
    assert ("3.25" in form, "<svg" in form, "7, 7" in form) == (False, False, True)
