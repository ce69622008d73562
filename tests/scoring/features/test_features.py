import subprocess
import sys
from collections import Counter
from math import isnan

import numpy as np
import pytest

from tests.scoring.parsing.samples import ARTICLE, PROSE, URL, page_of, text_page
from veracity.corpus.errors import VeracityError
from veracity.corpus.records import LinkContext
from veracity.scoring import features
from veracity.scoring.features import FEATURE_GROUPS, FEATURE_NAMES, FeatureExtractor, join_context
from veracity.scoring.signals import read_signals

EXTRACTOR = FeatureExtractor.load()


def matrix_of(*pages, extractor=EXTRACTOR):
    return extractor.extract(pages, [read_signals(page) for page in pages])


def row_of(page, extractor=EXTRACTOR):
    return dict(zip(FEATURE_NAMES, matrix_of(page, extractor=extractor)[0].tolist(), strict=True))


def assert_has(row, **wanted):
    assert {name: row[name] for name in wanted} == pytest.approx(wanted, nan_ok=True)


def test_the_groups_have_the_sizes_in_the_thesis():
    assert Counter(map(FEATURE_GROUPS.get, FEATURE_NAMES[:253])) == {
        "links": 49,
        "text": 42,
        "markup": 17,
        "words": 145,
    }
    assert FEATURE_NAMES[:253] == features.MARTIN_FEATURE_NAMES
    assert len(features.WORD_PAIRS) == 67


def test_outlinks():
    links = ["/a", "http://clinic.example/b", "https://x.gov/1", "https://x.gov/2", "http://y.co.uk/", "http://z.de/"]
    row = row_of(page_of("".join(f'<a href="{link}">go on!</a>' for link in links)))
    assert_has(row, outlinks_total=6, outlinks_on_site_total=2, outlinks_on_site_secure=1, outlinks_off_site_gov=2)
    assert_has(row, outlinks_off_site_uk=1, outlinks_off_site_other=1, outlinks_off_site_distinct_hosts=3)
    assert_has(row, anchor_words=12, anchor_word_rate=1, anchor_exclamation_marks=6)


@pytest.mark.parametrize(
    ("host", "domain", "institutional"), [("a.gov", "gov", 1), ("www.nhs.uk", "uk", 1), ("gov.example", "other", 0)]
)
def test_domain(host, domain, institutional):
    row = row_of(text_page(PROSE, f"https://{host}/"))
    assert features.NOMINAL_FEATURES["domain"][int(row["domain"])] == domain
    assert row["institutional_domain"] == institutional


def test_text():
    row = row_of(text_page("I love my wonderful tonic!\nDo you feel awful? I did."))
    assert_has(row, words=11, paragraphs=2, words_used_once=9, content_words=5, punctuation_marks=3)
    assert_has(row, positive_adjectives=1, negative_adjectives=1, question_marks=1, exclamation_mark_rate=1 / 11)
    assert_has(row, pronouns=4, pronoun_i=2, pronoun_we=0, first_person_singular_rate=3 / 11)


def test_markup():
    body = '<h2>One two</h2><b>three</b> <em>four</em> <font size="2" color="red">Five™</font><script>x</script>'
    row = row_of(page_of(body, '<meta name="author" content="Ann Lee">'))
    assert_has(row, heading_words=2, bold_word_rate=0.2, italic_words=1, underlined_words=0, font_attributes=2)
    assert_has(row, trademark_symbol=1, copyright_symbol=0, javascript=1, author_in_metadata=1, date_in_metadata=0)


def test_words_match_beginnings_as_in_the_thesis():
    body = 'Causes, because treatments. Clinical trials! <a href="/about.html">About us</a><a href="/uploads">x</a>'
    row = row_of(page_of(f'{body}<a href="mailto:a@b.example">to order now</a>'))
    assert_has(row, in_page_cause=1, in_page_treat=1, in_page_treatment=1, in_page_clinical=1, medical_words=3)
    assert_has(row, in_page_clinical_trials=1, in_page_about_us=1, in_anchors_about_us=1, in_anchors_cause=0)
    assert_has(row, in_anchors_to_order=1, in_anchors_order_now=1)
    assert_has(row, in_addresses_about=1, in_addresses_ads=0, in_addresses_mailto=1)


def test_unknown_is_not_zero():
    assert {name for name, value in row_of(page_of(ARTICLE)).items() if isnan(value)} == set(
        features.CONTEXT_FEATURE_NAMES
    )
    row = row_of(text_page(PROSE, url=None))
    assert all(isnan(row[name]) for name, group in FEATURE_GROUPS.items() if group in ("markup", "links"))
    assert_has(row, in_anchors_cure=np.nan, in_page_doctor=1, jama_authorship=np.nan, lsa_coherence=np.nan)


def test_a_row_does_not_depend_on_its_batch():
    pages = [page_of(ARTICLE), text_page(PROSE), page_of("")]
    np.testing.assert_array_equal(matrix_of(*pages), np.vstack([matrix_of(page) for page in pages]))
    assert matrix_of().shape == (0, len(FEATURE_NAMES))


def test_context_is_joined_into_a_copy():
    matrix = matrix_of(*[page_of(ARTICLE)] * 3)
    inlinks = ("https://clinic.example/", "http://a.edu/1", "http://A.edu/2", "not an address")
    joined = join_context(matrix, [URL] * 3, [LinkContext(inlinks, 90, 3), LinkContext(()), LinkContext()])
    known, none, unknown = (dict(zip(FEATURE_NAMES, row.tolist(), strict=True)) for row in joined)
    assert_has(known, inlinks_total=3, inlinks_on_site_secure=1, inlinks_off_site_edu=2, inlinks_reported=90)
    assert_has(known, inlinks_off_site_distinct_hosts=1, search_rank=3)
    assert_has(none, inlinks_total=0, search_rank=np.nan)
    assert_has(unknown, inlinks_total=np.nan)
    assert np.isnan(matrix[:, 0]).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_list_replaces_the_shipped_one(tmp_path, encoding):
    (tmp_path / "Alternative.TXT").write_text("# Mine\r\n\r\n Crystal-Healing \r\nherbal\r\n", encoding=encoding)
    row = row_of(text_page("Herbal crystal healing, a miracle cure"), FeatureExtractor.load(tmp_path))
    assert_has(row, alternative_words=2, in_page_herbal=1, in_page_miracle=np.nan, in_page_cure=1)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("medicl.txt", "cure", "not a word list"),
        ("medical.txt", "a\nb, c", "line 2"),
        ("a.csv", "", "no word list"),
        ("medical.txt", "# None", "no words"),
    ],
)
def test_a_bad_folder_of_lists_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(VeracityError, match=cause):
        FeatureExtractor.load(tmp_path)
    with pytest.raises(VeracityError, match="cannot read"):
        FeatureExtractor.load(tmp_path / "missing")


def test_scoring_a_page_loads_no_slow_library():
    script = """
import sys
from veracity.corpus.records import Document
from veracity.scoring import features, parsing, signals
page = parsing.parse(Document("https://a.example/", b"<p>Insulin lowers blood sugar."))
features.FeatureExtractor.load().extract([page], [signals.read_signals(page)])
print(*{"scipy", "sklearn", "pypdfium2"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
