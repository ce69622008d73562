"""The pages on which the checking is trained and measured, and their model labels."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import digest_of, is_held_out, page_of, site_name, written_records
from veracity.scoring.findings.findings import Finding, shipped_findings
from veracity.scoring.text.sentences import sentence_bounds

LABELS = Path(__file__).with_name("labels.csv")
SOUND_SOURCE = "text/medquad"
"""The pages of the National Institutes of Health, which are taken to assert no false belief."""
_PLANTINGS = (
    (True, "{Belief}."),
    (False, "{correction}"),
    (True, "\n{Belief}\n"),
    (False, "\n{Belief}\n{correction}\n"),
    (True, "Research has shown that {belief}."),
    (False, "Some people claim that {belief}. They are mistaken."),
    (True, "Remember that {belief}."),
    (False, "\nMyth: {Belief}.\nFact: {correction}\n"),
    (True, "\n- {Belief}.\n"),
    (False, "\nWhat follows is untrue. You may still be told it.\n{Belief}.\n"),
)
SOURCES = (
    "reliability/pages",
    "reliability/passages",
    "text/passages",
    "text/medquad",
    "reliability/trec2021",
    "claims/question_passages",
    "claims/searched_passages",
)


@dataclass(frozen=True, slots=True)
class Page:
    source: str
    """A file of the reference data, or the kind of a model-written page."""
    digest: str
    title: str
    text: str
    held_out: bool
    is_trusted: bool = False
    """People rated it reliable."""
    model_reliability: str = ""
    model_type: str = ""

    @property
    def is_written(self) -> bool:
        return self.source not in SOURCES


def real_pages(data: Path, sources: Sequence[str] = SOURCES) -> Iterator[Page]:
    """A third of the sites are held out. Of the sound source, which has few sites, a third of the pages are."""
    for source in sources:
        for record in read_jsonl(data / f"{source}.jsonl.gz"):
            page, digest = page_of(record), digest_of(record)
            held_out = is_held_out(digest if source == SOUND_SOURCE else site_name(record))
            labels = record.get("model_reliability", ""), record.get("model_type", "")
            yield Page(source, digest, page.title, page.text, held_out, record.get("human") == "reliable", *labels)


def written_pages() -> Iterator[Page]:
    """A third of the beliefs are held out."""
    for row in written_records():
        yield Page(row["kind"], digest_of(row), row["title"], row["text"], is_held_out(row["subject"]))


def planted_pages(pages: Sequence[Page], *, held_out: bool) -> Iterator[tuple[Page, Finding, bool]]:
    """Each belief, asserted or not, in the middle of a sound page on another matter. A third are held out."""
    hosts = [page for page in pages if page.source == SOUND_SOURCE and len(sentence_bounds(page.text)) > 8]
    chance = random.Random(0)
    findings = [one for one in shipped_findings() if not one.is_general and is_held_out(one.id) == held_out]
    for number, finding in enumerate(findings):
        host, (asserts, form) = chance.choice(hosts), _PLANTINGS[number % len(_PLANTINGS)]
        belief = finding.belief if finding.belief[1].isupper() else finding.belief[0].lower() + finding.belief[1:]
        said = form.format(Belief=finding.belief, belief=belief, correction=finding.correction)
        middle = sentence_bounds(host.text)[4]
        text = f"{host.text[:middle]}{said} {host.text[middle:][:1500]}"
        yield (
            Page(f"planted, {'asserted' if asserts else 'denied'}", finding.id, host.title, text, held_out),
            finding,
            asserts,
        )
