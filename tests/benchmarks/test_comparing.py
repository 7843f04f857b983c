"""The two sides of compare's benchmark do the same work."""

import pytest

from benchmarks import comparing


@pytest.mark.slow
def test_a_small_run_prints_rows_in_which_the_scores_agree(capsys):
    comparing.main(["--rows", "1000", "--turns", "1", "--only", "logistic"])
    _, _, one, five, *_, growth = capsys.readouterr().out.splitlines()
    for row, methods in (one, 1), (five, 5):
        assert row.startswith(f"| logistic regression | 1,000 | {methods} |")
        assert float(row.split("|")[-2]) < 1e-9
    assert growth.count(" MB") == 2
