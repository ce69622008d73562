"""A page that was scored and not stored, in the shape of one that is."""

import orjson

from veracity.corpus.archive.entries import Visit
from veracity.corpus.page_fields import Page, shown_page
from veracity.corpus.records import Assessment
from veracity.corpus.urls import host_of, site_of


def scored_page(visit: Visit, assessment: Assessment) -> Page:
    site = site_of(visit.url) if host_of(visit.url) else None
    about = {"url": visit.url, "site": site, "requested_url": visit.requested_url, "fetched_at": visit.time}
    found = {name: getattr(assessment, name) for name in Assessment.__slots__}
    # Through JSON, so that tuples and enums look as they do when read from the database.
    plain = orjson.loads(orjson.dumps([assessment.judgement, assessment.claims, assessment.opt_outs]))
    return shown_page(found | about | plain[0] | {"claims": plain[1], "opt_outs": plain[2]})
