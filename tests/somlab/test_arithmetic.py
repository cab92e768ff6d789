"""Every printed line is typed into a calculator, and has to come out."""

import html
import random
import re
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from somcore import rule
from somcore.exercises import PRESETS, dumps, generate, preset
from somcore.parameters import Parameters
from somlab.bench.explaining.worked_unit import WorkedUnit
from somlab.cli import main
from somlab.worksheet.sheets import sheet

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
KEYS = {
    "D": Decimal,
    "V": lambda *values: np.array(values) if len(values) > 1 else values[0],
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
}


def typed(text):
    text = re.sub(r"×10([⁻⁰¹²³⁴-⁹]+)", r"e\1", text)
    raised = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    text = re.sub(r"e[⁻⁰¹²³⁴-⁹]+", lambda match: match[0].translate(raised), text)
    for sign, key in {
        "−": "-",
        "·": "*",
        "²": "**2",
        "^": "**",
        "≤": "<=",
        ", else": " else",
    }.items():
        text = text.replace(sign, key)
    return text


def calculated(text):
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", typed(text))
    text = re.sub(rf"√({NUMBER})", r"√(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<![a-z])\(", "V(", text)
    return np.ravel(eval(re.sub(NUMBER, r"D('\g<0>')", text), KEYS))


def assert_gives(form, result):
    """The result is what the form comes to, rounded to four places or three figures at least."""
    for found, shown in zip(calculated(form), calculated(result), strict=True):
        last_place = min(shown.as_tuple().exponent, -4, shown.adjusted() - 2)
        leeway = Decimal(10) ** last_place / 2 if shown else Decimal("1e-12")
        assert abs(found - shown) <= leeway, (form, result)


def assert_comes_out(line):
    _, *pieces = re.split(" ?([=≈]) ", line)
    signs, forms = pieces[2::2], pieces[1::2]
    for form, sign, following in zip(forms, signs, forms[1:], strict=False):
        assert_gives(form, forms[-1])
        if sign == "=":
            left, right = (calculated(it).astype(float) for it in (form, following))
            assert left == pytest.approx(right, rel=1e-12, abs=0), line


def text_of(markup):
    return " ".join(html.unescape(re.sub("<small>.*?</small>|<.*?>", "", markup)).split())


def awkward(seed):
    """Endless decimals of any size, with one node all but on the first input."""
    chance = random.Random(seed)
    scale = 10.0 ** chance.randint(-7, 6)
    vectors = np.random.default_rng(seed).normal(size=(6, chance.randint(1, 3))) * scale
    vectors[0] = vectors[4] * (1 + 10.0 ** -chance.randint(2, 9))
    return replace(
        preset("square-gaussian"),
        nodes=dict(zip("ABCD", vectors[:4].tolist(), strict=True)),
        inputs=vectors[4:].tolist(),
        metric=chance.choice(["euclidean", "manhattan", "dot"]),
        rate=chance.choice([1 / 3, 0.9, 1]),
        neighborhood={chance.choice(["gaussian", "gaussian-narrow"]): chance.uniform(0.1, 2)},
    )


def test_every_line_that_solve_prints_comes_out(tmp_path, capsys):
    exercises = [replace(preset(name), epochs=12) for name in PRESETS if name != "k-means"]
    exercises += [generate("hard", seed) for seed in range(10)] + list(map(awkward, range(60)))
    file = tmp_path / "exercise.json"
    for exercise in exercises:
        file.write_text(dumps(exercise), encoding="utf-8")
        main(["solve", str(file)])
        lines = re.findall(r"^    (.*?)(?:   \[.*)?$", capsys.readouterr().out, re.M)
        each_step = (2 + exercise.has_lattice) * len(exercise.nodes) + exercise.normalize
        assert len(lines) == each_step * exercise.steps
        for line in lines:
            assert_comes_out(line)
            if line.startswith(("d(", "x · w(")):
                assert len(re.findall("[=≈]", line)) > 1, "The working was left out."


