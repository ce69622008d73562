import pytest

from veracity.corpus.errors import VeracityError
from veracity.settings import load_settings


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "veracity.toml").write_text("\ufeff[crawl]\ndepth = 1\ndelay = 2\nmax_pages = 3\n")
    monkeypatch.setenv("VERACITY_CRAWL_DELAY", "20")
    monkeypatch.setenv("VERACITY_CRAWL_MAX_PAGES", "30")
    crawl = load_settings(tmp_path, crawl={"max_pages": 300}).crawl
    assert (crawl.depth, crawl.delay, crawl.max_pages) == (1, 20, 300)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[crawl]\ndealy = 1", "crawl.dealy: there is no such setting"),
        ("[crawl]\ndelay = -1", "crawl.delay"),
        ("[crawl]\ndelay = nan", "crawl.delay"),
        ("[fetch]\nproxy = 'socks5://me:secret@host'", "fetch.proxy"),
        ('[fetch]\ncontact = "a\\r\\nX-Evil: 1"', "fetch.contact"),
        ("[crawl", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    (tmp_path / "veracity.toml").write_text(text)
    with pytest.raises(VeracityError, match=message) as raised:
        load_settings(tmp_path)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("arguments", "env", "named", "status"),
    [
        (["crawl", "not a url"], {}, "not a url", 1),
        (["crawl"], {}, "no URLs", 1),
        (["crawl", "--from", "missing.txt"], {}, "missing.txt", 1),
        (["crawl", "a.example", "--depth", "deep"], {}, "--depth", 2),
        (["status", "--config", "missing.toml"], {}, "missing.toml", 1),
        (["status"], {"VERACITY_DATABASE_URL": "mysql://x"}, "database.url", 1),
        (["status"], {"VERACITY_REDIS_URL": "http://x"}, "redis.url", 1),
        (["crawl", "a.example"], {"VERACITY_REDIS_URL": "unix:///nowhere.sock"}, "Redis", 1),
        (["crawl", "a.example"], {"VERACITY_SCORING_MODEL": "missing.npz"}, "missing.npz", 1),
    ],
)
def test_a_mistake_is_one_line(command, arguments, env, named, status):
    command.env |= env
    assert named in command.error(*arguments, status=status)
