"""The check of a student's own update, against functions that each make one mistake."""

import numpy as np
import pytest

from somcore.homework import check_update


def student(
    choose=np.argmin,
    norm=2,
    reach=lambda d2, apart, sigma: np.exp(-d2 / (2 * sigma**2)),
    move=lambda w, x, alpha, h, won: w + alpha * h * (x - w),
):
    def update(w, x, alpha, sigma):
        won = np.unravel_index(choose(np.linalg.norm(x - w, norm, axis=2)), w.shape[:2])
        rows, columns = np.indices(w.shape[:2])
        d2 = (rows - won[0]) ** 2 + (columns - won[1]) ** 2
        h = reach(d2, ((w - w[won]) ** 2).sum(axis=2), sigma)
        w[:] = move(w, x, alpha, h[..., None], won)
        return w

    return update


def with_a_new_winner_for_each_unit(w, x, alpha, sigma):
    for unit in np.ndindex(w.shape[:2]):
        w[unit] = student()(w.copy(), x, alpha, sigma)[unit]
    return w


def test_a_right_update_passes_every_time():
    assert check_update(student())
    assert repr(check_update(lambda *it: student()(*it).astype("float32"))).startswith(
        "All correct"
    )


@pytest.mark.parametrize(
    ("update", "slip"),
    [
        (student(choose=np.argmax), "farthest-wins"),
        (student(reach=lambda d2, apart, s: np.exp(-apart / (2 * s**2))), "h-from-weights"),
        (student(move=lambda w, x, a, h, won: w + a * h * (w - x)), "moved-away"),
        (student(move=lambda w, x, a, h, won: w + h * (x - w)), "no-rate"),
        (student(move=lambda w, x, a, h, won: w + a * (x - w)), "no-influence"),
        (student(move=lambda w, x, a, h, won: w + a * h * (x - w[won])), "winners-difference"),
        (
            student(move=lambda w, x, a, h, won: w + a * h * (x - w) * (1, 0)),
            "components-unchanged",
        ),
    ],
)
def test_a_slip_is_named(update, slip):
    report = check_update(update)
    assert not report
    assert report.slip == slip


@pytest.mark.parametrize(
    ("update", "case", "words"),
    [
        (lambda *_: None, 1, "returned nothing"),
        (lambda w, *_: w[0], 1, "(1, 3, 2)"),
        (
            lambda w, *_: w,
            1,
            "(0, 0) are not right: [1.0, 2.0]. With h = 1 they are [0.5, 1.5]",
        ),
        (lambda w, *_: w * np.nan, 1, "by hand"),
        (student(reach=lambda d2, apart, s: 1.0 * (d2 == 0)), 1, "Only the winner"),
        (student(reach=lambda d2, apart, s: np.exp(-d2 / (2 * s))), 2, "Look again at h"),
        (student(reach=lambda d2, apart, s: np.exp(-d2 / 2 * s**2)), 2, "Look again at h"),
        (student(move=lambda w, x, a, h, won: a * h * (x - w)), 1, "the moves alone"),
        (lambda w, *_: (w, (0, 0)), 1, "the new weights alone"),
        (with_a_new_winner_for_each_unit, 3, "unit (1, 2) are not right"),
        (student(norm=np.inf), 3, "(1, 1) is not the winner"),
        (student(norm=1), 3, "(0, 1) is not the winner"),
        (student(choose=lambda d: d.size - 1 - d.ravel()[::-1].argmin()), 4, "There is a tie"),
    ],
)
def test_the_first_difference_is_told(update, case, words):
    report = check_update(update)
    assert report.message.startswith(f"Case {case} of 4")
    assert words in report.message
    assert (report.right, report.slip) == (False, "")
