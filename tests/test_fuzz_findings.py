"""What the fuzzer has found, and its seeds, which keep the harness in step with the parsers."""

import pytest

from benchmarks.fuzz_targets import TARGETS
from veracity.crawler.fetching.robots import parse_robots


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_each_target_takes_its_seeds(target):
    seeds = target.seeds()
    assert seeds
    for seed in seeds:
        target.check(seed.encode())


@pytest.mark.timeout(30)
def test_a_long_run_of_spaces_in_robots_txt_does_not_hang_the_crawler():
    robots = parse_robots(b"user" + b" " * 500_000 + b"agent\nUser-agent : *\n Disallow\t: /a", "http://a.example/")
    assert [robots.allows(f"http://a.example/{path}") for path in "ab"] == [False, True]
