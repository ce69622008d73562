"""Measure treatment claims, as found and then read, and what finding them costs.

python -m benchmarks.claims.treatments DATA
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.claims.labels import Passage, names_match, reference_passages
from benchmarks.claims.markup import parsed
from benchmarks.reference import read_jsonl
from veracity.corpus.records import NO, TREATMENT, Claim
from veracity.scoring.claims.prose import prose_claims
from veracity.scoring.claims.stances import read_claims
from veracity.scoring.reader import read


def figures(results: Iterable[tuple[Passage, list[Claim]]]) -> str:
    """Claims pair off with labels one to one, by stance and names."""
    given, wanted, right = 0, Counter[str](), Counter[str]()
    for passage, claims in results:
        left = sorted((claim.object, claim.attribute, claim.value) for claim in claims if claim.kind == TREATMENT)
        given += len(left)
        for label in passage.labels:
            wanted[label.stance] += 1
            for name, attribute, value in left:
                if (
                    value == label.stance
                    and names_match(name, label.treatment)
                    and names_match(attribute, label.condition)
                ):
                    left.remove((name, attribute, value))
                    right[value] += 1
                    break
    return (
        f"precision {right.total() / given:.3f} of {given}  "
        f"recall {right.total() / wanted.total():.3f} of {wanted.total()}  "
        f"denials found {right[NO]} of {wanted[NO]}"
    )


def show_cost(path: Path) -> None:
    pages = [parsed(row) for row in read_jsonl(path)]
    for page in pages:
        _ = page.tokens.starts, page.tokens.hashes  # Other stages need these anyway.
    prose_claims(pages[0])
    start = time.process_time()
    found = [prose_claims(page) for page in pages]
    each = (time.process_time() - start) / len(pages)
    kinds = Counter(claim.kind for claims in found for claim in claims)
    print(f"{path.name}: {each * 1000:.2f} ms a page; claims on {sum(map(bool, found))} of {len(pages)}: {dict(kinds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for name, passages in zip(("trained on", "held out"), reference_passages(data), strict=True):
        print(f"{name}:", figures((passage, read_claims(prose_claims(passage.page), read)) for passage in passages))
    show_cost(data / "html/articles.jsonl.gz")
    show_cost(data / "reliability/pages.jsonl.gz")


if __name__ == "__main__":
    main()
