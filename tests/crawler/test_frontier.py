import random
import time
from collections import Counter

import pytest

from veracity.corpus.archive.entries import Drop
from veracity.crawler.frontier import Frontier
from veracity.crawler.options import CrawlRules
from veracity.crawler.tasks import Task, offer


@pytest.fixture
def frontier(redis, keys):
    return Frontier(redis, keys)


def run_with(frontier, urls, **rules):
    run = frontier.open_run("crawl", CrawlRules(**{"delay": 0} | rules))
    return run, frontier.add(run, [offer(url, 0) for url in urls])


def on(host, count):
    return [f"http://{host}.example/{number}" for number in range(count)]


def urls_in(turns):
    return [lease.task.url for turn in turns for lease in turn.leases]


def drain(frontier, stores=lambda _: True):
    fetched = []
    while turns := frontier.claim("me", 10)[0]:
        fetched += urls_in(turns)
        frontier.end_turns("me", turns)
        frontier.release("me", [(lease, stores(lease.task.url)) for turn in turns for lease in turn.leases])
    return fetched


def test_each_url_comes_once_and_in_order(frontier):
    run, _ = run_with(frontier, on("a", 40) * 2)
    assert drain(frontier) == on("a", 40)
    assert frontier.state(run).outstanding == 0


def test_one_crawler_holds_a_host_and_its_rest_binds_all(frontier):
    run, _ = run_with(frontier, on("a", 3), delay=1)
    (turn,), _ = frontier.claim("one", 10)
    frontier.add(run, [offer("http://a.example/new", 1)])
    run_with(frontier, ["http://a.example/urgent"], urgent=True)
    assert frontier.claim("two", 10)[0] == []
    turn.rest, ended = 0.3, time.monotonic()
    frontier.end_turns("one", [turn])
    while not (turns := frontier.claim("two", 10)[0]):
        time.sleep(0.01)
    assert time.monotonic() - ended >= 0.3
    assert urls_in(turns) == ["http://a.example/urgent"]


def test_a_rest_outlives_an_empty_queue(frontier):
    run, _ = run_with(frontier, on("a", 1))
    (turn,), _ = frontier.claim("me", 1)
    turn.rest = 60
    frontier.end_turns("me", [turn])
    frontier.add(run, [offer("http://a.example/next", 1)])
    assert frontier.claim("me", 1) == ([], True)


def test_a_waiting_user_goes_first_and_goes_on_when_bulk_work_pauses(frontier):
    run_with(frontier, on("bulk", 1))
    run_with(frontier, on("urgent", 1), urgent=True)
    assert urls_in(frontier.claim("me", 1)[0]) == on("urgent", 1)
    assert frontier.claim("me", 1, bulk=False)[0] == []
    assert frontier.claim("me", 0)[0] == []


def test_a_huge_backlog_starves_no_other_host(frontier):
    run_with(frontier, on("huge", 5000) + on("small", 1))
    turns, _ = frontier.claim("me", 1)
    time.sleep(0.002)
    frontier.end_turns("me", turns)
    assert urls_in(frontier.claim("me", 1)[0]) == on("small", 1)


def test_a_dead_crawlers_urls_come_back_and_its_late_release_counts_for_nothing(frontier):
    run, _ = run_with(frontier, on("a", 3))
    (turn,), _ = frontier.claim("dead", 1)
    assert frontier.owners() == {"dead"}
    frontier.reclaim("dead")
    frontier.release("dead", [(lease, True) for lease in turn.leases])
    assert frontier.state(run).outstanding == 3
    assert sorted(drain(frontier)) == on("a", 3)


def test_a_retry_waits_and_keeps_its_progress(frontier):
    run_with(frontier, on("a", 1))
    (turn,), _ = frontier.claim("me", 1)
    moved = Task("http://b.example/", 2, attempt=1, requested_url=on("a", 1)[0], hops=1, cookies={"a": {"k": "v\t"}})
    turn.returned.append((turn.leases[0], moved, 0.5))
    frontier.end_turns("me", [turn])
    assert frontier.claim("me", 1) == ([], True)
    time.sleep(0.51)
    assert frontier.claim("me", 1)[0][0].leases[0].task == moved


def test_max_pages_counts_pages_not_failures(frontier):
    run, _ = run_with(frontier, on("a", 10), max_pages=3)
    assert drain(frontier, stores=lambda url: url[-1] not in "01") == on("a", 5)
    assert frontier.state(run).spare == 5


def test_limits_are_counted_by_name(frontier):
    assert run_with(frontier, on("a", 5) + on("www.a", 2), pages_per_site=4)[1] == {Drop.PAGES_PER_SITE: 3}
    assert run_with(frontier, on("b", 5), max_queued=2)[1] == {Drop.FRONTIER_FULL: 3}


def test_a_rebuilt_run_skips_what_is_done(frontier):
    run = frontier.open_run("crawl", CrawlRules(delay=0, max_pages=3))
    frontier.remember(run, zip(on("a", 2), (True, False), strict=True))
    frontier.add(run, [offer(url, 0) for url in on("a", 9)])
    assert drain(frontier) == on("a", 4)[2:]


def test_a_closed_run_leaves_nothing_behind(frontier, redis, keys):
    run, _ = run_with(frontier, on("a", 100))
    frontier.close_run(run)
    assert drain(frontier) == []
    assert frontier.add(run, [offer("http://a.example/late", 1)]) == {}
    assert redis.keys(keys.frontier + "*") == []


@pytest.mark.parametrize("seed", range(5))
def test_whatever_crawlers_do_each_url_ends_once_and_no_host_has_two_holders(frontier, seed):
    chance = random.Random(seed)
    urls = [url for host in "abcde" for url in on(host, 30)]
    run, _ = run_with(frontier, urls)
    held, fetched, ended = {name: [] for name in "xyz"}, {name: [] for name in "xyz"}, Counter()
    while frontier.state(run).outstanding:
        name, act = chance.choice("xyz"), chance.random()
        if act < 0.4:
            held[name] += frontier.claim(name, 2)[0]
            hosts = [turn.host for turns in held.values() for turn in turns]
            assert len(hosts) == len(set(hosts))
        elif act < 0.7:
            for turn in held[name]:
                cut = chance.randrange(len(turn.leases) + 1)
                fetched[name] += turn.leases[:cut]
                turn.returned += [(lease, lease.task, 0) for lease in turn.leases[cut:]]
            frontier.end_turns(name, held[name])
            held[name] = []
        elif act < 0.95:
            frontier.release(name, [(lease, True) for lease in fetched[name]])
            ended.update(lease.task.url for lease in fetched[name])
            fetched[name] = []
        else:
            frontier.reclaim(name)
            held[name], fetched[name] = [], []
    assert ended == Counter(urls)
