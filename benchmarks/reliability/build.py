"""Rebuild the shipped model from the reference data: python -m benchmarks.reliability.build DATA [FILE]"""

import argparse
from pathlib import Path

from benchmarks.reliability.data import read_samples
from veracity.scoring.models import SHIPPED_MODEL, load_model
from veracity.scoring.models.model_file import pack_model
from veracity.scoring.models.wording.training import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("file", type=Path, nargs="?", default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    learner = train([sample.example for sample in read_samples(arguments.data)])
    arguments.file.write_bytes(pack_model(learner.to_file()))
    model = load_model(arguments.file)
    print(f"Wrote model {model.id} to {arguments.file} ({arguments.file.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
