import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veracity.corpus.records import Claim, Document
from veracity.scoring.claims import extract_claims, load_subjects
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.parsing import parse

SUBJECTS = load_subjects()
ISBN, OTHER_ISBN = "9780201896831", "9780306406157"
CART = "<button>Add to cart</button>"
ARTICLE = '<meta property="og:type" content="article">'
PROSE = "<p>" + "The harbour was quiet that morning, and the boats lay still in the water. " * 6 + "</p>"


def page(body, title="Copper Kettle", head="", url="https://shop.example/item"):
    html = f"<html><head><title>{title} | Shop</title>{head}</head><body><h1>{title}</h1>{body}</body></html>"
    return parse(Document(url, html.encode(), "text/html; charset=utf-8"))


def values(*arguments, **options):
    return {claim.attribute: claim.value for claim in markup_claims(page(*arguments, **options), SUBJECTS)}


def ld(*items):
    return f'<script type="application/ld+json">{json.dumps(list(items))}</script>'


def product(name="Copper Kettle", price="19.9", **more):
    return {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "EUR"}, **more}


def test_a_declared_book_with_authors_by_reference():
    book = {"@type": ["Product", "http://schema.org/Book"], "name": "Tides &amp; Sands", "isbn": "0-201-89683-4"}
    head = ld(book | {"author": [{"@id": "#a"}, "Bo Reed"]}, {"@id": "#a", "@type": "Person", "name": "Ada Quill"})
    claims = extract_claims(page("", "Tides &amp; Sands", head), SUBJECTS)
    author = Claim(
        "book", "Tides & Sands", "author", "Ada Quill; Bo Reed", "author: Ada Quill; Bo Reed", f"isbn:{ISBN}"
    )
    assert claims[1:] == [author]


def test_only_the_main_item_counts():
    head = ld(product("Tea Cosy", 5), product(isRelatedTo=product("Spoon", 1), brand={"name": "Hob"}))
    assert values("", head=head) == {"price": "19.90 EUR", "brand": "Hob"}
    assert values("", "Kitchen things", ld(product("Tea Cosy", 5), product())) == {}
    assert values(PROSE, "Harbour news", ARTICLE + ld(product("Monthly subscription"))) == {}


def test_microdata_keeps_nested_items_apart():
    body = """<div itemscope itemtype="https://schema.org/Product">
      <div itemprop="isRelatedTo" itemscope itemtype="https://schema.org/Product"><b itemprop="name">Spoon</b>
        <p itemprop="offers" itemscope><i itemprop="price">1.00</i></p></div>
      <p itemprop="brand" itemscope><b itemprop="name">Hob</b></p><b itemprop="name">Copper Kettle</b>
      <meta itemprop="gtin12" content="036000291452">
      <p itemprop="offers" itemscope><i itemprop="price">1.299,50 €</i></p></div>"""
    claims = markup_claims(page(body), SUBJECTS)
    assert {(c.object, c.identifier) for c in claims} == {("Copper Kettle", "gtin:0036000291452")}
    assert [c.value for c in claims] == ["1299.50 EUR", "0036000291452", "Hob"]


def test_meta_tags():
    tags = {"og:type": "product", "product:price:amount": "12,5", "product:price:currency": "CHF"}
    head = "".join(f'<meta property="{name}" content="{content}">' for name, content in tags.items())
    assert values("", head=head) == {"price": "12.50 CHF"}


def test_declared_drugs_and_conditions():
    drug = {"@type": "Drug", "name": "Zorbex", "drugClass": {"name": "Antacid"}}
    assert values("", "Zorbex", ld({"@type": "MedicalWebPage", "about": drug})) == {"drug_class": "Antacid"}
    condition = {"@type": "MedicalCondition", "name": "Gout", "possibleTreatment": [{"name": "Colchicine"}]}
    (claim,) = markup_claims(page("", "Gout", ld(condition)), SUBJECTS)
    assert (claim.kind, claim.object, claim.attribute, claim.value) == ("treatment", "Colchicine", "Gout", "helps")


DETAILS = {"Author": "Ada Quill", "Publisher": "Gull Press", "ISBN": ISBN}


@pytest.mark.parametrize(
    ("around", "each"),
    [
        ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td><b>{}:</b></td><td><a href=/x>{}</a></td></tr>"),
        ("<table><tr>{}</tr></table>", "<td>{}</td><td>{}</td>"),
        ("<dl>{}</dl>", "<dt>{}</dt>\n<dd>{}</dd>"),
        ("<ul>{}</ul>", "<li><strong>{}</strong>: {}</li>"),
        ("<p>{}</p>", "{}: {}<br>"),
        ("<p>{}</p>", "<b>{}:</b> {} "),
        ("<p>{}</p>", "{}: {} | "),
        ("<div>{}</div>", "<div><span>{}</span><span>{}</span></div>"),
    ],
)
def test_labelled_values_in_any_layout(around, each):
    body = around.format("".join(each.format(*pair) for pair in DETAILS.items()))
    assert values(body) == {"isbn": ISBN, "author": "Ada Quill", "publisher": "Gull Press"}


def test_labels_as_column_headings():
    rows = ("".join(f"<{tag}>{text}" for text in texts) for tag, texts in (("th", DETAILS), ("td", DETAILS.values())))
    assert values("<table><tr>{}<tr>{}</table>".format(*rows))["publisher"] == "Gull Press"


