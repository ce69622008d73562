"""The TruthFinder paper's experiment on book authors: `python -m benchmarks.truth.paper DATA`.

Prints its Figures 3 and 4 as numbers, and its Tables 3 and 4.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.truth.sets import read_claims, read_gold
from veracity.io.output import Format, write_rows
from veracity.scoring.truth import Kind, Method, Truth, read_people, read_value, reconcile
from veracity.scoring.truth.grading import credit, grade
from veracity.scoring.values import people

_ERRORS = (
    "correct",
    "miss author(s)",
    "incomplete names",
    "wrong first/middle names",
    "has redundant names",
    "add incorrect names",
)
_FEWEST_BOOKS = 10


def errors(answer: str, value: str) -> set[str]:
    wanted, left = people.plain(read_people(answer)), list(people.plain(read_people(value)))
    found = set()
    for want in wanted:
        got = max(left, key=lambda person: people.name_credit(want, person), default=None)
        if got is None or got.last != want.last:
            found.add("miss author(s)")
            continue
        left.remove(got)
        if people.name_credit(want, got) < 1:
            found.add("incomplete names" if people.abridges((got,), (want,)) else "wrong first/middle names")
    last_names = {person.last for person in wanted}
    found.update("has redundant names" if extra.last in last_names else "add incorrect names" for extra in left)
    return found or {"correct"}


def count_errors(truth: Truth, gold: dict[tuple[str, str], str]) -> Counter[str]:
    return Counter(error for item, answer in gold.items() for error in errors(answer, truth.candidates(*item)[0].value))


def top_stores(truth: Truth, gold: dict[tuple[str, str], str]) -> list[dict[str, object]]:
    credits = defaultdict[str, dict[tuple[str, str], float]](dict)
    for item, answer in gold.items():
        for candidate in reversed(truth.candidates(*item)):
            wanted, found = read_value(answer, Kind.PEOPLE), read_value(candidate.value, Kind.PEOPLE)
            for store in candidate.sources:
                credits[store][item] = credit(wanted, found, Kind.PEOPLE) if wanted and found else 0
    stores = sorted((s for s in credits if len(credits[s]) >= _FEWEST_BOOKS), key=lambda s: -truth.trust[s])[:10]
    accuracy = {store: fmean(credits[store].values()) for store in stores}
    rows = [{"store": s, "trust": truth.trust[s], "books": len(credits[s]), "accuracy": accuracy[s]} for s in stores]
    return [*rows, {"store": "average", "accuracy": fmean(accuracy.values())}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "truth" / "books"
    claims, gold = read_claims(folder), read_gold(folder)
    runs = {method: reconcile(claims, method) for method in Method}
    paper = runs[Method.TRUTHFINDER]

    print("Figures 3 and 4: accuracy and change in trust by round")
    rounds = (
        {
            "round": number,
            "truthfinder": grade(reconcile(claims, Method.TRUTHFINDER, max_rounds=number), gold)[0].accuracy,
            "voting": grade(runs[Method.VOTING], gold)[0].accuracy,
            "change": f"{change:.1e}",
        }
        for number, change in enumerate(paper.changes, 1)
    )
    write_rows(rounds, Format.TABLE)
    print("\nTable 3: books with each type of error")
    counts = {str(method): count_errors(truth, gold) for method, truth in runs.items()}
    write_rows(
        ({"error": error} | {method: counts[method][error] for method in counts} for error in _ERRORS), Format.TABLE
    )
    print("\nTable 4: the most trusted stores that list at least 10 of the checked books")
    write_rows(top_stores(paper, gold), Format.TABLE)


if __name__ == "__main__":
    main()
