"""A page shows many prices and names. These are the cases in which another's could pass for its own."""

import time

import pytest

from tests.scoring.claims.test_markup import CART, ISBN, SUBJECTS, ld, page, values
from veracity.corpus.records import Document
from veracity.scoring.claims.markup import markup_claims
from veracity.scoring.parsing import parse

SHOP = "https://shop.example/kettle"
SIZES = {"small": "9.00", "medium": "21.00", "large": "35.00"}


def rows(count, cell="<a href=/other/{n}>Edition {n}</a>"):
    return "".join(f"<tr><td>{cell.format(n=n)}<td class=price>${n + 3}.50" for n in range(count))


OTHERS = [
    f"<table><tr><th>Also Available:<th>Our Price{rows(4)}</table>",
    f"<table><tr><th>Format<th>Price{rows(1)}</table>",
    f"<table>{rows(5)}</table>",
    f"<h2>Other editions</h2><p>From our shelves</p><table>{rows(2, 'Edition {n}')}</table>",
    "<div><b>Customers who bought this also bought</b><p>Tea cosy <i class=price>Price: $3.50</i></div>",
    "<h3>You may also like</h3><div>Tea cosy</div><div class=price>$3.50</div>",
    "<ul><li><a href=/cosy>Tea cosy</a> <i class=price>$3.50</i></ul>",
    "<p><a href=/offers>25 used</a> from <b class=price>$3.50</b></p>",
]


@pytest.mark.parametrize("others", OTHERS)
def test_the_price_of_another_product_is_passed_over(others):
    own = "<p><em>$24.99</em></p>"
    assert values(own + CART + others) == {"price": "24.99 USD"}
    assert values(f"<div>{others}</div>{own}{CART}") == {"price": "24.99 USD"}
    assert values(CART + others) == {}


def test_a_table_of_quantities_does_not_displace_the_price():
    assert values(f"<p>$24.99</p>{CART}<table>{rows(3, 'Box of {n}0')}</table>") == {"price": "24.99 USD"}


def test_a_sale_price_may_also_be_called_retail():
    body = "<p class=retail>$30.00</p><p class='sale retail'>$24.99</p>"
    assert values(body + CART) == {"price": "24.99 USD"}


def test_a_reduction_marks_a_shop_whose_button_is_unknown():
    assert values("<p><s>30,00 €</s> <b class=price>24,99 €</b></p><button>Osta</button>") == {"price": "24.99 EUR"}
    assert values("<p><b class=price>24,99 €</b></p>") == {}


def test_the_evidence_shows_what_a_price_stands_beside():
    body = f"<h2>Gift box</h2>{'<p>Wrapped by hand in paper of your choice.</p>' * 5}<p>Large</p><p>$24.99 </p><p>each"
    (claim,) = markup_claims(page(CART + body), SUBJECTS)
    assert claim.evidence.startswith("Gift box … ")
    assert claim.evidence.endswith("your choice. Large $24.99 each")


def offer(size, **more):
    return {"@type": "Offer", "price": SIZES[size], "priceCurrency": "USD", **more}


def kettle(**more):
    return {"@type": "Product", "name": "Copper Kettle", **more}


def variant(size, /, **more):
    return {"@type": "Product", "name": f"Copper Kettle {size}", "offers": offer(size), **more}


def spanning(**more):
    return {"@type": "AggregateOffer", "lowPrice": 9, "highPrice": 35, "priceCurrency": "USD", **more}


BY_URL = [offer(size, url=f"{SHOP}?variant={size}") for size in SIZES]


