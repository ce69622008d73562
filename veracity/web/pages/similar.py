"""Pages like a given one. The full-text index offers candidates, and the semantic space ranks them."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection

from veracity.corpus.page_fields import Page
from veracity.corpus.pages.browsing import fingerprints_of
from veracity.corpus.pages.fulltext import FoundPage, find_pages, with_texts
from veracity.corpus.pages.listing import pages_by_id
from veracity.corpus.urls import url_id
from veracity.scoring.duplicates import duplicate_groups
from veracity.scoring.features.lsa import shipped_space
from veracity.scoring.models.martin.inputs import directions
from veracity.scoring.text.tokens import Tokens
from veracity.scoring.word_lists import stop_words

SHOWN = 5
LEAST_COSINE = 0.4
_CANDIDATES = 30
_KEYWORD_COUNTS = (8, 4, 2, 1)
_TITLE_WEIGHT = 3
_TEXT_READ = 10_000


def similar_pages(connection: Connection, page: Page) -> list[Page]:
    """`page` must have its text. The most alike come first, and `is_copy` marks a near-duplicate."""
    candidates = _candidates(connection, page)
    candidates.pop(page["url"], None)
    urls = [page["url"], *candidates]
    groups = duplicate_groups(fingerprints_of(connection, [url_id(url) for url in urls]))
    copies = {url for url, group in zip(urls, groups, strict=True) if group == 0}
    texts = [(page["title"], page["text"]), *((one.title, one.text) for one in candidates.values())]
    vectors = directions(shipped_space(), [Tokens(f"{title} {text[:_TEXT_READ]}") for title, text in texts])
    cosines = dict(zip(candidates, (vectors[1:] @ vectors[0]).tolist(), strict=True))
    alike = [url for url, cosine in cosines.items() if url in copies or cosine >= LEAST_COSINE]
    alike.sort(key=lambda url: (url not in copies, -cosines[url]))
    found = pages_by_id(connection, [url_id(url) for url in alike[:SHOWN]])
    return [one | {"is_copy": one["url"] in copies} for one in found.values()]


def _candidates(connection: Connection, page: Page) -> dict[str, FoundPage]:
    """Pages that have all of this one's commonest words, and then those with fewer, until there are enough."""
    counts = Counter(Tokens(page["text"][:_TEXT_READ]).words)
    # Multiplied, not added: a site's name is in every title, and says nothing of the subject.
    for word in set(Tokens(page["title"]).words):
        counts[word] *= _TITLE_WEIGHT
    telling = (word for word, times in counts.most_common() if times and len(word) > 2 and word.isalpha())
    keywords = [word.decode() for word in telling if word.decode("latin-1") not in stop_words()]
    found: dict[str, FoundPage] = {}
    for count in _KEYWORD_COUNTS:
        if len(found) < _CANDIDATES:
            query = [[[word]] for word in keywords[:count]]
            found |= {
                one.url: one
                for one in with_texts(connection, find_pages(connection, [query], _CANDIDATES, _each_apart))
            }
    return found


def _each_apart(fingerprints: Sequence[bytes]) -> range:
    """Copies are wanted here, so none are grouped."""
    return range(len(fingerprints))
