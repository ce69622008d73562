"""Findings as rows that the setting `scoring.findings` can load."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from veracity.corpus.facts.listing import Fact, FactFilter
from veracity.corpus.records import NO, TREATMENT
from veracity.io.columns import FINDING_COLUMNS
from veracity.io.findings.table import LONGEST
from veracity.io.output import Row
from veracity.scoring.claims.treatment import Treatment
from veracity.scoring.findings.findings import Finding
from veracity.scoring.findings.own import key_of

FIRM_CONFIDENCE, FIRM_SOURCES = 0.9, 3


def finding_row(finding: Finding) -> Row:
    return {name: str(getattr(finding, name)) for name in FINDING_COLUMNS}


def firmly_settled(where: FactFilter) -> FactFilter:
    """Treatments that meet the bounds given, or else firm ones."""
    confidence = FIRM_CONFIDENCE if where.min_confidence is None else where.min_confidence
    return replace(where, kinds=[TREATMENT], min_confidence=confidence, min_sources=where.min_sources or FIRM_SOURCES)


def refuted_beliefs(facts: Iterable[Fact]) -> Iterator[Row]:
    """A treatment that was found not to help gives the belief that it does.

    One found to help gives nothing: the web praises many that trials refuted, and doubting them is no false belief.
    """
    seen = set()
    for fact in (fact for fact in facts if fact["value"] == NO):
        belief = Treatment.of(fact["object"], fact["attribute"]).statement
        if key_of(belief) not in seen and len(belief) <= LONGEST["belief"]:
            seen.add(key_of(belief))
            sites = f"{fact['sources']:,} of the {fact['votes']:,} independent sites"
            known = {"belief": belief, "correction": f"This was refuted by {sites} that spoke of it."}
            yield dict.fromkeys(FINDING_COLUMNS, "") | known | {"topic": "treatments", "source": "A Veracity corpus"}
