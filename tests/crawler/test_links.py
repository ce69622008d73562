import pytest

from veracity.corpus.archive.entries import Drop, Visit
from veracity.corpus.ledgers.blocks import Blocklist
from veracity.crawler.links import LinkPolicy, LinkSieve, is_sitemap, shape_fault, without_tracking
from veracity.crawler.options import CrawlRules
from veracity.crawler.tasks import Task

HOME = "http://www.a.example/"


def sift(links, nofollow=(), depth=0, found_on=HOME, blocked=(), **rules):
    policy = LinkPolicy.for_seeds(CrawlRules(**rules), [HOME])
    sieve = LinkSieve(LinkPolicy(policy.rules, policy.home, Blocklist(frozenset(blocked))))
    sieve.add(Visit(found_on, found_on, depth, 0), links, frozenset(nofollow))
    offers, passed = sieve.finish()
    return [Task.decode(offer.partition("\t")[2]).url for offer in offers], passed


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("a/a/a/a/", Drop.TRAP),
        ("x/a/b/a/b/a/b", Drop.TRAP),
        ("/".join(map(str, range(40))), Drop.TRAP),
        ("?q=" + "x" * 2100, Drop.TRAP),
        ("?" + "&".join(f"f{n}=1" for n in range(20)), Drop.TRAP),
        ("photo.JPG?size=2", Drop.UNSUPPORTED_TYPE),
        ("2011/11/11/news", None),
        ("a/a/ab", None),
        ("paper.pdf", None),
        ("learn/node.js", None),
    ],
)
def test_shapes(path, fault):
    assert shape_fault(HOME + path) is fault


@pytest.mark.parametrize(
    ("given", "kept"),
    [("a?utm_source=x&id=3&fbclid=y", "a?id=3"), ("a?utm_medium=x", "a"), ("a;jsessionid=1F?b=%27", "a?b=%27")],
)
def test_tracking_fields_are_left_out(given, kept):
    assert without_tracking(HOME + given) == HOME + kept


@pytest.mark.parametrize(("scope", "count"), [("host", 1), ("site", 2), ("any", 3)])
def test_scope(scope, count):
    links = [HOME + "x", "http://blog.a.example/", "http://b.example/"]
    followed, passed = sift(links, scope=scope)
    assert followed == links[:count]
    assert passed[Drop.OUT_OF_SCOPE] == 3 - count


def test_a_seed_that_moved_keeps_its_new_site_in_scope():
    assert sift(["http://new.example/x"], found_on="http://new.example/")[0] == ["http://new.example/x"]


def test_each_link_passed_over_has_one_reason():
    links = [HOME + name for name in ("ok", "paid", "a.png", "secret")]
    followed, passed = sift(links, nofollow=[HOME + "paid"], blocked=[HOME + "secret"])
    assert followed == [HOME + "ok"]
    assert passed == {Drop.NOFOLLOW: 1, Drop.UNSUPPORTED_TYPE: 1, Drop.BLOCKED: 1}
    assert sift(links, depth=3, nofollow=[HOME + "paid"]) == ([], {Drop.NOFOLLOW: 1, Drop.TOO_DEEP: 3})


def test_a_link_takes_the_least_depth_at_which_it_was_found():
    sieve = LinkSieve(LinkPolicy.for_seeds(CrawlRules(), [HOME]))
    for depth in (2, 0, 1):
        sieve.add(Visit(HOME, HOME, depth, 0), [HOME + "x"])
    (offer,), _ = sieve.finish()
    assert Task.decode(offer.partition("\t")[2]).depth == 1


def test_a_seed_may_be_a_sitemap():
    assert is_sitemap(HOME + "post-sitemap2.xml.gz")
    assert not is_sitemap(HOME + "sitemap.html")