def test_every_line_of_an_answer_key_comes_out():
    key = sheet(generate("hard", 50), 3, 1, answers=True).decode()
    lines = re.findall(r"<li[^>]*><span>.*?</li>", key, re.S)
    assert len(lines) == 3 * 4 * 4 * 3
    for line in lines:
        assert_comes_out(text_of(line))


def explained(tab, stage, unit):
    """The lines and the table's rows of one stage."""
    tab.overlays.walkthrough.open()
    tab.overlays.walkthrough.go_to(stage)
    tab.overlays.selection.select(unit)
    shown = tab.widget("explanation").html.replace("<wbr>", "")
    lines = re.findall(r'<p class="arithmetic[^>]*>(.*?)</p>', shown)
    rows = re.findall(r'<th scope="row">.*?</th><td>(.*?)</td><td>(.*?)</td><td>(.*?)</td>', shown)
    return list(map(text_of, lines)), rows


@pytest.mark.parametrize(
    "link",
    [
        "net=space&seed=1&step=475",
        "net=space&seed=2&step=40&metric=cosine&neighborhood=mexican-hat&lattice=hexagons",
        "net=space&seed=3&step=900&metric=chebyshev&neighborhood=bubble&distance_law=linear",
        "net=space&seed=4&step=333&metric=dot&learning_law=per-epoch&distance_law=inverse-time",
        "net=space&seed=5&step=300&time_constant=20&learning_floor=0.01",
        "net=space&seed=6&step=7&distance_factor=0&metric=manhattan",
        "net=animals&seed=1&step=5000",
        "net=iris&seed=1&step=200&metric=cosine&neighborhood=gaussian-narrow",
        "net=iris&seed=2&step=200&metric=manhattan&neighborhood=table",
    ],
)
def test_every_line_and_row_of_an_explained_step_comes_out(session, link):
    tab = session(f"page=lab&{link}")
    metric = tab.bench.settings.metric
    part = {"euclidean": "(({}) − ({}))²", "manhattan": "|({}) − ({})|", "cosine": "({}) · ({})"}
    for unit in (None, 0, 17, None, 31, None):
        (distance,), rows = explained(tab, 1, unit)
        assert_comes_out(distance)
        for x, w, share in rows:
            assert_gives(part[metric].format(x, w), share)
        if rows and metric != "cosine":
            summed = " + ".join(share for _, _, share in rows)
            assert_gives(f"√({summed})" if metric == "euclidean" else summed, distance.split()[-1])
        for line in explained(tab, 2, unit)[0]:
            assert_comes_out(line)
        (alpha, move), rows = explained(tab, 3, unit)
        assert_comes_out(alpha)
        assert rows
        for x, w, moved in rows:
            assert_gives(move.removeprefix("w ← ").replace("x", x).replace("w", f"({w})"), moved)
        tab.tell("explanation", "take")


def test_a_missing_cell_is_left_out_of_the_distance_and_does_not_move():
    parameters = Parameters((2,), 3, learning_rate=0.5)
    record = rule.step(
        parameters, np.array([[3.0, 9], [-2, 9], [1, 9]]), np.array([2, -4, np.nan]), 1
    )
    worked = WorkedUnit(parameters, record, 0)
    assert worked.distance().terms[-2:] == ["= √5", "≈ 2.2361"]
    assert worked.move_columns(worked.move().pen) == {
        "x": ["2", "−4", "missing"],
        "w before": ["3", "−2", "1"],
        "w after": ["2.5", "−3", "1"],
    }


def test_a_guess_has_the_input_in_the_units_of_the_tooltips(session):
    tab = session("page=lab&net=penguins&seed=1")
    tab.press("Explain this step")
    tab.tell("explanation", "input", "1")
    assert "body mass (g)</th><td>3750</td>" in tab.widget("explanation").html
