"""Refit the models of a page's voice and of its position: python -m benchmarks.findings.build DATA"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.findings import voices
from benchmarks.findings.data import LABELS, SOUND_SOURCE, Page, planted_pages, real_pages, written_pages
from benchmarks.findings.voices import UnseenVoices
from veracity.scoring.findings.checking import WEIGHTS, BeliefChecker, Position
from veracity.scoring.findings.clues import Lead, Manner
from veracity.scoring.findings.findings import shipped_findings
from veracity.scoring.findings.matching import Sentences
from veracity.scoring.models.model_file import ModelFile, pack_model
from veracity.scoring.models.wording.training import shipped_learner
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.tokens import Tokens

UNITS, PENALTY = 32, 1.5
PLANTED, WRITTEN = 0.5, 2
"""Importances. The written pages are the only ones that put a belief in other words and a sober voice."""

Example = tuple[Page, Lead, Position]
_shipped_learner = cache(shipped_learner)


def wording_of(page: Page) -> float:
    return _shipped_learner().estimate([ParsedPage(None, page.title, page.text)])[0].reliability


def leads_of(checker: BeliefChecker, page: Page, unseen: UnseenVoices) -> list[Lead]:
    return checker.leads(page.title, Sentences.of(Tokens(page.text)), Manner(wording_of(page), unseen.of(page)))


def labelled(checker: BeliefChecker, pages: Iterable[Page], unseen: UnseenVoices) -> Iterator[Example]:
    """A label names its page by a digest, and its passage by the numbers of its sentences."""
    labels: dict[str, dict[tuple[str, int, int], Position]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels[row["page"]][row["finding"], int(row["first"]), int(row["end"])] = Position(row["position"])
    for page in pages:
        known = labels.pop(page.digest, {})
        if not page.held_out and (known or page.source == SOUND_SOURCE):
            for lead in leads_of(checker, page, unseen):
                if position := known.get((lead.touch.finding.id, lead.touch.first, lead.touch.end)):
                    yield page, lead, position
                elif page.source == SOUND_SOURCE and lead.may_assert:
                    yield page, lead, Position.NONE


def planted(checker: BeliefChecker, hosts: Sequence[Page], unseen: UnseenVoices) -> Iterator[Example]:
    """Real pages too seldom state a belief among sound sentences for the labels to teach it."""
    for page, finding, asserts in planted_pages(hosts, held_out=False):
        for lead in leads_of(checker, page, unseen):
            if lead.touch.finding.id == finding.id:
                refutes = lead.clues["belief refutes"] > max(lead.clues["belief supports"], lead.clues["belief open"])
                yield page, lead, Position.ASSERTS if asserts else Position.REFUTES if refutes else Position.REPORTS
                if asserts:
                    break  # Any later one is the host's own.


def fit(examples: Sequence[Example]) -> ModelFile:
    clues = np.array([list(lead.clues.values()) for _, lead, _ in examples], np.float32)
    positions = [list(Position).index(position) for _, _, position in examples]
    importance = [PLANTED if "planted" in page.source else WRITTEN if page.is_written else 1 for page, _, _ in examples]
    centre, spread = clues.mean(0), clues.std(0)
    network = MLPClassifier((UNITS,), alpha=PENALTY, learning_rate_init=0.003, max_iter=300, random_state=0)
    network.fit((clues - centre) / spread, positions, sample_weight=importance)
    (inner, outer), (inner_offsets, outer_offsets) = network.coefs_, network.intercepts_
    inner = inner / spread[:, None]
    arrays = {"inner": inner, "inner_offsets": inner_offsets - centre @ inner, "outer": outer, "offsets": outer_offsets}
    return ModelFile("positions", {"clues": list(examples[0][1].clues)}, arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pages = [*written_pages(), *real_pages(parser.parse_args().data)]
    voices.write(voices.fit(pages))
    checker, unseen = BeliefChecker(shipped_findings()), UnseenVoices(pages)
    examples = [*labelled(checker, pages, unseen), *planted(checker, pages, unseen)]
    WEIGHTS.write_bytes(pack_model(fit(examples)))
    print(f"Fitted to {len(examples)} passages")


if __name__ == "__main__":
    main()
