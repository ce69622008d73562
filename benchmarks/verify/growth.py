"""Time `verify` on corpora of 10,000 and 100,000 pages, with no reading kept.

python -m benchmarks.verify.growth DATA
"""

import sys
import tempfile
import time
from itertools import cycle, pairwise
from pathlib import Path
from statistics import fmean
from zlib import crc32

from benchmarks.reference import read_jsonl
from veracity.corpus.database import batches
from veracity.corpus.home import Corpus
from veracity.corpus.schema.facts import readings
from veracity.corpus.schema.pages import contents, pages
from veracity.operations.verify import verify
from veracity.settings import load_settings


def seconds_for(corpus: Corpus, question: str) -> float:
    with corpus.database.write() as connection:
        connection.execute(readings.delete())
    start = time.process_time()
    verify(corpus, question)
    return time.process_time() - start


def growth(data: Path, home: Path) -> None:
    """Fill an empty corpus with the unlabelled passages, over and over, and time the questions on the way."""
    texts = cycle(
        sorted(
            (row["text"] for row in read_jsonl(data / "text" / "passages.jsonl.gz")),
            key=lambda text: crc32(text.encode()),
        )
    )
    questions = [row["question"] for row in read_jsonl(data / "claims" / "questions.jsonl.gz")]
    blank = {
        column.name: column.type.python_type()
        for column in pages.c
        if not column.nullable and column.name != "opt_outs"
    }
    parts = {"title": "", "reasons": [], "signals": {}, "features": b"", "links": b"", "nofollow": b""}
    with Corpus.open(load_settings(home)) as corpus:
        for first, end in pairwise((0, 10_000, 100_000)):
            for ids in batches(range(first, end)):
                rows = [
                    blank | {"id": n, "site": f"s{n // 5}", "reliability": n * 0.618 % 1, "opt_outs": []} for n in ids
                ]
                with corpus.database.write() as connection:
                    connection.execute(pages.insert(), rows)
                    filled = [parts | {"page_id": n, "text": next(texts)} for n in ids]
                    connection.execute(contents.insert().returning(contents.c.page_id), filled)
            verify(corpus, "The reader is loaded")
            seconds = [seconds_for(corpus, question) for question in questions]
            print(f"{end:,} pages: CPU-seconds a question: mean {fmean(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        growth(Path(sys.argv[1]), Path(scratch))
