"""Pages to train on: written notices in many mixtures, and real text."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any
from zlib import crc32

from benchmarks.reference import read_jsonl
from benchmarks.reliability.data import Record
from veracity.corpus.urls import site_of
from veracity.scoring.models.undetermined import NOTICES
from veracity.scoring.parsing import ParsedPage
from veracity.scoring.text.sentences import sentence_bounds

Example = tuple[ParsedPage, str]
Written = dict[str, Any]

CONTENT, SITE = "content", "site"
KINDS = [cause.name.lower() for cause in NOTICES]
_BANNERS = ("login", "consent", "scripts")
"""A line of these kinds often stands beside real content."""
_PAGES_A_SENTENCE, _PAGES_A_LOOKALIKE, _PAGES_A_WORD = 25, 40, 40
_SELDOM = (0, 0, 0, 0, 0, 1, 2, 3)
_OF_THE_WEB = re.compile(r"\b(?:site|website|page|browser|cookies|account|password|log ?in|subscri\w+)\b")
"""Real passages have notices in them too."""


def read_written(name: str) -> Written:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def is_held_out(record: Record) -> bool:
    return crc32(site_of(record.get("url") or "https://example.org/").encode()) % 4 == 0


def real_texts(data: Path) -> list[list[str]]:
    """The sentences of each passage that may be trained on."""
    records = [record for name in ("passages", "medquad") for record in read_jsonl(data / f"text/{name}.jsonl.gz")]
    texts = (record["text"][:2500] for record in records if not is_held_out(record))
    # Without other subjects, any text that is not about health would look like a notice.
    others = [*read_jsonl(data / "html/articles.jsonl.gz"), *read_jsonl(data / "html/mixed.jsonl.gz")]
    wholes = (record["main_text"][:20_000] for record in others if not is_held_out(record))
    pieces = (text[start : start + 700] for text in wholes for start in range(0, len(text), 350))
    return [[t[start:end].strip() for start, end in pairwise(sentence_bounds(t))] for t in (*texts, *pieces) if t]


class Mixer:
    def __init__(self, written: Written, real: list[list[str]]) -> None:
        self._written, self._real, self._random = written, real, Random(0)

    def examples(self) -> Iterator[Example]:
        for kind in KINDS:
            for _ in range(_PAGES_A_SENTENCE * len(self._written[kind]["sentences"])):
                yield self._notice(kind), kind
            for text in self._written[kind]["pages"] * _PAGES_A_SENTENCE:
                heading, _, body = text.partition("\n")
                yield self._page(heading, [self._thinned(body), *self._around(0, 0, 1, 2)]), kind
        for text in self._written[CONTENT]["pages"] * _PAGES_A_LOOKALIKE:
            heading, _, body = text.partition("\n")
            yield self._page(heading, [self._thinned(body), *self._around(0, 0, 1, 2)]), CONTENT
            yield self._page(heading, self._excerpt(self._random.choice(self._real))), CONTENT
        for sentences in self._real:
            yield self._content(sentences), CONTENT
        for subject in self._written[SITE].values():
            for _ in range(_PAGES_A_SENTENCE * len(subject["sentences"])):
                yield self._about_site(subject), CONTENT
        yield from ((page, CONTENT) for page in self._real_lookalikes())

    def headings(self) -> Iterator[tuple[str, str]]:
        """Only those that leave no doubt are a notice's: an article may be headed "Lost?" or "Slow down"."""
        choose = self._random.choice
        for kind in KINDS:
            for heading in self._written[kind]["plain_headings"] * _PAGES_A_SENTENCE:
                yield (
                    f"{choose(['', '', '', 'Oops! ', 'Sorry, ', 'Error: '] if kind == 'error' else [''])}{heading}",
                    kind,
                )
        written = [text.partition("\n")[0] for text in self._written[CONTENT]["pages"]]
        written += [heading for subject in self._written[SITE].values() for heading in subject["headings"]]
        others = (written + self._written["around"]["titles"]) * _PAGES_A_SENTENCE
        for sentences in self._real:
            words = choose(sentences).split()
            start = self._random.randrange(max(1, len(words)))
            others += [" ".join(words[start : start + self._random.randint(1, 5)]), self._real_heading()]
        yield from ((heading, CONTENT) for heading in others if heading)

    def _real_lookalikes(self) -> Iterator[ParsedPage]:
        """Real prose that uses a word of a notice's heading, under a heading made of the words around that one."""
        headings = " ".join(heading for kind in KINDS for heading in self._headings(kind))
        room = dict.fromkeys(re.findall("[a-z]{4,}", headings.lower()), _PAGES_A_WORD)
        for sentences in self._real:
            for number, sentence in enumerate(sentences[:-2]):
                words = sentence.split()
                place = next((place for place, word in enumerate(words) if room.get(word)), None)
                if place is not None and sentence[1:].islower() and not _OF_THE_WEB.search(sentence):
                    room[words[place]] -= 1
                    heading = words[max(0, place - self._random.randint(0, 2)) : place + self._random.randint(2, 3)]
                    lines = sentences[number : number + self._random.randint(2, 3)]
                    yield self._page(" ".join(heading), [*lines, *self._around(0, 0, 1)])

    def _notice(self, kind: str) -> ParsedPage:
        choose, words = self._random.choice, self._written[kind]
        headings = self._headings(kind)
        heading = choose([choose(headings), choose(headings), self._real_heading(), ""])
        size = choose([0, 1, 1, 2, 2, 3, 4] if heading in headings else [2, 2, 3, 4])
        lines = [self._thinned(line) for line in self._random.sample(words["sentences"], size)]
        teasers = choose(self._real)[: choose([0, 0, 0, 1, 2])] if size > 1 else []
        return self._page(heading, [*lines, *self._around(0, 1, 1, 2, 3, 6), *teasers])

    def _content(self, sentences: list[str]) -> ParsedPage:
        lines = self._excerpt(sentences)
        if len(" ".join(lines).split()) >= 35 and self._random.random() < 0.15:
            banner = self._random.choice(self._written[self._random.choice(_BANNERS)]["sentences"])
            lines.insert(self._random.choice([0, len(lines)]), banner)
        if self._random.random() < 0.2:
            lines = [*self._small_print(2, 3, 4), *lines, *self._small_print(0, 2, 3)]
        return self._page(self._random.choice([self._real_heading(), ""]), [*lines, *self._around(0, 0, 1, 2, 3)])

    def _about_site(self, subject: Written) -> ParsedPage:
        """It speaks of pages and visitors, as a notice does. A small site puts several subjects on one page."""
        choose, sample = self._random.choice, self._random.sample
        lines = sample(subject["sentences"], choose([2, 3, 4, 5]))
        for other in sample(list(self._written[SITE].values()), choose([0, 0, 1, 2])):
            lines += [choose(other["headings"]), choose(other["sentences"])]
        return self._page(choose(subject["headings"]), [*map(self._thinned, lines), *self._around(0, 0, 1)])

    def _excerpt(self, sentences: list[str]) -> list[str]:
        start = self._random.randrange(max(1, len(sentences) - 3))
        return sentences[start : start + self._random.choice([1, 2, 2, 3, 3, 4, 6, 12])]

    def _headings(self, kind: str) -> list[str]:
        return [*self._written[kind]["plain_headings"], *self._written[kind]["headings"]]

    def _real_heading(self) -> str:
        return " ".join(self._random.choice(self._random.choice(self._real)).split()[: self._random.randint(1, 7)])

    def _around(self, *sizes: int) -> list[str]:
        return self._random.sample(self._written["around"]["sentences"], self._random.choice(sizes))

    def _small_print(self, *sizes: int) -> list[str]:
        return self._random.sample(self._written["around"]["small_print"], self._random.choice(sizes))

    def _thinned(self, text: str) -> str:
        """With words left out, no one phrase can carry a page."""
        return " ".join(word for word in text.split(" ") if self._random.random() > 0.15)

    def _page(self, heading: str, lines: list[str]) -> ParsedPage:
        choose = self._random.choice
        site = choose(self._written["around"]["titles"])
        title = choose([heading, f"{heading} | {site}", site, ""])
        menu = [*self._around(0, 0, 0, 0, 1), *self._small_print(*_SELDOM)]
        text = "\n".join(filter(None, [*menu, heading, " ".join(lines), *self._small_print(*_SELDOM)]))
        return ParsedPage(None, title, text, headline=choose([heading, heading, ""]) if menu else "")
