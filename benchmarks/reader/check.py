"""Measure the reader on pairs that it never saw.

python -m benchmarks.reader.check DATA
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from benchmarks.reference import read_jsonl
from veracity.scoring.reader import Stance
from veracity.scoring.verify.long_texts import stance_of

SIDES = (Stance.SUPPORTS, Stance.REFUTES)


def main(data: Path) -> None:
    pairs = read_jsonl(data / "claims" / "stance_check.jsonl.gz")
    stance_of("It is loaded", "It is loaded.")
    start = time.process_time()
    readings = [stance_of(pair["statement"], pair["text"]) for pair in pairs]
    print(f"{len(pairs)} pairs, {(time.process_time() - start) / len(pairs) * 1000:.0f} ms of CPU each")
    labelled = [(pair["model_stance"], reading) for pair, reading in zip(pairs, readings, strict=True)]
    for least in (0.7, 0.8, 0.9):
        taken = [(label, one.stance) for label, one in labelled if one.stance in SIDES and one.probability >= least]
        right = sum(label == stance for label, stance in taken)
        print(
            f"from {least}: precision {right / len(taken):.2f},",
            f"recall {right / sum(label in SIDES for label, _ in labelled):.2f},",
            f"reversed {fmean(label in SIDES and label != stance for label, stance in taken):.1%}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