def test_a_table_with_a_thing_to_a_row():
    body = "<table><tr><th>Disease<th>Incubation period<tr><td>Measles<td>10-12 days<tr><td>Mumps<td>16 days</table>"
    claims = markup_claims(page(body, "Childhood infections"), SUBJECTS)
    assert [(c.object, c.value) for c in claims] == [("Measles", "10-12 days"), ("Mumps", "16 days")]


def test_plain_text():
    text = f"Title: Tides\nAuthor: Ada Quill\nPublisher: Gull Press\nISBN: {ISBN}\n"
    claims = markup_claims(parse(Document(None, text.encode(), "text/plain")), SUBJECTS)
    assert {(c.object, c.value) for c in claims} == {("Tides", value) for value in DETAILS.values()}


def test_an_empty_cell_does_not_borrow_the_next_label():
    body = (
        f"<table><tr><th>Publisher<td><tr><th>Binding<td>Cloth<tr><th>Author<td>Ada Quill<tr><th>ISBN<td>{ISBN}</table>"
    )
    assert values(body + CART) == {"isbn": ISBN, "author": "Ada Quill"}


def test_other_editions_related_items_and_translators_are_passed_over():
    body = f"""<p><a href=/a>Ada Quill</a> (Author), <a href=/b>Bo Reed</a> (Translator)</p>
      <div class="related-items"><p>ISBN: {OTHER_ISBN}</p></div><p>Publisher: Old Press</p>{"<p>More</p>" * 40}
      <ul><li>Publisher: Gull Press; 2nd edition (May 4, 1997)<li>ISBN: {ISBN}</ul>"""
    assert values(body) == {"isbn": ISBN, "author": "Ada Quill", "publisher": "Gull Press"} | {
        "publication_date": "May 4, 1997"
    }


@pytest.mark.parametrize(
    "shown",
    [
        "<p><del>$30.00</del> <b>$24.99</b></p>",
        "<p>List price: <b>$30.00</b></p><p>Our price: <b>$24.99</b></p><p>You save: $5.01</p>",
        "<p>Free shipping over $50</p><p class=price><sup>$</sup><b>24</b><sup>99</sup></p>",
        "<p class=price>Ex VAT: $20.83</p><p class=price>$24.99</p>",
        "<aside><p class=price>$3.00</p></aside><p class=oldPrice>$30.00</p><p>$24.99</p>",
    ],
)
def test_the_price_that_a_buyer_pays(shown):
    assert values(shown + CART) == {"price": "24.99 USD"}


@pytest.mark.parametrize(
    "body",
    [
        f"<p>By Ada Quill</p>{PROSE}<p>$15</p>",
        f"<p>Author: Ada Quill</p>{PROSE}<h2>Further reading</h2><p>ISBN: {ISBN}</p>",
        f"<p>Author: Ada Quill</p><p>Published: May 4, 1997</p>{PROSE}<h2>References</h2><p>ISBN: {ISBN}</p>",
        "".join(
            f"<div class=tile><a href=/{n}><img src=a></a><p class=price>${n}9.00</p>{CART}</div>" for n in range(4)
        ),
        f"<p class=price>$10 to $25</p>{CART}",
        f"<nav><a href=/a>Brand</a><a href=/b>Price</a><a href=/c>Weight</a></nav>{PROSE}",
    ],
)
def test_articles_and_listings_claim_nothing(body):
    assert values(body) == {}


def test_the_documented_car_schema_works(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/claims.md").read_text()
    (tmp_path / "cars.toml").write_text(manual.split("```toml\n")[1].split("```")[0])
    body = "<dl><dt>Engine<dd>1.6L I4<dt>MPG<dd>28 city / 34 highway<dt>MSRP<dd>$11,995</dl>"
    claims = extract_claims(page(body, "2010 Gull Roadster"), load_subjects(tmp_path))
    assert {(c.kind, c.object) for c in claims} == {("car", "2010 Gull Roadster")}
    assert [c.value for c in claims] == ["1.6L I4", "28 city / 34 highway", "11995.00 USD"]


KEYS = st.sampled_from(
    ["@type", "@id", "@value", "name", "offers", "price", "priceCurrency", "author", "isbn", "about"]
)
LEAVES = st.none() | st.booleans() | st.integers(-9, 10**18) | st.floats(allow_nan=False, allow_infinity=False)
JSON = st.recursive(
    LEAVES | st.text(max_size=8) | st.sampled_from(["Book", "Product", "Copper Kettle", ISBN]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
PIECES = [
    "<table>",
    "<tr>",
    "<th>",
    "<td>",
    "<dl><dt>",
    "<dd>",
    "<b>",
    "</b>",
    "<br>",
    "<h1>",
    "</h1>",
    "<!--x-->",
    CART,
]
PIECES += ["ISBN", "Price", "Disease", "Incubation period", "by", ":", " ", "$", "5", ISBN, "<p itemprop=price>"]
PIECES += ["<div itemscope itemtype=Product>", "<p itemprop class id>", "<i itemtype>"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["Book", "Product", "Drug", "Thing"]),
    st.dictionaries(KEYS, JSON),
    st.lists(st.sampled_from(PIECES)),
)
def test_any_markup_gives_whole_claims_and_leaves_the_tree_alone(kind, item, pieces):
    parsed = page("".join(pieces), head=ld({"@type": kind} | item))
    before = parsed.tree.html
    assert all(c.object and c.value and c.evidence for c in markup_claims(parsed, SUBJECTS))
    assert parsed.tree.html == before
