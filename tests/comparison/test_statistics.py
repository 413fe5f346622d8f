import numpy as np
import pytest

from acreage.comparison.blocks import TEST, Labelled, deal_blocks
from acreage.comparison.results import holm, paired_tests, t_interval
from acreage.config.comparison import Dealing


@pytest.mark.parametrize(
    ("mean", "deviation", "printed"),
    [
        (90.93, 1.42, [88.67, 93.19]),
        (90.89, 1.35, [88.74, 93.04]),
        (90.16, 1.26, [88.16, 92.16]),
        (91.03, 1.50, [88.64, 93.42]),
        (87.34, 1.03, [85.70, 88.98]),
        (88.46, 1.48, [86.11, 90.81]),  # the study misprints 85.11
    ],
)
def test_the_intervals_of_the_study_s_table_2(mean, deviation, printed):
    assert t_interval(mean, deviation, 4) == pytest.approx(printed, abs=0.006)


def test_holm_by_hand():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_student_s_sleep_data():
    """Published: t = 4.06, p = 0.0028; but one outlier fails Shapiro-Wilk (p = 0.033)."""
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    [row] = paired_tests({"a": first, "b": second})
    assert (row["test"], row["mean_difference"]) == ("Wilcoxon", pytest.approx(-1.58))
    assert row["p"] == pytest.approx(2 / 2**9)  # nine differences, all of one sign
    [row] = paired_tests({"a": [1, 2, 3, None], "b": [0, 0, 0, None]})
    assert (row["test"], row["n"], row["p"]) == ("t", 3, pytest.approx(0.0742, abs=1e-4))


def test_the_test_set_and_the_folds_are_stratified():
    blocks = [Labelled(np.zeros((1, 2, 2)), np.zeros((4, 2, 2)), 6 + n % 3) for n in range(60)]
    dealt = deal_blocks(blocks, Dealing(), seed=0)
    for month in ("month 6", "month 7", "month 8"):
        assert np.bincount(dealt.fold[dealt.stratum == month] - TEST).tolist() == [4] * 5
    assert dealt.validates.sum() == 10
    assert not dealt.validates[dealt.fold == TEST].any()
