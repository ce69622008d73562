"""The product's names for things, in a reader's words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from veracity.corpus.archive.entries import Drop
from veracity.corpus.records import HELPS, NO, TREATMENT, Aim, PageType, Verdict, condition_and_aim


class Wording(NamedTuple):
    name: str
    meaning: str


VERDICTS = {
    Verdict.PROBABLY_RELIABLE: Wording("Probably reliable", "Much speaks for it, and little against it."),
    Verdict.POSSIBLY_RELIABLE: Wording("Possibly reliable", "More speaks for it than against it. Check what matters."),
    Verdict.UNDETERMINED: Wording("Undetermined", "It could not be judged. That counts neither way."),
    Verdict.POSSIBLY_UNRELIABLE: Wording("Possibly unreliable", "More speaks against it than for it. Take care."),
    Verdict.PROBABLY_UNRELIABLE: Wording("Probably unreliable", "Much speaks against it, and little for it."),
}

TYPES = {
    PageType.LEAFLET: "Patient leaflet",
    PageType.ARTICLE: "Article",
    PageType.RESEARCH: "Research",
    PageType.FAQ: "Questions and answers",
    PageType.COMMERCIAL: "Commercial",
    PageType.PRACTITIONER: "Practitioner",
    PageType.TESTIMONIAL: "Personal story",
    PageType.SUPPORT: "Support group",
    PageType.LINKS: "List of links",
    PageType.OTHER: "Other",
}

ORDERS = {
    "most_reliable": "Most reliable first",
    "least_reliable": "Least reliable first",
    "rank": "Search engine’s order",
    "type": "Type of page",
    "newest": "Latest read first",
}

CHECKS = {
    "authorship": "Says who wrote it",
    "attribution": "Cites its sources",
    "disclosure": "Discloses funding or interests",
    "currency": "Gives a date",
}
CHECK_STATES = {"found": "Yes", "not_found": "Not found", "unknown": "Cannot tell"}

CLAIM_STATUSES = {"supported": "Supported", "contradicted": "Contradicted", "unconfirmed": "Unconfirmed"}
AIMS = {Aim.HELP: "for", Aim.PREVENT: "to prevent", Aim.CURE: "to cure"}
STANCES = {
    Aim.HELP: {HELPS: "helps", NO: "does not help"},
    Aim.PREVENT: {HELPS: "prevents it", NO: "does not prevent it"},
    Aim.CURE: {HELPS: "cures it", NO: "does not cure it"},
}

ANSWERS = {
    "supported": "The evidence supports this",
    "refuted": "The evidence is against this",
}

DROPS = {
    Drop.BLOCKED: "On your block list",
    Drop.CONNECTION_FAILED: "Could not connect",
    Drop.CRASHED: "Crashed the reader",
    Drop.CRAWL_DELAY: "The site asks for too long a wait",
    Drop.DELETED: "Deleted",
    Drop.FRONTIER_FULL: "The queue was full",
    Drop.GONE: "Not found",
    Drop.HTTP_ERROR: "Refused by the site",
    Drop.INVALID_URL: "Not a valid address",
    Drop.MAX_PAGES: "Over the page limit",
    Drop.NOFOLLOW: "Marked nofollow",
    Drop.OUT_OF_SCOPE: "Outside the crawl",
    Drop.PAGES_PER_SITE: "Over the limit for one site",
    Drop.PRIVATE_ADDRESS: "A private address",
    Drop.RATE_LIMITED: "The site asked to slow down",
    Drop.REDIRECT_LOOP: "Too many redirects",
    Drop.ROBOTS: "Forbidden by robots.txt",
    Drop.ROBOTS_UNAVAILABLE: "No answer for robots.txt",
    Drop.SERVER_ERROR: "The site had an error",
    Drop.SITEMAP: "A sitemap, not a page",
    Drop.TIMEOUT: "Took too long",
    Drop.TOO_DEEP: "Beyond the depth limit",
    Drop.TOO_LARGE: "Too large",
    Drop.TRAP: "Looks like a crawler trap",
    Drop.UNREADABLE: "Could not be read",
    Drop.UNSUPPORTED_TYPE: "Not HTML, text or PDF",
}

ERRORS = {
    401: ("This server needs its token", "Reload the page, and give the token as the password. Any user name will do."),
    403: ("That request was refused", "Type this server’s address into the browser yourself."),
    404: ("Nothing is here", "The address may be mistyped, or what it named may have been deleted."),
    422: ("That request was not understood", "Go back, check what you typed, and try again."),
    429: ("Too much is waiting already", "Try again in a moment. The dashboard shows what is in the queue."),
    500: ("Something went wrong", "Try again. If it keeps happening, the server’s log has the details."),
    503: ("The corpus is out of reach", "Try again in a moment."),
}


def attribute_in_words(about: Mapping[str, Any], plain_joint: str) -> tuple[str, str]:
    """What joins the object of a fact or a claim to its attribute, and the attribute."""
    if about["kind"] != TREATMENT:
        return plain_joint, about["attribute"].replace("_", " ")
    condition, aim = condition_and_aim(about["attribute"])
    return f" {AIMS[aim]} ", condition


def value_in_words(about: Mapping[str, Any], value: str) -> str:
    """A treatment's value is a stance, and a bare "no" would puzzle a reader."""
    if about["kind"] != TREATMENT:
        return value
    return STANCES[condition_and_aim(about["attribute"])[1]].get(value, "unclear")
