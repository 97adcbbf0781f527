import pandas as pd
import pytest

from samekind import InputError
from samekind.corpus.binning import bands


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2026-01-05", "2026-06-30 10:00", None], ["2026-01", "2026-06", "(blank)"]),
        (["25.01.2026", "03.06.2026"], ["2026-01", "2026-06"]),
        (["1/25/2026", "6/3/2026"], ["2026-01", "2026-06"]),
        ([5, 1, 10], ["5", "1", "10"]),
        (["app", " app", "mail"], ["app", "app", "mail"]),
        (range(20), [f"{i // 4 * 4} to {i // 4 * 4 + 3}" for i in range(20)]),
    ],
)
def test_cells_fall_into_periods_ranges_or_values(cells, expected):
    assert bands(pd.Series(cells)).tolist() == expected


def test_dates_that_read_two_ways_are_refused():
    with pytest.raises(InputError, match="day or the month first"):
        bands(pd.Series(["03/04/2026", "05/06/2026"]))
