"""Floors on the model-labelled query files. The weights were fitted with these, so they only guard."""

import pytest

from benchmarks.relevance import OWN_QUERIES, good_rate, hit_rate, judge, ours, read_cases


@pytest.mark.parametrize("file", sorted(OWN_QUERIES.glob("*.tsv")), ids=lambda file: file.name)
def test_hit_rates_and_honesty(library, file):
    outcomes = judge(library, ours(library), read_cases(file))
    assert hit_rate(outcomes, 1) >= 0.95
    assert hit_rate(outcomes, 3) >= 0.98
    assert good_rate(outcomes, answerable=True) >= 0.88
    assert good_rate(outcomes, answerable=False) <= 0.15
