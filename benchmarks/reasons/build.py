"""Trains the model of sentence kinds, and replaces the shipped file: `python -m benchmarks.reasons.build DATA`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.reasons.data import Example, labelled_examples, unlabelled_examples, written_examples
from benchmarks.reasons.student import fit, truth_of
from benchmarks.reasons.teacher import Teacher
from veracity.scoring.models.model_file import pack_model
from veracity.scoring.models.wording.kinds import SHIPPED_WEIGHTS, kinds


def teachers_log_odds(labelled: Sequence[Example], unlabelled: Sequence[Example]) -> NDArray[np.float32]:
    considered = np.array([[kind.side == example.side for kind in kinds()] for example in labelled])
    teacher = Teacher(len(kinds()))
    teacher.learn([example.sentence for example in labelled], truth_of(labelled), considered)
    return teacher.log_odds([example.sentence for example in unlabelled])


def main(data: Path) -> None:
    labelled, unlabelled = [*labelled_examples(data), *written_examples()], list(unlabelled_examples(data))
    guesses = teachers_log_odds(labelled, unlabelled)
    SHIPPED_WEIGHTS.write_bytes(pack_model(fit(labelled, unlabelled, guesses).to_file()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
