"""Every stage that a document goes through, in order."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import orjson

from veracity.corpus.errors import Unreadable, describe
from veracity.corpus.records import Assessment, Document, LinkContext
from veracity.scoring.claims import Subjects, extract_claims, load_subjects
from veracity.scoring.duplicates import fingerprint
from veracity.scoring.features import FeatureExtractor, join_context
from veracity.scoring.findings.checking import BeliefChecker
from veracity.scoring.findings.own import FindingList
from veracity.scoring.findings.verdict import with_claims
from veracity.scoring.models.judging import Model
from veracity.scoring.models.signal_reasons import with_signals
from veracity.scoring.options import ScoringOptions
from veracity.scoring.parsing import parse
from veracity.scoring.signals import read_signals

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assessor:
    model: Model
    extractor: FeatureExtractor
    subjects: Subjects
    findings: FindingList
    finds_treatments: bool = True

    @classmethod
    def load(cls, model: Model, findings: FindingList, options: ScoringOptions) -> Self:
        extractor, subjects = FeatureExtractor.load(options.word_lists), load_subjects(options.subjects)
        return cls(model, extractor, subjects, findings, options.treatments)

    def assess(
        self, documents: Sequence[Document], contexts: Sequence[LinkContext] = ()
    ) -> list[Assessment | Unreadable]:
        """One result for each document. A document that cannot be read, for whatever cause, fails alone.

        With `contexts`, the model is shown each one's inlinks and search rank too. Treatment claims are left
        unread, since the verdict does not need them and one reading costs more than parsing a page.
        """
        try:
            return list(self._assess(documents, contexts))
        except MemoryError:
            raise
        except Exception as error:
            if len(documents) == 1:
                if not isinstance(error, Unreadable):
                    log.info("a stage failed", exc_info=True, extra={"url": documents[0].url})
                return [Unreadable(describe(error))]
            return [self.assess([document], contexts[n : n + 1])[0] for n, document in enumerate(documents)]

    @cached_property
    def _checker(self) -> BeliefChecker:
        return BeliefChecker(self.findings.findings)

    def _assess(self, documents: Sequence[Document], contexts: Sequence[LinkContext]) -> list[Assessment]:
        pages = [parse(document) for document in documents]
        signals = [read_signals(page) for page in pages]
        features = self.extractor.extract(pages, signals)
        shown = join_context(features, [page.url for page in pages], contexts) if contexts else features
        judgements = self.model.judge(pages, shown)
        judgements = [with_claims(*pair, self._checker) for pair in zip(pages, judgements, strict=True)]
        claims = [extract_claims(page, self.subjects, treatments=self.finds_treatments) for page in pages]
        return [
            Assessment(
                url=page.url,
                title=page.title,
                text=page.text,
                language=page.language,
                judgement=with_signals(judgements[number], signals[number]),
                signals=orjson.loads(orjson.dumps(signals[number])),
                claims=claims[number],
                opt_outs=page.opt_outs,
                links=page.links,
                nofollow=page.nofollow,
                features=features[number].tobytes(),
                fingerprint=fingerprint(page),
                content_hash=documents[number].content_hash,
                model=self.model.id,
                findings=self.findings.version,
            )
            for number, page in enumerate(pages)
        ]
