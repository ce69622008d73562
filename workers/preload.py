"""Loads ahead of time what the first page would, which costs as much as many pages."""

from veracity.corpus.records import Document
from veracity.scoring.assess import Assessor

_SAMPLE = b"<title>Colds</title><p>Rest helps a cold, and most people get better. <a href='/more'>More</a>"


def warm_up(assessor: Assessor) -> None:
    assessor.assess([Document("http://sample.example/", _SAMPLE)])