@pytest.mark.parametrize(
    ("items", "address"),
    [
        ([kettle(offers=BY_URL)], "?utm_source=mail&variant=medium"),
        ([kettle(offers=[offer(size, url=f"/kettle/{size}") for size in SIZES])], "/medium/"),
        ([kettle(offers=[offer(size, url=f"{SHOP}#{size}") for size in SIZES])], "#medium"),
        ([kettle(offers=[offer(size, sku=f"CK-{size}") for size in SIZES])], "?sku=ck-medium"),
        ([kettle(offers=spanning(offers=BY_URL))], "?variant=medium"),
        ([kettle(hasVariant=[variant(size, size=size) for size in SIZES])], "?size=Medium"),
        ([kettle(hasVariant=[variant(s, offers=o) for s, o in zip(SIZES, BY_URL, strict=True)])], "?variant=medium"),
        ([kettle(offers=[offer(size, name=f"Kettle - {size}") for size in SIZES])], "?attribute_size=medium"),
        ([kettle(offers=one) for one in BY_URL], "?variant=medium"),
        ([variant(size, url=f"{SHOP}?v={size}") for size in SIZES], "?v=medium"),
    ],
)
@pytest.mark.parametrize("shown", ["", "<p class=price>$21.00</p>", "<p class=price>$9.00</p>"])
def test_the_address_names_the_variant(items, address, shown):
    assert values(shown + CART, head=ld(*items), url=SHOP + address) == {"price": "21.00 USD"}


@pytest.mark.parametrize(
    "items",
    [
        [kettle(offers=BY_URL)],
        [kettle(offers=[offer(size) for size in SIZES])],
        [kettle(offers=[offer(size, url=SHOP) for size in SIZES])],
        [kettle(offers=[offer("small", url=SHOP), *BY_URL[1:]])],
        [kettle(offers=spanning())],
        [kettle(offers=spanning(offers=BY_URL))],
        [kettle(hasVariant=[variant(size) for size in SIZES])],
        [variant(size) for size in SIZES],
    ],
)
def test_the_shown_price_names_the_variant(items):
    shown = f"<p><s>$35.00</s> <b class=price>$21.00</b></p>{CART}"
    assert values(shown, head=ld(*items), url=f"{SHOP}?pick=2") == {"price": "21.00 USD"}


def test_offers_in_microdata_are_chosen_alike():
    each = "<p itemprop=offers itemscope><link itemprop=url href=?v={}><meta itemprop=price content={}></p>"
    body = f"<div itemscope itemtype=Product>{''.join(each.format(*pair) for pair in SIZES.items())}</div>"
    assert values(body, url=f"{SHOP}?v=large") == {"price": "35.00"}


def test_an_only_offer_gives_way_if_it_is_for_another_variant():
    head, shown = ld(kettle(offers=BY_URL[0])), "<p class=price>$21.00</p>"
    assert values(shown, head=head, url=f"{SHOP}?variant=medium") == {"price": "21.00 USD"}
    assert values(shown, head=head, url=SHOP) == {"price": "9.00 USD"}


def test_meta_tags_give_way_if_the_address_picks_a_variant():
    head, shown = '<meta property="og:price:amount" content="9">', "<p class=price>$21.00</p>"
    assert values(shown, head=head, url=f"{SHOP}?variant=202") == {"price": "21.00 USD"}
    assert values(shown, head=head, url=f"{SHOP}?ref=202") == {"price": "9.00"}


def test_a_related_item_in_the_same_folder_is_no_variant():
    lid = variant("small", name="Copper Kettle Lid", url="https://shop.example/kitchen/lid")
    head = ld(lid, kettle(offers=offer("large")))
    assert values("", head=head, url="https://shop.example/kitchen/kettle") == {"price": "35.00 USD"}


def test_the_address_names_the_edition():
    editions = [{"isbn": "9780306406157", "offers": offer("small")}, {"isbn": ISBN, "offers": offer("large")}]
    head = ld({"@type": "Book", "name": "Copper Kettle", "workExample": editions})
    assert values("", head=head, url=f"{SHOP}/{ISBN}/buy") == {"isbn": ISBN, "price": "35.00 USD"}


