"""Accuracy and calibration on the public sets: `python -m benchmarks.truth DATA [SET ...] [--stability]`."""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.truth.sets import HELD_OUT, MarkedSet
from benchmarks.truth.stability import CHECKS
from veracity.scoring.truth import Method


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", help="folders of DATA/truth (default: all)")
    parser.add_argument("--stability", action="store_true", help="also remove claims and sources, and move constants")
    arguments = parser.parse_args()
    root = arguments.data / "truth"
    for name in arguments.sets or sorted(folder.name for folder in root.iterdir()):
        claims = MarkedSet.read(root / name)
        grades = {method: claims.grade(method) for method in Method}
        print(
            f"{name}{' (held out)' * (name in HELD_OUT)}: {grades[Method.AUTO].items:,} items,",
            *(f"{method} {grade.accuracy:.1%}," for method, grade in grades.items()),
            f"calibration error of auto {grades[Method.AUTO].calibration_error:.3f}",
        )
        for check in CHECKS if arguments.stability else ():
            trials = list(check(claims))
            change, lowest, _ = min(trials, key=lambda trial: trial[1])
            print(
                f"  {check.__name__.replace('_', ' ')}: {len(trials)} runs,",
                f"mean {fmean(accuracy for _, accuracy, _ in trials):.1%}, lowest {lowest:.1%} ({change}),",
                f"least lead over voting {100 * min(accuracy - voting for _, accuracy, voting in trials):.1f} points",
                flush=True,
            )


if __name__ == "__main__":
    main()
