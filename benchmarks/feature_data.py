"""Rebuild the shipped semantic space and the lists of polarity adjectives.

python -m benchmarks.feature_data space DATA
python -m benchmarks.feature_data adjectives PATH/TO/textblob/en/en-sentiment.xml
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

from benchmarks.reference import read_jsonl
from veracity.scoring.features.lsa import SHIPPED_SPACE, Space
from veracity.scoring.word_lists import SHIPPED

LEAST_POLARITY = 0.25
CREDIT = "# From TextBlob's copy of the Pattern lexicon, by Tom De Smedt and Walter Daelemans (PDDL)."


def build_space(data: Path) -> None:
    paths = sorted((data / "text").glob("*.jsonl.gz"))
    Space.build(record["text"] for path in paths for record in read_jsonl(path)).save(SHIPPED_SPACE)


def build_adjectives(lexicon: Path) -> None:
    senses = defaultdict(list)
    for word in ElementTree.parse(lexicon).iter("word"):
        if word.get("pos") == "JJ" and word.attrib["form"].isalpha():
            senses[word.attrib["form"].lower()].append(float(word.attrib["polarity"]))
    for name, sign in (("positive", 1), ("negative", -1)):
        words = sorted(word for word in senses if sign * mean(senses[word]) >= LEAST_POLARITY)
        (SHIPPED / f"{name}_adjectives.txt").write_text("\n".join([CREDIT, *words, ""]), encoding="utf-8")


if __name__ == "__main__":
    builders = {"space": build_space, "adjectives": build_adjectives}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=builders)
    parser.add_argument("source", type=Path)
    arguments = parser.parse_args()
    builders[arguments.what](arguments.source)
