"""Builds the sample web's sites from their data files."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    title: str
    body: str
    head: str = ""
    """Further markup for the head, such as JSON-LD."""


@dataclass(frozen=True, slots=True)
class Site:
    name: str
    header: str
    footer: str
    pages: Mapping[str, Page]
    disallow: tuple[str, ...] = ()
    sitemap: bool = False
    redirects: Mapping[str, str] = field(default_factory=dict)

    def open_pages(self) -> list[Page]:
        """The pages that robots may fetch."""
        return [page for page in self.pages.values() if not page.path.startswith(self.disallow)]


def load_web() -> dict[str, Site]:
    """The sites by host. A file in sites/ is named after its host."""
    folder = files(__package__)
    described = {
        f"{file.name.removesuffix('.toml')}.example": tomllib.loads(file.read_text(encoding="utf-8"))
        for file in (folder / "sites").iterdir()
        if file.name.endswith(".toml")
    }
    pages = {host + page["path"]: page for host, site in described.items() for page in site["pages"]}
    for page in pages.values():
        if original := page.pop("copy_of", None):
            page["body"] = pages[original]["body"]
    bookshops = tomllib.loads((folder / "bookshops.toml").read_text(encoding="utf-8"))
    described |= {host: _bookshop(shop, bookshops["books"]) for host, shop in bookshops["shops"].items()}
    return {host: _site(**described[host]) for host in sorted(described)}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def _site(pages: Iterable[Mapping[str, str]], disallow: Iterable[str] = (), **rest: Any) -> Site:
    return Site(pages={page["path"]: Page(**page) for page in pages}, disallow=tuple(disallow), **rest)


def _bookshop(shop: Mapping[str, Any], books: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "name": shop["name"],
        "header": '<a href="/">All books</a> <a href="/basket">Basket</a>',
        "footer": shop["footer"],
        "disallow": ["/basket"],
        "pages": list(_shop_pages(shop, books)),
    }


def _shop_pages(shop: Mapping[str, Any], books: Mapping[str, Any]) -> Iterator[dict[str, str]]:
    stock = [{**books[key], **offer, "path": f"/books/{key}"} for key, offer in shop["stock"].items()]
    yield {"path": "/", "title": "New and recommended books", "body": render("shelf.html", shop=shop, stock=stock)}
    for book in stock:
        yield {"path": book["path"], "title": book["title"], "body": render("book.html", shop=shop, book=book)}
