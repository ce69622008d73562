import sys

import pytest

from benchmarks.faults.suite import Plan, run

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc"), pytest.mark.timeout(600)]


def test_a_short_storm_loses_nothing(tmp_path):
    report = run(Plan(faults=14, seed=1, mount=False), tmp_path)
    assert report.broken == []
    assert report.faults.total() >= 14
