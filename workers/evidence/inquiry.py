"""Finds and hears the sites that speak of a statement. `verify` and the treatment facts both ask here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Self

from sqlalchemy import Connection

from veracity.corpus.facts.listing import aliases_of
from veracity.corpus.pages.fulltext import Match, find_pages, with_texts
from veracity.scoring.duplicates import duplicate_groups
from veracity.scoring.reader import Kind, Read, reader_version, shipped_reader
from veracity.scoring.verify.terms import Term, sufficient_sets, terms_of
from veracity.scoring.verify.witnesses import Witness, hear

MOST_PAGES = 150
MOST_QUERIES = 8

_COMPARISON = re.compile(r" (?:than|as \w+ as) (?!an? |one |\d|placebo|nothing)")


@dataclass(frozen=True, slots=True)
class Inquiry:
    statement: str
    kind: Kind
    terms: Sequence[Term]
    matches: Sequence[Match]

    @classmethod
    def open(cls, connection: Connection, statement: str) -> Self:
        outline = shipped_reader().outline(statement)
        terms = terms_of(statement, outline.needs, partial(aliases_of, connection))
        # The web's leaning to praise does not favour either of two things that are compared.
        kind = Kind.OTHER if _COMPARISON.search(statement) else outline.kind
        return cls(statement, kind, terms, pages_naming(connection, sufficient_sets(terms)[:MOST_QUERIES]))

    def witnesses(self, connection: Connection, read: Read) -> list[Witness]:
        return hear(self.statement, self.kind, self.terms, with_texts(connection, self.matches), read)

    @property
    def basis(self) -> str:
        """A digest of all that the witnesses depend on."""
        pages = [(match.id, match.site, match.reliability, match.content_hash) for match in self.matches]
        return blake2b(ascii((reader_version(), self.statement, self.terms, pages)).encode(), digest_size=8).hexdigest()


def pages_naming(connection: Connection, sets: Iterable[Sequence[Term]]) -> list[Match]:
    """Pages with all the terms of one of the sets. Earlier sets come first."""
    queries = ([term.spellings for term in terms if term.spellings] for terms in sets)
    return find_pages(connection, queries, MOST_PAGES, duplicate_groups)