def test_the_shown_price_settles_between_declarations():
    head = ld(kettle(offers=offer("small"))) + '<meta property="product:price:amount" content="21">'
    assert values("<p class=price>$21</p>", head=head) == {"price": "21.00 USD"}
    assert values("<p class=price>$5</p>", head=head) == {"price": "9.00 USD"}


def test_the_identifier_and_the_evidence_are_the_chosen_variants():
    codes = {"small": "0036000291452", "large": "4006381333931"}
    group = kettle(hasVariant=[variant(size, size=size, gtin13=code) for size, code in codes.items()])
    price, _ = markup_claims(page("", head=ld(group), url=f"{SHOP}?size=large"), SUBJECTS)
    assert (price.object, price.identifier) == ("Copper Kettle", "gtin:4006381333931")
    assert price.evidence == "offers.price: 35.00 USD (Copper Kettle large, 1 of 2 offers, named by the address)"


def test_the_evidence_admits_that_nothing_chose_the_offer():
    (price,) = markup_claims(page("", head=ld(kettle(offers=[offer(size) for size in SIZES]))), SUBJECTS)
    assert price.evidence == "offers.price: 9.00 USD (the first of 3 offers)"


@pytest.mark.parametrize(
    ("title", "top", "name"),
    [
        (
            "Tides by Adalind Quill (Cloth): Shop",
            "<h2>Tides<i> : A Year on the Sands</i></h2><h3>by <a>{}</a></h3>",
            "Tides",
        ),
        ("Tides by Adalind Quill | Shop", "<h2>Tides <small>A Year on the Sands</small></h2><h3>{}</h3>", "Tides"),
        ("Tides by Adalind Quill | Shop", "<h2>Tides: A Year at Sea</h2><p><b>{}</b></p>", "Tides: A Year at Sea"),
        ("Tides by Adalind Quill | Shop", "<p><b>Tides</b></p><p><b>{}</b></p>", "Tides"),
        ("Tides by Adalind Quill | Shop", "<h1>Tides by {}</h1>", "Tides"),
        ("Adalind Quill - Tides - Shop", "<h1>{}</h1><h2>Tides</h2>", "Tides"),
        ("Shop | Adalind Quill | Tides", "<h1>{}</h1><h2>Tides</h2>", "Tides"),
        ("Tides: Adalind Quill: Shop", "<h2>Tides</h2><h3>{}</h3>", "Tides"),
        ("Adalind Quill by Adalind Quill", "<h1>{}</h1>", "Adalind Quill"),
        ("Stand by Me | Shop", "<h2>Stand by Me</h2>", "Stand by Me"),
    ],
)
def test_a_book_is_not_named_after_its_author(title, top, name):
    details = f"<p>Author: Adalind Quill<p>Publisher: Gull Press<p>ISBN: {ISBN}"
    html = f"<title>{title}</title>{top.format('Adalind Quill')}{details}"
    claims = markup_claims(parse(Document(SHOP, html.encode(), "text/html")), SUBJECTS)
    assert {claim.object for claim in claims} == {name}


def test_offers_that_refer_to_themselves_do_not_multiply():
    many = [{"@id": "offer"}] * 50
    offer = {"@id": "offer", "offers": many, "priceSpecification": many, "price": ["5.00"] * 50}
    start = time.process_time()
    found = values(ld([{"@type": "Product", "name": "Kettle", "offers": many, "hasVariant": many}, offer]))
    assert found == {"price": "5.00"}
    assert time.process_time() - start < 5


def test_a_chosen_offer_may_list_offers_that_are_no_items():
    variants = [{"price": "5.00", "sku": "a"}, {"price": "9.00", "sku": "b", "offers": ["sold out"]}]
    html = ld({"@type": "Product", "name": "Kettle", "offers": {"lowPrice": "5.00", "hasVariant": variants}})
    claims = markup_claims(parse(Document(f"{SHOP}?variant=b", html.encode(), "text/html")), SUBJECTS)
    assert [claim.value for claim in claims] == ["9.00"]
