"""The product's names for things, in a reader's words."""

from typing import NamedTuple

from veracity.corpus.archive.entries import Drop
from veracity.corpus.records import PageType, Verdict


class Wording(NamedTuple):
    name: str
    meaning: str


VERDICTS = {
    Verdict.PROBABLY_RELIABLE: Wording("Probably reliable", "It reads much like sources that can be trusted."),
    Verdict.POSSIBLY_RELIABLE: Wording("Possibly reliable", "More speaks for it than against it. Check what matters."),
    Verdict.UNDETERMINED: Wording("Undetermined", "There is too little to go on. That counts neither way."),
    Verdict.POSSIBLY_UNRELIABLE: Wording("Possibly unreliable", "More speaks against it than for it. Take care."),
    Verdict.PROBABLY_UNRELIABLE: Wording("Probably unreliable", "It reads much like sources that mislead."),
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
STANCES = {"helps": "Helps", "no": "Does not help", "unclear": "Unclear"}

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


def value_in_words(kind: str, value: str) -> str:
    """A fact's value. A treatment's is a stance, and a bare "no" would puzzle a reader."""
    return STANCES[value].lower() if kind == "treatment" else value
