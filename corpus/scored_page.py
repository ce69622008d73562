"""A page that was scored and not stored, in the shape of one that is."""

from dataclasses import asdict

from corpus.archive.entries import Visit
from corpus.page_shape import Page, shown_page
from corpus.records import Assessment
from corpus.urls import host_of, site_of


def scored_page(visit: Visit, assessment: Assessment) -> Page:
    site = site_of(visit.url) if host_of(visit.url) else None
    about = {"url": visit.url, "site": site, "requested_url": visit.requested_url, "fetched_at": visit.time}
    found = {name: getattr(assessment, name) for name in Assessment.__slots__}
    claims = [asdict(claim) for claim in assessment.claims]
    return shown_page(found | about | asdict(assessment.judgement) | {"claims": claims})
